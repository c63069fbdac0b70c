"""Rules that span spec files, which spec.schema.json cannot state."""

from collections.abc import Collection, Iterable

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from codegen.model import BUILT_IN_TYPES, Shape, Spec, Step, Tool
from codegen.reading import Place, SpecError
from codegen.schemas import input_schema


def check_spec(spec: Spec) -> None:
    for shape in spec.shapes.values():
        _check_shape(spec, shape)
    for error in spec.errors.values():
        _require(error.alternative_tools, spec.tools, "tool", error.place / "alternativeTools")
    for tool in spec.tools.values():
        _check_tool(spec, tool)


def _require(names: Iterable[str], known: Collection[str], what: str, place: Place) -> None:
    for name in names:
        if name not in known:
            raise SpecError(place, f"unknown {what} {name!r}")


def _check_shape(spec: Spec, shape: Shape) -> None:
    _check_bases(spec, shape, ())
    _require(shape.errors, spec.errors, "error code", shape.place / "errors")
    for root in (*shape.properties.values(), *shape.adds.values()):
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
    _require([tool.kind], spec.kinds, "kind", tool.place / "kind")
    _require(tool.results, spec.shapes, "shape", tool.place / "output")
    _require(tool.errors, spec.errors, "error code", tool.place / "errors")
    _require(tool.hints, spec.tools, "tool", tool.place / "hints")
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
