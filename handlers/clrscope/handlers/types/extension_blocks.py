"""C# 14 `extension(...)` blocks.

The compiler writes each member twice: a declaration in a nested grouping type, marked with the name of
a marker type that records the receiver, and a static method with the body in the enclosing class.
"""

from typing import NamedTuple

from clrscope.handlers.metadata.typesigs import GenericParameter, TypeSig, substitute
from clrscope.handlers.types import known
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member, MethodDef
from clrscope.handlers.types.parameters import Parameter


class ExtensionBlock(NamedTuple):
    marker: TypeDef
    """Holds the block's type parameters under the names that the user gave them."""
    receiver: Parameter


def block_of(member: Member) -> ExtensionBlock | None:
    attribute = member.attribute(known.EXTENSION_MARKER) if member.declaring_type.is_extension_block else None
    if attribute is None:
        return None
    for marker in member.declaring_type.nested:
        if marker.name.path[-1] == attribute.first():
            for method in marker.methods:
                if method.name == "<Extension>$" and method.parameters:
                    return ExtensionBlock(marker, method.parameters[0])
    return None


def owner_of(member: Member) -> TypeDef:
    """The type that the user declared a member in."""
    declaring = member.declaring_type
    return declaring.enclosing if declaring.is_extension_block and declaring.enclosing else declaring


def block_members(static_class: TypeDef) -> list[Member]:
    """Declarations, accessors included."""
    groups = [each for each in static_class.nested if each.is_extension_block] if static_class.is_static else []
    members: list[Member] = [member for group in groups for member in (*group.properties, *group.methods)]
    return [
        member.with_type_arguments(block.marker.signature.arguments)
        for member in members
        if (block := block_of(member))
    ]


def implementation_of(declaration: MethodDef) -> MethodDef:
    """The method that holds the body. Outside a block, that is the method itself."""
    block = block_of(declaration)
    if block is None:
        return declaration
    outer_count = len(block.marker.type_parameters)
    total = outer_count + len(declaration.type_parameters)  # The signature's own count may be any number.
    merged: list[TypeSig] = [GenericParameter(index, of_method=True) for index in range(total)]
    receiver = () if declaration.is_static else (block.receiver.raw_type,)
    types = (declaration.raw_signature.return_type, *receiver, *declaration.raw_signature.parameters)
    expected = tuple(substitute(each, merged[:outer_count], merged[outer_count:]) for each in types)
    for method in owner_of(declaration).methods:
        signature = method.raw_signature if method.name == declaration.name else None
        if (
            signature
            and signature.generic_count == total
            and (signature.return_type, *signature.parameters) == expected
        ):
            return method
    return declaration
