"""Endpoints and service registrations as payload values."""

import re

from clrscope.generated.models.frameworks import (
    EndpointDetail,
    EndpointSummary,
    RegistrationDetail,
    RegistrationSummary,
)
from clrscope.handlers.analysis.il.user_code import describe_part, state_machine_of, user_method
from clrscope.handlers.analysis.patterns.routes import Endpoint
from clrscope.handlers.analysis.patterns.services import Registration
from clrscope.handlers.calls.call import Call
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.typesigs import TypeSig
from clrscope.handlers.present.searches import linked_name, position_keys
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.members import MethodDef

_ARITY = re.compile(r"`([0-9]{1,2})\b")


def optional_name(signature: TypeSig | None) -> str | None:
    """`typeof(IRepository<>)` is written as in the source."""
    return _ARITY.sub(lambda arity: f"<{',' * (int(arity[1]) - 1)}>", full_name(signature)) if signature else None


def _method_name(call: Call, method: MethodDef) -> str:
    return f"{linked_name(call, method)}.{method.name}"


def endpoint_shape(call: Call, endpoint: Endpoint, is_full: bool) -> EndpointSummary:
    route, site = endpoint.route, endpoint.site
    written = user_method(endpoint.handler) if endpoint.handler else None
    owner = linked_name(call, endpoint.controller or written) if written else None
    part = describe_part(endpoint.handler) if endpoint.handler else None
    summary = EndpointSummary(
        kind=endpoint.kind,
        http_methods=None if endpoint.http_methods is None else list(endpoint.http_methods),
        route=route.whole,
        route_end=route.text if route.problem else None,
        route_note=route.problem,
        handler=f"{owner}.{written.name}" + (f" ({part})" if part else "") if written else None,
    )
    if not is_full:
        return summary
    home = site or endpoint.controller
    return EndpointDetail(
        **summary.to_keys(),
        assembly_path=str(home.assembly.path) if home else "",
        handler_type=owner,
        handler_method=written.name if written else None,
        registered_in=_method_name(call, site.user_method) if site else None,
        **position_keys(site.point if site else _first_statement(endpoint.handler)),
    )


def _first_statement(method: MethodDef | None) -> SequencePoint | None:
    pdb = method.assembly.symbols.pdb if method else None
    if method is None or pdb is None:
        return None
    try:
        points = pdb.sequence_points((state_machine_of(method) or method).row)
    except MalformedError:
        return None
    return next((point for point in points if not point.is_hidden), None)


def registration_shape(call: Call, registration: Registration, is_full: bool) -> RegistrationSummary:
    site = registration.site
    summary = RegistrationSummary(
        lifetime=registration.lifetime,
        service=optional_name(registration.service),
        implementation=optional_name(registration.implementation),
        created_type=optional_name(registration.created),
        service_key=registration.key,
        registered_in=_method_name(call, site.user_method),
    )
    if not is_full:
        return summary
    return RegistrationDetail(
        **summary.to_keys(),
        assembly_path=str(site.assembly.path),
        registration_method=registration.method,
        registration_kind=registration.kind,
        is_try_add=registration.is_try_add,
        is_keyed=registration.is_keyed,
        **position_keys(site.point),
    )
