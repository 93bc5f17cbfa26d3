"""Whatever ends the caller's wait for a goal first brings the arm to rest."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, current_thread, main_thread
from typing import Any

from i2a_ros.core.runs import Progress

Listener = Callable[[Progress], object]
Approver = Callable[[Progress], bool]


@contextmanager
def heeding(
    cancel: Event, on_progress: Listener | None, approve: Approver | None
) -> Iterator[tuple[Callable[[Progress], None], Approver | None]]:
    """Ctrl-C, or an error in one of the caller's functions, stops the arm first and is raised afterwards."""
    raised: list[BaseException] = []

    def stop(error: BaseException) -> None:
        raised.append(error)
        cancel.set()

    def guarded(function: Listener | None) -> Callable[[Progress], Any]:
        def call(progress: Progress) -> object:
            try:
                with _on_interrupt(signal.default_int_handler, instead_of=interrupt):  # it may wait for input
                    return bool(function and not raised and function(progress))
            except BaseException as error:
                stop(error)
                return False

        return call

    def interrupt(*_: object) -> None:
        stop(KeyboardInterrupt())

    with _on_interrupt(interrupt, instead_of=signal.default_int_handler):
        yield guarded(on_progress), approve and guarded(approve)
    if raised:
        raise raised[0]


@contextmanager
def _on_interrupt(handler: Callable[..., object], instead_of: Callable[..., object]) -> Iterator[None]:
    """A program that has a handler of its own keeps it."""
    with ExitStack() as restore:
        if current_thread() is main_thread() and signal.getsignal(signal.SIGINT) is instead_of:
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, handler))
        yield
