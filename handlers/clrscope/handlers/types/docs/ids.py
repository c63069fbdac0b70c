"""Documentation ids (ECMA-334 D.4.2), the keys of an XML doc file."""

from itertools import chain

from clrscope.handlers.metadata.typesigs import (
    VARARG_CONVENTION,
    ArrayType,
    ByRefType,
    FunctionPointerType,
    GenericParameter,
    NamedType,
    TypeSig,
)
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.operators import CONVERSIONS
from clrscope.handlers.types.csharp.type_text import nesting
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import EventDef, FieldDef, Member, MethodDef, PropertyDef
from clrscope.handlers.types.name_query import TypeQuery, matching_names
from clrscope.handlers.types.surface import declared_members

_PREFIXES = {MethodDef: "M", PropertyDef: "P", FieldDef: "F", EventDef: "E"}
_MEMBER_NAME = str.maketrans(".<>", "#{}")


def doc_id(entity: TypeDef | Member) -> str:
    if isinstance(entity, TypeDef):
        return f"T:{_definition_name(entity)}"
    name = entity.name.rpartition("::")[2].translate(_MEMBER_NAME)
    return f"{_PREFIXES[type(entity)]}:{_definition_name(entity.declaring_type)}.{name}{_overload(entity)}"


def _definition_name(definition: TypeDef) -> str:
    """The count is written even where a compiler left it off the metadata name."""
    path = (f"{name}`{len(arguments)}" if arguments else name for name, arguments in nesting(definition.signature))
    return ".".join(filter(None, (definition.name.namespace, *path)))


def _overload(member: Member) -> str:
    if not isinstance(member, MethodDef | PropertyDef):
        return ""
    signature = member.raw_signature
    types = [_type(each) for each in signature.parameters]
    if signature.convention == VARARG_CONVENTION:
        types.append("")
    text = (f"``{signature.generic_count}" if signature.generic_count else "") + (
        f"({','.join(types)})" if types else ""
    )
    is_conversion = isinstance(member, MethodDef) and member.is_operator and member.name in CONVERSIONS
    return f"{text}~{_type(signature.return_type)}" if is_conversion else text


def _type(signature: TypeSig) -> str:
    if isinstance(signature, NamedType):
        path = (
            f"{name}{{{','.join(map(_type, arguments))}}}" if arguments else name
            for name, arguments in nesting(signature)
        )
        return ".".join(filter(None, (signature.name.namespace, *path)))
    if isinstance(signature, GenericParameter):
        return f"{'``' if signature.of_method else '`'}{signature.index}"
    if isinstance(signature, FunctionPointerType):
        return ""  # The C# compiler writes nothing for one.
    if isinstance(signature, ArrayType):
        return f"{_type(signature.element)}[{','.join(['0:'] * signature.rank)}]"
    return _type(signature.element) + ("@" if isinstance(signature, ByRefType) else "*")


def find_by_doc_id(assembly: Assembly, wanted: str) -> TypeDef | Member | None:
    """Looks in the assembly, then in those that it references."""
    path = wanted[2:].partition("(")[0]
    type_id = wanted if wanted.startswith("T:") else f"T:{path.rpartition('.')[0]}"
    query = TypeQuery.parse(type_id, case_sensitive=True)
    references = (assembly.scope.find(each.name) for each in assembly.module.references)
    for home in filter(None, chain([assembly], references)):
        for _, name in matching_names(home.module, query):
            definition = home.exported_type(name)
            if definition and doc_id(definition) == type_id:
                entities: list[TypeDef | Member] = [definition, *declared_members(definition)]
                return next((each for each in entities if doc_id(each) == wanted), None)
    return None
