"""Strings and types as netcoredbg prints them."""

import re

_UNESCAPED = {"0": "\0", "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)


def unquoted(literal: str) -> str:
    """The text of a C# string or character literal."""

    def character(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _UNESCAPED.get(match[1], match[1])

    return _ESCAPE.sub(character, literal[1:-1])


def plain_text(text: str) -> str:
    return "" if text == "null" else unquoted(text) if len(text) > 1 and text[0] == text[-1] == '"' else text


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def type_arguments(printed: str) -> list[str]:
    """Those of enclosing types come first, as in metadata."""
    arguments: list[str] = []
    depth = start = 0
    for mark in re.finditer(r"(?<=\w)<|(?<!<)>(?!\w)|, ", printed):
        if depth == 1 and mark[0] != "<":
            arguments.append(printed[start : mark.start()])
        depth += {"<": 1, ">": -1}.get(mark[0], 0)
        if depth == 1 and mark[0] != ">":
            start = mark.end()
    return arguments
