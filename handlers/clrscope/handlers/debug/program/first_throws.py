"""Remembers what was learnt as exceptions were first thrown, and which are thrown too often to be looked at.

In async code an exception is caught and thrown again on its way out. By the time that it stops the program as
unhandled, its frame and variables are gone.
"""

import time
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

NULL_REFERENCE = "System.NullReferenceException"

_MAX_WATCHED = 50
_MAX_IN_A_BURST = 25
_BURST_GAP_SECONDS = 1.0


class NullCause(NamedTuple):
    expression: str | None = None
    """Only when nothing else can have thrown."""
    candidates: Sequence[str] = ()
    note: str | None = None


@dataclass
class FirstThrows:
    causes: dict[str, NullCause] = field(default_factory=dict)
    """By the exception object's identity hash."""
    count: int = 0
    told: deque[tuple[str, str]] = field(default_factory=lambda: deque(maxlen=100))
    """The identity hash and stage of exceptions that have stopped the program."""
    muted: set[str] = field(default_factory=set)
    """Types whose throws are not looked at for now."""
    missed: set[str] = field(default_factory=set)
    """Types that have been muted since a report last said so."""
    _bursts: Counter[str] = field(default_factory=Counter)
    _last_passed: float = 0.0

    def note_passed(self, thrown: str) -> bool:
        """A throw has halted the program for nothing. True if that mutes its type."""
        if time.monotonic() - self._last_passed > _BURST_GAP_SECONDS:
            self._bursts.clear()
        self._last_passed = time.monotonic()
        self._bursts[thrown] += 1
        if self._bursts[thrown] < _MAX_IN_A_BURST or thrown in self.muted:
            return False
        self.muted.add(thrown)
        self.missed.add(thrown)
        return True

    def unmute(self) -> None:
        self.muted.clear()
        self._bursts.clear()

    @property
    def is_watching(self) -> bool:
        """Each throw briefly stops the program, so one that throws all the time is left alone."""
        return self.count < _MAX_WATCHED
