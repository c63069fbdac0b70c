"""One line of a suite's table."""

from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    value: float
    unit: str = ""
    limit: float | None = None
    """The target, which the value must not exceed."""
