"""What is in the learner's file, and at which of its lines did something go wrong?"""

import linecache
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any


def load(path: Path) -> dict[str, Any]:
    """Run the file as an import would, and return the names that it defines."""
    module = sys.modules["minireg_workbook"] = ModuleType("minireg_workbook")
    module.__file__ = str(path)
    sys.path.insert(0, str(path.resolve().parent))  # it may import files beside it
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return vars(module)


def frames(error: BaseException | None, path: Path) -> list[traceback.FrameSummary]:
    """The calls within the learner's file that led to the error, outermost first."""
    if error is None:
        return []
    calls = traceback.extract_tb(error.__traceback__)
    return [c for c in calls if c.filename == str(path)] or frames(error.__cause__, path)


def located(error: BaseException, path: Path) -> list[str]:
    """The learner's own line, ready to print, if the error came from one."""
    if isinstance(error, SyntaxError) and error.filename == str(path) and error.lineno:
        number, within = error.lineno, ""
    elif calls := frames(error, path):
        number, name = calls[-1].lineno or 0, calls[-1].name
        within = f", in {name}" if name.isidentifier() else ""
    else:
        return []
    linecache.checkcache(str(path))  # the learner edits it between markings
    line = linecache.getline(str(path), number).strip()
    return [f"{path}, line {number}{within}:", f"    {line}"]


def names_used(name: str, answers: dict[str, Any]) -> set[str]:
    """Each name that the answer mentions, itself or through the file's other functions."""
    used, waiting = set(), [name]
    while waiting:
        if (found := waiting.pop()) not in used:
            used.add(found)
            waiting += _mentions(getattr(answers.get(found), "__code__", None))
    return used - {name}


def _mentions(code: Any) -> Iterator[str]:
    if isinstance(code, CodeType):
        yield from code.co_names
        for inner in code.co_consts:
            yield from _mentions(inner)
