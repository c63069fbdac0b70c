"""Splits a log message into its text and the expressions between braces."""

import re
from typing import NamedTuple

_LITERAL = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'""")


class Part(NamedTuple):
    text: str
    is_hole: bool = False


def template_parts(template: str) -> list[Part]:
    """A doubled brace stands for one, and so does a brace that opens no expression."""
    parts, position = [], 0
    while position < len(template):
        if template.startswith(("{{", "}}"), position):
            parts.append(Part(template[position]))
            position += 2
        elif template[position] == "{" and (end := _closing(template, position)) > position + 1:
            parts.append(Part(template[position + 1 : end], is_hole=True))
            position = end + 1
        else:
            parts.append(Part(template[position]))
            position += 1
    return parts


def _closing(template: str, position: int) -> int:
    """0 if that brace is never closed. The expression may have braces and strings of its own."""
    depth = 0
    while position < len(template):
        depth += {"{": 1, "}": -1}.get(template[position], 0)
        if not depth:
            return position
        literal = _LITERAL.match(template, position)
        position = literal.end() if literal else position + 1
    return 0
