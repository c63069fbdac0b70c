"""From a frame, which netcoredbg gives only a name and a line, to its method and instruction. All of it blocks."""

import re
from dataclasses import dataclass

from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.debug.program.places import method_key
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.metadata.pdb import PortablePdb, SequencePoint
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.made_names import is_scaffolding
from clrscope.handlers.types.members import MethodDef

_WRITTEN_METHOD = re.compile(r"<+(Main>\$|[^<>]+)>[bgd]")


@dataclass(frozen=True)
class Position:
    method: MethodDef
    pdb: PortablePdb
    point: SequencePoint
    end: int | None
    """The offset after its statement. None if that is the method's end."""

    @property
    def written_type(self) -> TypeDef:
        """The type in whose source the code stands."""
        owner = self.method.declaring_type
        while is_made_type(owner) and owner.enclosing:
            owner = owner.enclosing
        return owner

    @property
    def written_method(self) -> str:
        """The member in whose source the code stands, as the names of its lambdas and local functions have it."""
        match = _WRITTEN_METHOD.match(self.method.name) or _WRITTEN_METHOD.match(
            simple_name(self.method.declaring_type)
        )
        return self.method.name if match is None else "<Main>$" if match[1] == "Main>$" else match[1]


def simple_name(definition: TypeDef) -> str:
    return definition.name.path[-1]


def is_made_type(definition: TypeDef) -> bool:
    return is_scaffolding(simple_name(definition))


def position_of(frame: Frame, code: ProgramCode) -> Position | None:
    """None for a frame without symbols, or one whose file on disk is of another build."""
    paths = [path for path, module_id in list(code.module_ids.items()) if module_id == frame.module_id]
    assembly = code.assembly(paths[0]) if paths and frame.document else None
    if assembly is None or str(assembly.module.mvid) != frame.module_id or not (pdb := assembly.symbols.pdb):
        return None
    found = []
    for row in (row for each in pdb.documents if each.path == frame.document for row in pdb.methods_in(each)):
        if f".{assembly.module.name(token_of(TableId.MethodDef, row))}" not in frame.name:
            continue
        points = pdb.sequence_points(row)
        for point, after in zip(points, [*points[1:], None], strict=False):
            if (point.line, point.column) == (frame.line, frame.column):
                found.append(Position(assembly.method_at(row), pdb, point, after.offset if after else None))
    if len({each.method.row for each in found}) > 1:
        names = ((each, f"{each.method.declaring_type.name.full}.{each.method.name}") for each in found)
        found = [each for each, name in names if method_key(name) == method_key(frame.name)]
    # Constructors share the line of a field's initialiser, and have different parameters.
    return found[0] if len({each.method.row for each in found}) == 1 else None
