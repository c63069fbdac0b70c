"""An applied attribute as C#."""

from decimal import Decimal

from clrscope.handlers.metadata.attributes import Argument
from clrscope.handlers.metadata.constants import Constant, is_scalar
from clrscope.handlers.metadata.typesigs import STRING, NamedType
from clrscope.handlers.types.applied_attributes import AppliedAttribute
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.literals import enum_text, literal
from clrscope.handlers.types.csharp.type_text import type_text


def attribute_text(attribute: AppliedAttribute, assembly: Assembly) -> str:
    """`[Obsolete("Use lines", false)]`."""
    texts = [_argument_text(each, assembly) for each in attribute.arguments.fixed]
    texts += [f"{name} = {_argument_text(each, assembly)}" for name, each in attribute.arguments.named.items()]
    name, bracket, type_arguments = type_text(attribute.type).partition("<")
    arguments = "(/* unreadable */)" if attribute.problem else f"({', '.join(texts)})" if texts else ""
    return f"[{name.removesuffix('Attribute') or name}{bracket}{type_arguments}{arguments}]"


def _argument_text(argument: Argument, assembly: Assembly) -> str:
    value = argument.value
    if isinstance(value, list):
        return f"new {type_text(argument.type)} {{ {', '.join(_argument_text(each, assembly) for each in value)} }}"
    declared = argument.type if isinstance(argument.type, NamedType) else STRING
    if type(value) is int and not is_scalar(declared):
        return enum_text(value, type_text(declared), assembly.resolve(declared))
    if value is None or isinstance(value, bool | int | float | str | Decimal):
        return literal(Constant(declared, value))
    return f"typeof({type_text(value)})"
