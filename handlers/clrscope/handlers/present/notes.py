"""Explanations for answers that would otherwise look wrongly empty."""

from collections.abc import Sequence

from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.members import MethodDef

_MAX_NAMED = 5


def no_types_note(assembly: Assembly) -> str | None:
    """None if the assembly has public types."""
    if assembly.public_types:
        return None
    if note := _other_modules_note(assembly):
        return note
    if shown := _forwarding_targets(assembly):
        return f"This is a facade: its types live in {shown}. Tools that take a typeName follow the forwarders."
    if assembly.types:
        return f"None of its {len(assembly.types)} types is public. search_members with includeNonPublic finds them."
    return "The assembly defines no types."


def type_list_note(assembly: Assembly) -> str | None:
    shown = assembly.public_types and _forwarding_targets(assembly)
    if shown:
        return f"Types that it forwards to {shown} are not listed. Tools that take a typeName follow the forwarders."
    return no_types_note(assembly) or _other_modules_note(assembly)


def _other_modules_note(assembly: Assembly) -> str | None:
    if files := sorted(set(assembly.module.types_in_other_modules.values())):
        return f"Types in the assembly's other modules were left out. Pass each as assemblyPath: {first_few(files)}."
    return None


def forwarded_note(assembly: Assembly) -> str | None:
    """For a search of this file alone. The runtime's System.Collections, for one, does not hold `List<T>`."""
    if shown := _forwarding_targets(assembly):
        return f"Types that {assembly.path.name} forwards were not searched. They live in {shown}."
    return _other_modules_note(assembly)


def _forwarding_targets(assembly: Assembly) -> str:
    return first_few(sorted({name.assembly or "" for name in assembly.module.forwarders.values()}))


def first_few(names: Sequence[str]) -> str:
    left_out = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {left_out} more" if left_out > 0 else "")


def joined(*notes: str | None) -> str | None:
    return " ".join(filter(None, notes)) or None


def no_bodies_note(assembly: Assembly) -> str | None:
    if assembly.is_reference_assembly:
        return f"{assembly.path.name} is a reference assembly, which holds no code. Use the one in bin, lib or shared."
    if assembly.module.tables.count(TableId.TypeDef) <= 1 and assembly.module.forwarders:
        return f"{assembly.path.name} is a facade, which holds no code. get_types_from_assembly says where it forwards."
    return None


def bodies_note(methods: Sequence[MethodDef]) -> str | None:
    if any(each.body_rva for each in methods):
        return no_bodies_note(methods[0].assembly)
    if methods[0].is_abstract:
        return "It is abstract, so it has no code. find_implementations_of lists the types that supply some."
    return "It has no IL: it is extern, or the runtime supplies it."
