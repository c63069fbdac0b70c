"""Registrations with Microsoft.Extensions.DependencyInjection."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Literal as OneOf
from typing import NamedTuple

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.analysis.patterns.calls import method_tokens, read_calls
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.values.known_values import Function, Literal, Step, TypeOf, Value
from clrscope.handlers.analysis.values.library_calls import parent_name
from clrscope.handlers.analysis.values.tracer import Tracer, is_framework
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import member_references_named
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import (
    INT32,
    OBJECT,
    GenericParameter,
    NamedType,
    TypeName,
    TypeSig,
    is_named,
)
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.references import MemberReference
from clrscope.handlers.types.scope import Scope

NAMESPACE = "Microsoft.Extensions.DependencyInjection"

_LIFETIMES = ("Singleton", "Scoped", "Transient")
"""In the order of the ServiceLifetime enum."""
_SUFFIXES = [keyed + lifetime for keyed in ("", "Keyed") for lifetime in _LIFETIMES]
_DESCRIPTOR = f"{NAMESPACE}.ServiceDescriptor"
_METHODS = {
    f"{NAMESPACE}.ServiceCollectionServiceExtensions": [f"Add{each}" for each in _SUFFIXES],
    f"{NAMESPACE}.Extensions.ServiceCollectionDescriptorExtensions": [f"TryAdd{each}" for each in _SUFFIXES],
    f"{NAMESPACE}.ServiceCollectionHostedServiceExtensions": ["AddHostedService"],
    _DESCRIPTOR: [*_SUFFIXES, "Describe", "DescribeKeyed", ".ctor"],
}
_HELPERS = (
    "AddDbContext",
    "AddDbContextFactory",
    "AddDbContextPool",
    "AddGrpcClient",
    "AddHttpClient",
    "AddMediatR",
    "AddOptions",
    "AddPooledDbContextFactory",
    "AddRefitClient",
    "AddValidatorsFromAssembly",
    "AddValidatorsFromAssemblyContaining",
    "Configure",
    "ConfigureOptions",
)
"""Library methods that register the application's own types."""
_CARRIERS = ("IServiceCollection", "IHostApplicationBuilder", "WebApplicationBuilder", "IHostBuilder")
_HOSTED_SERVICE = NamedType(TypeName.top_level("Microsoft.Extensions.Hosting", "IHostedService"))

RegistrationKind = OneOf["type", "factory", "instance"]


class Registration(NamedTuple):
    """None stands for what is only known at run time."""

    site: Site
    method: str
    kind: RegistrationKind
    lifetime: str | None
    service: TypeSig | None
    implementation: TypeSig | None
    """Only a registration by type has one."""
    created: TypeSig | None
    """The type that the factory or the instance is made as, where the code says `new`."""
    is_try_add: bool
    is_keyed: bool
    key: str | int | None


class _Arguments(NamedTuple):
    """The positions of a registering method's parameters, by what they are for."""

    types: list[int]
    factory: int | None
    instance: int | None
    key: int | None
    lifetime: int | None


def registrations_in(assembly: Assembly, tracer: Tracer, search: Search) -> Iterator[Registration]:
    tokens = [token for owner, names in _METHODS.items() for token in method_tokens(assembly, [owner], names)]
    return read_calls(assembly, tokens, tracer, search, partial(_registration, tracer))


def registering_assemblies(scope: Scope) -> list[Path]:
    """The application's own libraries, outside the scope, to which it hands the services or the host's builder."""
    pending, found = list(scope.assemblies), []
    for assembly in pending:  # Grows as it is read.
        with falling_back(MalformedError):
            for name in _libraries_given_services(assembly):
                library = scope.find(name)
                is_beside = library and library not in pending and library.path.parent == assembly.path.parent
                if library and is_beside and not is_framework(library) and not any(scope.packaged_copies(name)):
                    pending.append(library)
                    found.append(library.path)
    return found


def _libraries_given_services(assembly: Assembly) -> set[str]:
    if is_framework(assembly) or not any(name.encode() in assembly.module.heaps.strings for name in _CARRIERS):
        return set()
    references = (
        MemberReference(assembly, token_of(TableId.MemberRef, row))
        for row in assembly.module.tables[TableId.MemberRef].rows
    )
    return {
        each.parent.name.assembly or ""
        for each in references
        if isinstance(each.parent, NamedType) and not each.is_field
        for parameter in each.signature.parameters
        if isinstance(parameter, NamedType) and parameter.name.path[-1] in _CARRIERS
    }


def unlisted_helpers(assembly: Assembly) -> Iterator[str]:
    """The names of the calls whose registrations are made inside a library."""
    for token in () if is_framework(assembly) else member_references_named(assembly.module, _HELPERS):
        reference = MemberReference(assembly, token)
        parameters = () if reference.is_field else reference.signature.parameters
        if parameters and is_named(parameters[0], f"{NAMESPACE}.IServiceCollection"):
            yield reference.name


def _roles(call: Step) -> _Arguments:
    parameters = list(enumerate(call.member.signature.parameters))
    types = [index for index, each in parameters if is_named(each, "System.Type")]
    lifetime = next((index for index, each in parameters if is_named(each, f"{NAMESPACE}.ServiceLifetime")), None)
    factories = (index for index, each in parameters if isinstance(each, NamedType) and "Func`" in each.name.full)
    objects = [index for index, each in parameters if each == OBJECT or isinstance(each, GenericParameter)]
    # A constructor is keyed if it has an object besides the instance. One that takes an instance takes no lifetime.
    is_keyed = "Keyed" in call.member.name or (call.member.name == ".ctor" and len(objects) > (lifetime is None))
    key = objects.pop(0) if is_keyed and objects else None
    return _Arguments(types, next(factories, None), next(iter(objects), None), key, lifetime)


def _registration(tracer: Tracer, site: Site, call: Step) -> Registration:
    name, roles = call.member.name, _roles(call)
    types: list[TypeSig | None] = [tracer.bound(call.frame, each) for each in call.member.method_arguments]
    types += [each.type if isinstance(each := tracer.argument(call, index), TypeOf) else None for index in roles.types]
    if name == "AddHostedService":
        types.insert(0, _HOSTED_SERVICE)
    kind: RegistrationKind = (
        "factory" if roles.factory is not None else "type" if roles.instance is None else "instance"
    )
    is_descriptor = parent_name(call.member) == _DESCRIPTOR
    is_tried = is_descriptor and tracer.calls_taking(call.frame, call, ["TryAdd", "TryAddEnumerable"])
    return Registration(
        site=site,
        method=f"ServiceDescriptor.{name}" if is_descriptor else name,
        kind=kind,
        lifetime=_lifetime(tracer, call, roles),
        service=types[0] if types else None,
        implementation=types[-1] if types and kind == "type" else None,
        created=_created(tracer, call, roles),
        is_try_add=name.startswith("TryAdd") or bool(is_tried),
        is_keyed=roles.key is not None,
        key=None if roles.key is None else _key(tracer, call, roles.key),
    )


def _lifetime(tracer: Tracer, call: Step, roles: _Arguments) -> str | None:
    if roles.lifetime is None:
        return next((each for each in _LIFETIMES if call.member.name.endswith(each)), "Singleton").lower()
    value = tracer.argument(call, roles.lifetime)
    return next((each.lower() for number, each in enumerate(_LIFETIMES) if value == Literal(number)), None)


def _key(tracer: Tracer, call: Step, index: int) -> str | int | None:
    """A string or an int. The number behind a boxed enum would mislead."""
    value = tracer.argument(call, index)
    if not isinstance(value, Literal) or isinstance(value.value, str):
        return value.value if isinstance(value, Literal) else None
    boxes = call.frame.flow.inputs(call.instruction)[index]
    module = call.frame.method.module
    is_int = all(each.opcode.name == "box" and module.type_signature(each.operand) == INT32 for each in boxes)
    return value.value if is_int else None


def _created(tracer: Tracer, call: Step, roles: _Arguments) -> TypeSig | None:
    made: Value | None = None if roles.instance is None else tracer.argument(call, roles.instance)
    if roles.factory is not None and isinstance(factory := tracer.argument(call, roles.factory), Function):
        made = tracer.result_of(factory.method)
    return made.frame.bind(made.member.parent) if isinstance(made, Step) and made.operation == "newobj" else None
