"""The course: every lesson runs, its exercises are solved, and its links lead somewhere.

A lesson asserts what its prose claims, so to run it is to test it. That takes a while,
so those tests are run apart: pytest -m lessons.
"""

import ast
import json
import os
import re
import runpy
import shutil
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

from minireg import plots

ROOT = Path(__file__).parents[1]
TUTORIALS = ROOT / "tutorials"
LESSONS = sorted(TUTORIALS.glob("[0-9][0-9]_*.py"))
RELEASED = sorted((ROOT / "tests/stored/lessons-0.1.0").glob("*.py"))
NOTEBOOKS = sorted(TUTORIALS.glob("notebooks/*.ipynb"))
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), TUTORIALS / "README.md"]


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.name)


def text_of(path):
    return path.read_text(encoding="utf-8")


def links_in(text):
    """The targets of Markdown links to files, without any #section."""
    return re.findall(r"\]\(([\w./-]+)[#)]", text)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a script in an empty folder, and return its variables and what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(path):
        # Lessons set how NumPy and Python warn, and later tests must not inherit that.
        with np.errstate(**np.geterr()), warnings.catch_warnings(record=True) as caught:
            for category in UserWarning, RuntimeWarning:
                warnings.simplefilter("always", category)
            # An old matplotlib's use of a new pyparsing is not ours to mend.
            warnings.filterwarnings(
                "ignore", "", DeprecationWarning, "matplotlib|pyparsing"
            )
            variables = runpy.run_path(str(path), run_name="__main__")
        printed = capsys.readouterr()
        assert not [str(warning.message) for warning in caught] and not printed.err
        assert not plt.get_fignums()
        return variables, printed.out

    yield run
    plt.close("all")


@pytest.fixture
def unsaved(monkeypatch):
    """Build the figures but skip turning them into pixels, which is most of the time."""
    monkeypatch.setattr(plots, "show_or_save", lambda name: plt.close())


@pytest.mark.lessons
@each(LESSONS)
def test_a_lesson_runs_and_saves_its_figures(path, run):
    variables, printed = run(path)
    saved = re.findall(r"Saved (\S+)", printed)
    assert saved and all(Path(name).is_file() for name in saved)
    # The solutions have passed the checks. An exercise that is left blank must not.
    for name, check in variables.items():
        if re.fullmatch(r"check_\d", name):
            with pytest.raises((AssertionError, AttributeError, TypeError, ValueError)):
                check(*[...] * check.__code__.co_argcount)


@pytest.mark.lessons
@each([path for path in LESSONS if "ex2data" in text_of(path)])
@pytest.mark.usefixtures("admissions", "unsaved")
def test_a_lessons_claims_hold_on_the_course_files_too(path, run):
    for file in Path(os.environ["MINIREG_COURSE_DATA"]).glob("ex2data?.txt"):
        shutil.copy(file, ".")
    _, printed = run(path)
    assert "ex2data" in printed and "Simulated" not in printed


@pytest.mark.lessons
@each(RELEASED)
@pytest.mark.usefixtures("unsaved")
def test_a_lesson_of_the_first_release_still_runs(path, run):
    assert run(path)[1]


@each(LESSONS)
def test_every_exercise_has_a_check_a_place_to_answer_and_a_solution(path):
    exercises, solutions = text_of(path).split("# ## Exercises")[1].split("# ## Solutions")
    checks = [f"check_{number}" for number in re.findall(r"^# (\d)\. ", exercises, re.M)]
    assert checks and re.findall(r"^def (check_\d)", exercises, re.M) == checks
    assert re.findall(r"check_\d", exercises.split("# Your answers:")[1]) == checks
    calls = [node.value for node in ast.parse(solutions).body if isinstance(node, ast.Expr)]
    assert [call.func.id for call in calls] == checks


def test_each_lesson_leads_to_the_next_and_the_syllabus_lists_them_all():
    for lesson, following in zip(LESSONS, LESSONS[1:], strict=False):
        assert links_in(text_of(lesson))[-1] == following.name
    listed = links_in(text_of(TUTORIALS / "README.md"))
    assert [link for link in listed if link[0].isdigit()] == [path.name for path in LESSONS]


@each(PAGES + LESSONS + NOTEBOOKS)
def test_links_lead_somewhere(path):
    assert not [
        link for link in links_in(text_of(path)) if not (path.parent / link).exists()
    ]


@each(LESSONS)
def test_a_notebook_links_where_its_script_does(path):
    notebook = TUTORIALS / "notebooks" / f"{path.stem}.ipynb"
    targets = [(TUTORIALS / link).resolve() for link in links_in(text_of(path))]
    assert [(notebook.parent / link).resolve() for link in links_in(text_of(notebook))] == [
        notebook.with_stem(target.stem) if target in LESSONS else target
        for target in targets
    ]


@each(NOTEBOOKS)
def test_a_notebook_shows_no_warning_no_folder_and_no_course_file(path):
    cells = json.loads(text_of(path))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert outputs and all(output.get("name") != "stderr" for output in outputs)
    printed = "".join(line for output in outputs for line in output.get("text", []))
    assert not re.search(r"ex2data|(?<![\w.])/\w+/", printed)
