"""Reads what netcoredbg must not be left to print: a large array, a `char`, or a string."""

import math
import re
from typing import NamedTuple

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.adapter.probes import Probes, array_text
from clrscope.handlers.debug.adapter.string_probes import MAX_READ_CHARS, StringProbes
from clrscope.handlers.debug.adapter.text import plain_text, utf16_length
from clrscope.handlers.types.csharp.literals import quoted

_MAY_HOLD_ANY = re.compile(
    r"(?:object|dynamic|(?:System\.[\w.]*?)?(?:Array|I(?:ReadOnly)?(?:Enumerable|Collection|List)(?:<.*>)?))\??"
)
_SURROGATES = range(0xD800, 0xE000)


class Reading(NamedTuple):
    type: str
    text: str
    """As netcoredbg would print it."""
    is_withheld: bool
    """netcoredbg must not print it, not even in a list of variables."""
    size: int = 0
    length: int | None = None


def needs_guard(declared: str, *, with_strings: bool) -> bool:
    """Takes short or full names."""
    kind = declared.removesuffix("?")
    if kind == "string":
        return with_strings
    return kind == "char" or kind.endswith("]") or _MAY_HOLD_ANY.fullmatch(declared) is not None


class Guard:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._probes = Probes(adapter)

    async def read(self, path: str, frame: int, declared: str, *, with_strings: bool) -> Reading | None:
        """None for what is safe to print, and where no code can run to tell."""
        with falling_back(RefusedError, ValueError):  # Also a name that C# cannot spell.
            if declared == "char":
                return _character("char", int((await self._adapter.evaluate(f"{path} + 0", frame)).text))
            kind = declared if _MAY_HOLD_ANY.fullmatch(declared) is None else await self._probes.type_of(path, frame)
            if kind in ("char", "char?"):
                return await self._wrapped_character(path, frame, kind)
            if kind in ("string", "string?"):
                return await self._string(path, frame) if with_strings else None
            return await self._large_array(path, frame, (kind or "").removesuffix("?"))
        return None

    async def _wrapped_character(self, path: str, frame: int, kind: str) -> Reading | None:
        """No operator takes a box or a nullable. The hash code holds the character twice."""
        code = int((await self._adapter.evaluate(f"{path}.GetHashCode()", frame)).text) % 2**16
        return _character(kind, code) if code in _SURROGATES else None

    async def _string(self, path: str, frame: int) -> Reading | None:
        probes = StringProbes(self._adapter, path, frame)
        if await probes.is_null():
            return None
        size = await probes.utf8_length()
        is_printable = size is not None and size <= MAX_READ_CHARS
        if is_printable:
            text = (await self._adapter.evaluate(path, frame)).text
            if len(plain_text(text).encode()) == size:
                return Reading("string", text, is_withheld=False, length=utf16_length(plain_text(text)))
        length = await probes.length()
        return Reading("string", quoted(await probes.start(length)), is_withheld=not is_printable, length=length)

    async def _large_array(self, path: str, frame: int, kind: str) -> Reading | None:
        if not (lengths := await self._probes.large_lengths(path, kind, frame)):
            return None
        kind = await self._probes.type_of(path, frame) or kind
        return Reading(kind, array_text(kind, lengths), is_withheld=True, size=math.prod(lengths))


def _character(kind: str, code: int) -> Reading:
    return Reading(kind, f"{code} " + quoted(chr(code), "'"), is_withheld=code in _SURROGATES)
