"""Blanks the directives of a C# file and the code that they switch off, so that the parser sees what was compiled."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.pdb import PortablePdb
from clrscope.handlers.metadata.schema import TableId, token_of

_COMPILATION_OPTIONS = UUID("b5feec05-8cd0-4a83-96da-466284bb4bd8")
_DIRECTIVE = rb"^[ \t]*\#[ \t]*(?P<word>\w*)(?P<rest>[^\n]*)"
_NEXT_DIRECTIVE = re.compile(_DIRECTIVE, re.MULTILINE)
# A line that starts with # inside a comment or a string is no directive, so those are stepped over.
_NEXT_DIRECTIVE_OR_TEXT = re.compile(
    _DIRECTIVE
    + rb"""
    | //[^\n]*
    | /\*.*?(?:\*/|\Z)
    | @\$?"(?:[^"]++|"")*+"?
    | (?P<quotes>"{3,}+).*?(?:(?P=quotes)|\Z)
    | "(?:[^"\\\n]++|\\[^\n])*+"?
    | '(?:[^'\\\n]|\\[^\n][0-9a-fA-F]{0,8})'
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_PRECEDENCE = {"||": 1, "&&": 2, "==": 3, "!=": 3}


def defined_symbols(pdb: PortablePdb) -> frozenset[str] | None:
    """None if the compiler did not record them, as those before .NET 5 did not."""
    for blob in pdb.custom_information(token_of(TableId.Module, 1), _COMPILATION_OPTIONS):
        words = blob.decode("utf-8", "replace").split("\0")
        options = dict(zip(words[::2], words[1::2], strict=False))
        return frozenset(options.get("define", "").split(",")) - {""}
    return None


@dataclass
class _Branch:
    is_active: bool
    is_settled: bool
    """No later branch of this #if can be taken."""


def possible_code(source: bytes, symbols: Collection[str] | None) -> list[bytes]:
    """Each has the length and the lines of `source`, which is UTF-8.

    With unknown symbols there are two readings: every condition holds, and none does.
    """
    if symbols is not None:
        return [_compiled_code(source, symbols, None)]
    return list(dict.fromkeys(_compiled_code(source, (), assumed) for assumed in ("true", "false")))


def _compiled_code(source: bytes, symbols: Collection[str], assumed: str | None) -> bytes:
    code, defined = bytearray(source), set(symbols)
    branches = [_Branch(is_active=True, is_settled=True)]
    position = 0
    while True:
        is_active = branches[-1].is_active
        found = (_NEXT_DIRECTIVE_OR_TEXT if is_active else _NEXT_DIRECTIVE).search(source, position)
        if found is None:
            return bytes(code)
        if found["word"] is not None:
            start = found.start() if is_active else position
            code[start : found.end()] = source[start : found.end()].translate(_BLANKS)
            argument = found["rest"].partition(b"//")[0].decode("utf-8", "replace").strip()
            _apply(found["word"], assumed or argument, branches, defined)
        position = found.end()


def _apply(word: bytes, argument: str, branches: list[_Branch], defined: set[str]) -> None:
    if word == b"if":
        branches.append(_Branch(is_active=False, is_settled=not branches[-1].is_active))
    branch = branches[-1]
    if word in (b"if", b"elif", b"else") and len(branches) > 1:
        branch.is_active = not branch.is_settled and (word == b"else" or _holds(argument, defined))
        branch.is_settled |= branch.is_active
    elif word == b"endif" and len(branches) > 1:
        branches.pop()
    elif word == b"define" and branch.is_active:
        defined.add(argument)
    elif word == b"undef" and branch.is_active:
        defined.discard(argument)


def _holds(condition: str, defined: set[str]) -> bool:
    pending = re.findall(r"\w+|&&|\|\||[=!]=|[!()]", condition)[::-1]

    def operand(depth: int) -> bool:
        token = pending.pop() if pending and depth < MAX_NESTING else "false"
        if token == "!":
            return not operand(depth + 1)
        if token == "(":
            value = expression(0, depth + 1)
            del pending[-1:]
            return value
        return token == "true" or (token != "false" and token in defined)

    def expression(weakest: int, depth: int) -> bool:
        left = operand(depth)
        while pending and _PRECEDENCE.get(pending[-1], 0) > weakest:
            operator = pending.pop()
            right = expression(_PRECEDENCE[operator], depth + 1)
            left = {"||": left or right, "&&": left and right, "==": left == right, "!=": left != right}[operator]
        return left

    return expression(0, 0)
