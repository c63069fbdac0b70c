"""Questions about a value that netcoredbg answers without printing the value and without running code.

It visits every element of an array that it prints, and it dies when it prints the second half of a surrogate pair.
"""

import re

from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter

MAX_PRINTED_ELEMENTS = 8192
"""Visiting this many takes about as long as a request."""
_OPERAND_TYPE = re.compile(r"operands of type '(.+)' and 'int'")
_RANKS = re.compile(r"\[(,*)\](?:\[,*\])*$")


def array_text(type_name: str, lengths: list[int]) -> str:
    """As netcoredbg would print it."""
    ranks = _RANKS.search(type_name)
    assert ranks
    return f"{{{type_name[: ranks.start()]}[{', '.join(map(str, lengths))}]{type_name[ranks.end(1) + 1 :]}}}"


def element_type(array_type: str) -> str:
    ranks = _RANKS.search(array_type)
    return array_type[: ranks.start()] + array_type[ranks.end(1) + 1 :] if ranks else ""


class Probes:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._last_lengths: dict[str, int] = {}

    async def type_of(self, path: str, frame: int) -> str | None:
        """None if there is no such value. The refusal of an operator names its operands' types."""
        try:
            await self._adapter.evaluate(f"{path} ?? 0", frame)
        except RefusedError as error:
            return match[1] if (match := _OPERAND_TYPE.search(error.reason)) else None
        return None

    async def large_lengths(self, path: str, array_type: str, frame: int) -> list[int] | None:
        """The length of each dimension, or None if it is small enough to print."""
        ranks = _RANKS.search(array_type)
        rank = len(ranks[1]) + 1 if ranks else 0
        limit = int(MAX_PRINTED_ELEMENTS ** (1 / max(rank, 1)))
        indexers = [f"{path}[{'0, ' * each}%d{', 0' * (rank - each - 1)}]" for each in range(rank)]
        for indexer in indexers:
            if await self.type_of(indexer % limit, frame):
                return [await self._length(each, frame) for each in indexers]
        return None

    async def _length(self, indexer: str, frame: int) -> int:
        """By bisection, which tries the length at the last stop first."""
        low, high = 0, 2**31 - 1
        last = self._last_lengths.get(indexer)
        guesses = [last, last - 1] if last else []
        while low < high:
            index = guesses.pop() if guesses else (low + high) // 2
            if low <= index < high:
                low, high = (index + 1, high) if await self.type_of(indexer % index, frame) else (low, index)
        self._last_lengths[indexer] = low
        return low
