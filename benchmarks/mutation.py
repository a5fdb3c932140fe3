"""Do the tests catch bugs? Plant one at a time in the core, and count those noticed.

    python benchmarks/mutation.py [part of a file's path ...]

The mutants are cosmic-ray's. Each is tested in a forked process, on a copy of the package,
which is several times as fast as starting pytest afresh. Survivors are printed.
"""

import os

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import re
import resource
import shutil
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

import hypothesis.strategies  # noqa: F401  (imported once here, and not in each fork)
import numpy.testing  # noqa: F401
import pytest
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

ROOT = Path(__file__).resolve().parents[1]
CG, STOPPING = "optimize/test_conjugate_gradient.py", "optimize/test_stopping.py"
CURVATURE, DESCENT = "conditioning/test_curvature.py", "conditioning/test_descent.py"
TESTS = {
    "activations.py": ["test_activations.py"],
    "losses.py": ["test_objectives.py"],
    "objectives.py": ["test_objectives.py", "test_gradcheck.py"],
    "gradcheck.py": ["test_gradcheck.py"],
    "optimize/line_search.py": ["optimize/test_line_search.py", CG],
    "optimize/conjugate_gradient.py": [CG],
    "optimize/shanno.py": [CG],
    "optimize/gradient_descent.py": [STOPPING],
    "optimize/stopping.py": [STOPPING, CG],
    "optimize/logbook.py": [STOPPING],
    "optimize/result.py": [STOPPING],
    "conditioning/variables.py": [CURVATURE, DESCENT],
    "conditioning/curvature.py": [CURVATURE, DESCENT],
    "conditioning/descent.py": ["conditioning/test_rounds.py", DESCENT],
    "conditioning/budget.py": [CURVATURE, DESCENT],
}
# Mutants that nearly always just crash would flatter the score: no << for +, no `is` for <.
WANTED = re.compile(
    r"core/(ReplaceBinaryOperator_(?!Bit)\w+_(Add|Sub|Mul|Div)$"
    r"|ReplaceComparisonOperator_(?!Is)\w+_(?!Is)"
    r"|ReplaceUnaryOperator_Delete|(?!Replace(Binary|Comparison|Unary)|Variable))"
)
TIME_LIMIT = 20  # processor seconds; a slower mutant counts as caught in an endless loop


def mutants(path):
    nodes = list(ast_nodes(get_ast(path.read_text())))
    for name in filter(WANTED.match, operator_names()):
        operator = get_operator(name)()
        places = [place for node in nodes for place in operator.mutation_positions(node)]
        for occurrence, ((line, _), _) in enumerate(places):
            yield path, line, name, occurrence


def survives(mutant, tests):
    """The changed line if every test passes with it, and otherwise None."""
    path, line, name, occurrence = mutant
    code = path.read_text()
    if name:
        code = mutate_code(code, get_operator(name)(), occurrence)
    with tempfile.TemporaryDirectory() as folder:
        for part in "minireg", "tests":
            shutil.copytree(ROOT / part, Path(folder, part))
        shutil.copy(ROOT / "setup.cfg", folder)
        Path(folder, path.relative_to(ROOT)).write_text(code)
        if (child := os.fork()) == 0:
            os.chdir(folder)
            sys.path.insert(0, folder)
            for stream in 1, 2:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
            resource.setrlimit(resource.RLIMIT_CPU, (TIME_LIMIT, TIME_LIMIT))
            options = "-x --tb=no --assert=plain --hypothesis-profile=mutation".split()
            os._exit(pytest.main([*options, *tests]))
        passed = os.waitpid(child, 0)[1] == 0
    return code.splitlines()[line - 1].strip() if passed else None


if __name__ == "__main__":
    caught = total = 0
    with get_context("fork").Pool() as pool:
        for file, names in TESTS.items():
            if not any(word in file for word in sys.argv[1:] or [""]):
                continue
            path, tests = ROOT / "minireg" / file, [f"tests/{name}" for name in names]
            tests, planted = [f"minireg/{file}", *tests], list(mutants(path))
            assert survives((path, 1, None, 0), tests), "the tests fail with no mutant"
            lines = pool.starmap(survives, [(mutant, tests) for mutant in planted], 1)
            for (_, number, *_), line in sorted(zip(planted, lines, strict=True)):
                if line is not None:
                    print(f"  {number}: {line}")
            print(f"{file}: {lines.count(None)} of {len(lines)} caught", flush=True)
            caught, total = caught + lines.count(None), total + len(lines)
    print(f"In all: {caught} of {total}, {caught / total:.1%}")
