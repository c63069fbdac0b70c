"""The generated catalogue: what the specs say about each tool, with no models imported."""

import json
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any


@dataclass(frozen=True)
class ToolSpec:
    name: str
    module: str
    group: str
    kind: str
    description: str
    annotations: dict[str, bool]
    page_size: int | None
    links: bool
    hints: dict[str, str]
    errors: list[str]
    argument_rules: dict[str, Any]
    """The input schema, with the keys that say how to normalise each argument."""
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]

    def takes(self, argument: str) -> bool:
        return argument in self.input_schema["properties"]


@dataclass(frozen=True)
class ErrorSpec:
    suggestion: str
    alternative_tools: list[str]


@dataclass(frozen=True)
class Catalogue:
    name: str
    envelope_version: str
    instructions: str
    groups: dict[str, str]
    errors: dict[str, ErrorSpec]
    tools: dict[str, ToolSpec]


@cache
def catalogue() -> Catalogue:
    raw = json.loads(resources.files("clrscope.generated").joinpath("catalogue.json").read_bytes())
    raw["errors"] = {code: ErrorSpec(**entry) for code, entry in raw["errors"].items()}
    raw["tools"] = {name: ToolSpec(**entry) for name, entry in raw["tools"].items()}
    return Catalogue(**raw)
