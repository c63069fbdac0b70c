"""Where method bodies mention a type."""

from clrscope.handlers.analysis.il.sites import FIELD_ACCESS, Site
from clrscope.handlers.analysis.search.code_search import is_plumbing, sites_by_author, target_name
from clrscope.handlers.analysis.search.declared_references import Reference
from clrscope.handlers.analysis.search.mentions import Mentions
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import with_instantiations
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.typesigs import NamedType, substitute
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.made_names import is_made_field, is_scaffolding
from clrscope.handlers.types.members import Member
from clrscope.handlers.types.references import MEMBER_TABLES, MemberReference

_TYPE_USES = {
    "ldtoken": "ilTypeOf",
    "castclass": "ilCast",
    "isinst": "ilCast",
    "unbox": "ilCast",
    "unbox.any": "ilCast",
    "catch": "ilCatch",
}


def code_references(search: Search, mentions: Mentions, *, every_site: bool = False) -> list[Reference]:
    """One for each member, kind and target, or for each site, in the order of the instructions."""
    verdicts: dict[tuple[int, int], tuple[str, str] | None] = {}
    found: dict[tuple[Member, str, str, Site | None], Reference] = {}
    for author, sites in sites_by_author(search, mentions.assembly, _candidates(mentions)):
        try:
            holder = search.as_declared(author)
            for site in sites:
                key = site.token, site.opcode.value
                # The generic parameters in a TypeSpec have other names in each method.
                if key not in verdicts or table_of(site.token) == TableId.TypeSpec:
                    verdicts[key] = _classify(mentions, site)
                if (verdict := verdicts[key]) and search.admit(author):
                    found.setdefault(
                        (holder, *verdict, site if every_site else None), Reference(holder, *verdict, site)
                    )
        except MalformedError as error:
            search.note_damage(mentions.assembly, error, author.token)
    return list(found.values())


def _candidates(mentions: Mentions) -> set[int]:
    module = mentions.module
    rows = module.tables[TableId.MemberRef].rows_naming("Class", mentions.type_tokens)
    members = [token_of(TableId.MemberRef, row) for row in rows]
    for token in (each for each in mentions.names if table_of(each) == TableId.TypeDef):
        for table in (TableId.MethodDef, TableId.Field):
            members += [token_of(table, row) for row in module.member_rows(table, row_of(token))]
    instantiations = mentions.signatures.rows(TableId.MethodSpec, "Instantiation")
    return {
        *mentions.type_tokens,
        *with_instantiations(module, members),
        *(token_of(TableId.MethodSpec, row) for row in instantiations),
    }


def _classify(mentions: Mentions, site: Site) -> tuple[str, str] | None:
    """The `referenceKind`, and the name of what is used. None if the site is no reference after all."""
    pattern, opcode = mentions.pattern, site.opcode.name
    if table_of(site.token) not in MEMBER_TABLES:
        named = mentions.module.type_signature(site.token)
        # `constrained.` only says how to make the call that follows it.
        if opcode == "constrained." or not pattern.occurs_in(named):
            return None
        method = site.method
        named = substitute(named, method.type_arguments, method.method_arguments)
        is_made = isinstance(named, NamedType) and is_scaffolding(named.name.path[-1])
        return None if is_made else (_TYPE_USES.get(opcode, "ilTypeUse"), full_name(named))
    member = site.member
    if pattern.matches(member.parent):
        if is_plumbing(member) or (opcode in FIELD_ACCESS and is_made_field(member.name)):
            return None
        return f"ilField{FIELD_ACCESS[opcode].title()}" if opcode in FIELD_ACCESS else "ilCall", target_name(member)
    return ("ilGenericArg", target_name(member)) if _is_type_argument(mentions, member) else None


def _is_type_argument(mentions: Mentions, member: MemberReference) -> bool:
    """As in `Resolve<Order>()`, `new List<Order>()` or `Cache<Order>.Clear()`, but not `orders.Add(...)`."""
    is_instance = not member.is_field and member.signature.has_this
    if is_instance and member.name == ".ctor":
        is_written = [full_name(each) for each in member.signature.parameters] != ["System.Object", "System.IntPtr"]
    else:
        is_written = not is_instance and not member.is_field
    written = (*member.method_arguments, *([member.parent] if is_written else []))
    return any(map(mentions.pattern.occurs_in, written)) and not is_plumbing(member)
