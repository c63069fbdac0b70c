"""The typed form of the specs. Emitters see only this."""

import keyword
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from codegen.reading import Place

SCALARS = ("string", "integer", "number", "boolean")
BUILT_IN_TYPES = (*SCALARS, "array", "object", "any", "union")
SHARED_MODULE = "shared"
TURN_RULES = ("queued", "urgent", "opens", "selects")
CAVEATS = "Caveats"


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).replace(".", "_").lower()


@dataclass(frozen=True)
class Value:
    """The type of an argument or a payload key: a built-in type or a shape's name."""

    place: Place
    type: str
    description: str = ""
    nullable: bool = False
    optional: bool = False
    element: "Value | None" = None
    options: tuple["Value", ...] = ()
    keywords: Mapping[str, Any] = field(default_factory=dict)
    """JSON Schema keywords that pass through, such as `default` and `enum`."""
    rules: Mapping[str, Any] = field(default_factory=dict)
    """How the server treats an argument, such as `path` and `commaList`."""

    def walk(self) -> Iterator["Value"]:
        yield self
        for child in (self.element, *self.options):
            if child:
                yield from child.walk()


@dataclass(frozen=True)
class Shape:
    """An object type: a payload, an argument set, or a tool's request. Each becomes one model."""

    place: Place
    name: str
    module: str
    description: str
    bases: tuple[str, ...]
    properties: Mapping[str, Value]
    errors: tuple[str, ...] = ()
    is_arguments: bool = False
    behaviours: tuple[str, ...] = ()
    """Of an argument set: what it switches on in the tools that use it."""


@dataclass(frozen=True)
class Error:
    place: Place
    code: str
    description: str
    fault: str
    suggestion: str
    alternative_tools: tuple[str, ...]
    any_tool: bool
    network: bool
    ask: Mapping[str, Any] | None


@dataclass(frozen=True)
class Step:
    place: Place
    tool: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class Example:
    title: str
    call: Step
    before: tuple[Step, ...]
    error: str | None
    needs: str | None


@dataclass(frozen=True)
class Tool:
    place: Place
    name: str
    module: str
    group: str
    description: str
    effect: str
    is_async: bool
    requires: tuple[str, ...]
    request: str
    results: tuple[str, ...]
    kinds: tuple[str, ...]
    """One for each of `results`. Empty if the tool passes the call on to another."""
    page_size: int | None
    links: bool
    hints: Mapping[str, str]
    errors: tuple[str, ...]
    examples: tuple[Example, ...]

    @property
    def function(self) -> str:
        return f"{self.name}_" if keyword.iskeyword(self.name) else self.name

    @property
    def summary(self) -> str:
        return re.split(r"(?<=\.) (?=[A-Z`])", self.description, maxsplit=1)[0]


@dataclass(frozen=True)
class Area:
    """One file under specs/tools/, served by the handler module of the same name."""

    module: str
    title: str
    tools: tuple[Tool, ...]


@dataclass(frozen=True)
class Install:
    """What the plugin, the skill and the registry entry say."""

    title: str
    owner: str
    registry_namespace: str
    profile: str
    skill: str
    snippet: str


@dataclass(frozen=True)
class Server:
    place: Place
    name: str
    envelope_version: str
    instructions: str
    profile_instructions: Mapping[str, str]
    groups: Mapping[str, str]
    profiles: Mapping[str, tuple[str, ...]]
    list_ttl_seconds: int
    preload: tuple[str, ...]
    install: Install

    def instructions_of(self, profile: str) -> str:
        return self.profile_instructions.get(profile, self.instructions)


@dataclass(frozen=True)
class Variable:
    """An argument of a prompt, or a variable of a URI template."""

    description: str
    complete: str
    optional: bool


@dataclass(frozen=True)
class Prompt:
    place: Place
    description: str
    profile: str
    loads: tuple[str, ...]
    variables: Mapping[str, Variable]
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Route:
    tool: str
    arguments: Mapping[str, str]
    """The variable that supplies each argument."""
    prefixes: Mapping[str, str]


@dataclass(frozen=True)
class Resource:
    place: Place
    description: str
    uri_template: str
    variables: Mapping[str, Variable]
    routes: tuple[Route, ...]


@dataclass(frozen=True)
class Spec:
    server: Server
    kinds: Mapping[str, str]
    errors: Mapping[str, Error]
    shapes: Mapping[str, Shape]
    areas: tuple[Area, ...]
    prompts: Mapping[str, Prompt]
    resources: Mapping[str, Resource]

    @property
    def tools(self) -> dict[str, Tool]:
        return {tool.name: tool for area in self.areas for tool in area.tools}

    def tools_in(self, entries: Collection[str]) -> list[str]:
        """Each entry is a group or a tool, as in a profile."""
        return sorted(name for name, tool in self.tools.items() if tool.group in entries or name in entries)

    @property
    def installed_tools(self) -> list[Tool]:
        """Those that the plugin's profile lists, in the order of the reference."""
        listed = self.tools_in(self.server.profiles[self.server.install.profile])
        return [tool for name, tool in self.tools.items() if name in listed]

    def lineage(self, shape: str) -> Iterator[Shape]:
        """A shape's bases in order, then the shape."""
        for base in self.shapes[shape].bases:
            yield from self.lineage(base)
        yield self.shapes[shape]

    def properties(self, shape: str) -> dict[str, Value]:
        return {name: value for part in self.lineage(shape) for name, value in part.properties.items()}

    def behaviours(self, tool: Tool) -> set[str]:
        return {name for part in self.lineage(tool.request) for name in part.behaviours}

    def payloads(self, tool: Tool) -> list[dict[str, Value]]:
        """The keys of each form of a tool's `data`: the result's, and perhaps the caveats."""
        added = self.properties(CAVEATS) if "caveats" in self.behaviours(tool) else {}
        return [self.properties(result) | added for result in tool.results]

    def can_fetch(self, tool: Tool) -> bool:
        """So that no tool can take a package and be annotated as one that stays off the network."""
        return tool.effect == "fetches" or any(self.errors[code].network for code in self.error_codes(tool))

    def error_codes(self, tool: Tool) -> list[str]:
        if not tool.kinds:
            return sorted(self.errors)
        codes = {*tool.errors, *(code for code, error in self.errors.items() if error.any_tool)}
        codes.update(code for part in self.lineage(tool.request) for code in part.errors)
        arguments = self.properties(tool.request).values()
        codes.update(value.rules["error"] for value in arguments if "error" in value.rules)
        return sorted(codes)
