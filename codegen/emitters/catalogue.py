"""What the server needs to list and dispatch tools, as JSON so that start-up imports no models."""

from typing import Any

from codegen.emitters import PACKAGE, json_file
from codegen.model import Spec, Tool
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
        "groups": spec.server.groups,
        "errors": {
            code: {"suggestion": error.suggestion, "alternative_tools": error.alternative_tools}
            for code, error in spec.errors.items()
        },
        "tools": {name: _entry(spec, tool) for name, tool in sorted(spec.tools.items())},
    }
    return {f"{PACKAGE}/catalogue.json": json_file(catalogue)}


def _entry(spec: Spec, tool: Tool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "module": tool.module,
        "group": tool.group,
        "kind": tool.kind,
        "description": tool.description,
        "annotations": _ANNOTATIONS[tool.effect],
        "page_size": tool.page_size,
        "links": tool.links,
        "hints": tool.hints,
        "errors": spec.error_codes(tool),
        "argument_rules": input_schema(spec, tool, rules=True),
        "input_schema": input_schema(spec, tool),
        "output_schema": output_schema(spec, tool),
    }
