"""Looks down a hierarchy: the subtypes of a type, and the methods that a virtual call can reach."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import direct_subtypes
from clrscope.handlers.metadata.flags import MethodFlags
from clrscope.handlers.metadata.schema import TableId, table_of, token_of
from clrscope.handlers.metadata.typesigs import TypeName, substitute
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.hierarchy import Supertype, all_interfaces, base_chain, direct_interfaces, supertypes
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import Guard, MemberReference, is_same_signature, methods_named


def subtypes_of(assembly: Assembly, is_wanted: Callable[[TypeName], bool], guard: Guard = nullcontext) -> list[TypeDef]:
    """The assembly's types with a wanted base or interface, however far up and in whichever assembly."""
    below = assembly.module.derived(direct_subtypes)
    tokens_by_name, damaged = assembly.derived(_listed_supertypes)
    for token in damaged:
        with guard():
            list(_names_from(assembly, token))  # Raises again, for this search to report.
    pending = [token for name, tokens in tokens_by_name.items() if is_wanted(name) for token in tokens]
    rows: set[int] = set()
    while pending:
        reached = set(below.get(pending.pop(), ())) - rows
        rows |= reached
        pending += [token_of(TableId.TypeDef, row) for row in reached]
    return [assembly.type_at(row) for row in sorted(rows)]


def _listed_supertypes(assembly: Assembly) -> tuple[dict[TypeName, list[int]], list[int]]:
    """The tokens in base lists, by each name that they stand for, and those that cannot be followed."""
    tokens_by_name: dict[TypeName, list[int]] = {}
    damaged = []
    for token in assembly.module.derived(direct_subtypes):
        try:
            for name in _names_from(assembly, token):
                tokens_by_name.setdefault(name, []).append(token)
        except MalformedError:
            damaged.append(token)
    return tokens_by_name, damaged


def _names_from(assembly: Assembly, token: int) -> Iterator[TypeName]:
    """The type's own name and, if it lies in another assembly, those of all that is above it."""
    yield (name := assembly.module.type_name(token))
    if table_of(token) == TableId.TypeRef and (outside := assembly.resolve(name)):
        yield from (each.type.name for each in supertypes(outside))


def implementations_of(assembly: Assembly, method: MethodDef) -> list[MethodDef]:
    """The methods that override or implement `method` for the assembly's types, abstract ones included.

    A type may implement an interface with a method that it inherits, so a result can lie in another assembly.
    """
    if not method.flags & MethodFlags.VIRTUAL:
        return []
    name = method.declaring_type.name
    found = (each for owner in subtypes_of(assembly, name.__eq__) for each in implementations_in(owner, method))
    return list(dict.fromkeys(each for each in found if each != method))


def declarations_of(method: MethodDef, owner: TypeDef | None = None) -> list[MethodDef]:
    """The base and interface methods through which a virtual call can reach `method`.

    `owner` is a subtype that inherits the method and may add interfaces. The default is the declaring type.
    """
    owner = owner or method.declaring_type
    if not method.flags & (MethodFlags.VIRTUAL | MethodFlags.STATIC):
        return []
    above = supertypes(owner)
    names = {method.name}
    for holder in (owner, *(each.definition for each in above if each.definition)):
        for body, declarations in holder.explicit_overrides.items():
            if holder.module.name(body) == method.name:
                names.update(map(holder.module.name, declarations))
    candidates = (
        each for _, holder in above if holder for name in sorted(names) for each in methods_named(holder, name)
    )
    return [each for each in dict.fromkeys(candidates) if each != method and method in implementations_in(owner, each)]


def implementations_in(owner: TypeDef, method: MethodDef) -> list[MethodDef]:
    """What a virtual call to `method` runs on an `owner`: one method for each construction of a generic interface."""
    return VirtualCalls(owner).targets(method) if method.flags & MethodFlags.VIRTUAL else []


class VirtualCalls:
    """`implementations_in`, for many virtual methods on one type."""

    def __init__(self, owner: TypeDef) -> None:
        self._owner = owner
        self._chain = [Supertype(owner.signature, owner), *base_chain(owner)]

    @lazy
    def _interfaces(self) -> list[Supertype]:
        return all_interfaces(self._owner)

    def targets(self, method: MethodDef) -> list[MethodDef]:
        chain, declaring = self._chain, method.declaring_type
        if not declaring.is_interface:
            levels = (level for level, each in enumerate(chain) if each.definition == declaring)
            return [_last_override(chain, level, method) for level in levels]
        constructions = (each for each in self._interfaces if each.definition == declaring)
        return [_interface_method(chain, self._interfaces, each, method) for each in constructions]


def _last_override(chain: list[Supertype], level: int, method: MethodDef) -> MethodDef:
    """Follows the slot of a method of `chain[level]` down to the start of the chain."""
    holders = [(chain[level], method)]
    is_hidden = False
    for below in reversed(chain[:level]):
        found = next(filter(None, (_explicit(below, *each) for each in holders)), None)
        if found:
            is_hidden = False
        elif not is_hidden:
            found = next(_namesakes(below, *holders[-1]), None)
            # After `new virtual`, methods of this name override the new one.
            is_hidden = bool(found and found.flags & MethodFlags.NEW_SLOT)
        if found and not is_hidden:
            holders.append((below, found))
    return holders[-1][1]


def _interface_method(
    chain: list[Supertype], interfaces: list[Supertype], interface: Supertype, method: MethodDef
) -> MethodDef:
    """ECMA-335 II.12.2: the nearest class that lists the interface chooses, and later overrides apply."""
    # An interface's method of the same name hides the other, and does not implement it.
    is_class = not (chain[0].definition and chain[0].definition.is_interface)
    is_listed = False
    for level, each in enumerate(chain):
        is_listed = is_listed or any(listed.type == interface.type for listed in direct_interfaces(each))
        found = _explicit(each, interface, method)
        if not found and is_listed and is_class:
            found = next((m for m in _namesakes(each, interface, method) if m.access is Access.PUBLIC), None)
        if found:
            return _last_override(chain, level, found) if found.can_be_overridden else found
    defaults = [found for each in interfaces if (found := _explicit(each, interface, method))]
    # The most specific default is in the interface with the most above it.
    return max(defaults, key=lambda each: len(all_interfaces(each.declaring_type)), default=method)


def _namesakes(below: Supertype, above: Supertype, method: MethodDef) -> Iterator[MethodDef]:
    for each in methods_named(below.definition, method.name) if below.definition else ():
        if each.flags & MethodFlags.VIRTUAL and is_same_signature(
            each.raw_signature, method.raw_signature, below.type.arguments, above.type.arguments
        ):
            yield each


def _explicit(below: Supertype, above: Supertype, method: MethodDef) -> MethodDef | None:
    """The method that a MethodImpl row of `below` puts in the place of `method`."""
    owner = below.definition
    if owner is None:
        return None
    for body, declarations in owner.explicit_overrides.items():
        for token in declarations:
            if owner.module.name(token) != method.name:
                continue
            declared = MemberReference(owner.assembly, token)
            arguments = tuple(substitute(each, below.type.arguments) for each in declared.type_arguments)
            if declared.definition == method and arguments == above.type.arguments:
                found = MemberReference(owner.assembly, body).definition
                return found if isinstance(found, MethodDef) else None
    return None
