"""Names the expression that was null at a NullReferenceException."""

import asyncio
from collections.abc import Sequence

from clrscope.handlers.analysis.nulls.effects import Effects
from clrscope.handlers.analysis.nulls.suspects import Statement, Verdict
from clrscope.handlers.analysis.traces.frames import frames_in
from clrscope.handlers.analysis.traces.methods import matching_overloads, methods_for
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.exceptions.null_values import read_statement
from clrscope.handlers.debug.program.code import ProgramCode, is_optimised
from clrscope.handlers.debug.program.first_throws import NullCause
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.statements import own_assembly, points_at
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.types.members import MethodDef

_MAX_SUSPECTS = 20
_MAX_TEXT_CHARS = 300
_RUNTIME_HELPERS = ("System.Runtime.CompilerServices.CastHelpers.", "System.Runtime.EH.")
_RETHROWN = (
    "It was thrown again after its frame had gone, so no value could be read. "
    "To stop where it is first thrown, set an exception breakpoint on NullReferenceException."
)


class _UnexplainedError(Exception):
    """Its text is the note."""


async def note_throw(stop: Stop) -> None:
    """Call at each throw of a NullReferenceException, whether or not it is to stop the program."""
    throws = stop.program.first_throws
    if throws.is_watching and (cause := await _live_cause(stop)) and (key := await identity(stop, 0)):
        throws.causes.setdefault(key, cause)
    throws.count += 1


async def null_cause(stop: Stop, trace: str, depth: int) -> NullCause:
    """For the exception that is `depth` levels inside the thrown one. Its `trace` still names the first throw."""
    causes = stop.program.first_throws.causes
    remembered = causes.get(await identity(stop, depth) or "") if causes else None
    if cause := remembered or (None if depth else await _live_cause(stop)):
        return cause
    try:
        return await asyncio.to_thread(_from_trace, trace, stop.program.code)
    except (_UnexplainedError, ToolError) as error:
        return _unexplained(error)


async def identity(stop: Stop, depth: int) -> str | None:
    """Of the exception that is `depth` levels inside the thrown one."""
    try:
        frame = await stop.frame(None)
        value = await stop.reader.evaluate(f"$exception{'._innerException' * depth}.GetHashCode()", frame.adapter_id)
    except ToolError:
        return None
    return value.text if value.type == "int" else None


async def _live_cause(stop: Stop) -> NullCause | None:
    """None unless the top frame is the one that first threw."""
    try:
        top = next((each for each in await stop.frames() if not each.name.startswith(_RUNTIME_HELPERS)), None)
        # After a rethrow, netcoredbg makes up frames from the trace. They have no module and no variables.
        if top is None or not (top.document and top.module_id):
            return None
        statements = await asyncio.to_thread(_statements_at, top, stop.program.code)
        if any(each.is_rethrow for each in statements):
            return None
        readings = [await read_statement(each, stop, top) for each in statements]
        verdicts = await asyncio.to_thread(lambda: list(map(Statement.verdict, statements, readings)))
    except (_UnexplainedError, ToolError) as error:
        return _unexplained(error)
    return _cause(verdicts, "Telling them apart would mean running your code.")


def _unexplained(error: Exception) -> NullCause:
    if not isinstance(error, ToolError):
        return NullCause(note=str(error))
    cause = error.problem if isinstance(error, MalformedError) else error.message.rstrip(".")
    return NullCause(note=f"The null could not be worked out: {cause}.")


def _cause(verdicts: Sequence[Verdict], why_several: str) -> NullCause:
    suspects = list(dict.fromkeys(text[:_MAX_TEXT_CHARS] for each in verdicts for text in each.suspects))
    if any(each.may_be_deliberate for each in verdicts):
        note = "The statement's own throw may also be the cause." if suspects else "The statement threw it on purpose."
        return NullCause(None, suspects[:_MAX_SUSPECTS], note)
    if not suspects:
        return NullCause(note="Nothing that the statement dereferences is null now. Another thread may have set it.")
    return NullCause(suspects[0]) if len(suspects) == 1 else NullCause(None, suspects[:_MAX_SUSPECTS], why_several)


def _statements_at(frame: Frame, code: ProgramCode) -> list[Statement]:
    if own_assembly(frame.module_id, code) is None:
        raise _UnexplainedError("The files of the running build are no longer on disk, so its code cannot be read.")
    return _statements(points_at(frame, code), code)


def _from_trace(trace: str, code: ProgramCode) -> NullCause:
    frames = (found.frame for line in trace.splitlines()[:10] for found in frames_in(line[:4000]))
    origin = next((each for each in frames if not each.name.startswith(_RUNTIME_HELPERS)), None)
    if origin is None or origin.line is None:
        raise _UnexplainedError(f"It was thrown in {origin.name if origin else 'code'}, which has no symbols.")
    points = []
    for method in matching_overloads(origin, methods_for(origin, code.own_assemblies())):
        if (pdb := method.assembly.symbols.pdb) and code.is_running(method.assembly):
            body = method.assembly.method_at(pdb.move_next_methods.get(method.row, method.row))
            points += [(body, point) for point in pdb.sequence_points(body.row) if point.line == origin.line]
    return _cause([each.verdict({}) for each in _statements(points, code)], _RETHROWN)


def _statements(points: Sequence[tuple[MethodDef, SequencePoint]], code: ProgramCode) -> list[Statement]:
    if not points:
        raise _UnexplainedError("The statement that threw it was not found in the program's symbols.")
    assembly = points[0][0].assembly
    if is_optimised(assembly):
        raise _UnexplainedError(f"{assembly.path.name} is optimised, so its lines and locals are inexact. Use Debug.")
    pdb, effects = assembly.symbols.pdb, Effects(code.own_assemblies())
    assert pdb is not None
    return [Statement(method, pdb, point, effects) for method, point in points]
