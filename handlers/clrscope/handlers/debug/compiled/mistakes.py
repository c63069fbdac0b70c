"""Reads the errors of a build with probes, and lays each at the door of the expression that caused it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.debug.compiled.copies import Probe, Span
from clrscope.handlers.debug.compiled.planning import Plan

_ERROR = re.compile(r"(.+?)\(([0-9]+),([0-9]+)[0-9,]*\): error (\w+): (.*)")
_IN_EXPRESSION_TREE = "CS0834"
_NOT_CAPTURED = ("CS1628", "CS1673", "CS8175", "CS9108", "CS4013")
_ABOUT_A_RETURN = ("CS8030", "CS8031", "CS0029", "CS0127", "CS1662", "CS1997", "CS0411", "CS1503", "CS0121", "CS8917")


class CompilerError(NamedTuple):
    path: Path
    line: int
    column: int
    code: str
    text: str


def compiler_errors(failure: ToolError) -> list[CompilerError]:
    matches = filter(None, map(_ERROR.fullmatch, (failure.details or {}).get("errors", ())))
    return [CompilerError(Path(each[1]), int(each[2]), int(each[3]), each[4], each[5]) for each in matches]


def mistake_in(errors: list[CompilerError], plan: Plan) -> ToolError | None:
    """None if no breakpoint is to blame."""
    for error in errors:
        if error.code == _IN_EXPRESSION_TREE and (probe := next(_probes_near(error, plan), None)):
            message = f"The lambda at {probe.where} becomes an expression tree, which is data and never runs as code."
            return ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Put the breakpoint on another line.")
        copy = plan.copies.get(error.path)
        if copy and (held := copy.span_at(error.line, error.column)):
            # The compiler may notice an unfinished expression only after its end.
            written = [each for each in copy.spans if each.probe == held.probe and each.piece.role]
            if written := [each for each in written if each.start <= error.column] or written[:1]:
                return _expression_error(error, written[-1])
    return None


def suspected_lambdas(errors: list[CompilerError], plan: Plan) -> list[Probe]:
    """Those that may have been made to return what they do not, by an error in them or else in their statement."""
    suspects = []
    for error in (each for each in errors if each.code in _ABOUT_A_RETURN):
        near = [each for each in _probes_near(error, plan) if each.spot.may_be_void]
        column = plan.copies[error.path].real_column(error.line, error.column) if near else 0
        here = [each for each in near if each.line == error.line and each.file.column_of(each.spot.start) == column]
        suspects += here or near
    return suspects


def _probes_near(error: CompilerError, plan: Plan) -> Iterator[Probe]:
    """Those in the statement or member that has the error."""
    for probe in (each for each in plan.probes() if each.file.path == error.path):
        outer = probe.spot.node
        while outer.parent and not outer.type.endswith("_statement") and outer.parent.type != "declaration_list":
            outer = outer.parent
        if probe.file.line_of(outer.start_byte) <= error.line <= probe.file.line_of(outer.end_byte):
            yield probe


def _expression_error(error: CompilerError, span: Span) -> ToolError:
    message = f"The {span.piece.role} '{span.piece.code}' at {span.probe.where} does not compile. {error.code}: "
    advice = "Correct it. It is C# in the scope of that line, before the line runs."
    if span.probe.spot.is_expression and error.code in _NOT_CAPTURED:
        advice = "Here the probe is a lambda, which cannot use that variable. Put the breakpoint on a statement."
    return ToolError(ErrorCode.UNSUPPORTED_EXPRESSION, message + error.text, suggestion=advice)
