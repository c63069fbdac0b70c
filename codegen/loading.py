"""Merges the spec files into the typed model."""

import math
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

from codegen.checks import check_spec
from codegen.model import (
    SHARED_MODULE,
    TURN_RULES,
    Area,
    Error,
    Example,
    Install,
    Prompt,
    Resource,
    Route,
    Server,
    Shape,
    Spec,
    Step,
    Tool,
    Value,
    Variable,
)
from codegen.reading import Place, SpecError, read_specs

T = TypeVar("T")
Raw = dict[str, Any]

_KEYWORDS = ("default", "enum", "minimum", "maximum", "minLength", "maxLength")
_RULES = ("path", "commaList", "commandLine", "error", "perPage", "defaultOption")
_BEHAVIOURS = ("cached", "paged", "caveats", *TURN_RULES)


def load_spec(folder: Path) -> Spec:
    documents = read_specs(folder)
    kinds: dict[str, str] = {}
    errors: dict[str, Error] = {}
    shapes: dict[str, Shape] = {}
    tools: dict[str, Tool] = {}
    prompts: dict[str, Prompt] = {}
    resources: dict[str, Resource] = {}
    areas = []
    for place, document in sorted(documents.items(), key=lambda item: _position(item[1])):
        file = PurePosixPath(place.file)
        module = file.stem if file.parent.name == "tools" else SHARED_MODULE
        for name, text in document.get("kinds", {}).items():
            _define(kinds, name, text, place / "kinds" / name)
        for name, raw in document.get("errors", {}).items():
            _define(errors, name, _error(name, raw, place / "errors" / name), place / "errors" / name)
        for name, raw in document.get("prompts", {}).items():
            _define(prompts, name, _prompt(raw, place / "prompts" / name), place / "prompts" / name)
        for name, raw in document.get("resources", {}).items():
            _define(resources, name, _resource(raw, place / "resources" / name), place / "resources" / name)
        for shape in _shapes(document, module, place):
            _define(shapes, shape.name, shape, shape.place)
        own = [_tool(name, raw, module, place / "tools" / name) for name, raw in _tools(document)]
        for tool in own:
            if module == SHARED_MODULE:
                raise SpecError(tool.place, "tools are defined in files under specs/tools/")
            _define(tools, tool.name, tool, tool.place)
        if own:
            areas.append(Area(module, document.get("title", module), tuple(own)))
    place = Place(f"{folder.name}/server.yaml")
    server = _server(documents[place]["server"], place / "server")
    kinds, errors = dict(sorted(kinds.items())), dict(sorted(errors.items()))
    spec = Spec(server, kinds, errors, shapes, tuple(areas), prompts, resources)
    check_spec(spec)
    return spec


def _position(document: Raw) -> float:
    """Shared files come first, so that a name that is defined twice is blamed on the area."""
    return float(document.get("position", math.inf)) if "tools" in document else -math.inf


def _define(known: dict[str, T], name: str, item: T, place: Place) -> None:
    if name in known:
        raise SpecError(place, f"{name!r} is defined twice")
    known[name] = item


def _tools(document: Raw) -> list[tuple[str, Raw]]:
    return list(document.get("tools", {}).items())


def _prose(text: str) -> str:
    return " ".join(text.split())


def _model_name(tool: str, suffix: str) -> str:
    return tool.title().replace("_", "") + suffix


def _server(raw: Raw, place: Place) -> Server:
    profiles = {name: tuple(groups) for name, groups in raw["profiles"].items()}
    instructions = raw["instructions"].strip()
    return Server(
        place,
        raw["name"],
        raw["envelopeVersion"],
        instructions,
        {name: text.strip() for name, text in raw.get("profileInstructions", {}).items()},
        raw["groups"],
        profiles,
        raw["listTtlSeconds"],
        tuple(raw["preload"]),
        _install(raw["install"]),
    )


def _install(raw: Raw) -> Install:
    skill, snippet = _prose(raw["skill"]), raw["snippet"].strip()
    return Install(raw["title"], raw["owner"], raw["registryNamespace"], raw["profile"], skill, snippet)


def _variables(raw: Raw) -> dict[str, Variable]:
    return {
        name: Variable(_prose(each["description"]), each["complete"], each.get("optional", False))
        for name, each in raw.items()
    }


def _prompt(raw: Raw, place: Place) -> Prompt:
    loads, lines = tuple(raw.get("loads", ())), tuple(map(_prose, raw["lines"]))
    return Prompt(place, _prose(raw["description"]), raw["profile"], loads, _variables(raw["arguments"]), lines)


def _resource(raw: Raw, place: Place) -> Resource:
    routes = tuple(Route(each["tool"], each["arguments"], each.get("prefixes", {})) for each in raw["routes"])
    return Resource(place, _prose(raw["description"]), raw["uriTemplate"], _variables(raw["variables"]), routes)


def _error(code: str, raw: Raw, place: Place) -> Error:
    return Error(
        place,
        code,
        _prose(raw["description"]),
        raw["fault"],
        _prose(raw["suggestion"]),
        tuple(raw.get("alternativeTools", ())),
        raw.get("anyTool", False),
        raw.get("network", False),
        raw.get("ask"),
    )


def _value(raw: str | Raw, place: Place) -> Value:
    if isinstance(raw, str):
        name = raw.removesuffix("?")
        long = {"type": "array", "items": name[:-2]} if name.endswith("[]") else {"type": name}
        return _value({**long, "nullable": name != raw}, place)
    if ("type" in raw) == ("anyOf" in raw):
        raise SpecError(place, "needs either `type` or `anyOf`")
    if raw.get("type") == "array" and "items" not in raw:
        raise SpecError(place, "an array needs `items`")
    inner = "items" if "items" in raw else "values"
    return Value(
        place,
        raw.get("type", "union"),
        _prose(raw.get("description", "")),
        raw.get("nullable", False),
        raw.get("optional", False),
        _value(raw[inner], place / inner) if inner in raw else None,
        tuple(_value(option, place / "anyOf" / i) for i, option in enumerate(raw.get("anyOf", ()))),
        {key: raw[key] for key in _KEYWORDS if key in raw},
        {key: raw[key] for key in _RULES if key in raw},
    )


def _values(raw: Raw, key: str, place: Place) -> dict[str, Value]:
    return {name: _value(value, place / key / name) for name, value in raw.get(key, {}).items()}


def _payload(name: str, raw: Raw, module: str, place: Place) -> Shape:
    description = _prose(raw.get("description", ""))
    bases = tuple(raw.get("extends", ()))
    return Shape(place, name, module, description, bases, _values(raw, "properties", place))


def _arguments(name: str, raw: Raw, module: str, place: Place) -> Shape:
    """Unlike payload keys, arguments are optional unless listed as required."""
    required = raw.get("required", ())
    values = _values(raw, "properties", place)
    for key in required:
        if key not in values:
            raise SpecError(place / "required", f"{key!r} is not among the properties")
    return Shape(
        place,
        name,
        module,
        _prose(raw.get("description", "")),
        tuple(raw.get("uses", ())),
        {key: replace(value, optional=key not in required) for key, value in values.items()},
        tuple(raw.get("errors", ())),
        is_arguments=True,
        behaviours=tuple(key for key in _BEHAVIOURS if raw.get(key)),
    )


def _shapes(document: Raw, module: str, place: Place) -> list[Shape]:
    shapes = [
        build(name, raw, module, place / section / name)
        for section, build in (("argumentSets", _arguments), ("shapes", _payload))
        for name, raw in document.get(section, {}).items()
    ]
    for name, raw in _tools(document):
        at = place / "tools" / name
        shapes.append(_arguments(_model_name(name, "Request"), raw.get("input", {}), module, at / "input"))
        if isinstance(raw["output"], dict):
            shapes.append(_payload(_model_name(name, "Result"), raw["output"], module, at / "output"))
    return shapes


def _example(tool: str, raw: Raw, place: Place) -> Example:
    before = [
        Step(place / "before" / i, step["tool"], step["arguments"]) for i, step in enumerate(raw.get("before", ()))
    ]
    call = Step(place, tool, raw["arguments"])
    return Example(raw["title"], call, tuple(before), raw.get("error"), raw.get("needs"))


def _results(tool: str, output: Raw | str | list[str]) -> tuple[str, ...]:
    if isinstance(output, dict):
        return (_model_name(tool, "Result"),)
    return (output,) if isinstance(output, str) else tuple(output)


def _tool(name: str, raw: Raw, module: str, place: Place) -> Tool:
    results, kind = _results(name, raw["output"]), raw.get("kind", ())
    return Tool(
        place=place,
        name=name,
        module=module,
        group=raw["group"],
        description=_prose(raw["description"]),
        effect=raw["effect"],
        is_async=raw.get("async", False),
        requires=tuple(raw.get("requires", ())),
        request=_model_name(name, "Request"),
        results=results,
        kinds=(kind,) * len(results) if isinstance(kind, str) else tuple(kind),
        page_size=raw.get("pageSize"),
        links=raw.get("links", False),
        hints={tool: _prose(reason) for tool, reason in raw.get("hints", {}).items()},
        errors=tuple(raw.get("errors", ())),
        examples=tuple(_example(name, each, place / "examples" / i) for i, each in enumerate(raw["examples"])),
    )
