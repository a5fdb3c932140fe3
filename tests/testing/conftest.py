"""Shrinking is most of a failure's cost, so only tests that ask for it get it."""

import pytest

from minireg.testing import search
from minireg.testing.workbook.exercises import EXERCISES


@pytest.fixture(autouse=True)
def no_shrinking(monkeypatch):
    monkeypatch.setattr(search, "SHRINK_SECONDS", 0)


@pytest.fixture
def shrinking(no_shrinking, monkeypatch):
    """For as long as it takes, so that the result is the same on a slow machine."""
    monkeypatch.setattr(search, "SHRINK_SECONDS", float("inf"))


@pytest.fixture
def mistake_in(effort):
    """(an exercise, an answer) -> its likely mistake, or None if it passes."""

    def mistake_in(name, fn):
        for rule in EXERCISES[name].properties:
            failure = search.smallest_failure(
                rule, fn, effort["seed"], search.SHRINK_SECONDS
            )
            if failure:
                return str(failure).partition("Likely mistake: ")[2] or str(failure)
        return None

    return mistake_in
