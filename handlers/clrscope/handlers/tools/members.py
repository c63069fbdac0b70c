"""Handlers of specs/tools/members.yaml."""

from collections import Counter
from collections.abc import Iterable

from clrscope.generated.models.members import (
    AnalyzeMethodRequest,
    AnalyzeMethodResult,
    ConstructorItem,
    EventItem,
    FieldItem,
    GetTypeMembersRequest,
    GetTypeMembersResult,
    MemberSummary,
    MethodItem,
    Overload,
    OverloadAttribute,
    OverloadParameter,
    PropertyItem,
    SearchHit,
    SearchMembersRequest,
    SearchMembersResult,
)
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.choices import split_choices
from clrscope.handlers.calls.member_selection import select_members
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import bare_type_of, scope_given, type_of
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.present import member_shapes as shapes
from clrscope.handlers.present.notes import forwarded_note, joined, no_types_note
from clrscope.handlers.present.scope_notes import searched_note
from clrscope.handlers.present.searches import search_scope
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.members import MemberSearch
from clrscope.handlers.types.applied_attributes import applied_attributes
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.attribute_text import attribute_text
from clrscope.handlers.types.csharp.clauses import default_text
from clrscope.handlers.types.csharp.declarations import long_signature, name_of, short_signature, type_keywords
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MemberKind, MethodDef, PropertyDef
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.search import TABLE_BY_KIND, Hit, search_names
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_Item = MemberSummary | ConstructorItem | PropertyItem | FieldItem | EventItem | MethodItem


def get_type_members(request: GetTypeMembersRequest, call: Call) -> GetTypeMembersResult:
    kinds = split_choices("kinds", request.kinds, [kind.value for kind in MemberKind])
    definition = bare_type_of(request, call)
    members, note = select_members(definition, request, call, [MemberKind(kind) for kind in kinds])
    render = _full_item if request.projection == "full" else _summary_item
    page = paginate(call, members, lambda member: render(member, definition))
    counts = Counter(member.kind.value for member in members)
    return GetTypeMembersResult(
        type_name=name_of(definition),
        assembly_path=str(definition.assembly.path),
        obsolete=obsolete_mark_with_owners(definition),
        projection=request.projection,
        kinds=kinds,
        counts_by_kind={kind: counts[kind] for kind in kinds},
        members=page.items,
        note=note,
        **page.paged(),
    )


def _summary_item(member: Member, definition: TypeDef) -> _Item:
    return MemberSummary(kind=member.kind.value, **shapes.member_head(member, definition).to_keys())


def _full_item(member: Member, definition: TypeDef) -> _Item:
    if isinstance(member, PropertyDef):
        return PropertyItem(kind="property", **shapes.property_shape(member, definition).to_keys())
    if isinstance(member, FieldDef):
        return FieldItem(kind="field", **shapes.field_shape(member, definition).to_keys())
    if isinstance(member, EventDef):
        return EventItem(kind="event", **shapes.event_shape(member, definition).to_keys())
    assert isinstance(member, MethodDef)
    if member.kind is MemberKind.CONSTRUCTOR:
        return ConstructorItem(kind="constructor", **shapes.constructor_shape(member, definition).to_keys())
    return MethodItem(kind="method", **shapes.method_shape(member, definition).to_keys())


def search_members(request: SearchMembersRequest, call: Call) -> SearchMembersResult:
    kinds = split_choices("memberKinds", request.member_kinds, list(TABLE_BY_KIND))
    scope, fragment = scope_given(request, call), request.name_contains.strip() or request.name_contains

    def search(assemblies: Iterable[Assembly] | None, *, non_public: bool) -> list[tuple[Assembly, Hit]]:
        def hits_in(assembly: Assembly) -> list[tuple[Assembly, Hit]]:
            hits = search_names(assembly, fragment, kinds, case_sensitive=request.case_sensitive, non_public=non_public)
            return [(assembly, hit) for hit in hits]

        if assemblies is None and not scope.is_alone:
            found = search_scope(call, scope, Search(call.monitor, non_public), hits_in)
        else:
            found = [each for assembly in assemblies or () for each in hits_in(assembly)]
        return sorted(found, key=lambda each: each[1].name.partition("`")[0].lower() != fragment.lower())

    own = [scope.primary] if scope.is_alone else None
    hits = search(own, non_public=request.include_non_public)
    hidden = 0 if hits else len(search(own, non_public=True))
    note = f"{hidden} non-public ones match. Set includeNonPublic=true." if hidden else None
    if isinstance(scope, WorkspaceScope) and not (hits or hidden):
        hits = [each for tier in scope.libraries_with(fragment) for each in search(tier, non_public=False)]
        note = "No project has such a name, so these are from the packages and the framework." if hits else None
    if not (hits or hidden):
        note = _no_match_note(scope, request.name_contains, call)
    if scope.is_alone and scope.primary.public_types:
        note = joined(note, forwarded_note(scope.primary))
    page = paginate(call, hits, lambda each: _search_hit(each[1], each[0], call))
    return SearchMembersResult(
        assembly_path=str(scope.primary.path),
        name_contains=request.name_contains,
        results=page.items,
        note=note,
        **page.paged(),
    )


def _no_match_note(scope: Scope, fragment: str, call: Call) -> str | None:
    if isinstance(scope, WorkspaceScope):
        return joined(_fragment_note(fragment), f"Nothing in {scope.description} has such a name.")
    assembly = scope.primary
    is_hollow = scope.is_alone and (assembly.module.tables.count(TableId.ExportedType) or not assembly.types)
    return joined(
        (no_types_note(assembly) if is_hollow else None) or _fragment_note(fragment), searched_note(scope, call)
    )


def _fragment_note(fragment: str) -> str | None:
    if any(character in fragment.strip() for character in ".*?( "):
        return "nameContains is one piece of a simple name: no type prefix, wildcard, parameter list or second word."
    return None


def _search_hit(hit: Hit, assembly: Assembly, call: Call) -> SearchHit:
    entity = hit.entity(assembly)
    definition = entity if isinstance(entity, TypeDef) else owner_of(entity)
    call.link(definition.assembly.path, definition.name.full)
    if isinstance(entity, TypeDef):
        owner = name_of(entity.enclosing) if entity.enclosing else hit.owner
        kind, signature = "type", f"{type_keywords(entity)} {name_of(entity)}"
    else:
        owner, kind, signature = name_of(definition), entity.kind.value, short_signature(entity)
    return SearchHit(
        declaring_type=owner,
        member_kind=kind,
        name=hit.name,
        signature=signature,
        assembly=None if assembly.scope.is_alone else assembly.name,
        obsolete=obsolete_mark_with_owners(entity),
    )


def analyze_method(request: AnalyzeMethodRequest, call: Call) -> AnalyzeMethodResult:
    definition = type_of(request, call)
    search = MemberSearch(definition, (MemberKind.METHOD, MemberKind.CONSTRUCTOR), inherited="always", what="method")
    named = [each for each in search.find(MemberQuery.parse(request.method_name)) if isinstance(each, MethodDef)]
    overloads = [each for each in named if request.include_non_public or each.access is Access.PUBLIC]
    if not overloads:
        message = f"{name_of(definition)} has no public method named '{request.method_name}', only a non-public one."
        raise ToolError(
            ErrorCode.MEMBER_NOT_FOUND,
            message,
            suggestion="Set includeNonPublic=true.",
            recommended_params={"includeNonPublic": True},
        )
    page = paginate(call, overloads, _overload)
    return AnalyzeMethodResult(
        type_name=name_of(definition), method_name=request.method_name, overloads=page.items, **page.counted()
    )


def _overload(method: MethodDef) -> Overload:
    return_type = full_name(method.result.type)
    generics = f"[{','.join(each.name for each in method.type_parameters)}]" if method.type_parameters else ""
    parameters = [
        OverloadParameter(
            name=each.name,
            type=full_name(each.type),
            position=each.position,
            has_default_value=each.default is not None,
            default_value=default_text(each),
            is_in=each.ref_kind == "in",
            is_out=each.ref_kind == "out",
            is_params=each.is_params,
        )
        for each in method.parameters
    ]
    return Overload(
        signature=f"{return_type} {method.name}{generics}({', '.join(each.type for each in parameters)})",
        obsolete=obsolete_mark_with_owners(method),
        declaration=long_signature(method),
        declaring_type=shapes.declaring_type_name(method),
        is_static=method.is_static,
        is_abstract=method.is_abstract,
        is_virtual=method.can_be_overridden,
        is_generic=bool(generics),
        return_type=return_type,
        parameters=parameters,
        attributes=[
            OverloadAttribute(type=full_name(each.type), to_string=attribute_text(each, method.assembly))
            for each in applied_attributes(method)
        ],
    )
