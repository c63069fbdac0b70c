"""Types as signatures spell them. Two are equal when they name the same type, whichever file they came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _value(cls: type[T]) -> type[T]:
    """A dataclass that mypy holds frozen. One that is frozen at run time takes three times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(cls)


@_value
class TypeName:
    full: str
    """As reflection spells a definition: ``Ns.Outer`1+Inner``."""
    namespace: str = field(compare=False)
    path: tuple[str, ...] = field(compare=False)
    """Metadata names from the outermost type inwards."""
    assembly: str | None = field(compare=False)
    """Where the signature says to look. None means the core library."""

    @classmethod
    def top_level(cls, namespace: str, name: str, assembly: str | None = None) -> "TypeName":
        return cls(f"{namespace}.{name}" if namespace else name, namespace, (name,), assembly)

    def nested(self, name: str) -> "TypeName":
        return TypeName(f"{self.full}+{name}", self.namespace, (*self.path, name), self.assembly)


class Modifier(NamedTuple):
    name: str
    is_required: bool


class Traits(NamedTuple):
    """What a signature carries besides the type's identity. Compilers keep all but `modifiers` in attributes."""

    modifiers: tuple[Modifier, ...] = ()
    is_nullable: bool = False
    is_dynamic: bool = False
    is_native_integer: bool = False
    tuple_names: tuple[str | None, ...] = ()

    def has_modifier(self, name: str) -> bool:
        return any(modifier.name == name for modifier in self.modifiers)


PLAIN = Traits()


@_value
class NamedType:
    name: TypeName
    arguments: tuple["TypeSig", ...] = ()
    """Those of enclosing types first."""
    is_value_type: bool = field(default=False, compare=False)
    traits: Traits = field(default=PLAIN, compare=False)


@_value
class GenericParameter:
    index: int
    of_method: bool
    name: str = field(default="", compare=False)
    """Empty until `substitute` binds it to a declaration."""
    traits: Traits = field(default=PLAIN, compare=False)


@_value
class ArrayType:
    element: "TypeSig"
    rank: int = 0
    """0 for the usual one-dimensional, zero-based array."""
    traits: Traits = field(default=PLAIN, compare=False)


@_value
class PointerType:
    element: "TypeSig"
    traits: Traits = field(default=PLAIN, compare=False)


@_value
class ByRefType:
    element: "TypeSig"
    traits: Traits = field(default=PLAIN, compare=False)


@_value
class MethodSignature:
    return_type: "TypeSig"
    parameters: tuple["TypeSig", ...]
    has_this: bool = False
    generic_count: int = 0
    convention: int = 0


@_value
class FunctionPointerType:
    signature: MethodSignature
    traits: Traits = field(default=PLAIN, compare=False)


TypeSig: TypeAlias = NamedType | GenericParameter | ArrayType | PointerType | ByRefType | FunctionPointerType

VARARG_CONVENTION = 5


def system_type(name: str, *, is_value_type: bool = False) -> NamedType:
    return NamedType(TypeName.top_level("System", name), is_value_type=is_value_type)


_VALUE_PRIMITIVES = "Void Boolean Char SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double"

PRIMITIVES: dict[int, NamedType] = {
    **{code: system_type(name, is_value_type=True) for code, name in enumerate(_VALUE_PRIMITIVES.split(), 1)},
    0x0E: system_type("String"),
    0x16: system_type("TypedReference", is_value_type=True),
    0x18: system_type("IntPtr", is_value_type=True),
    0x19: system_type("UIntPtr", is_value_type=True),
    0x1C: system_type("Object"),
}
"""By element type code (ECMA-335 II.23.1.16)."""
VOID, INT32, STRING, OBJECT = (PRIMITIVES[code] for code in (0x01, 0x08, 0x0E, 0x1C))


def is_named(signature: TypeSig | None, full_name: str) -> bool:
    return isinstance(signature, NamedType) and signature.name.full == full_name


def without_ref(signature: TypeSig) -> TypeSig:
    return signature.element if isinstance(signature, ByRefType) else signature


def parts(signature: TypeSig) -> tuple[TypeSig, ...]:
    """The types directly inside this one, in the order that the signature has them."""
    if isinstance(signature, NamedType):
        return signature.arguments
    if isinstance(signature, GenericParameter):
        return ()
    if isinstance(signature, FunctionPointerType):
        return (signature.signature.return_type, *signature.signature.parameters)
    return (signature.element,)


def map_parts(signature: TypeSig, change: Callable[[TypeSig], TypeSig]) -> TypeSig:
    """A copy whose `parts` went through `change`, in order."""
    old = parts(signature)
    new = tuple([change(part) for part in old])
    if isinstance(signature, GenericParameter) or all(a is b for a, b in zip(old, new, strict=True)):
        return signature
    if isinstance(signature, NamedType):
        return NamedType(signature.name, new, signature.is_value_type, signature.traits)
    if isinstance(signature, FunctionPointerType):
        return replace(signature, signature=replace(signature.signature, return_type=new[0], parameters=new[1:]))
    return replace(signature, element=new[0])


def walk(signature: TypeSig) -> Iterator[TypeSig]:
    yield signature
    for part in parts(signature):
        yield from walk(part)


def substitute(
    signature: TypeSig, type_arguments: Sequence[TypeSig], method_arguments: Sequence[TypeSig] = ()
) -> TypeSig:
    """Replaces generic parameters. One with no argument stays as it is."""
    if isinstance(signature, NamedType) and not signature.arguments:
        return signature
    if not isinstance(signature, GenericParameter):
        return map_parts(signature, lambda part: substitute(part, type_arguments, method_arguments))
    arguments = method_arguments if signature.of_method else type_arguments
    if signature.index >= len(arguments):
        return signature
    argument = arguments[signature.index]
    if signature.traits is PLAIN:
        return argument
    # `T?` on an unconstrained parameter leaves a value type as it is.
    can_be_null = not (isinstance(argument, NamedType) and argument.is_value_type)
    is_nullable = argument.traits.is_nullable or (signature.traits.is_nullable and can_be_null)
    traits = argument.traits._replace(modifiers=signature.traits.modifiers, is_nullable=is_nullable)
    return replace(argument, traits=traits)
