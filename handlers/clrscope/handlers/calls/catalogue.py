"""The generated catalogue: what the specs say about each tool, with no models imported."""

import json
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any, TypedDict


@dataclass(frozen=True)
class ToolSpec:
    name: str
    module: str
    group: str
    kinds: dict[str, str]
    """By the name of the result model. Empty if the result is a call to pass on."""
    description: str
    annotations: dict[str, bool]
    requires: list[str]
    is_cached: bool
    is_paged: bool
    turn: list[str]
    """The spec's keys that order it among debugging calls. Empty for any other tool."""
    page_size: int | None
    links: bool
    hints: dict[str, str]
    errors: list[str]
    argument_rules: dict[str, Any]
    """The input schema, with the keys that say how to normalise each argument."""
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]

    def arguments_with(self, rule: str) -> dict[str, Any]:
        """The value of a spec key such as `perPage`, for each argument that has it."""
        return {name: each[rule] for name, each in self.argument_rules["properties"].items() if rule in each}

    def takes(self, argument: str) -> bool:
        return argument in self.input_schema["properties"]


class Question(TypedDict):
    key: str
    arguments: list[str]


@dataclass(frozen=True)
class ErrorSpec:
    suggestion: str
    alternative_tools: list[str]
    ask: Question | None


class Variable(TypedDict):
    description: str
    complete: str
    optional: bool


@dataclass(frozen=True)
class PromptSpec:
    description: str
    variables: dict[str, Variable]
    lines: list[str]


class Route(TypedDict):
    tool: str
    arguments: dict[str, str]
    prefixes: dict[str, str]


@dataclass(frozen=True)
class ResourceSpec:
    description: str
    uri_template: str
    variables: dict[str, Variable]
    routes: list[Route]


@dataclass(frozen=True)
class Catalogue:
    name: str
    envelope_version: str
    instructions: str
    profile_instructions: dict[str, str]
    groups: dict[str, str]
    profiles: dict[str, list[str]]
    """The groups and single tools that each lists at the start. The first is the default."""
    list_ttl_seconds: int
    preload: list[str]
    prompts: dict[str, PromptSpec]
    resources: dict[str, ResourceSpec]
    errors: dict[str, ErrorSpec]
    tools: dict[str, ToolSpec]


@cache
def catalogue() -> Catalogue:
    raw = json.loads(resources.files("clrscope.generated").joinpath("catalogue.json").read_bytes())
    sections = {"prompts": PromptSpec, "resources": ResourceSpec, "errors": ErrorSpec, "tools": ToolSpec}
    for section, entry_type in sections.items():
        raw[section] = {name: entry_type(**entry) for name, entry in raw[section].items()}
    return Catalogue(**raw)
