"""Termination signals as exceptions, so that `finally` blocks run."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Windows has no SIGHUP.
_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


@contextmanager
def interrupt_on_termination() -> Iterator[None]:
    """SIGTERM and SIGHUP raise KeyboardInterrupt, unless they are ignored or have a handler."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in _SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    installed = unhandled if is_main_thread else []

    def interrupt_once(*_: object) -> None:
        for number in installed:  # a second signal would interrupt the cleanup
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in installed:
        signal.signal(number, interrupt_once)
    try:
        yield
    finally:
        for number in installed:
            signal.signal(number, signal.SIG_DFL)


def reset_worker_signals() -> None:
    """A worker leaves Ctrl-C to its parent, and does not keep the handlers that it inherits."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in _SIGNALS:
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
