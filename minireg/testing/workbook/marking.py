"""Which answers are right, and what do we tell the learner about the first wrong one?"""

import io
from pathlib import Path
from typing import Any

from .. import search
from ..faults import Fault, described
from ..search import Failure, Property, smallest_failure
from . import iris, source
from .exercises import EXERCISES, OTHER_CHECKS, Exercise
from .sandbox import TooSlow, quietly, time_limit

SECONDS_AN_INPUT = 3.0  # a right answer needs a few hundredths
SECONDS_A_PROGRAM = 10.0  # to load the file, with whatever it imports, or to train iris


class Marker:
    """Prints a line for each exercise as it goes, and explains the first failure."""

    def __init__(self, answers: dict[str, Any], path: Path) -> None:
        self.answers, self.path = answers, path
        self.marks: dict[str, str] = {}
        self.explanation: list[str] = []
        self.printed: dict[BaseException, str] = {}
        self.seconds = SECONDS_AN_INPUT

    def mark_all(self, exercises: dict[str, Exercise]) -> bool:
        for name, exercise in exercises.items():
            self.marks[name], note = self._mark(name, exercise)
            print(f"{name:<21}{self.marks[name]:<13}{note}".rstrip(), flush=True)
        if self.explanation:
            print("", *self.explanation, sep="\n")
        return all(mark == "pass" for mark in self.marks.values())

    def _mark(self, name: str, exercise: Exercise) -> tuple[str, str]:
        if name not in self.answers:
            return "not started", "(the file has no function of this name)"
        failures = (self._failure(name, rule) for rule in exercise.properties)
        failure = next(filter(None, failures), None)
        if failure is None:
            return "pass", ""
        used = source.names_used(name, self.answers)
        needs = [
            other for other in self.marks if other in used and self.marks[other] != "pass"
        ]
        if isinstance(failure.error, NotImplementedError):
            callers = [call.name for call in source.frames(failure.error, self.path)]
            stubs = [other for other in callers if other in EXERCISES and other != name]
            if not stubs:
                return "not started", ""
            needs = stubs[-1:]
            details = [f"It calls {stubs[-1]}, which is still a stub. Write that first."]
        else:
            details = [*source.located(failure.error, self.path), str(failure)]
            if lines := self.printed[failure.error].splitlines()[-10:]:
                details += ["The last that it printed:", *(f"    {line}" for line in lines)]
        self.explanation = self.explanation or [f"What is wrong with {name}?", *details]
        return "fail", f"(needs {', '.join(needs)} first)" if needs else ""

    def _failure(self, name: str, rule: Property) -> Failure | None:
        def claim(fn: Any, case: Any) -> None:
            printed = io.StringIO()
            try:
                try:
                    with quietly(printed), time_limit(self.seconds):
                        rule.claim(fn, case)
                except TooSlow as error:
                    self.seconds = SECONDS_AN_INPUT / 4  # others may call the same loop
                    mistake = "a loop that never ends, or that never reaches its yield."
                    raise Fault("an answer", str(error), mistake) from error
            except (Exception, SystemExit) as error:
                self.printed[error] = printed.getvalue()[-1000:]
                raise

        # Only the first failure is shown, so only that one is worth shrinking.
        seconds = 0 if self.explanation else search.SHRINK_SECONDS
        return smallest_failure(rule._replace(claim=claim), self.answers[name], 0, seconds)


def mark_minireg() -> bool:
    exercises = EXERCISES | OTHER_CHECKS
    answers = {name: exercise.ours for name, exercise in exercises.items()}
    return Marker(answers, Path()).mark_all(exercises)


def mark_file(path: Path, names: list[str]) -> bool:
    """Mark the exercises with these names, or all of them."""
    try:
        with quietly(io.StringIO()), time_limit(SECONDS_A_PROGRAM):
            answers = source.load(path)
    except (Exception, SystemExit, TooSlow) as error:
        print(f"Nothing was marked, because {path} does not run to its end.")
        print(*source.located(error, path), described(error), sep="\n")
        if not isinstance(error, SyntaxError):
            print('Put experiments under `if __name__ == "__main__":`, which is skipped.')
        return False
    chosen = {name: EXERCISES[name] for name in EXERCISES if name in names or not names}
    passed = Marker(answers, path).mark_all(chosen)
    if passed and chosen == EXERCISES:
        print("", *_finale(answers, path), sep="\n")
    return passed


def _finale(answers: dict[str, Any], path: Path) -> list[str]:
    try:
        with quietly(io.StringIO()), time_limit(SECONDS_A_PROGRAM):
            return [iris.train(answers)]
    except (Exception, SystemExit, TooSlow) as error:
        opening = "Each answer is right alone, but together they could not train iris."
        return [opening, *source.located(error, path), described(error)]
