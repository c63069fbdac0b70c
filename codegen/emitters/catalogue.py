"""What the server needs to list and dispatch tools, as JSON so that start-up imports no models."""

from dataclasses import asdict
from typing import Any

from codegen.emitters import PACKAGE, json_file
from codegen.model import TURN_RULES, Error, Prompt, Resource, Spec, Tool
from codegen.schemas import input_schema, output_schema

_ANNOTATIONS = {
    "reads": {"readOnlyHint": True, "openWorldHint": False},
    "fetches": {"readOnlyHint": True, "openWorldHint": True},
    "changesState": {"readOnlyHint": False, "destructiveHint": False, "openWorldHint": False},
    "runsCode": {"readOnlyHint": False, "destructiveHint": True, "openWorldHint": True},
}


def emit(spec: Spec) -> dict[str, str]:
    catalogue = {
        "name": spec.server.name,
        "envelope_version": spec.server.envelope_version,
        "instructions": spec.server.instructions,
        "profile_instructions": spec.server.profile_instructions,
        "groups": spec.server.groups,
        "profiles": spec.server.profiles,
        "list_ttl_seconds": spec.server.list_ttl_seconds,
        "preload": spec.server.preload,
        "prompts": {name: _fields(each, "description", "variables", "lines") for name, each in spec.prompts.items()},
        "resources": {
            name: _fields(each, "description", "uri_template", "variables", "routes")
            for name, each in spec.resources.items()
        },
        "errors": {
            code: _fields(error, "suggestion", "alternative_tools", "ask") for code, error in spec.errors.items()
        },
        "tools": {name: tool_entry(spec, tool) for name, tool in sorted(spec.tools.items())},
    }
    return {f"{PACKAGE}/catalogue.json": json_file(catalogue)}


def _fields(item: Error | Prompt | Resource, *names: str) -> dict[str, Any]:
    return {name: value for name, value in asdict(item).items() if name in names}


def tool_entry(spec: Spec, tool: Tool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "module": tool.module,
        "group": tool.group,
        "kinds": dict(zip(tool.results, tool.kinds, strict=False)),
        "description": tool.description,
        "annotations": _ANNOTATIONS[tool.effect] | ({"openWorldHint": True} if spec.can_fetch(tool) else {}),
        "requires": tool.requires,
        "is_cached": "cached" in spec.behaviours(tool),
        "is_paged": "paged" in spec.behaviours(tool),
        "turn": [rule for rule in TURN_RULES if rule in spec.behaviours(tool)],
        "page_size": tool.page_size,
        "links": tool.links,
        "hints": tool.hints,
        "errors": spec.error_codes(tool),
        "argument_rules": input_schema(spec, tool, rules=True),
        "input_schema": input_schema(spec, tool),
        "output_schema": output_schema(spec, tool),
    }
