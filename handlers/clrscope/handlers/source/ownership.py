"""Which files, and which places in them, the PDB gives for a type or a member."""

from collections.abc import Iterator
from uuid import UUID

from clrscope.handlers.metadata.blobs import BlobReader
from clrscope.handlers.metadata.pdb import Document, PortablePdb, SequencePoint
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import implementation_of
from clrscope.handlers.types.members import AccessorOwner, Member, MethodDef

_TYPE_DOCUMENTS = UUID("932e74bc-dba9-4478-8d46-0f32a7bab3d3")


def with_nested(definition: TypeDef) -> Iterator[TypeDef]:
    """The type, then every type inside it."""
    pending, seen = [definition], {definition}
    while pending:
        each = pending.pop()
        yield each
        inside = [nested for nested in each.nested if nested not in seen]
        seen.update(inside)
        pending += inside


def visible_points(pdb: PortablePdb, member: Member) -> list[SequencePoint]:
    """Those of its own body, its accessors, or its state machine."""
    methods = list(member.accessors.values()) if isinstance(member, AccessorOwner) else [member]
    rows = [implementation_of(method).row for method in methods if isinstance(method, MethodDef)]
    rows += [pdb.move_next_methods[row] for row in rows if row in pdb.move_next_methods]
    return [point for row in rows for point in pdb.sequence_points(row) if not point.is_hidden]


def documents_of(pdb: PortablePdb, definition: TypeDef) -> Iterator[Document]:
    """Files that may hold a part of the type, likeliest first, with repeats."""
    outermost = definition
    while outermost.enclosing:
        outermost = outermost.enclosing
    for start in dict.fromkeys((definition, outermost)):
        for each in with_nested(start):
            for method in each.methods:
                yield from {point.document: None for point in pdb.sequence_points(method.row)}
    # Compilers list here, for top-level types only, the files in which the type has no code.
    for blob in pdb.custom_information(outermost.token, _TYPE_DOCUMENTS):
        reader = BlobReader(blob)
        while reader.remaining:
            row = reader.unsigned()
            yield from pdb.documents[max(row - 1, 0) : row]
