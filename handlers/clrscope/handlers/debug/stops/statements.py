"""From a frame to its method and statement. Everything here blocks."""

from clrscope.handlers.analysis.traces.frames import Frame as TraceFrame
from clrscope.handlers.analysis.traces.methods import methods_for
from clrscope.handlers.debug.program.code import ProgramCode, definition_name
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.metadata.bodies import Instruction, read_body
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference

_CALLS = ("call", "callvirt", "newobj")


def own_assembly(module_id: str, code: ProgramCode) -> Assembly | None:
    return next((each for each in code.own_assemblies() if str(each.module.mvid) == module_id), None)


def points_at(frame: Frame, code: ProgramCode) -> list[tuple[MethodDef, SequencePoint]]:
    """Several if the compiler split the statement, or copied it into each constructor."""
    assembly = own_assembly(frame.module_id, code)
    pdb = assembly.symbols.pdb if assembly else None
    if assembly is None or pdb is None:
        return []
    rows = (row for document in pdb.documents if document.path == frame.document for row in pdb.methods_in(document))
    points = [
        (assembly.method_at(row), point)
        for row in rows
        for point in pdb.sequence_points(row)
        if (point.line, point.column) == (frame.line, frame.column)
    ]
    name = frame.name.removesuffix("()")
    return [each for each in points if f".{each[0].name}" in name] or points


def calls_in(method: MethodDef, point: SequencePoint) -> list[MemberReference]:
    """Those of one statement, in the order in which they stand."""
    pdb, body = method.assembly.symbols.pdb, read_body(method.module, method.row)
    if pdb is None or body is None:
        return []
    later = (
        each.offset for each in pdb.sequence_points(method.row) if each.offset > point.offset and not each.is_hidden
    )
    span = range(point.offset, next(later, len(body.code)))
    return called_by([each for each in body.instructions() if each.offset in span], method)


def called_by(instructions: list[Instruction], method: MethodDef) -> list[MemberReference]:
    return [MemberReference(method.assembly, each.operand) for each in instructions if each.opcode.name in _CALLS]


def methods_like(frame: Frame, code: ProgramCode) -> list[MethodDef]:
    """For a frame without source: every overload of its name."""
    path = next((path for path, module_id in list(code.module_ids.items()) if module_id == frame.module_id), None)
    assembly = code.assembly(path) if path else None
    owner, _, method = definition_name(frame.name.removesuffix("()")).rpartition(".")
    named = TraceFrame(frame.name, f"{owner}.{method.partition('`')[0]}", False, ())
    return methods_for(named, [assembly]) if assembly else []
