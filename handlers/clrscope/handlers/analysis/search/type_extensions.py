"""The extension members that a type gains from projects, packages and framework."""

from clrscope.handlers.analysis.search.extensions import Extension, Receiver, extensions_of_type
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.search.symbol_search import is_usable
from clrscope.handlers.metadata.typesigs import OBJECT, GenericParameter, NamedType, without_ref
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.digests import Digests
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import Member


def usable_extensions(search: Search, digests: Digests, definition: TypeDef, name: str = "") -> list[Member]:
    """The user's own first, then by how near the extended type is. `name` keeps only those that are called so."""
    receiver = Receiver(definition.assembly, definition.signature, definition)
    above = [
        each.type.name.path[-1].encode("utf-8", "replace").lower() + b"\0"
        for each in receiver.ancestry
        if each.type != OBJECT
    ]
    is_primitive = definition.name.namespace == "System"  # Signatures have codes for some, and so never name them.

    def may_have_some(names: bytes) -> bool:
        is_relevant = is_primitive or any(each in names for each in above)
        return is_relevant and b"extensionattribute\0" in names and name.encode("utf-8", "replace").lower() in names

    def order(found: tuple[Extension, int]) -> tuple[object, ...]:
        (member, parameter, distance), tier = found
        extended = without_ref(parameter.raw_type)
        arguments = extended.arguments if isinstance(extended, NamedType) else ()
        # `Sum(this IEnumerable<int>)` applies to only one `List<T>`.
        is_special = bool(definition.type_parameters) and not all(isinstance(a, GenericParameter) for a in arguments)
        namespace = owner_of(member).name.namespace
        return is_special, tier, namespace != "System.Linq", distance, namespace, member.assembly.name

    found = [
        (extension, tier)
        for assembly, tier in digests.assemblies_naming(definition.assembly.scope, search.monitor, may_have_some)
        for extension in extensions_of_type(search, assembly, receiver)
        if name.lower() in ("", extension.member.name.lower()) and is_usable(extension.member)
    ]
    return [extension.member for extension, _ in sorted(found, key=order)]
