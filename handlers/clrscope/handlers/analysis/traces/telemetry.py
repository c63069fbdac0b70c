"""Traces that a service keeps as JSON objects, one for each frame, written out as text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.base.log import falling_back


def structured_trace(text: str) -> str | None:
    """For Application Insights' `details` and Sentry's events. None for any other text."""
    start = re.search(r"[\[{]\s*[{\"]", text) if "parsedStack" in text or '"frames"' in text else None
    with falling_back(ValueError, RecursionError):
        if start and (thrown := list(_exceptions(json.JSONDecoder().raw_decode(text, start.start())[0], 0))):
            return "\n ---> ".join(thrown)
    return None


def _exceptions(value: Any, depth: int) -> Iterator[str]:
    """Each before the one that it wraps."""
    if depth > MAX_NESTING:
        return
    if isinstance(value, str) and "parsedStack" in value and value.startswith("["):
        yield from _exceptions(json.loads(value), depth + 1)  # A query's result holds the column as a string.
    elif isinstance(value, list):
        for each in value:
            yield from _exceptions(each, depth + 1)
    elif isinstance(value, dict) and (frames := _frames(value)):
        heading = f"{value.get('type') or value.get('typeName')}: {value.get('message') or value.get('value') or ''}"
        yield "\n".join([heading, *frames])
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _exceptions(each[::-1] if key == "values" and isinstance(each, list) else each, depth + 1)


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _frames(thrown: dict[str, Any]) -> list[str]:
    def line(call: str, file: object, number: object) -> str:
        return f"   at {call}{'' if '(' in call else '(?)'}" + (f" in {file}:line {number}" if file and number else "")

    lines = [
        line(str(each.get("method")), each.get("fileName"), each.get("line"))
        for each in _objects(thrown.get("parsedStack"))
    ]
    stack = thrown.get("stacktrace")
    # Sentry lists the outermost call first, and leaves `module` out when `function` is a whole signature.
    for each in reversed(_objects(stack.get("frames") if isinstance(stack, dict) else None)):
        function = str(each.get("function"))
        call = function if "(" in function else f"{each.get('module')}.{function}"
        lines.append(line(call, each.get("abs_path") or each.get("filename"), each.get("lineno")))
    return lines
