"""Undoes what logs do to a trace: colours, JSON strings, and escaped line ends."""

import html
import json
import re
from collections.abc import Iterator

from clrscope.handlers.analysis.traces.telemetry import structured_trace

_MAX_LAYERS = 3
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
_JSON_LINE = re.compile(r'^\s*"|(?:^\s*|[{,] ?)"[\w@$.-]{1,80}" ?: ?"|\w="')
_JSON_STRING = re.compile(r'(?:"(?P<key>[\w@$.-]{1,80})" ?: ?)?(?P<value>"(?:[^"\\]++|\\.)*+")?')
_MESSAGE_KEYS = {"log", "message", "msg", "@m", "text", "textpayload", "line"}
# What follows tells an escaped line end from a Windows path such as C:\new.
_ESCAPED_LINE_END = re.compile(r"(?:\\{1,4}r|#015)?(?:\\{1,4}n|#012)(?= {2}| ?---|\\t|at )")
_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/nrt])')


def plain_lines(text: str, layer: int = 0) -> Iterator[str]:
    """A container's JSON log of a JSON logger is two layers."""
    text = _COLOUR.sub("", structured_trace(text) or text).replace("\xa0", " ").lstrip("\ufeff")
    if re.search(r"&lt;\w*&gt;|&#(?:xA|10);", text):
        text = html.unescape(text)
    for line in re.split(r"\r\n?|\n", text):
        inner = _unwrapped(line) if layer < _MAX_LAYERS else []
        for each in inner:
            yield from plain_lines(each.rstrip("\r\n"), layer + 1)
        if not inner:
            yield line


def _unwrapped(line: str) -> list[str]:
    """Empty if the line is plain text."""
    is_escaped = _ESCAPED_LINE_END.search(line) is not None
    # An exception's message may itself be JSON.
    is_message = not is_escaped and "Exception: " in line.partition('"')[0]
    if not is_message and _JSON_LINE.search(line) and (strings := list(_json_strings(line))):
        return strings
    if not is_escaped:
        return []
    line = line.replace("#012", "\n").replace("#015", "")
    # Some loggers escape line ends and leave the backslashes of paths single.
    if re.search(r"\b[A-Za-z]:\\(?!\\|n )", line):
        return [_ESCAPED_LINE_END.sub("\n", line)]
    return [_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), line)]


def _json_strings(line: str) -> Iterator[str]:
    """The values that may be part of a trace. The line need not be whole JSON."""
    position = line.find('"')
    while position >= 0 and (found := _JSON_STRING.match(line, position)) and found.end() > position:
        position = line.find('"', found.end())
        try:
            value = json.loads(found["value"] or '""', strict=False)
        except ValueError:
            continue
        if (found["key"] or "").lower() in _MESSAGE_KEYS or re.search(r"\n|Exception|^ *---|^ +\S+ .*\(", value):
            yield value
