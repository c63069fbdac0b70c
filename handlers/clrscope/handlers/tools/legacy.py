"""Handlers of specs/tools/legacy.yaml: older cuts of what get_type_members returns."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from clrscope.generated.contract import Model
from clrscope.generated.models import legacy as models
from clrscope.generated.models.shared import MemberFilterArguments, MemberHead, MemberPage, Method, VisibilityArguments
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.member_selection import select_members
from clrscope.handlers.calls.paging import Page, paginate
from clrscope.handlers.calls.targets import bare_type_of, type_of
from clrscope.handlers.present import member_shapes as shapes
from clrscope.handlers.present.type_shapes import type_traits
from clrscope.handlers.types.csharp.clauses import default_text, result_text
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.csharp.type_text import full_name, type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MemberKind, MethodDef, PropertyDef
from clrscope.handlers.types.obsolete import obsolete_mark, obsolete_mark_with_owners

Item = TypeVar("Item", bound=Model)


def _page_of_kind(
    request: MemberFilterArguments, call: Call, kind: MemberKind, render: Callable[[Any, TypeDef], Item]
) -> tuple[MemberPage, Page[Item]]:
    definition = bare_type_of(request, call)
    members, note = select_members(definition, request, call, [kind])
    page = paginate(call, members, lambda member: render(member, definition))
    path = str(definition.assembly.path)
    return MemberPage(
        type_name=name_of(definition),
        assembly_path=path,
        obsolete=obsolete_mark_with_owners(definition),
        note=note,
        **page.counted(),
    ), page


def get_type_methods(request: models.GetTypeMethodsRequest, call: Call) -> models.GetTypeMethodsResult:
    def render(method: MethodDef, definition: TypeDef) -> MemberHead | Method:
        return (shapes.method_shape if request.projection == "full" else shapes.member_head)(method, definition)

    head, page = _page_of_kind(request, call, MemberKind.METHOD, render)
    pagination = page.paged()["pagination"]
    return models.GetTypeMethodsResult(
        **head.to_keys(), projection=request.projection, pagination=pagination, methods=page.items
    )


def get_type_properties(request: models.GetTypePropertiesRequest, call: Call) -> models.GetTypePropertiesResult:
    head, page = _page_of_kind(request, call, MemberKind.PROPERTY, shapes.property_shape)
    return models.GetTypePropertiesResult(**head.to_keys(), properties=page.items)


def get_type_fields(request: models.GetTypeFieldsRequest, call: Call) -> models.GetTypeFieldsResult:
    head, page = _page_of_kind(request, call, MemberKind.FIELD, shapes.field_shape)
    return models.GetTypeFieldsResult(**head.to_keys(), fields=page.items)


def get_type_events(request: models.GetTypeEventsRequest, call: Call) -> models.GetTypeEventsResult:
    head, page = _page_of_kind(request, call, MemberKind.EVENT, shapes.event_shape)
    return models.GetTypeEventsResult(**head.to_keys(), events=page.items)


def get_type_constructors(request: models.GetTypeConstructorsRequest, call: Call) -> models.GetTypeConstructorsResult:
    head, page = _page_of_kind(request, call, MemberKind.CONSTRUCTOR, shapes.constructor_shape)
    return models.GetTypeConstructorsResult(**head.to_keys(), constructors=page.items)


def _only(kind: type[Item], items: Iterable[Model]) -> list[Item]:
    return [item for item in items if type(item) is kind and isinstance(item, kind)]


def get_all_type_members(request: models.GetAllTypeMembersRequest, call: Call) -> models.GetAllTypeMembersResult:
    definition = bare_type_of(request, call)
    members, note = select_members(definition, request, call, list(MemberKind))
    page = paginate(call, members, lambda member: _brief(member, definition))
    counts = Counter(member.kind for member in members)
    return models.GetAllTypeMembersResult(
        type_name=name_of(definition),
        assembly_path=str(definition.assembly.path),
        obsolete=obsolete_mark_with_owners(definition),
        member_counts=models.MemberCounts(
            methods=counts[MemberKind.METHOD],
            properties=counts[MemberKind.PROPERTY],
            fields=counts[MemberKind.FIELD],
            events=counts[MemberKind.EVENT],
            constructors=counts[MemberKind.CONSTRUCTOR],
            total=len(members),
        ),
        methods=_only(models.BriefMethod, page.items),
        properties=_only(models.BriefProperty, page.items),
        fields=_only(models.BriefField, page.items),
        events=_only(models.BriefEvent, page.items),
        constructors=_only(models.BriefConstructor, page.items),
        next_token=page.next_token,
        note=note,
    )


def _brief(member: Member, definition: TypeDef) -> Model:
    common = shapes.member_common(member, definition)
    head = models.BriefMember(
        signature=common.signature,
        obsolete=common.obsolete,
        access_modifier=common.access_modifier,
        is_static=common.is_static,
        attributes=common.attributes,
    ).to_keys()
    if isinstance(member, PropertyDef):
        whole = shapes.property_shape(member, definition)
        return models.BriefProperty(
            **head,
            name=member.name,
            type_name=whole.type_name,
            can_read=whole.can_read,
            can_write=whole.can_write,
            is_indexer=whole.is_indexer,
        )
    if isinstance(member, FieldDef):
        field = shapes.field_shape(member, definition)
        return models.BriefField(
            **head,
            name=member.name,
            type_name=field.type_name,
            is_const=field.is_const,
            is_read_only=field.is_read_only,
            constant_value=field.constant_value,
        )
    if isinstance(member, EventDef):
        return models.BriefEvent(**head, name=member.name, event_handler_type_name=type_text(member.type))
    assert isinstance(member, MethodDef)
    count = len(member.parameters)
    if member.kind is MemberKind.METHOD:
        return models.BriefMethod(**head, name=member.name, return_type=result_text(member), parameter_count=count)
    parameters = [
        models.BriefParameter(
            name=each.name,
            type_name=each.type_name,
            is_optional=each.is_optional,
            default_value=each.default_value,
            attributes=each.attributes,
        )
        for each in map(shapes.param_shape, member.parameters)
    ]
    return models.BriefConstructor(**head, parameter_count=count, parameters=parameters)


def analyze_type(request: models.AnalyzeTypeRequest, call: Call) -> models.AnalyzeTypeResult:
    definition = type_of(request, call)
    wanted = {
        MemberKind.CONSTRUCTOR: request.include_constructors,
        MemberKind.METHOD: request.include_methods,
        MemberKind.PROPERTY: request.include_properties,
        MemberKind.FIELD: request.include_fields,
    }
    by_kind = {
        kind: select_members(definition, VisibilityArguments(), call, [kind]).members if on else []
        for kind, on in wanted.items()
    }
    page = paginate(call, [member for members in by_kind.values() for member in members], _reflected)
    return models.AnalyzeTypeResult(
        type_name=name_of(definition),
        namespace_=definition.name.namespace or None,
        assembly_name=definition.assembly.name,
        total_constructors=len(by_kind[MemberKind.CONSTRUCTOR]),
        total_methods=len(by_kind[MemberKind.METHOD]),
        total_properties=len(by_kind[MemberKind.PROPERTY]),
        total_fields=len(by_kind[MemberKind.FIELD]),
        next_token=page.next_token,
        constructors=_only(models.ReflectedConstructor, page.items),
        methods=_only(models.ReflectedMethod, page.items),
        properties=_only(models.ReflectedProperty, page.items),
        fields=_only(models.ReflectedField, page.items),
        **type_traits(definition),
    )


def _reflected(member: Member) -> Model:
    head = models.ReflectedMember(member_type=member.kind.value, name=member.name, obsolete=obsolete_mark(member))
    if isinstance(member, PropertyDef):
        return models.ReflectedProperty(
            **head.to_keys(),
            property_type=full_name(member.type),
            can_read=member.getter is not None,
            can_write=member.setter is not None,
            is_static=member.is_static,
            is_indexer=member.is_indexer,
            index_parameters=[
                models.TypedName(name=each.name, type=full_name(each.type)) for each in member.parameters
            ],
        )
    if isinstance(member, FieldDef):
        return models.ReflectedField(
            **head.to_keys(),
            field_type=full_name(member.type),
            is_static=member.is_static,
            is_read_only=member.is_read_only,
            is_constant=member.constant is not None,
            constant_value=shapes.constant_value(member),
        )
    assert isinstance(member, MethodDef)
    parameters = [
        models.ReflectedParameter(
            name=each.name,
            type=full_name(each.type),
            has_default_value=each.default is not None,
            default_value=default_text(each),
        )
        for each in member.parameters
    ]
    if member.kind is MemberKind.CONSTRUCTOR:
        return models.ReflectedConstructor(**head.to_keys(), parameters=parameters)
    return models.ReflectedMethod(
        **head.to_keys(),
        parameters=parameters,
        is_static=member.is_static,
        is_abstract=member.is_abstract,
        is_virtual=member.can_be_overridden,
        return_type=full_name(member.result.type),
    )
