"""`clrscope tools [TOOL...]`."""

import json
import sys
import textwrap
from typing import Any

from clrscope.handlers.base.errors import nearest
from clrscope.handlers.calls.catalogue import ToolSpec, catalogue

_WIDTH = 100


def tool_or_complaint(name: str) -> ToolSpec | None:
    tools = catalogue().tools
    if name not in tools:
        advice = f"Did you mean {close[0]}?" if (close := nearest(name, tools)) else "`clrscope tools` lists them."
        print(f"clrscope: no tool is named '{name}'. {advice}", file=sys.stderr)
    return tools.get(name)


def run_tools(profile: str, names: list[str]) -> int:
    for name in names:
        if (tool := tool_or_complaint(name)) is None:
            return 2
        _print_in_full(tool)
    entries = [] if names else catalogue().profiles[profile]
    for group, summary in catalogue().groups.items():
        tools = [tool for tool in catalogue().tools.values() if tool.group == group and {group, tool.name} & {*entries}]
        if tools:
            print(f"{group}: {summary}", *(_wrapped(_usage(tool), "  ", "      ") for tool in tools), "", sep="\n")
    return 0


def _wrapped(text: str, first: str, rest: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False)


def _usage(tool: ToolSpec) -> str:
    required = tool.input_schema.get("required", [])
    optional = [f"[{name}]" for name in tool.input_schema["properties"] if name not in required]
    return " ".join([tool.name, *required, *optional])


def _print_in_full(tool: ToolSpec) -> None:
    print(tool.name, _wrapped(tool.description, "  ", "  "), "", sep="\n")
    for name, schema in tool.input_schema["properties"].items():
        facts = _facts(schema, is_required=name in tool.input_schema.get("required", ()))
        print(_wrapped(f"{name} ({facts}): {schema.get('description', '')}", first="  ", rest="      "))
    print()


def _facts(schema: dict[str, Any], *, is_required: bool) -> str:
    kind = " | ".join(schema["enum"]) if "enum" in schema else schema.get("type", "any")
    default = f", default {json.dumps(schema['default'])}" if "default" in schema else ""
    return kind + (", required" if is_required else default)
