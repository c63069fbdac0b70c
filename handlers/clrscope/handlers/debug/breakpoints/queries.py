"""Finds the code that a breakpoint by query stands for, in the program's own assemblies. Everything here blocks."""

from collections.abc import Sequence
from dataclasses import replace

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.analysis.patterns.endpoints import EndpointFinder
from clrscope.handlers.analysis.patterns.route_matching import RouteQuery, label, matching_endpoints
from clrscope.handlers.analysis.search.callers import CallerSearch
from clrscope.handlers.analysis.search.inheritance import implementations_of
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.values.flow import CALLS, MethodFlow
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.metadata.bodies import Instruction
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.members import MemberSearch, in_any
from clrscope.handlers.types import known
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import base_chain, supertypes
from clrscope.handlers.types.members import FieldDef, Member, MemberKind, MethodDef, PropertyDef
from clrscope.handlers.types.name_query import TypeQuery
from clrscope.handlers.types.references import MemberReference

_MAX_ROUTES_LISTED = 10


def with_implementations(methods: Sequence[MethodDef], code: ProgramCode) -> list[MethodDef]:
    """Those of the methods, and of all that override or implement them, that are the program's own and have a body."""
    own = code.own_assemblies()
    below = (each for method in methods for assembly in own for each in implementations_of(assembly, method))
    # Each assembly has a scope of its own. The program's view of a method is the one that holds its symbols.
    homes = {assembly.module: assembly for assembly in own}
    found = (each for each in dict.fromkeys([*methods, *below]) if each.module in homes and not each.is_abstract)
    return [homes[each.module].method_at(each.row) for each in found]


def inherited_types(type_name: str, code: ProgramCode) -> list[TypeDef]:
    """The bases and interfaces of that name, such as the framework's, that the program's types have."""
    query = TypeQuery.parse(type_name)
    above = (each for assembly in code.own_assemblies() for owner in assembly.types for each in supertypes(owner))
    return list(dict.fromkeys(each.definition for each in above if each.definition and query.matches(each.type.name)))


def route_handlers(route: str, code: ProgramCode) -> tuple[list[MethodDef], str | None]:
    """With a warning if the answer may be incomplete."""
    scope = code.own_scope()
    search = Search(Monitor(), non_public=False)
    finder = EndpointFinder(scope, search)
    listed = (each for assembly in scope.scan(search.monitor, []) for each in finder.in_assembly(assembly))
    endpoints = [each for each in listed if each.kind != "minimalApiGroup"]
    unknown = sum(each.route.whole is None for each in endpoints)
    doubt = f"The route of {unknown} of the program's endpoints is known only at run time; use symbol for those."
    matched = matching_endpoints(RouteQuery.parse(route), endpoints)
    if not matched:
        labels = sorted({label(each) for each in endpoints if each.route.whole is not None})
        message = f"No endpoint answers {route}." if endpoints else "The program has no controller or minimal API."
        listed_routes = nearest(route, labels) or labels[:_MAX_ROUTES_LISTED]
        message += f" {doubt}" if unknown else ""
        raise ToolError(ErrorCode.MEMBER_NOT_FOUND, message, recommended_params={"candidates": listed_routes})
    handlers = [each.handler for each in matched if each.handler]
    if not handlers:
        message = f"The handler of {label(matched[0])} is chosen at run time. Use symbol, or file and line."
        raise ToolError(ErrorCode.MEMBER_NOT_FOUND, message)
    is_in_doubt = unknown and "{" not in route
    return list(dict.fromkeys(handlers)), f"{doubt} One may answer this URL instead." if is_in_doubt else None


def stored_member(definition: TypeDef, query: MemberQuery) -> Member:
    """The field or auto-property, which the type may inherit."""
    owners = [definition, *(each.definition for each in base_chain(definition) if each.definition)]
    kinds = (MemberKind.FIELD, MemberKind.PROPERTY)
    # Each base is asked by itself, since a private field of one is not inherited.
    searches = (MemberSearch(each, kinds, inherited="never", what="field or property") for each in owners)
    member = in_any(searches, lambda search: search.find(replace(query, owner=None)))[0]
    if isinstance(member, FieldDef) and member.constant is not None:
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"{member.name} is a constant, so nothing writes to it.")
    if isinstance(member, PropertyDef) and not _is_automatic(member):
        setter = f"symbol {definition.name.path[-1].partition('`')[0]}.{member.name}.set"
        advice = f"Use {setter}, or name the field behind it." if member.setter else "Name the field behind it."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"{member.name} is not an auto-property. {advice}")
    return member


def _is_automatic(member: PropertyDef) -> bool:
    has_field = any(each.name == f"<{member.name}>k__BackingField" for each in member.declaring_type.fields)
    return has_field and (member.setter is None or member.setter.has_attribute(known.COMPILER_GENERATED))


def writes_to(members: Sequence[Member], code: ProgramCode) -> tuple[list[Site], list[Site]]:
    """The stores, and the places that hand out the address instead."""
    search = CallerSearch(Search(Monitor(), non_public=True), members)
    uses = [use for assembly in code.own_assemblies() for use in search.callers_in(assembly)]
    stores = [use.site for use in uses if use.kind == "write"]
    addresses = [use.site for use in uses if use.kind == "address"]
    filled = [site for site in addresses if _is_stored_through(site)]
    return [*stores, *filled], [site for site in addresses if site not in filled and _may_escape(site)]


def _address_users(site: Site) -> list[Instruction]:
    flow = MethodFlow.of(site.method)
    assert flow is not None
    taken = flow.at(site.offset)
    users = (each for each in flow.instructions if each.offset > site.offset)
    return [each for each in users if any(taken in producers for producers in flow.inputs(each)[:1])]


def _is_stored_through(site: Site) -> bool:
    """`point = default`, `point = new(1, 2)`, `point.X = 1` and `Origin.Count += 1` all go through the address."""
    return any(
        each.opcode.name.startswith(("initobj", "stobj", "stind", "stfld"))
        or (each.opcode.name == "call" and MemberReference(site.assembly, each.operand).name == ".ctor")
        for each in _address_users(site)
    )


def _may_escape(site: Site) -> bool:
    """False where the address only serves to read a struct, as in `count.ToString()`."""

    def only_reads(user: Instruction) -> bool:
        if user.opcode.name not in CALLS:
            return user.opcode.name in ("ldfld", "ldflda")
        return MemberReference(site.assembly, user.operand).signature.has_this

    users = _address_users(site)
    return not users or not all(map(only_reads, users))
