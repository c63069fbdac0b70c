"""Whether a method's catch clauses would take an exception. Everything here blocks."""

from enum import Enum, auto

from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.state_machines import async_method
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.statements import called_by, methods_like
from clrscope.handlers.metadata.bodies import ExceptionRegion, Instruction, read_body
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.members import MethodDef

_ANYTHING = "System.Object"


class Catching(Enum):
    NO = auto()
    IF_FILTER_HOLDS = auto()
    SURELY = auto()


def user_catch(method: MethodDef, offset: int, lineage: list[str]) -> Catching:
    """Leaves out the clauses that the compiler wrote for an async method."""
    catching, is_async = Catching.NO, async_method(method) is not None
    for region, handler in _fitting(method, lineage):
        if region.try_start <= offset < region.try_end and not (is_async and _is_made(region, handler, method)):
            if region.kind == "catch":
                return Catching.SURELY
            catching = Catching.IF_FILTER_HOLDS
    return catching


def library_catches(frame: Frame, lineage: list[str], code: ProgramCode) -> bool:
    """Where the frame stands is unknown, so any clause counts that fits and does not throw again."""
    return any(
        any(each.opcode.name.startswith("leave") for each in handler)
        and not any("Throw" in each.name for each in called_by(handler, method))
        for method in methods_like(frame, code)
        for _, handler in _fitting(method, lineage)
    )


def _fitting(method: MethodDef, lineage: list[str]) -> list[tuple[ExceptionRegion, list[Instruction]]]:
    """The clauses for this type, each with its handler."""
    body = read_body(method.module, method.row)
    regions = [each for each in body.regions if each.kind in ("catch", "filter")] if body else []
    instructions = body.instructions() if body and regions else []
    fitting = []
    for region in regions:
        # A filter starts with the test of its type, if it has one.
        tests = (each for each in instructions if each.offset == region.filter_start and each.opcode.name == "isinst")
        token = region.catch_type or next((each.operand for each in tests), 0)
        caught = method.module.type_signature(token) if token else None
        if not isinstance(caught, NamedType) or caught.name.full in (*lineage, _ANYTHING):
            handler = [each for each in instructions if region.handler_start <= each.offset < region.handler_end]
            fitting.append((region, handler))
    return fitting


def _is_made(region: ExceptionRegion, handler: list[Instruction], method: MethodDef) -> bool:
    """The one that fails the task, or one that holds the exception while a `finally` awaits.

    A user's `catch { await … }` also stores the exception, but then sets a number to say which clause is to run.
    """
    if any(each.name == "SetException" for each in called_by(handler, method)[-2:]):
        return not _has_source(region, method)
    is_numbered = any(each.opcode.name.startswith("ldc.i4") for each in handler)
    return not is_numbered and not _has_source(region, method)


def _has_source(region: ExceptionRegion, method: MethodDef) -> bool:
    pdb = method.assembly.symbols.pdb
    points = pdb.sequence_points(method.row) if pdb else []
    return any(region.handler_start <= each.offset < region.handler_end and not each.is_hidden for each in points)
