"""Picks, among a file's declarations, the one that a member was compiled from."""

import re
from collections.abc import Callable, Sequence

from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.typesigs import TypeSig, without_ref
from clrscope.handlers.resolve.overloads import loose_spelling
from clrscope.handlers.source.outline import Declaration, Key, Kind, Outline
from clrscope.handlers.types.csharp.declarations import explicit_interface
from clrscope.handlers.types.csharp.operators import CONVERSIONS, operator_name
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import block_of, owner_of
from clrscope.handlers.types.made_names import without_file_prefix
from clrscope.handlers.types.members import EventDef, Member, MethodDef, PropertyDef, parameters_of
from clrscope.handlers.types.surface import TOP_LEVEL_STATEMENTS


def written_type_name(definition: TypeDef) -> str:
    return without_file_prefix(definition.name.full)


def key_of(member: Member) -> Key:
    name = member.name if member.name.startswith(".") else member.name.rpartition(".")[2]
    kind: Kind = "event" if isinstance(member, EventDef) else "field"
    if isinstance(member, PropertyDef):
        kind, name = "property", "this" if member.is_indexer else name
    elif isinstance(member, MethodDef):
        kind = "method"
        if (member.is_operator or explicit_interface(member)) and name.startswith("op_"):
            name = f"{CONVERSIONS.get(name, '')} {operator_name(name) or name}".strip()
    owner = "Program" if name == TOP_LEVEL_STATEMENTS else written_type_name(owner_of(member))
    return Key(owner, kind, name)


def candidates_for(member: Member, outline: Outline) -> list[Declaration]:
    """Those of the right name and shape."""
    key = key_of(member)
    if key.name == TOP_LEVEL_STATEMENTS:
        return outline.named(key)
    arity = member.raw_signature.generic_count if isinstance(member, MethodDef) else 0
    shape = (len(parameters_of(member)), arity, explicit_interface(member) is None, block_of(member) is None)
    return [
        each
        for each in outline.named(key)
        if (len(each.parameters), each.arity, each.interface is None, each.receiver is None) == shape
    ]


def at_points(found: Sequence[Declaration], outline: Outline, points: Sequence[SequencePoint]) -> list[Declaration]:
    """Those that hold some of the member's code. `points` are all in this file."""
    return [each for each in found if any(outline.holds(each, point.line, point.column) for point in points)]


def likeness(member: Member, declaration: Declaration) -> tuple[int, ...]:
    """Higher is closer. An alias can hide a type, so a type that differs only lowers the score."""
    written, expected = _types(member, declaration)

    def agreeing(spell: Callable[[str], str]) -> int:
        return sum(spell(left) == spell(right) for left, right in zip(written, expected, strict=True))

    names = [name for name, _ in declaration.parameters] == [each.name for each in parameters_of(member)]
    return (
        names or declaration.is_partial_stub,
        agreeing(lambda text: loose_spelling(_plain(text))),
        agreeing(lambda text: re.sub(r"\w+\.|\s", "", _plain(text))),
        sum(map(_qualifier_agrees, written, _signatures(member, declaration))),
        not declaration.is_partial_stub,
    )


def _signatures(member: Member, declaration: Declaration) -> list[TypeSig]:
    block = block_of(member)
    result = member.result.type if isinstance(member, MethodDef) and declaration.result else None
    others = (explicit_interface(member), block.receiver.type if block else None, result)
    return [*(each.type for each in parameters_of(member)), *filter(None, others)]


def _types(member: Member, declaration: Declaration) -> tuple[list[str], list[str]]:
    """The types that tell overloads apart: as the file has them, and as the metadata does."""
    if declaration.key.name == TOP_LEVEL_STATEMENTS:
        return [], []
    others = (declaration.interface, declaration.receiver, declaration.result)
    written = [*(text for _, text in declaration.parameters), *(text for text in others if text is not None)]
    signatures = _signatures(member, declaration)
    return written, [
        ("" if each is without_ref(each) else "ref ") + type_text(without_ref(each)) for each in signatures
    ]


def _plain(text: str) -> str:
    """Overloads cannot differ by `ref`, `out` and `in` alone."""
    return re.sub(r"^(?:ref|out|in) (?:readonly )?", "&", text).replace("global::", "").replace("@", "")


def _qualifier_agrees(written: str, signature: TypeSig) -> bool:
    """Tells `Old.Timer` from `New.Timer`."""
    name = getattr(without_ref(signature), "name", None)
    full = re.sub(r"`[0-9]+", "", getattr(name, "full", "")).replace("+", ".")
    return f".{full}".endswith("." + re.split(r"[<?]", _plain(written).lstrip("&"))[0])
