"""Which await of an async method a state stands for."""

from uuid import UUID

from clrscope.handlers.metadata.blobs import BlobReader
from clrscope.handlers.metadata.bodies import read_body
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference

_AWAITS = UUID("54fd2ac5-e925-401a-9c2a-f94f171072f8")
_STATE_FIELDS = ("<>1__state", "$State")


def await_offset(move_next: MethodDef, state: int) -> int | None:
    """Where the machine yields in this state. The compiler stores the state just before it does."""
    pdb, body = move_next.assembly.symbols.pdb, read_body(move_next.module, move_next.row)
    blob = next(pdb.custom_information(move_next.token, _AWAITS), None) if pdb else None
    if blob is None or body is None:
        return None
    reader, yields = BlobReader(blob, 4), set()
    while reader.remaining:
        yields.add(reader.unpack("II")[0])
        reader.unsigned()
    constant = stored = None
    for each in body.instructions():
        if each.offset in yields and stored == state:
            return each.offset
        if each.opcode.name.startswith("ldc.i4"):
            constant = each.operand
        elif each.opcode.name == "stfld" and MemberReference(move_next.assembly, each.operand).name in _STATE_FIELDS:
            stored = constant
    return None
