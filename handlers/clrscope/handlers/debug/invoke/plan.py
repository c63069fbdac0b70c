"""Checks a call against metadata, before any process starts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from clrscope.handlers.analysis.api_diff.matching import methods_of
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.metadata.typesigs import ArrayType, ByRefType, GenericParameter, NamedType, TypeSig, without_ref
from clrscope.handlers.resolve.member_text import MemberQuery, split_types
from clrscope.handlers.resolve.members import MemberSearch
from clrscope.handlers.resolve.overloads import select_overloads
from clrscope.handlers.resolve.types import find_type
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.type_text import KEYWORDS, full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.members import MemberKind, MethodDef
from clrscope.handlers.types.parameters import Parameter
from clrscope.handlers.types.surface import declared_members, inherited_members

_SUPPLIED_TYPES = (
    "System.Threading.CancellationToken",
    *(f"Microsoft.Extensions.Logging.{name}" for name in ("ILogger", "ILogger`1", "ILoggerFactory")),
)
_NOT_COUNTED = "Loggers, cancellation tokens and out parameters are supplied, and do not count."
_NAME_BY_KEYWORD = {keyword: name for name, keyword in KEYWORDS.items()}
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<(.*?)>(?=[.+]|\s*$)")
_CALLABLE = (MemberKind.METHOD, MemberKind.PROPERTY)


@dataclass(frozen=True)
class Wanted:
    """A call as it was asked for."""

    type: str
    method: str
    args: Sequence[Any]
    ctor_args: Sequence[Any]
    parameter_types: str | None = None


@dataclass(frozen=True)
class Plan:
    """The overloads and constructors that take this many arguments. The host picks by their values."""

    assembly: Assembly
    type: TypeDef
    methods: list[MethodDef]
    constructors: list[MethodDef]
    request: dict[str, Any]
    """What the host reads."""


@dataclass
class CannotCallError(Exception):
    heading: str
    reason: str
    methods: Sequence[MethodDef] = ()
    constructors: Sequence[MethodDef] = ()


def plan_call(assembly: Assembly, definition: TypeDef, wanted: Wanted) -> Plan:
    query = MemberQuery.parse(wanted.method, wanted.parameter_types)
    overloads = _overloads(definition, query)
    type_arguments = _type_arguments(assembly, wanted.type) if definition.type_parameters else []
    if len(type_arguments) != len(definition.type_parameters):
        reason = f"Name the arguments of {full_name(definition.signature)} in type, as in Box<int>."
        raise CannotCallError("Type arguments are needed", reason)
    method_arguments = _reflection_names(assembly, query.type_arguments)
    methods = _taking(overloads, wanted, len(method_arguments))
    try:
        constructors = _constructors(definition, wanted) if not all(each.is_static for each in methods) else []
    except CannotCallError:
        if not (methods := [each for each in methods if each.is_static]):
            raise
        constructors = []
    request = {
        "assembly": str(definition.assembly.path),
        "type": definition.name.full,
        "typeArguments": type_arguments,
        "methodTypeArguments": method_arguments,
        "methods": [key_of(each) for each in methods],
        "constructors": [key_of(each) for each in constructors],
        "args": list(wanted.args),
        "ctorArgs": list(wanted.ctor_args),
    }
    return Plan(assembly, definition, methods, constructors, request)


def _overloads(definition: TypeDef, query: MemberQuery) -> list[MethodDef]:
    """A property stands for its accessors."""
    search = MemberSearch(definition, _CALLABLE, inherited="always", accessors=True, what="method")
    try:
        found = search.find(replace(query, parameter_types=None, has_empty_brackets=False))
    except ToolError as error:
        members = [*declared_members(definition), *inherited_members(definition)]
        close = nearest(query.name, (each.name for each in members if each.kind in _CALLABLE))
        own = (each for each in members if each.declaring_type is definition or each.name in close)
        listed = [each for each in own if isinstance(each, MethodDef) and each.kind in _CALLABLE]
        listed.sort(key=lambda each: (close.index(each.name) if each.name in close else len(close), each.access.rank))
        raise CannotCallError("Method not found", error.message, listed, constructors_of(definition)) from None
    overloads = [method for each in found for method in methods_of(each)]
    try:
        return [each for each in select_overloads(overloads, query.parameter_types) if isinstance(each, MethodDef)]
    except ToolError as error:
        raise CannotCallError("No matching overload", error.message, overloads) from None


def _taking(overloads: list[MethodDef], wanted: Wanted, type_argument_count: int) -> list[MethodDef]:
    name = overloads[0].name
    checks: dict[str, Callable[[MethodDef], bool]] = {
        f"No overload of {name} takes {_counted(wanted.args)}. {_NOT_COUNTED}": lambda each: _takes(each, wanted.args),
        f"Give {name} as many type arguments as it declares, as in Max<int>.": (
            lambda each: len(each.type_parameters) == type_argument_count
        ),
        f"{name} is static, so leave ctorArgs out.": lambda each: not (each.is_static and wanted.ctor_args),
        f"Reflection cannot call {name}: it passes a span, a ref struct or a pointer.": _can_be_reflected,
    }
    methods = overloads
    for reason, holds in checks.items():
        if not (methods := [each for each in methods if holds(each)]):
            raise CannotCallError(
                "No matching overload", reason, overloads, constructors_of(overloads[0].declaring_type)
            )
    return methods


def _counted(values: Sequence[Any]) -> str:
    return "1 argument" if len(values) == 1 else f"{len(values)} arguments"


def constructors_of(definition: TypeDef) -> list[MethodDef]:
    """The public ones, if it has any."""
    every = [each for each in definition.methods if each.name == ".ctor"]
    return [each for each in every if each.access is Access.PUBLIC] or every


def _constructors(definition: TypeDef, wanted: Wanted) -> list[MethodDef]:
    """Empty for a struct's implicit constructor."""
    name = full_name(definition.signature)
    if definition.is_abstract:
        reason = f"{name} is abstract. Name a class that derives from it; find_implementations_of lists them."
        raise CannotCallError("Cannot create an instance", reason)
    every = constructors_of(definition)
    fitting = [each for each in every if _takes(each, wanted.ctor_args) and _can_be_reflected(each)]
    if not fitting and (wanted.ctor_args or not definition.is_value_type):
        reason = f"No constructor of {name} takes {_counted(wanted.ctor_args)} from ctorArgs. {_NOT_COUNTED}"
        raise CannotCallError("No matching constructor", reason, constructors=every)
    return fitting


def is_supplied(parameter: Parameter) -> bool:
    """As IsSupplied in Arguments.cs."""
    declared = parameter.type
    return parameter.ref_kind == "out" or (isinstance(declared, NamedType) and declared.name.full in _SUPPLIED_TYPES)


def _takes(method: MethodDef, values: Sequence[Any]) -> bool:
    given = [each for each in method.parameters if not is_supplied(each)]
    required = [position for position, each in enumerate(given, 1) if not (each.is_optional or each.is_params)]
    return max(required, default=0) <= len(values) and (len(values) <= len(given) or any(e.is_params for e in given))


def _can_be_reflected(method: MethodDef) -> bool:
    def can_be_boxed(signature: TypeSig) -> bool:
        if isinstance(signature, NamedType):
            definition = method.assembly.resolve(signature) if signature.is_value_type else None
            return not (definition and definition.has_attribute(known.BY_REF_LIKE))
        return isinstance(signature, ArrayType | GenericParameter)

    return all(can_be_boxed(without_ref(each.raw_type)) for each in (method.result, *method.parameters))


def _type_arguments(assembly: Assembly, text: str) -> list[str]:
    """Those written in `Box<int, Order>`, as reflection names them."""
    return _reflection_names(assembly, [name for each in _TYPE_ARGUMENTS.findall(text) for name in split_types(each)])


def _reflection_names(assembly: Assembly, names: Sequence[str]) -> list[str]:
    if any("<" in name for name in names):
        raise CannotCallError("Type arguments do not fit", "A type argument cannot itself be generic.")
    return [_reflection_name(assembly, name) for name in names]


def _reflection_name(assembly: Assembly, name: str) -> str:
    if name in _NAME_BY_KEYWORD:
        return _NAME_BY_KEYWORD[name]
    references = (assembly.scope.find(each.name) for each in assembly.module.references)
    for home in (assembly, *filter(None, references)):
        try:
            found = find_type(home, name, case_sensitive=True)
        except ToolError as error:
            if error.code != ErrorCode.TYPE_NOT_FOUND:
                raise CannotCallError("Type arguments do not fit", error.message) from None
        else:
            return f"{found.name.full}, {found.assembly.name}"
    reason = f"No type '{name}' is in {assembly.path.name} or its references. Write real types, as in Box<int>."
    raise CannotCallError("Type arguments do not fit", reason)


def key_of(method: MethodDef) -> str:
    """As KeyOf in Overloads.cs."""
    signature = method.raw_signature
    parameters = ",".join(map(_spell, signature.parameters))
    return f"{method.declaring_type.name.full}::{method.name}::{signature.generic_count}({parameters})"


def _spell(signature: TypeSig) -> str:
    match signature:
        case GenericParameter():
            return f"{'!!' if signature.of_method else '!'}{signature.index}"
        case ByRefType():
            return f"{_spell(signature.element)}&"
        case ArrayType():
            return f"{_spell(signature.element)}[{signature.rank}]"
        case NamedType() if signature.arguments:
            return f"{signature.name.full}<{','.join(map(_spell, signature.arguments))}>"
        case NamedType():
            return signature.name.full
    return "*"
