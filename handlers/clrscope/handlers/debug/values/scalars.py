"""Strings, dates and ids: from netcoredbg's text or a struct's fields to what a person would write."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from clrscope.handlers.debug.adapter.text import utf16_length
from clrscope.handlers.types.csharp.literals import quoted
from clrscope.handlers.types.made_names import without_file_prefix

_TICKS_PER_SECOND = 10_000_000
_TICKS_BITS = 62
_NAMESPACE = re.compile(r"\b(?:\w+\.)+(?=[\w<])")


def short_type(name: str) -> str:
    return "anonymous" if name.startswith("<>f__AnonymousType") else _NAMESPACE.sub("", without_file_prefix(name))


def string_text(text: str, max_chars: int, length: int = 0) -> str:
    """`length` is that of the whole, if `text` is only its start."""
    shown, length = text[:max_chars], max(length, utf16_length(text))
    while len(quoted(shown)) > 2 * max_chars:  # Escapes take up to ten characters each.
        shown = shown[: len(shown) // 2]
    return quoted(shown) + ("" if utf16_length(shown) == length else f"… (length {length})")


def _fraction(ticks: int) -> str:
    return f".{ticks % _TICKS_PER_SECOND:07}".rstrip("0").rstrip(".")


def _moment(ticks: int) -> str:
    return (datetime.min + timedelta(seconds=ticks // _TICKS_PER_SECOND)).isoformat() + _fraction(ticks)


def _date_time(fields: Mapping[str, int]) -> str:
    kind, ticks = divmod(fields["_dateData"], 2**_TICKS_BITS)
    return _moment(ticks) + ("", "Z", " (local)", " (local)")[kind]


def _date_time_offset(fields: Mapping[str, int]) -> str:
    minutes = fields["_offsetMinutes"]
    local = fields["_dateData"] % 2**_TICKS_BITS + minutes * 60 * _TICKS_PER_SECOND
    return f"{_moment(local)}{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def _time_span(fields: Mapping[str, int]) -> str:
    ticks = abs(fields["_ticks"])
    days, seconds = divmod(ticks // _TICKS_PER_SECOND, 86_400)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{_fraction(ticks)}"
    return ("-" if fields["_ticks"] < 0 else "") + (f"{days}.{clock}" if days else clock)


def _guid(fields: Mapping[str, int]) -> str:
    tail = bytes(fields[f"_{letter}"] for letter in "defghijk").hex()
    return f"{fields['_a'] % 2**32:08x}-{fields['_b'] % 2**16:04x}-{fields['_c'] % 2**16:04x}-{tail[:4]}-{tail[4:]}"


STRUCT_TEXT: dict[str, Callable[[Mapping[str, int]], str]] = {
    "System.DateTime": _date_time,
    "System.DateTimeOffset": _date_time_offset,
    "System.DateOnly": lambda fields: (datetime.min + timedelta(days=fields["_dayNumber"])).date().isoformat(),
    "System.TimeOnly": _time_span,
    "System.TimeSpan": _time_span,
    "System.Guid": _guid,
}
"""Each takes the struct's integer fields, those of nested structs included."""
