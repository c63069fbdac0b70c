"""The C# of a probe, which always fits on one line. It calls in_build/ClrScopeProbes.cs."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from tree_sitter import Node

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.breakpoints.hits import check_expressions
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec
from clrscope.handlers.debug.compiled.halts import NAMESPACE, halt_call
from clrscope.handlers.debug.compiled.spots import LAMBDAS, below
from clrscope.handlers.debug.expressions.evaluation import check_syntax
from clrscope.handlers.debug.expressions.templates import template_parts
from clrscope.handlers.source.outline import syntax_tree
from clrscope.handlers.types.csharp.literals import quoted

_RUNTIME = f"global::{NAMESPACE}.ClrScopeProbes"
_CATCH = "catch (global::System.Exception __probeError)"
_ASSIGNMENT = b"_ = "


class Piece(NamedTuple):
    code: str
    role: Literal["condition", "logMessage"] | None = None
    """Set if the user wrote it."""


async def check_breakpoint(spec: BreakpointSpec, services: Services) -> None:
    """Refuses now what could never work. For a compiled one, the build judges the rest."""
    spec.check_target()
    if not spec.compiled:
        await check_expressions(spec, services)
        return
    if spec.exception is not None:
        message = "An exception breakpoint has no line to be compiled into."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Leave out compiled.")
    for expression in _expressions(spec):
        if _parsed(_one_line(expression)).has_error:  # An open bracket or string would swallow the code after it.
            await check_syntax(expression, "value", services)
        if any(each.type == "await_expression" for each in below(_parsed(expression), but=LAMBDAS)):
            message = f"'{expression}' awaits, which would change the order in which the program runs."
            raise ToolError(ErrorCode.UNSUPPORTED_EXPRESSION, message, suggestion="Use a variable that has the result.")


def names_used(spec: BreakpointSpec) -> frozenset[str]:
    """The simple names in its expressions, but for those that they declare."""
    nodes = [each for expression in _expressions(spec) for each in below(_parsed(expression))]
    members = {each.child_by_field_name("name") for each in nodes if not each.type.endswith("declarator")}
    used = {each.text or b"" for each in nodes if each.type == "identifier" and each not in members}
    own = {each.text for each in nodes if each.type == "implicit_parameter"}
    return frozenset(name.decode("utf-8", "replace").removeprefix("@") for name in used - own) - {"_"}


def probe_pieces(spec: BreakpointSpec, slot: int, number: int, origin: str, *, is_expression: bool) -> list[Piece]:
    """`origin` starts each logged line. As an expression it is always true, and a lambda holds its try block."""
    enter, leave = f"{_RUNTIME}.ProbeEnter({slot})", f"{_RUNTIME}.ProbeLeave()"
    guarded = [
        Piece("try { if ("),
        Piece(_one_line(spec.condition), "condition") if spec.condition else Piece("true"),
        Piece(f") if ({_RUNTIME}.ProbeHit({slot}, {min(spec.hit_count or 1, 2**63 - 1)})) {{ "),
        *([Piece(halt_call(number))] if spec.log_message is None else _logging(spec.log_message, slot, origin)),
        Piece(f" }} }} {_CATCH} {{ {_RUNTIME}.ProbeFail({slot}, __probeError); }}"),
    ]
    if is_expression:
        return [Piece(f"(!{enter} || {_RUNTIME}.ProbeRun(() => {{ "), *guarded, Piece(f" }}) && {leave})")]
    return [Piece(f" if ({enter}) {{ "), *guarded, Piece(f" {leave}; }} ")]


def _logging(template: str, slot: int, origin: str) -> Iterator[Piece]:
    yield Piece(f"{_RUNTIME}.ProbeAdd({quoted(origin)}); " if origin else "")
    for text, is_hole in _merged(template):
        if not is_hole:
            yield Piece(f"{_RUNTIME}.ProbeAdd({quoted(text)}); ")
            continue
        expression, form = _split_format(text)
        yield Piece(f"try {{ {_RUNTIME}.ProbeAdd(" + (f"string.Format({quoted(f'{{0:{form}}}')}, " if form else "("))
        yield Piece(_one_line(expression), "logMessage")
        yield Piece(f")); }} {_CATCH} {{ {_RUNTIME}.ProbeAddError(__probeError); }} ")
    yield Piece(f"{_RUNTIME}.ProbeLog({slot});")


def _merged(template: str) -> Iterator[tuple[str, bool]]:
    for is_hole, parts in groupby(template_parts(template), lambda part: part.is_hole):
        texts = [part.text for part in parts]
        yield from ((text, is_hole) for text in (texts if is_hole else ["".join(texts)]))


def _split_format(hole: str) -> tuple[str, str | None]:
    """`price:F2`, as in an interpolated string."""
    for colon in re.finditer(r"(?<!:):(?!:)", hole):
        if not _parsed(hole[: colon.start()]).has_error:
            return hole[: colon.start()], hole[colon.end() :]
    return hole, None


def _expressions(spec: BreakpointSpec) -> list[str]:
    holes = [_split_format(part.text)[0] for part in template_parts(spec.log_message or "") if part.is_hole]
    return [*filter(None, [spec.condition]), *holes]


def _parsed(expression: str) -> Node:
    return syntax_tree(_ASSIGNMENT + expression.encode("utf-8", "replace") + b"\n;").root_node


def _one_line(expression: str) -> str:
    """Without comments, and without the semicolon of a line that was pasted."""
    code = bytearray(_ASSIGNMENT + expression.encode("utf-8", "replace"))
    for comment in (each for each in below(_parsed(expression)) if each.type == "comment"):
        code[comment.start_byte : comment.end_byte] = b" " * (comment.end_byte - comment.start_byte)
    return " ".join(code[len(_ASSIGNMENT) :].decode().splitlines()).strip().removesuffix(";")
