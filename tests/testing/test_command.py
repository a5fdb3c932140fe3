"""`python -m minireg.testing`, as a learner meets it."""

import inspect
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from minireg.testing.__main__ import main
from minireg.testing.workbook import marking, template
from minireg.testing.workbook.exercises import EXERCISES, OTHER_CHECKS
from tutorials import solutions

ROOT = Path(__file__).parents[2]
SOLUTIONS = Path(solutions.__file__).read_text("utf-8")
BLANK = Path(template.__file__).read_text("utf-8")


def marks(output):
    return dict(re.findall(r"^(\w+) +(pass|fail|not started)\b", output, re.M))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def hurried(monkeypatch):
    """These tests are about the report. The checks have their full effort elsewhere."""
    for name, exercise in EXERCISES.items():
        few = [rule._replace(examples=1, edges=()) for rule in exercise.properties]
        monkeypatch.setitem(EXERCISES, name, exercise._replace(properties=few))


@pytest.fixture
def mark(capsys):
    def mark(text, *exercises, status=1):
        Path("mine.py").write_text(text, "utf-8")
        assert main(["mine.py", *exercises]) == status
        printed = capsys.readouterr()
        assert "Traceback" not in printed.out and not printed.err
        return printed.out

    return mark


def test_the_worked_solutions_pass_and_train_iris_and_leave_nothing_behind():
    command = [sys.executable, "-m", "minireg.testing", solutions.__file__]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert marks(done.stdout) == dict.fromkeys(EXERCISES, "pass")
    assert float(re.search(r"Accuracy: ([\d.]+)%", done.stdout)[1]) >= 90
    assert (done.returncode, done.stderr, os.listdir()) == (0, "", [])
    assert "import minireg" not in SOLUTIONS and "from minireg" not in SOLUTIONS


def test_minireg_passes_its_own_checks(capsys):
    assert main([]) == 0
    assert marks(capsys.readouterr().out) == dict.fromkeys(EXERCISES | OTHER_CHECKS, "pass")


def test_a_blank_workbook_has_every_stub_in_the_lessons_order(capsys):
    assert main(["--new", "mine.py"]) == 0
    stubs = {k: v for k, v in runpy.run_path("mine.py").items() if inspect.isfunction(v)}
    assert list(stubs) == list(EXERCISES)
    lessons = [re.search(r"Lesson: (\w+)", stub.__doc__)[1] for stub in stubs.values()]
    assert lessons == sorted(lessons)
    assert all((ROOT / "tutorials" / f"{lesson}.py").is_file() for lesson in lessons)
    assert "minireg.testing mine.py" in Path("mine.py").read_text()
    assert main(["mine.py"]) == 1
    assert marks(capsys.readouterr().out) == dict.fromkeys(EXERCISES, "not started")


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--new", "mine.py"], "already exists"),
        (["--new", "nowhere/mine.py"], "Could not write"),
        (["--new", "my", "work.py"], "one file name"),
        (["yours.py"], "no file yours.py"),
        (["."], "no file"),
        (["mine.py", "sigmod"], "sigmod is no exercise"),
    ],
)
def test_a_command_that_cannot_be_done_changes_nothing(arguments, words, capsys):
    Path("mine.py").write_text("# a day's work")
    assert main(arguments) == 1
    assert words in capsys.readouterr().err
    assert os.listdir() == ["mine.py"] and Path("mine.py").read_text() == "# a day's work"


def test_only_the_first_failure_is_explained_and_with_its_smallest_input(mark, shrinking):
    wrong = "sigmoid = lambda z: 1 / (1 + np.exp(-z))\nsoftmax = lambda z: z\n"
    output = mark(BLANK + wrong)
    assert marks(output) == dict.fromkeys(EXERCISES, "not started") | {
        "sigmoid": "fail",
        "softmax": "fail",
    }
    assert re.search(r"z = \[-(710\.0|709\.\d+)\]", output)  # exp overflows at 709.78
    assert output.count("Likely mistake") == 1 and "overflow" in output
    assert "Accuracy" not in output


@pytest.mark.parametrize(
    "line, words",
    [
        ("return z +", "SyntaxError"),
        ("return 1 / len([])", "ZeroDivisionError"),
        ("return exp(z)", "missing import"),
        ("return np.linalg.inv(z)", "LinAlgError"),
        ("raise SystemExit(0)", "ending the program"),
        ("return input()", "EOFError"),
    ],
)
def test_an_error_is_shown_at_the_learners_line(line, words, mark):
    output = mark(f"import numpy as np\n\ndef sigmoid(z):\n    {line}\n")
    assert re.search(rf"mine.py, line 4(, in sigmoid)?:\n    {re.escape(line)}\n", output)
    assert words in output


@pytest.mark.parametrize(
    "line, words",
    [
        ("import no_such_thing", "ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("while True: pass", "still running"),
    ],
)
def test_a_file_that_does_not_run_is_not_marked(line, words, mark, monkeypatch):
    monkeypatch.setattr(marking, "SECONDS_A_PROGRAM", 0.2)
    output = mark(f"x = 1\n{line}\n")
    assert f"mine.py, line 2:\n    {line}\n" in output and words in output
    assert not marks(output)


@pytest.mark.parametrize(
    "loop",
    [
        "while True: z = z + 1",
        "while True:\n        try: z = z + 1\n        except Exception: pass",
        "try:\n        while True: pass\n    except:\n        while True: pass",
    ],
)
def test_an_endless_loop_fails_and_the_marking_goes_on(loop, mark, monkeypatch):
    monkeypatch.setattr(marking, "SECONDS_AN_INPUT", 0.1)
    output = mark(f"def sigmoid(z):\n    {loop}\n")
    assert marks(output) == dict.fromkeys(EXERCISES, "not started") | {"sigmoid": "fail"}
    assert "never ends" in output and ", in sigmoid:" in output


def test_a_deleted_stub_is_not_started(mark, hurried):
    output = mark(SOLUTIONS + "del newton\n")
    assert marks(output) == dict.fromkeys(EXERCISES, "pass") | {"newton": "not started"}
    assert "no function of this name" in output and "Accuracy" not in output


def test_an_answer_that_calls_a_stub_says_so(mark, hurried):
    output = mark(SOLUTIONS + "def line_search(*line): raise NotImplementedError\n")
    assert re.search(r"line_search +not started\n", output)
    assert re.search(r"newton +fail +\(needs line_search first\)", output)
    assert "It calls line_search, which is still a stub" in output


def test_an_answer_that_calls_a_wrong_one_says_so(mark, hurried):
    wrong = "def helper(z): return z\ndef sigmoid(z): return helper(z)\n"
    output = mark(SOLUTIONS + wrong)
    assert re.search(r"logistic_objective +fail +\(needs sigmoid first\)", output)
    assert "What is wrong with sigmoid?" in output


def test_prints_are_shown_for_the_failing_input_alone(mark, hurried):
    chatty = (
        "print('loading')\ndef sigmoid(z):\n    print('z has', z.shape)\n    return {}\n"
    )
    right = chatty.format("(1 + np.tanh(z / 2)) / 2")
    assert mark(BLANK + right, "sigmoid", status=0).split() == ["sigmoid", "pass"]
    output = mark(BLANK + chatty.format("z"))
    assert output.count("z has") == 1 and "loading" not in output


def test_a_workbook_runs_as_an_import_would(mark, hurried):
    Path("my_tools.py").write_text("from numpy import tanh")
    text = (
        "\ufeff# é\nfrom my_tools import tanh\n"
        "def sigmoid(z): return (1 + tanh(z / 2)) / 2\n"
        "if __name__ == '__main__': raise SystemExit\n"
    )
    assert marks(mark(text, "sigmoid", status=0)) == {"sigmoid": "pass"}


def test_an_error_while_training_iris_is_shown_at_the_learners_line(mark, hurried):
    fragile = (
        "def polynomial_features(X, degree, right=polynomial_features):\n"
        "    assert len(X) < 50\n"
        "    return right(X, degree)\n"
    )
    output = mark(SOLUTIONS + fragile, status=0)
    assert "could not train iris" in output and "assert len(X) < 50" in output


def test_without_hypothesis_the_command_names_the_extra():
    Path("hypothesis.py").write_text("raise ImportError")
    command = [sys.executable, "-m", "minireg.testing"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "minireg[testing]" in done.stderr and "Traceback" not in done.stderr
