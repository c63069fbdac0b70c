"""Evidence for uses that leave no token in IL: upcasts, and the values of enums."""

from collections.abc import Iterable

from clrscope.handlers.analysis.binary_breaks.uses import Use, signature_types
from clrscope.handlers.analysis.il.sites import Site, sites_in
from clrscope.handlers.analysis.il.user_code import is_moved_code, parts_of
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.bodies import Instruction, read_body
from clrscope.handlers.metadata.schema import TableId, table_of, token_of
from clrscope.handlers.metadata.typesigs import NamedType, TypeName, TypeSig, walk
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import EventDef, FieldDef, MethodDef, PropertyDef
from clrscope.handlers.types.references import MEMBER_TABLES

_TYPE_TABLES = (TableId.TypeDef, TableId.TypeRef, TableId.TypeSpec)
_WORD_MASKS = {"ldc.i4": 2**32 - 1, "ldc.i8": 2**64 - 1}


def types_at(use: Use) -> list[TypeSig]:
    """Those that an instruction's operand, or a declaration, mentions."""
    if (site := use.site) is None:
        return _declared_types(use.holder)
    if table_of(site.token) not in MEMBER_TABLES:
        return [site.assembly.module.type_signature(site.token)] if table_of(site.token) in _TYPE_TABLES else []
    member = site.member
    return [member.parent, *member.method_arguments, *signature_types(member)]


def _declared_types(holder: object) -> list[TypeSig]:
    if isinstance(holder, TypeDef):
        return [*filter(None, [holder.base_type]), *holder.interfaces]
    if isinstance(holder, MethodDef | PropertyDef):
        return [holder.raw_signature.return_type, *holder.raw_signature.parameters]
    return [holder.raw_type] if isinstance(holder, FieldDef | EventDef) else []


def _names_in(types: Iterable[TypeSig]) -> set[TypeName]:
    return {part.name for each in types for part in walk(each) if isinstance(part, NamedType)}


class HandledTypes:
    def __init__(self, assembly: Assembly, search: Search) -> None:
        self._assembly = assembly
        self._search = search
        self._names: dict[MethodDef, set[TypeName]] = {}

    def has(self, method: MethodDef, name: TypeName) -> bool:
        """Whether the method's signature, its locals or what it calls mention the type."""
        if method not in self._names:
            types = _declared_types(method)
            for site in sites_in(method, self._search.unreadable):
                types += types_at(Use(self._assembly, "", method, site))
            for part in parts_of(method):
                body = read_body(part.module, part.row)
                types += body.local_types() if body else ()
            self._names[method] = _names_in(types)
        return name in self._names[method]

    @lazy
    def _referenced(self) -> set[TypeName]:
        module = self._assembly.module
        return {module.type_name(token_of(TableId.TypeRef, row)) for row in module.tables[TableId.TypeRef].rows}

    def enum_value_uses(self, field: FieldDef) -> list[Use]:
        """Only the number is compiled in. These methods handle the enum, and load that number or switch."""
        name, value = field.declaring_type.name, field.constant.value if field.constant else None
        if name not in self._referenced or not isinstance(value, int):
            return []
        uses: list[Use] = []
        for method in (each for owner in self._assembly.types for each in owner.methods if not is_moved_code(each)):
            self._search.monitor.check()
            with self._search.surviving(self._assembly):
                for part in parts_of(method) if self.has(method, name) else ():
                    body = read_body(part.module, part.row)
                    loads = (each for each in (body.instructions() if body else ()) if _may_stand_for(each, value))
                    sites = (Site(self._assembly, part.row, each.offset, each.opcode, 0) for each in loads)
                    uses += [Use(self._assembly, "constant", method, site) for site in sites]
        return uses


def _may_stand_for(instruction: Instruction, value: int) -> bool:
    if mask := _WORD_MASKS.get(instruction.opcode.family):
        return instruction.operand & mask == value & mask
    return instruction.opcode.name == "switch"
