"""Explanations for answers that would otherwise look wrongly empty."""

from collections.abc import Sequence

from clrscope.handlers.types.assembly import Assembly

_MAX_NAMED = 5


def no_types_note(assembly: Assembly) -> str | None:
    """None if the assembly has public types."""
    if assembly.public_types:
        return None
    if shown := _forwarding_targets(assembly):
        return f"This is a facade: its types live in {shown}. Tools that take a typeName follow the forwarders."
    if assembly.types:
        return f"None of its {len(assembly.types)} types is public. search_members with includeNonPublic finds them."
    return "The assembly defines no types."


def type_list_note(assembly: Assembly) -> str | None:
    shown = assembly.public_types and _forwarding_targets(assembly)
    if shown:
        return f"Types that it forwards to {shown} are not listed. Tools that take a typeName follow the forwarders."
    return no_types_note(assembly)


def forwarded_note(assembly: Assembly) -> str | None:
    """For a search of this file alone. The runtime's System.Collections, for one, does not hold `List<T>`."""
    if shown := _forwarding_targets(assembly):
        return f"Types that {assembly.path.name} forwards were not searched. They live in {shown}."
    return None


def _forwarding_targets(assembly: Assembly) -> str:
    return first_few(sorted({name.assembly or "" for name in assembly.module.forwarders.values()}))


def first_few(names: Sequence[str]) -> str:
    left_out = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {left_out} more" if left_out > 0 else "")


def joined(*notes: str | None) -> str | None:
    return " ".join(filter(None, notes)) or None
