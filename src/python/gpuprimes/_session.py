"""Gives threads their turns at one of the library's engines, and sees it through forks and the interpreter's exit."""

from __future__ import annotations

import atexit
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from . import _native
from ._devices import reachable

Answer = TypeVar("Answer")
Progress = Callable[[float, float], object]

_sessions: weakref.WeakSet[Session] = weakref.WeakSet()
_is_exiting = False


class Options(NamedTuple):
    device: str
    threads: int
    max_memory: int
    verify: bool
    prove: bool
    checkpoint: bytes


class Session:
    def __init__(self, options: Options) -> None:
        self.options = options
        # The devices that gave the latest answer, and whether it is only probable.
        self.last_run: tuple[Sequence[str], bool] = ((), False)
        self._turn = threading.RLock()
        self._questions: _native.Questions | None = self._open()
        self._is_busy = False
        _sessions.add(self)

    def _open(self) -> _native.Questions:
        return _native.Questions(*self.options._replace(device=reachable(self.options.device)), _warn)

    def ask(self, question: Callable[[_native.Questions], Answer], progress: Progress | None) -> Answer:
        if progress is not None and not callable(progress):
            raise TypeError("progress must be a function of (done, total)")
        last_done, last_total = 0.0, 1.0

        # That Python code runs here is also what lets Ctrl-C be noticed.
        def report(done: float, total: float) -> None:
            nonlocal last_done, last_total
            last_done, last_total = done, total
            _leave_if_exiting()
            if progress is not None:
                progress(done, total)

        with self._turn:
            _leave_if_exiting()
            if self._is_busy:
                raise RuntimeError("a callback cannot use the engine that called it; create a second Engine")
            questions = self._questions = self._questions or self._open()
            try:
                self._is_busy = True
                questions.on_progress = report
                answer = question(questions)
                self.last_run = questions.last_run()
            finally:
                self._is_busy = False
                questions.on_progress = None
        # A question with a checkpoint has reported its end already, before it removed the file.
        if last_done != last_total:
            report(last_total, last_total)
        return answer

    def forget_parent(self) -> None:
        if self._questions is not None:
            self._questions.abandon()
        self._questions = None
        self._turn = threading.RLock()
        self._is_busy = False

    def wait_until_idle(self) -> None:
        with self._turn:
            pass


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)


def _leave_if_exiting() -> None:
    if _is_exiting and threading.current_thread() is not threading.main_thread():
        raise SystemExit


def _stop_daemon_threads() -> None:
    """The interpreter would kill them inside the library, which aborts the process."""
    global _is_exiting
    _is_exiting = True
    for session in list(_sessions):
        session.wait_until_idle()


def _forget_parent() -> None:
    for session in list(_sessions):
        session.forget_parent()


atexit.register(_stop_daemon_threads)
os.register_at_fork(after_in_child=_forget_parent)
