"""`DebuggerDisplay`: text with expressions in braces."""

import re
from typing import NamedTuple

from clrscope.handlers.debug.values.containers.opening import content, open_container
from clrscope.handlers.debug.values.objects import Layout, ObjectReader, Value
from clrscope.handlers.debug.values.strings import whole_string

_PART = re.compile(r"""\\([{}])|\{((?:[^{}"]|"(?:[^"\\]|\\.)*")+?)((?:\s*,\s*(?:nq|nse|d|h|ac|raw))*)\s*\}|(.)""", re.S)
_PATH = re.compile(r"(?:this\.)?(\w+(?:\.\w+)*)")


class Hole(NamedTuple):
    expression: str
    formats: list[str]

    @property
    def path(self) -> list[str] | None:
        return match[1].split(".") if (match := _PATH.fullmatch(self.expression)) else None


def display_parts(layout: Layout) -> list[str | Hole]:
    """Empty if neither the type nor a base has the attribute."""
    attributes = (each.attribute("System.Diagnostics.DebuggerDisplayAttribute") for each in layout.lineage)
    template = next((each.first() for each in attributes if each), None)
    if not isinstance(template, str) or "__DebugDisplay" in template:  # F# adds that to every union.
        return []
    return [
        Hole(match[2].strip(), re.findall(r"\w+", match[3])) if match[2] else match[1] or match[4]
        for match in _PART.finditer(template)
    ]


async def stored_value(reader: ObjectReader, value: Value, hole: Hole) -> Value | None:
    """None unless fields, auto-properties and the length of a collection are enough."""
    if hole.path is None:
        return None
    for name in hole.path:
        found = (await reader.fields(value, name)).get(name)
        if found is None and name in ("Count", "Length"):
            found = await _length(reader, value, name)
        if found is None:
            return None
        value = found
    return value


async def _length(reader: ObjectReader, value: Value, name: str) -> Value | None:
    slot = (await reader.layout(value)).slot(name)
    if slot and reader.code.is_own(slot.member.assembly):
        return None
    if value.text.startswith('"'):
        length = (await whole_string(reader, value)).length
        return None if length is None else Value(name, "int", str(length))
    container = await open_container(reader, await content(reader, value))
    return Value(name, "int", str(container.length)) if container and container.length is not None else None
