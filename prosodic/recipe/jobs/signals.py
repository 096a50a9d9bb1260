"""Turns Ctrl-C, TERM and a lost terminal into an exception, so that jobs are cancelled on the way out."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Interrupted(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number

    def pass_on(self) -> None:
        """Die of the signal: a calling shell stops only if its child did."""
        signal.signal(self.number, signal.SIG_DFL)
        signal.raise_signal(self.number)


def raise_on_signals() -> None:
    under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    for number in _STOPPING:
        if not (number == signal.SIGHUP and under_nohup):
            signal.signal(number, _interrupt)


def _interrupt(number: int, _frame: object) -> None:
    for stopping in _STOPPING:  # a second Ctrl-C must not cut the cancelling short
        signal.signal(stopping, signal.SIG_IGN)
    raise Interrupted(number)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds signals back between starting a job and noting its id, without which it could not be cancelled."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
