"""Do the tests catch bugs? Plant one at a time, and count those noticed.

    python benchmarks/mutation.py                             every module that computes
    python benchmarks/mutation.py metrics --tests tests/metrics
    python benchmarks/mutation.py --survivors --seconds 30    try harder on those left

`mutants.py` makes the bugs (none in type annotations, which are not code), and `trials.py`
runs the tests. A mutant is killed only if a test, run alone, passes without it and fails
with it, or runs ten times as long and a second more. The score is raw: mutants that change
nothing, and those on lines that no test runs, are survivors.

A mutant meets only the tests that run its line, the likeliest killers first: `--seconds` of
them, and any others in its module's own file of tests. The tests of the lessons and of
`testing/` are left out, and so are those that start a process or take over five seconds.
These short cuts can only lower the score. Needs `os.fork`, so not Windows.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import hashlib
import pickle
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from mutants import mutants
from trials import Suite

ROOT = Path(__file__).resolve().parents[1]
CACHE = ROOT / ".mutation_cache"
NO_NUMBERS = "minireg/plots/", "minireg/testing/", "minireg/support/tables.py"
UNUSED = "minireg/testing", "tests/testing", "tests/test_lessons.py"  # slow, and kill few


class Verdict(NamedTuple):
    before: str  # the line that was mutated
    killer: str | None
    looped: bool = False
    note: str = ""


def main(suite):
    files = [
        file
        for file in sorted(map(str, Path("minireg").rglob("*.py")))
        if not file.startswith(NO_NUMBERS) and any(word in file for word in options.words)
    ]
    suite.warm_up()
    records = recorded(suite)
    print(f"{len(records)} tests pass with no mutant.", flush=True)
    table = {file: mutate(file, suite, records) for file in files}
    table["in all"] = sum(table.values(), [])
    print(f"\n{'file':44} mutants  killed  (by looping)  survived   score")
    for file, verdicts in table.items():
        if total := len(verdicts):
            killed = sum(verdict.killer is not None for verdict in verdicts)
            looped = sum(verdict.looped for verdict in verdicts)
            counts = f"{total:7} {killed:7} {looped:13} {total - killed:9}"
            print(f"{file:44} {counts} {killed / total:7.1%}")


def recorded(suite):
    """{test: Record}. A file of tests is run again only if it, or what it uses, changed."""
    by_file = defaultdict(list)
    for test in suite.items:
        by_file[test.partition("::")[0]].append(test)
    helpers = [p for p in Path("tests").rglob("*.py") if not p.name.startswith("test_")]
    shared = sorted([*Path("minireg").rglob("*.py"), *helpers])

    def record(file):
        state = digest(file, *shared), by_file[file]
        saved_state, answer = load("records", file)
        if saved_state != state:
            save("records", file, state, answer := suite.record(by_file[file]))
        return answer

    records, modules = {}, []
    for passing, failing, loaded in in_parallel(record, list(by_file)):
        records, modules = records | passing, modules + loaded
        for test in failing:
            print(f"Left out, as it fails with no mutant: {test}")
    suite.warm_up(modules)
    return records


def mutate(file, suite, records):
    """The verdict on each mutant of a file. Survivors are printed as they are found."""
    source = Path(file).read_text("utf-8")
    planted = mutants(file, source)
    state = digest(file), len(planted)
    saved_state, earlier = load("verdicts", file)
    kills = defaultdict(Counter)  # by the text of a line, which outlasts its number
    for verdict in earlier or []:
        kills[verdict.before][verdict.killer] += 1
    trusted = {}

    def passes_alone(test, mutant):
        """The control: the same trial of the same test, with no bug."""
        key = test, mutant.in_function
        if key not in trusted:
            control = mutant._replace(source=source)
            trusted[key] = not suite.first_failure(control, {test: records[test]})
            if not trusted[key]:
                print(f"Left out, as it fails alone with no mutant: {test}", flush=True)
        return trusted[key]

    def judge(number):
        if options.survivors and saved_state == state and earlier[number].killer:
            return earlier[number]
        mutant = planted[number]
        if not any(runs(record, mutant) for record in records.values()):
            mutant = mutant._replace(in_function=False)  # it may be called on import
        ranked = likeliest_first(mutant, records, kills)
        tests = affordable(ranked, records, mutant)
        note = f"passed {len(tests)} of {len(ranked)}"
        while tests and (failure := suite.first_failure(mutant, tests)):
            killer, looped = failure
            earlier_tests = list(tests)[: list(tests).index(killer)]
            if not earlier_tests and passes_alone(killer, mutant):
                kills[mutant.before][killer] += 1
                return Verdict(mutant.before, killer, looped)
            # The earlier tests may be to blame for a failure, so we repeat it without them.
            for test in earlier_tests or [killer]:
                del tests[test]
        return Verdict(mutant.before, None, note=note)

    verdicts = []
    for verdict, mutant in zip(
        in_parallel(judge, range(len(planted))), planted, strict=True
    ):
        verdicts.append(verdict)
        if verdict.killer is None:
            print(f"{file}:{mutant.line}: {mutant.after}    [{verdict.note}]", flush=True)
    save("verdicts", file, state, verdicts)
    return verdicts


def likeliest_first(mutant, records, kills):
    """The tests that could notice a mutant, by a guess at their kills per second."""
    in_file = Counter()
    for killers in kills.values():
        in_file.update(killers)
    words = Path(mutant.file).with_suffix("").parts[1:]
    promise, cases, paths = {}, Counter(), Counter()
    for test, record in records.items():
        lines = record.lines.get(mutant.file, set())
        runs_it = runs(record, mutant)
        if runs_it or not mutant.in_function:  # any test might use a constant
            namesake = sum(word in test.partition("::")[0] for word in words)
            odds = 10 ** (runs_it + bool(lines) + namesake)
            odds *= 1 + 10 * in_file[test] + 1000 * kills[mutant.before][test]
            cases[function := test.partition("[")[0]] += 1  # each further case tells less
            paths[path := frozenset(lines)] += 1  # and so does each on the same lines
            promise[test] = odds / (cases[function] + paths[path]) / (record.seconds + 0.01)
    return sorted(promise, key=promise.get, reverse=True)


def runs(record, mutant):
    return not record.lines.get(mutant.file, set()).isdisjoint(mutant.lines)


def affordable(tests, records, mutant):
    """The own tests of minireg/datasets/csv_layout.py are tests/datasets/test_csv*.py.
    A constant also meets the tests of the stated limits, which run no line."""
    module = Path(mutant.file).relative_to("minireg")
    first_word = module.stem.strip("_").partition("_")[0]
    own_tests = f"tests/{module.with_name('test_' + first_word)}", "tests/test_limits.py"
    chosen, spent = {}, 0
    for test in tests:
        if spent < options.seconds or test.startswith(own_tests):
            chosen[test], spent = records[test], spent + records[test].seconds
    return chosen


def in_parallel(function, jobs):
    """map(), in forks. They inherit the function, which could not be pickled."""
    global _function
    _function = function
    with get_context("fork").Pool(options.processes) as pool:
        yield from pool.imap(_call, jobs, chunksize=1 + len(jobs) // 50)


def _call(job):
    return _function(job)


def digest(*paths):
    return hashlib.sha256(b"".join(Path(path).read_bytes() for path in paths)).hexdigest()


def load(kind, file):
    """(the state that an answer was saved in, the answer)"""
    with suppress(FileNotFoundError, EOFError):
        return pickle.loads((CACHE / kind / f"{file}.pickle").read_bytes())
    return None, None


def save(kind, file, state, answer):
    path = CACHE / kind / f"{file}.pickle"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pickle.dumps((state, answer)))


def parsed_options():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("words", nargs="*", default=[""], help="mutate the files whose path holds one")
    add("--tests", nargs="+", default=[], help="use only these files or folders of tests")
    add("--survivors", action="store_true", help="in unchanged files, retry only these")
    add("--seconds", type=float, default=3, help="of tests for each mutant (default: 3)")
    add("-j", "--processes", type=int, help="default: one for each core")
    return parser.parse_args()


if __name__ == "__main__":
    options = parsed_options()
    paths = [os.path.relpath(path, ROOT) for path in options.tests]
    with tempfile.TemporaryDirectory() as folder:
        # On a copy, so that the project can be edited while this runs.
        unwanted = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "venv")
        os.chdir(shutil.copytree(ROOT, Path(folder, "project"), ignore=unwanted))
        sys.path.insert(0, os.getcwd())
        sys.dont_write_bytecode = False
        status = Suite(main).start([*paths, *(f"--ignore={path}" for path in UNUSED)])
        os.chdir(ROOT)
    sys.exit(status)
