"""Where declarations mention a type: signatures, base lists, constraints and attributes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from clrscope.handlers.analysis.search.inheritance import subtypes_of
from clrscope.handlers.analysis.search.mentions import Mentions
from clrscope.handlers.analysis.search.searching import Holder, Search, holder_order, is_user_type, type_holding
from clrscope.handlers.analysis.search.type_patterns import TypePattern
from clrscope.handlers.metadata.attributes import Argument, attribute_at
from clrscope.handlers.metadata.blob_search import BlobSearch
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.flags import MemberFlags
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.typesigs import TypeSig, without_ref
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import supertypes
from clrscope.handlers.types.made_names import is_made_field, is_moved_name
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MemberKind, MethodDef, PropertyDef
from clrscope.handlers.types.surface import is_listed

if TYPE_CHECKING:
    from clrscope.handlers.analysis.il.sites import Site

_MEMBER_TABLES = (TableId.MethodDef, TableId.Field, TableId.Property, TableId.Event)


class Reference(NamedTuple):
    holder: Holder
    kind: str
    """A `referenceKind`."""
    target: str | None = None
    """For one in IL, the member or type that is used."""
    site: "Site | None" = None
    """For one in IL, the first instruction of the holder that makes it."""


def implementations(search: Search, assembly: Assembly, pattern: TypePattern) -> list[TypeDef]:
    """Types with a base or an interface that matches, interfaces and abstract classes included."""
    found = []
    for each in subtypes_of(assembly, pattern.matches_name, lambda: search.surviving(assembly)):
        with search.surviving(assembly):
            if is_user_type(each) and not search.can_skip(each):
                is_hit = pattern.is_plain or any(pattern.matches(above.type) for above in supertypes(each))
                found += [each] if is_hit and search.admit(each) else []
    return sorted(found, key=holder_order)


def open_implementations(search: Search, assembly: Assembly, pattern: TypePattern) -> list[TypeDef]:
    """Generic types that match only once they are constructed, as `Store<T>` does `IStore<Order>`."""
    if pattern.is_plain:
        return []
    found = []
    for each in subtypes_of(assembly, pattern.matches_name, lambda: search.surviving(assembly)):
        with search.surviving(assembly):
            if each.type_parameters and is_user_type(each) and search.is_shown(each):
                above = [supertype.type for supertype in supertypes(each)]
                if any(map(pattern.may_match, above)) and not any(map(pattern.matches, above)):
                    found.append(each)
    return sorted(found, key=holder_order)


def methods_returning(search: Search, assembly: Assembly, pattern: TypePattern) -> list[MethodDef]:
    def kinds(method: Member) -> Iterator[str]:
        assert isinstance(method, MethodDef)
        returns = pattern.matches(without_ref(method.raw_signature.return_type))
        if returns and search.as_declared(method).kind is MemberKind.METHOD:
            yield "return"

    rows = Mentions(assembly, pattern).signatures.rows(TableId.MethodDef)
    holders = (each.holder for each in _in_members(search, assembly, TableId.MethodDef, rows, kinds))
    return sorted((each for each in holders if isinstance(each, MethodDef)), key=holder_order)


def declared_references(search: Search, mentions: Mentions) -> list[Reference]:
    def kinds(member: Member) -> Iterator[str]:
        return _signature_kinds(member, mentions.pattern)

    found: list[Reference] = []
    for table in _MEMBER_TABLES:
        if table == TableId.Event:
            rows = mentions.module.tables[table].rows_naming("Type", mentions.type_tokens)
        else:
            rows = mentions.signatures.rows(table)
        found += _in_members(search, mentions.assembly, table, rows, kinds)
    for owner, kind in (*_in_headers(search, mentions), *_in_attributes(search, mentions)):
        with search.surviving(mentions.assembly):
            holder = holder_of(search, mentions.assembly, owner)
            found += [Reference(holder, kind)] if holder and search.admit(holder) else []
    return list(dict.fromkeys(found))


def _in_members(
    search: Search,
    assembly: Assembly,
    table: TableId,
    rows: Iterable[int],
    kinds_of: Callable[[Member], Iterable[str]],
) -> Iterator[Reference]:
    flags = assembly.module.tables[table]["Flags"]
    has_access_flags = table in (TableId.MethodDef, TableId.Field)
    for row in rows:
        is_hidden = has_access_flags and flags[row] & MemberFlags.ACCESS != MemberFlags.PUBLIC
        if is_hidden and search.has_hidden:
            continue  # As `can_skip` would say, but with no view made.
        search.monitor.check()
        try:
            member = assembly.member_at(token_of(table, row))
            if search.can_skip(member):
                continue
            kinds = list(kinds_of(member))
            if kinds and is_user_type(member.declaring_type) and _is_written(member) and search.admit(member):
                holder = search.as_declared(member) if isinstance(member, MethodDef) else member
                yield from (Reference(holder, kind) for kind in kinds)
        except MalformedError as error:
            search.note_damage(assembly, error, token_of(table, row))


def _is_written(member: Member) -> bool:
    if isinstance(member, FieldDef) and is_made_field(member.name):
        return False
    return is_listed(member) and not is_moved_name(member.name)


def _signature_kinds(member: Member, pattern: TypePattern) -> Iterator[str]:
    if isinstance(member, FieldDef | EventDef):
        if pattern.occurs_in(member.raw_type):
            yield member.kind.value
    elif isinstance(member, MethodDef | PropertyDef):
        signature = member.raw_signature
        if pattern.occurs_in(signature.return_type):
            yield "return" if isinstance(member, MethodDef) else "property"
        if any(map(pattern.occurs_in, signature.parameters)):
            yield "parameter"


def _in_headers(search: Search, mentions: Mentions) -> Iterator[tuple[int, str]]:
    """The token of each type or type parameter whose base list or constraints mention the type."""
    module, pattern = mentions.module, mentions.pattern
    for table_id, column, owner_table, owner_column, kind in (
        (TableId.TypeDef, "Extends", TableId.TypeDef, None, "baseType"),
        (TableId.InterfaceImpl, "Interface", TableId.TypeDef, "Class", "interface"),
        (TableId.GenericParamConstraint, "Constraint", TableId.GenericParam, "Owner", "constraint"),
    ):
        table = module.tables[table_id]
        for row in table.rows_naming(column, mentions.type_tokens):
            with search.surviving(mentions.assembly):
                listed = module.type_signature(table.token(column, row))
                owner = token_of(owner_table, table[owner_column][row] if owner_column else row)
                if pattern.occurs_in(listed):
                    yield owner, kind if kind == "constraint" or pattern.matches(listed) else "genericArg"


def _in_attributes(search: Search, mentions: Mentions) -> Iterator[tuple[int, str]]:
    """The token of each owner of an attribute that is the type, or that has it in a `typeof`."""
    assembly, module, pattern = mentions.assembly, mentions.module, mentions.pattern
    table = module.tables[TableId.CustomAttribute]
    references = module.tables[TableId.MemberRef].rows_naming("Class", mentions.type_tokens)
    constructors = [token_of(TableId.MemberRef, row) for row in references]
    for token in (each for each in mentions.names if table_of(each) == TableId.TypeDef):
        rows = module.member_rows_named(TableId.MethodDef, row_of(token), ".ctor")
        constructors += [token_of(TableId.MethodDef, row) for row in rows]
    for row in table.rows_naming("Constructor", constructors):
        with search.surviving(assembly):
            if pattern.occurs_in(attribute_at(module, row).type):
                yield table.token("Parent", row), "attribute"
    # A `typeof` is stored as text, and no TypeRef need go with it.
    needle = pattern.query.simple_name.encode("utf-8", "surrogatepass")
    texts = BlobSearch(module, [needle] if needle else [], ignore_case=not pattern.query.case_sensitive)
    for row in texts.rows(table.id, "Value"):
        with search.surviving(assembly):
            attribute = attribute_at(module, row)
            if attribute.type.name.full.endswith("StateMachineAttribute"):
                continue
            fixed, named = attribute.arguments(assembly.enum_storage)
            values = (each.value for each in flattened([*fixed, *named.values()]))
            if any(isinstance(value, TypeSig) and pattern.occurs_in(value) for value in values):
                yield table.token("Parent", row), "attributeArg"


def flattened(arguments: Iterable[Argument]) -> Iterator[Argument]:
    """With the elements of arrays in their place."""
    for each in arguments:
        yield from flattened(each.value) if isinstance(each.value, list) else [each]


def holder_of(search: Search, assembly: Assembly, token: int) -> Holder | None:
    """The type or member that declares the row. None for the assembly itself, and for what a compiler made."""
    tables = assembly.module.tables
    if table_of(token) == TableId.GenericParam:
        token = tables[TableId.GenericParam].token("Owner", tables[TableId.GenericParam].checked(row_of(token)))
    elif table_of(token) == TableId.Param:
        token = token_of(TableId.MethodDef, tables[TableId.MethodDef].run_owner("ParamList", row_of(token)))
    holder: Holder
    if table_of(token) == TableId.TypeDef:
        holder = assembly.type_at(row_of(token))
    elif table_of(token) in _MEMBER_TABLES:
        holder = assembly.member_at(token)
        holder = search.as_declared(holder) if isinstance(holder, MethodDef) else holder
    else:
        return None
    is_written = isinstance(holder, TypeDef) or _is_written(holder)
    return holder if is_written and is_user_type(type_holding(holder)) else None
