"""Explanations for answers that would otherwise look wrongly empty."""

from clrscope.handlers.types.assembly import Assembly


def no_types_note(assembly: Assembly) -> str | None:
    """None if the assembly has public types."""
    if assembly.public_types:
        return None
    if targets := sorted({name.assembly or "" for name in assembly.module.forwarders.values()}):
        shown = ", ".join(targets[:5]) + (f" and {len(targets) - 5} more" if len(targets) > 5 else "")
        return f"This is a facade: its types live in {shown}. Tools that take a typeName follow the forwarders."
    if assembly.types:
        return f"None of its {len(assembly.types)} types is public. search_members with includeNonPublic finds them."
    return "The assembly defines no types."
