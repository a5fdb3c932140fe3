"""Mark a workbook, write a blank one, or with no file, check minireg itself."""

import argparse
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis.configuration import set_hypothesis_home_dir

from .workbook.exercises import EXERCISES
from .workbook.marking import mark_file, mark_minireg

COMMAND = "python -m minireg.testing"


def main(arguments: list[str]) -> int:
    """The exit status: 0 if all went well, and otherwise 1."""
    parser = argparse.ArgumentParser(COMMAND, description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="the workbook to mark")
    parser.add_argument("exercise", nargs="*", help="mark only these")
    parser.add_argument("--new", type=Path, metavar="FILE", help="write a blank workbook")
    asked = parser.parse_args(arguments)
    if asked.new and asked.file:
        return _refuse("--new takes one file name. Put quotes round a name with spaces.")
    if asked.new:
        return _write_blank(asked.new)
    if asked.file is None:
        return 0 if mark_minireg() else 1
    if not asked.file.is_file():
        return _refuse(f"There is no file {asked.file}. To start one: {COMMAND} --new FILE")
    if unknown := [name for name in asked.exercise if name not in EXERCISES]:
        return _refuse(f"{unknown[0]} is no exercise. They are: {', '.join(EXERCISES)}.")
    return 0 if mark_file(asked.file, asked.exercise) else 1


def _write_blank(path: Path) -> int:
    text = files("minireg.testing.workbook").joinpath("template.py").read_text("utf-8")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text[text.index('"""') :].replace("THIS_FILE", path.name))
    except FileExistsError:
        return _refuse(f"{path} already exists, and is left as it is. Choose another name.")
    except OSError as error:
        return _refuse(f"Could not write {path}: {error.strerror}.")
    print(f"Wrote {len(EXERCISES)} exercises. To mark them: {COMMAND} {path}")
    return 0


def _refuse(message: str) -> int:
    print(message, file=sys.stderr)
    return 1


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)  # or it leaves a cache in the learner's folder
        sys.exit(main(sys.argv[1:]))
