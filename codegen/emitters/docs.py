"""The reference under docs/ and the README's tool tables."""

import json
from collections.abc import Collection

from codegen.emitters import render
from codegen.emitters.catalogue import tool_entry
from codegen.model import BUILT_IN_TYPES, Area, Spec, Value
from codegen.reading import Place, SpecError

_BEGIN, _END = "<!-- tools:begin -->\n", "<!-- tools:end -->"


def emit(spec: Spec, readme: str) -> dict[str, str]:
    head, begin, rest = readme.partition(_BEGIN)
    _, end, tail = rest.partition(_END)
    if not (begin and end):
        raise SpecError(Place("README.md"), f"needs the lines {_BEGIN.strip()} and {_END}")
    files = {
        "README.md": head + begin + render("readme.md", spec=spec) + end + tail,
        "docs/reference/README.md": render("index.md", spec=spec, listing_kb=_listing_kb),
    }
    for area in spec.areas:
        page = render("area.md", spec=spec, area=area, shapes=_shapes_used(spec, area), type_text=_type_text)
        files[f"docs/reference/{area.module}.md"] = page
    return files


def _listing_kb(spec: Spec, groups: Collection[str], with_output: bool) -> int:
    keys = ["name", "description", "annotations", "input_schema", *["output_schema"] * with_output]
    entries = (tool_entry(spec, spec.tools[name]) for name in spec.tools_in(groups))
    return round(len(json.dumps([{key: each[key] for key in keys} for each in entries], separators=(",", ":"))) / 1000)


def _shapes_used(spec: Spec, area: Area) -> list[str]:
    found: set[str] = set()
    pending = [
        value
        for tool in area.tools
        for keys in (spec.properties(tool.request), *spec.payloads(tool))
        for value in keys.values()
    ]
    while pending:
        for value in pending.pop().walk():
            if value.type not in BUILT_IN_TYPES and value.type not in found:
                found.add(value.type)
                pending.extend(spec.properties(value.type).values())
    return sorted(found)


def _type_text(value: Value) -> str:
    if "enum" in value.keywords:
        text = ", ".join(f"`{choice}`" for choice in value.keywords["enum"])
    elif value.options:
        text = " or ".join(map(_type_text, value.options))
    elif value.element:
        text = f"{'array' if value.type == 'array' else 'map'} of {_type_text(value.element)}"
    else:
        text = value.type if value.type in BUILT_IN_TYPES else f"[{value.type}](#{value.type.lower()})"
    return f"{text} or null" if value.nullable else text
