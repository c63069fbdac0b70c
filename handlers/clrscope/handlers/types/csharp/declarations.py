"""Whole declarations of types and members."""

from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.metadata.typesigs import INT32, OBJECT, ByRefType, NamedType, TypeSig, without_ref
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.clauses import (
    parameter_list,
    parameter_text,
    result_text,
    type_parameter_list,
    where_clauses,
    words,
)
from clrscope.handlers.types.csharp.literals import literal, value_text
from clrscope.handlers.types.csharp.operators import CONVERSIONS, operator_name
from clrscope.handlers.types.csharp.type_text import full_name, identifier, split_arity, type_text
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import block_of, implementation_of
from clrscope.handlers.types.generics import TypeParameter
from clrscope.handlers.types.members import (
    AccessorOwner,
    EventDef,
    FieldDef,
    Member,
    MemberKind,
    MethodDef,
    PropertyDef,
    modifier_source,
)


def long_signature(member: Member) -> str:
    """`public static bool TryParse(string? text, out Money result)`."""
    return _in_block(member, words(_modifiers(member), _declarator(member)))


def short_signature(member: Member) -> str:
    """The long form without access and modifiers."""
    return _in_block(member, _declarator(member))


def _in_block(member: Member, text: str) -> str:
    block = block_of(member)
    if block is None:
        return text
    parameters = block.marker.type_parameters
    head = f"extension{type_parameter_list(parameters)}({parameter_text(block.receiver)})"
    return words(head, where_clauses(parameters), "{", text, "}")


def explicit_interface(member: Member) -> NamedType | None:
    """The interface in `void IDisposable.Dispose()`. Visual Basic's public `Implements` members have none."""
    method = modifier_source(member)
    if method is None or "." not in member.name.lstrip(".") or method.access is not Access.PRIVATE:
        return None
    parent = next(iter(method.explicitly_overridden_types), None)
    # Only the type's own list of interfaces keeps tuple names and nullability.
    return next((each for each in member.declaring_type.interfaces if each == parent), parent)


def _qualifier_and_name(member: Member) -> tuple[str, str]:
    interface = explicit_interface(member)
    return (f"{type_text(interface)}.", member.name.rpartition(".")[2]) if interface else ("", member.name)


def _modifiers(member: Member) -> str:
    owner, method = member.declaring_type, modifier_source(member)
    if owner.kind is TypeKind.ENUM and isinstance(member, FieldDef):
        return ""
    is_implied = (
        (owner.is_interface and member.access is Access.PUBLIC)
        or explicit_interface(member) is not None
        or member.name == ".cctor"
        or (method is not None and method.is_finalizer)
    )
    access = "" if is_implied else member.access.value
    required = member.has_attribute(known.REQUIRED_MEMBER) and "required"
    if isinstance(member, FieldDef):
        if member.constant:
            return words(access, "const")
        return words(
            access,
            required,
            member.is_static and "static",
            member.is_read_only and "readonly",
            member.is_volatile and "volatile",
        )
    if method is None:
        return access
    shows_slot = not owner.is_interface or (method.is_static and not explicit_interface(member))
    return words(
        access,
        required,
        method.is_static and "static",
        method.is_override and "override",
        shows_slot and method.is_abstract and "abstract",
        method.is_sealed and "sealed",
        method.flags & MethodFlags.PINVOKE and "extern",
        shows_slot and method.is_virtual and "virtual",
        _is_read_only(member) and "readonly",
        isinstance(member, MethodDef) and implementation_of(member).is_async and "async",
    )


def _is_read_only(member: Member) -> bool:
    """A `readonly` member of a struct that is not readonly as a whole."""
    owner = member.declaring_type
    if owner.kind is not TypeKind.STRUCT or owner.has_attribute(known.READ_ONLY):
        return False
    methods = list(member.accessors.values()) if isinstance(member, AccessorOwner) else [member]
    if isinstance(member, PropertyDef) and member.is_init_only and member.getter:
        methods = [member.getter]
    return all(method.has_attribute(known.READ_ONLY) for method in methods)


def _declarator(member: Member) -> str:
    qualifier, name = _qualifier_and_name(member)
    if isinstance(member, MethodDef):
        return _method(member, qualifier, name)
    if isinstance(member, PropertyDef):
        return _property(member, qualifier, name)
    if isinstance(member, EventDef):
        return f"event {type_text(member.type)} {qualifier}{identifier(name)}"
    assert isinstance(member, FieldDef)
    return _field(member)


def _own_name(definition: TypeDef) -> str:
    return identifier(split_arity(definition.name.path[-1])[0])


def _method(method: MethodDef, qualifier: str, name: str) -> str:
    parameters = parameter_list(method)
    if method.kind is MemberKind.CONSTRUCTOR:
        return _own_name(method.declaring_type) + parameters
    if method.is_finalizer:
        return f"~{_own_name(method.declaring_type)}()"
    is_operator = (method.is_operator or bool(qualifier)) and name.startswith("op_") and not method.type_parameters
    operator = operator_name(name) if is_operator else None
    if operator and name in CONVERSIONS:
        return f"{CONVERSIONS[name]} {qualifier}{operator} {result_text(method)}{parameters}"
    head = qualifier + (operator or identifier(name)) + type_parameter_list(method.type_parameters)
    return words(result_text(method), head + parameters, where_clauses(method.type_parameters))


def _stored_type(member: PropertyDef | FieldDef) -> str:
    is_reference = isinstance(member.type, ByRefType)
    kind = "ref readonly" if member.has_attribute(known.READ_ONLY) else "ref"
    return words(is_reference and kind, type_text(without_ref(member.type)))


def _property(member: PropertyDef, qualifier: str, name: str) -> str:
    head = "this" if member.is_indexer else identifier(name)
    if member.parameters:
        head += f"[{', '.join(map(parameter_text, member.parameters))}]"
    is_mutable_struct = member.declaring_type.kind is TypeKind.STRUCT and not _is_read_only(member)
    accessors = [
        words(
            method.access is not member.access and method.access.value,
            is_mutable_struct and _is_read_only(method) and "readonly",
            f"{keyword};",
        )
        for keyword, method in (
            ("get", member.getter),
            ("init" if member.is_init_only else "set", member.setter),
        )
        if method
    ]
    return words(_stored_type(member), qualifier + head, "{", *accessors, "}")


def _field(field: FieldDef) -> str:
    name = identifier(field.name)
    if field.constant and field.declaring_type.kind is TypeKind.ENUM:
        return f"{name} = {literal(field.constant)}"
    if field.constant:
        return f"{_stored_type(field)} {name} = {value_text(field.constant, field.type, field.assembly)}"
    if buffer := field.attribute(known.FIXED_BUFFER):
        match buffer.values():
            case [NamedType() as element, int(length)]:
                return f"fixed {type_text(element)} {name}[{length}]"
    return f"{_stored_type(field)} {name}"


def own_type_parameters(definition: TypeDef) -> list[TypeParameter]:
    """Without those that a nested type repeats from its enclosing type."""
    inherited = len(definition.enclosing.type_parameters) if definition.enclosing else 0
    return definition.type_parameters[inherited:]


def type_keywords(definition: TypeDef) -> str:
    """`class`, `readonly ref struct`, `record` and so on."""
    if definition.kind is TypeKind.STRUCT:
        return words(
            definition.has_attribute(known.READ_ONLY) and "readonly",
            definition.has_attribute(known.BY_REF_LIKE) and "ref",
            definition.is_record and "record",
            "struct",
        )
    return "record" if definition.kind is TypeKind.CLASS and definition.is_record else definition.kind.value


def type_declaration(definition: TypeDef) -> str:
    """`public sealed record Box<T> : IEquatable<Box<T>> where T : class`."""
    parameters = own_type_parameters(definition)
    name = _own_name(definition) + type_parameter_list(parameters)
    head = words(definition.access.value, _class_modifier(definition), type_keywords(definition))
    if definition.kind is TypeKind.DELEGATE:
        for invoke in (method for method in definition.methods if method.name == "Invoke"):
            return words(head, result_text(invoke), name + parameter_list(invoke), where_clauses(parameters))
    bases = ", ".join(map(type_text, _base_list(definition)))
    return words(head, name, bases and f": {bases}", where_clauses(parameters))


def _class_modifier(definition: TypeDef) -> str:
    if definition.kind is not TypeKind.CLASS:
        return ""
    return (
        "static"
        if definition.is_static
        else words(definition.is_abstract and "abstract", definition.is_sealed and "sealed")
    )


def _base_list(definition: TypeDef) -> list[TypeSig]:
    if storage := definition.enum_storage:
        return [] if storage == INT32 else [storage]
    base = definition.base_type
    shows_base = base is not None and definition.kind is TypeKind.CLASS and base != OBJECT
    return [*([base] if base and shows_base else []), *definition.interfaces]


def name_of(definition: TypeDef) -> str:
    return full_name(definition.signature) if definition.type_parameters else definition.name.full
