"""The import rules, the README's example, and every lesson."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
SOURCES = sorted((ROOT / "minireg").rglob("*.py"))
LESSONS = sorted((ROOT / "tutorials").glob("[0-9][0-9]_*.py"))

READING_ORDER = """support activations losses objectives gradcheck optimize features
fitting tables models metrics splitting selection summary
datasets plots testing""".split()
PERMITTED = {"plots": "matplotlib", "testing": "hypothesis", "models": "sklearn"}


def run(*arguments, folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-W", "error::RuntimeWarning", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_module_imports_only_numpy_and_earlier_modules(path):
    parts = path.relative_to(ROOT / "minireg").with_suffix("").parts
    allowed = {*sys.stdlib_module_names, "numpy", PERMITTED.get(parts[0])}
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            assert {alias.name.split(".")[0] for alias in node.names} <= allowed
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            assert node.module.split(".")[0] in allowed
        elif isinstance(node, ast.ImportFrom) and node.level == len(parts):
            if parts != ("__init__",):
                imported = (node.module or node.names[0].name).split(".")[0]
                assert READING_ORDER.index(imported) < READING_ORDER.index(parts[0])


def test_importing_minireg_loads_numpy_alone(tmp_path):
    code = (
        "import sys, numpy; m = sys.modules; old = {*m}; import minireg; print(*{*m} - old)"
    )
    loaded = {name.split(".")[0] for name in run("-c", code, folder=tmp_path).split()}
    assert loaded <= {*sys.stdlib_module_names, "minireg", "numpy"}


def test_the_readme_example_prints_what_the_readme_says(tmp_path):
    code, output = re.search(
        r"```python\n(.*?)```\s*```text\n(.*?)```", README, re.S
    ).groups()
    assert run("-c", code, folder=tmp_path).split() == output.split()


def test_the_readme_lists_the_modules_in_reading_order():
    listed = re.findall(r"\]\(minireg/(\w+)", README)
    assert list(dict.fromkeys(listed)) == READING_ORDER


def test_links_between_files_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("tutorials/*.*")]:
        for link in re.findall(
            r"\]\(([\w./-]+\.(?:py|md|png|ipynb)|[\w./-]+/)[#)]", page.read_text("utf-8")
        ):
            # A lesson's links are written for its notebook, which is one folder down.
            folder = page.parent / "notebooks" if page in LESSONS else page.parent
            assert (folder / link).exists(), (page, link)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_saves_its_figures(lesson, tmp_path):
    saved = re.findall(r"Saved (\S+)", run(lesson, folder=tmp_path))
    assert saved and all((tmp_path / name).is_file() for name in saved)


@pytest.mark.parametrize(
    "lesson",
    [path for path in LESSONS if "ex2data" in path.read_text("utf-8")],
    ids=lambda path: path.stem,
)
@pytest.mark.usefixtures("admissions")
def test_a_lessons_claims_hold_on_the_course_files_too(lesson, tmp_path):
    for path in Path(os.environ["MINIREG_COURSE_DATA"]).glob("ex2data?.txt"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    output = run(lesson, folder=tmp_path)
    assert "ex2data" in output and "Simulated" not in output
