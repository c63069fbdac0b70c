"""Remembers what was null when an exception was first thrown.

In async code an exception is caught and thrown again on its way out. By the time that it stops the program as
unhandled, its frame and variables are gone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

NULL_REFERENCE = "System.NullReferenceException"

_MAX_WATCHED = 50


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

    @property
    def is_watching(self) -> bool:
        """Each throw briefly stops the program, so one that throws all the time is left alone."""
        return self.count < _MAX_WATCHED
