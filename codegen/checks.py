"""Rules that span spec files, which spec.schema.json cannot state."""

import re
from collections.abc import Collection, Iterable

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from codegen.model import BUILT_IN_TYPES, Prompt, Resource, Shape, Spec, Step, Tool
from codegen.reading import Place, SpecError
from codegen.schemas import input_schema

_FORWARDED_CALL = "ForwardedCall"
_LOADER = "load_tools"


def check_spec(spec: Spec) -> None:
    for shape in spec.shapes.values():
        _check_shape(spec, shape)
    for error in spec.errors.values():
        _require(error.alternative_tools, spec.tools, "tool", error.place / "alternativeTools")
    for tool in spec.tools.values():
        _check_tool(spec, tool)
    server = spec.server
    _require(_tool_names(server.instructions), spec.tools, "tool", server.place / "instructions")
    _require(server.preload, [area.module for area in spec.areas], "area", server.place / "preload")
    for name, entries in server.profiles.items():
        _require(entries, [*server.groups, *spec.tools], "group or tool", server.place / "profiles" / name)
    for name, text in server.profile_instructions.items():
        place = server.place / "profileInstructions" / name
        _require([name], server.profiles, "profile", place)
        _require(_tool_names(text), spec.tools, "tool", place)
    _require([server.install.profile], server.profiles, "profile", server.place / "install" / "profile")
    installed = [tool.name for tool in spec.installed_tools]
    _require(_tool_names(server.install.snippet), installed, "tool", server.place / "install" / "snippet")
    for prompt in spec.prompts.values():
        _check_prompt(spec, prompt)
    for resource in spec.resources.values():
        _check_resource(spec, resource)


def _require(names: Iterable[str], known: Collection[str], what: str, place: Place) -> None:
    for name in names:
        if name not in known:
            raise SpecError(place, f"unknown {what} {name!r}")


def _check_shape(spec: Spec, shape: Shape) -> None:
    _check_bases(spec, shape, ())
    _require(shape.errors, spec.errors, "error code", shape.place / "errors")
    for root in shape.properties.values():
        for value in root.walk():
            if value.type not in BUILT_IN_TYPES:
                _require([value.type], spec.shapes, "shape", value.place)
            if "error" in value.rules:
                _require([value.rules["error"]], spec.errors, "error code", value.place / "error")


def _check_bases(spec: Spec, shape: Shape, derived: tuple[str, ...]) -> None:
    if shape.name in derived:
        raise SpecError(shape.place, "extends itself")
    _require(shape.bases, spec.shapes, "shape or argument set", shape.place)
    for base in shape.bases:
        _check_bases(spec, spec.shapes[base], (*derived, shape.name))


def _check_tool(spec: Spec, tool: Tool) -> None:
    _require([tool.group], spec.server.groups, "group", tool.place / "group")
    _require(tool.kinds, spec.kinds, "kind", tool.place / "kind")
    if len(tool.kinds) != len(tool.results) and (tool.kinds or tool.results != (_FORWARDED_CALL,)):
        raise SpecError(tool.place / "kind", "needs one kind, or one for each shape of output")
    _require(tool.results, spec.shapes, "shape", tool.place / "output")
    _require(tool.errors, spec.errors, "error code", tool.place / "errors")
    _require(tool.hints, spec.tools, "tool", tool.place / "hints")
    if tool.page_size and "paged" not in spec.behaviours(tool):
        raise SpecError(tool.place / "pageSize", "needs an argument set that is `paged`")
    if tool.is_async and spec.behaviours(tool) & {"cached", "paged"}:
        raise SpecError(tool.place / "async", "cannot be `cached` or `paged`")
    if all(example.error for example in tool.examples):
        raise SpecError(tool.place / "examples", "needs an example that succeeds")
    for example in tool.examples:
        if example.error:
            _require([example.error], spec.error_codes(tool), "error code", example.call.place / "error")
        for step in (*example.before, example.call):
            _check_step(spec, step)


def _check_step(spec: Spec, step: Step) -> None:
    _require([step.tool], spec.tools, "tool", step.place / "tool")
    validator = Draft202012Validator(input_schema(spec, spec.tools[step.tool]))
    if error := best_match(validator.iter_errors(dict(step.arguments))):
        place = Place(step.place.file, (*step.place.keys, "arguments", *error.absolute_path))
        raise SpecError(place, f"breaks the input schema: {error.message}")


def _tool_names(text: str) -> list[str]:
    """Whatever is in backticks or in snake case."""
    return [quoted or bare for quoted, bare in re.findall(r"`(\w+)`|\b([a-z]+(?:_[a-z0-9]+)+)\b", text)]


def _placeholders(text: str) -> list[str]:
    return re.findall(r"\{(\w+)\}", text)


def _check_prompt(spec: Spec, prompt: Prompt) -> None:
    _require([prompt.profile], spec.server.profiles, "profile", prompt.place / "profile")
    _require(prompt.loads, spec.server.groups, "group", prompt.place / "loads")
    reachable = spec.tools_in(spec.server.profiles[prompt.profile])
    for number, line in enumerate(prompt.lines):
        place = prompt.place / "lines" / number
        _require(_placeholders(line), prompt.variables, "argument", place)
        for name in _tool_names(line):
            _require([name], spec.tools, "tool", place)
            if name not in reachable:
                raise SpecError(place, f"profile {prompt.profile!r} cannot reach the tool {name!r}")
            if name == _LOADER:
                reachable += spec.tools_in([group for group in prompt.loads if group in line])


def _check_resource(spec: Spec, resource: Resource) -> None:
    if sorted(_placeholders(resource.uri_template)) != sorted(resource.variables):
        raise SpecError(resource.place / "variables", "must be exactly those of uriTemplate")
    for number, route in enumerate(resource.routes):
        place = resource.place / "routes" / number
        _require([route.tool], spec.tools, "tool", place / "tool")
        _require(route.arguments, spec.properties(spec.tools[route.tool].request), "argument", place / "arguments")
        _require([*route.arguments.values(), *route.prefixes], resource.variables, "variable", place)
