"""The places in IL where tokens and members are used.

`sites_of_members(assembly, members)` and `sites_of_tokens(assembly, tokens)` search one assembly, and
`sites_in(method)` lists what one method uses. After a search, report `unreadable_bodies(assembly)`.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from clrscope.handlers.analysis.il.user_code import parts_of, user_method
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.opcodes import OpCode
from clrscope.handlers.metadata.operands import Operands, TokenUse, all_operands
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.members import FieldDef, MethodDef
from clrscope.handlers.types.references import MemberReference, tokens_of
from clrscope.handlers.types.scope import Unreadable

FIELD_ACCESS = {
    "ldfld": "read",
    "ldsfld": "read",
    "stfld": "write",
    "stsfld": "write",
    "ldflda": "address",
    "ldsflda": "address",
}
"""By opcode name. Code that takes an address may read or write through it."""


class Site(NamedTuple):
    """One instruction, or one catch clause, that holds a token."""

    assembly: Assembly
    method_row: int
    offset: int
    opcode: OpCode
    token: int

    @property
    def method(self) -> MethodDef:
        """The method that holds the instruction, which a compiler may have made. `offset` is in its body."""
        return self.assembly.method_at(self.method_row)

    @property
    def user_method(self) -> MethodDef:
        return user_method(self.method)

    @property
    def member(self) -> MemberReference:
        """For a token that names a method or a field."""
        return MemberReference(self.assembly, self.token)

    @property
    def point(self) -> SequencePoint | None:
        """The statement in the source. None without a readable PDB, or before the method's first statement."""
        pdb = self.assembly.symbols.pdb
        try:
            return pdb.point_at(self.method_row, self.offset) if pdb else None
        except MalformedError:
            return None


def _sites(assembly: Assembly, uses: Iterable[TokenUse]) -> list[Site]:
    return [Site(assembly, *use) for use in uses]


def sites_of_tokens(assembly: Assembly, tokens: Collection[int]) -> list[Site]:
    """In metadata order. The tokens are this assembly's; `with_instantiations` adds a generic method's."""
    return _sites(assembly, assembly.module.derived(all_operands).find(tokens)) if tokens else []


def sites_of_members(assembly: Assembly, members: Iterable[MethodDef | FieldDef]) -> list[Site]:
    """Every use of exactly these members, which may be defined in any assembly of the same scope."""
    return sites_of_tokens(assembly, tokens_of(assembly, members))


def sites_in(method: MethodDef, unreadable: list[Unreadable]) -> list[Site]:
    """Every token in the method's source: its state machine, lambdas and local functions are included."""
    operands = Operands(method.module, [part.row for part in parts_of(method)])
    unreadable += unreadable_among(method.assembly, operands)
    return _sites(method.assembly, operands)


def unreadable_bodies(assembly: Assembly) -> list[Unreadable]:
    """The bodies that a search of this assembly has to leave out. This reads them all, if no search has yet."""
    return unreadable_among(assembly, assembly.module.derived(all_operands))


def unreadable_among(assembly: Assembly, operands: Operands) -> list[Unreadable]:
    return [unreadable_body(assembly, row, problem) for row, problem in operands.unreadable.items()]


def unreadable_body(assembly: Assembly, method_row: int, problem: str) -> Unreadable:
    try:
        method = assembly.method_at(method_row)
        name = f"{method.declaring_type.name.full}.{method.name}"
    except MalformedError:
        name = f"method {method_row}"
    return Unreadable(assembly.path, f"The body of {name} cannot be read: {problem}.")
