"""Writes a profile for a person to open: as a speedscope file, and as a flame graph."""

import json
import re
import tempfile
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.settings import cache_folder
from clrscope.handlers.diagnostics.processes import DotnetProcess

Microseconds = Mapping[tuple[str, ...], int]
"""By stack, outermost method first."""

_FILES_KEPT = 40
_WIDTH, _ROW, _LETTER = 1200, 18, 7
_NARROWEST = 0.5
_MAX_ROWS = 200
_USER_COLOUR, _LIBRARY_COLOUR = "#f4a259", "#c5d3e0"


def write_profile(process: DotnetProcess, times: Microseconds, own: Collection[str]) -> tuple[Path, Path]:
    """`own` names the user's methods. The oldest profiles make room."""
    folder = cache_folder() / "profiles"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with falling_back(OSError):
        for old in sorted(folder.iterdir(), key=lambda each: each.stat().st_mtime)[:-_FILES_KEPT]:
            old.unlink()
    prefix = re.sub(r"[^\w.-]", "_", f"{process.name}-{process.process_id}-")
    with tempfile.NamedTemporaryFile(dir=folder, prefix=prefix, suffix=".svg", delete=False) as file:
        file.write(flame_graph(times, own))
    speedscope = Path(file.name).with_suffix(".speedscope.json")
    speedscope.write_text(json.dumps(_speedscope(process.name, times)), encoding="utf-8")
    return speedscope, Path(file.name)


def _speedscope(title: str, times: Microseconds) -> dict[str, object]:
    numbers = {name: number for number, name in enumerate(dict.fromkeys(name for stack in times for name in stack))}
    profile = {
        "type": "sampled",
        "name": title,
        "unit": "microseconds",
        "startValue": 0,
        "endValue": sum(times.values()),
        "samples": [[numbers[name] for name in stack] for stack in times],
        "weights": list(times.values()),
    }
    return {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "shared": {"frames": [{"name": name} for name in numbers]},
        "profiles": [profile],
    }


def flame_graph(times: Microseconds, own: Collection[str]) -> bytes:
    """Callers lie below their callees. Every box has a tooltip."""
    scale = _WIDTH / max(sum(times.values()), 1)
    boxes = list(_boxes(sorted(times.items()), 0, 0, scale))
    height = _ROW * (max((depth for _, depth, _, _ in boxes), default=0) + 1)
    size = {"width": str(_WIDTH), "height": str(height), "font-family": "monospace", "font-size": "11"}
    svg = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    for name, depth, left, width in boxes:
        text = "".join(each if each.isprintable() else "?" for each in name)
        top, group = height - _ROW * (depth + 1), SubElement(svg, "g")
        SubElement(group, "title").text = f"{text} ({width / _WIDTH:.1%})"
        fill = _USER_COLOUR if name in own else _LIBRARY_COLOUR
        place = {"x": f"{left:.1f}", "y": str(top), "width": f"{width:.1f}", "height": str(_ROW)}
        SubElement(group, "rect", place, fill=fill, stroke="white")
        if (letters := int(width // _LETTER) - 1) > 2:
            label = text if len(text) <= letters else "…" + text[1 - letters :]
            SubElement(group, "text", x=f"{left + 3:.1f}", y=str(top + _ROW - 5)).text = label
    return bytes(tostring(svg, encoding="utf-8", xml_declaration=True))


def _boxes(
    stacks: list[tuple[tuple[str, ...], int]], depth: int, left: float, scale: float
) -> Iterator[tuple[str, int, float, float]]:
    """For sorted stacks that agree below this depth."""
    for name, run in groupby(stacks, key=lambda each: each[0][depth : depth + 1]):
        same = list(run)
        width = scale * sum(time for _, time in same)
        if name and width >= _NARROWEST and depth < _MAX_ROWS:
            yield name[0], depth, left, width
            yield from _boxes(same, depth + 1, left, scale)
        left += width
