"""How do we run code that may print, ask for input, or never end?

This guards against accidents. It is no defence against code that means harm.
"""

import _thread
import io
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import numpy as np

# Windows has no alarm, so a thread plays one. Any signal that is otherwise idle will do.
ALARM = getattr(signal, "SIGBREAK" if sys.platform == "win32" else "SIGALRM")


class TooSlow(BaseException):
    """Not an Exception, so that an answer's own `except Exception` lets it through."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    done = threading.Event()

    def interrupt(*_: object) -> None:
        if not done.is_set():
            raise TooSlow(f"still running after {seconds:g} s")

    def watch() -> None:
        wait = seconds
        while not done.wait(wait):
            _thread.interrupt_main(ALARM)
            wait = seconds / 20  # and again, in case a bare `except` swallows it

    previous, watcher = signal.signal(ALARM, interrupt), threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        signal.signal(ALARM, previous)


@contextmanager
def quietly(printed: io.StringIO) -> Iterator[None]:
    """Output goes to `printed`, warnings nowhere, and `input` finds nothing to read."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with np.errstate(all="ignore"):
                yield
    finally:
        sys.stdin = keyboard
