"""A plan's findings with their places. Where room is short, places give way, so that no finding hides another."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.analysis.search.searching import type_holding
from clrscope.handlers.analysis.upgrades.plan import Finding, Group, Place
from clrscope.handlers.base.limits import MAX_RESPONSE_CHARS
from clrscope.handlers.base.wire import to_json
from clrscope.handlers.calls.call import Call
from clrscope.handlers.present.change_shapes import declaration_text
from clrscope.handlers.present.compact import Section, clipped
from clrscope.handlers.present.notes import first_few
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef

_PLACES_OF_A_FINDING = (None, 300, 100, 30, 10, 3, 1)
_ROOM_FOR_THE_REST = 700


class Titled(NamedTuple):
    noun: str
    title: str
    group: Group


def finding_sections(groups: Sequence[Titled], max_chars: int, call: Call) -> tuple[list[Section], str | None]:
    """Also a note, if places were left out. Each group leaves some room for those after it."""
    texts = [[_texts(each.group, most, call) for most in _PLACES_OF_A_FINDING] for each in groups]
    room = min(max_chars, MAX_RESPONSE_CHARS) - _ROOM_FOR_THE_REST
    reserved = [min(_size(each[-1]), room // (len(groups) + 2)) for each in texts]
    sections, is_cut = [], False
    for position, ((noun, title, group), choices) in enumerate(zip(groups, texts, strict=True)):
        own = room - sum(reserved[position + 1 :])
        chosen = next((each for each in choices if _size(each) <= own), choices[-1])
        room -= _size(chosen)
        is_cut |= chosen != choices[0]
        sections.append(Section(noun, chosen, heading=f"## {title} ({len(group.findings)})"))
    needed = math.ceil((sum(_size(each[0]) for each in texts) + 2 * _ROOM_FOR_THE_REST) / 1000) * 1000
    advice = f"maxChars={needed} lists every place." if needed <= MAX_RESPONSE_CHARS else "within lists more places."
    return sections, advice if is_cut else None


def _size(texts: list[str]) -> int:
    return len(to_json([line for each in texts for line in each.split("\n")]))


def _texts(group: Group, most: int | None, call: Call) -> list[str]:
    return [
        "\n  ".join([clipped(finding.text) + _replacement_text(finding), *_place_lines(list(places), most, call)])
        for finding, places in group.findings.values()
    ]


def _place_lines(places: list[Place], most: int | None, call: Call) -> Iterator[str]:
    """One for each file, then one for each project or package that has no line to give."""
    located = sorted((each.file, each.line) for each in places if each.file)
    by_file: dict[Path, list[int]] = {}
    for file, line in located[:most]:
        by_file.setdefault(file, []).append(line)
    lines = [f"{shown_path(file, call)}:{', '.join(map(str, numbers))}" for file, numbers in by_file.items()]
    if most and len(located) > most:
        lines[-1] += f" and {len(located) - most} more places"
    yield from lines
    holders: dict[str, list[str]] = {}
    for origin, _, holder in (each.holder.partition(": ") for each in places if not each.file):
        holders.setdefault(origin, []).append(holder)
    yield from (f"{origin}: {first_few(names)}" for origin, names in holders.items())


def _replacement_text(finding: Finding) -> str:
    found = finding.replacement
    if found is None:
        return ""
    declaration = declaration_text(found).removeprefix("public ")
    if finding.is_new_form:
        return f" Now: {declaration}"
    if isinstance(found, TypeDef):
        return f" Use: {name_of(found)}"
    return f" Use: {name_of(type_holding(found))}: {declaration}"
