"""How can a few tests be run on a mutant in milliseconds? `mutation.py` needs thousands.

Starting Python, importing and collecting the tests take seconds, so they are done once.
Each trial is a fork of that process, which plants its bug in memory and is thrown away.
"""

import gc
import os
import pickle
import resource
import signal
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

OPTIONS = """-qq --capture=no --assert=plain --no-summary -p no:cacheprovider
--continue-on-collection-errors --hypothesis-profile=mutation""".split()
# All times are processor seconds, so that a busy machine changes no verdict.
SLOWEST_TEST = 5
IMPORT_LIMIT = 20


class Record(NamedTuple):
    """What a test does when there is no bug."""

    seconds: float
    lines: dict[str, set[int]]  # those that it runs, by file


def time_limit(record):
    """A test that runs for longer than this is taken to be in an endless loop."""
    return 1 + 10 * record.seconds


class Suite:
    """A pytest plugin that collects the tests, and leaves running them to `work(suite)`."""

    def __init__(self, work):
        self.work, self.raised = work, None

    def start(self, paths):
        return pytest.main([*OPTIONS, *paths], plugins=[self])

    def pytest_collectreport(self, report):
        if report.failed:
            print(f"Left out, as it cannot be imported: {report.nodeid}")

    def pytest_runtestloop(self, session):
        self.session, self.items = session, {item.nodeid: item for item in session.items}
        self.work(self)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        """Note a failure, and spare pytest the slow work of describing it."""
        self.raised = self.raised or call.excinfo
        return pytest.TestReport(item.nodeid, item.location, {}, "passed", None, call.when)

    def run(self, test):
        """One of "passed", "skipped" and "failed"."""
        self.raised, item = None, self.items[test]
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        if self.raised is None:
            return "passed"
        return "skipped" if self.raised.errisinstance(pytest.skip.Exception) else "failed"

    def warm_up(self, modules=()):
        """Do once what each fork would do again: late imports, and finding functions."""
        for name in modules:
            with suppress(Exception):  # not all that is in sys.modules can be imported
                import_module(name)
        given(st.floats(), st.text())(lambda number, text: None)()
        gc.unfreeze()
        self.functions = defaultdict(list)
        for each in gc.get_objects():
            if type(each) is FunctionType:
                self.functions[each.__code__.co_filename].append(each)
        gc.freeze()  # or a fork's first collection of garbage would copy all the memory

    def record(self, tests):
        """({test: Record} for those that pass, those that fail, the modules they load)."""
        answers, status = _forked(lambda send: self._record(tests, send))
        if status:
            raise RuntimeError(f"The tests beside {tests[0]} crash with no mutant.")
        return answers[0]

    def _record(self, tests, send):
        root, records, failing, known = os.getcwd() + os.sep, {}, [], set(sys.modules)
        package, unfit = root + "minireg", set()

        def on_call(frame, *_):
            return on_line if frame.f_code.co_filename.startswith(package) else None

        def on_line(frame, *_):
            seen[frame.f_code.co_filename].add(frame.f_lineno)
            return on_line

        def give_up(*_):
            unfit.add(test)  # noted here, as the test may turn the skip into a failure
            pytest.skip()

        # Another process would not have the bug, so a test that starts one is of no use.
        sys.addaudithook(lambda event, _: event == "subprocess.Popen" and give_up())
        signal.signal(signal.SIGPROF, give_up)
        for test in tests:
            seen, start = defaultdict(set), time.process_time()
            signal.setitimer(signal.ITIMER_PROF, SLOWEST_TEST)
            sys.settrace(on_call)
            outcome = self.run(test)
            sys.settrace(None)
            signal.setitimer(signal.ITIMER_PROF, 0)
            if test in unfit:
                continue
            if outcome == "passed":
                lines = {path.removeprefix(root): seen[path] for path in seen}
                records[test] = Record(time.process_time() - start, lines)
            elif outcome == "failed":
                failing.append(test)
        send((records, failing, [name for name in sys.modules if name not in known]))

    def first_failure(self, mutant, tests):
        """(test, whether it looped), or None if all pass. `tests` is {test: Record}."""
        started, status = _forked(lambda send: self._try(mutant, tests, send))
        return (started[-1], status == -signal.SIGPROF) if status else None

    def _try(self, mutant, tests, send):
        def run_all(suite):
            for test, record in tests.items():
                send(test)
                if test not in suite.items:
                    signal.setitimer(signal.ITIMER_PROF, IMPORT_LIMIT)
                    suite.collect(test.partition("::")[0])
                signal.setitimer(signal.ITIMER_PROF, time_limit(record))
                if test in suite.items and suite.run(test) == "failed":
                    os._exit(1)
            os._exit(0)

        send(next(iter(tests)))  # if the package cannot be imported, this test fails
        signal.setitimer(signal.ITIMER_PROF, IMPORT_LIMIT)
        path = os.path.abspath(mutant.file)
        code = compile(mutant.source, path, "exec")
        if mutant.in_function and self._swap(path, code):
            run_all(self)
        _forget_the_project_and_replace(path, code)
        LazySuite(run_all).start([])
        os._exit(1)

    def _swap(self, path, code):
        """Give the file's live functions their mutated code, if it fits them."""
        old = list(_nested(compile(Path(path).read_text("utf-8"), path, "exec")))
        new = list(_nested(code))
        if [each.co_freevars for each in old] != [each.co_freevars for each in new]:
            return False
        mutated = dict(zip(old, new, strict=True))
        for function in self.functions[path]:
            function.__code__ = mutated.get(function.__code__, function.__code__)
        return True


class LazySuite(Suite):
    """Collects a file only when one of its tests is wanted: most never are."""

    def pytest_collection(self):
        return True

    def pytest_collectreport(self, report):
        if report.failed:
            os._exit(1)

    def collect(self, file):
        self.items |= {item.nodeid: item for item in self.session.perform_collect([file])}


def _nested(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _forget_the_project_and_replace(path, code):
    """Have the package and its tests imported afresh, with `code` for that file."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        if file.startswith(os.getcwd()) or name.startswith("minireg."):
            del sys.modules[name]
    get_code = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        code if loader.path == path else get_code(loader, name)
    )


def _forked(work):
    """Run work(send) in a silent fork. Returns what it sent, and its exit status."""
    reader, writer = os.pipe()
    with tempfile.TemporaryDirectory() as scratch:
        if (child := os.fork()) == 0:
            try:
                tempfile.tempdir = scratch
                for stream in range(3):
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
                pipe = open(writer, "wb")
                work(lambda answer: (pickle.dump(answer, pipe), pipe.flush()))
                os._exit(0)
            finally:
                os._exit(1)
        os.close(writer)
        answers = []
        with open(reader, "rb") as pipe, suppress(EOFError):
            while True:
                answers.append(pickle.load(pipe))
        return answers, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
