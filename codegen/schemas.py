"""JSON Schemas for values, shapes and tools."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from codegen.model import SCALARS, Spec, Tool, Value

Schema = dict[str, Any]

_ANY_JSON = ("string", "number", "boolean", "object", "null")


@dataclass(frozen=True)
class SchemaWriter:
    refer: Callable[[str], Schema]
    """The schema that stands for a named shape."""
    descriptions: bool = False
    rules: bool = False

    def value(self, value: Value) -> Schema:
        schema = {**self._bare(value), **value.keywords}
        if value.nullable and value.type != "any":
            schema = {"anyOf": [*(schema["anyOf"] if value.options else [schema]), {"type": "null"}]}
        if self.descriptions and value.description:
            schema["description"] = value.description
        return {**schema, **value.rules} if self.rules else schema

    def object(self, properties: Mapping[str, Value]) -> Schema:
        schema: Schema = {"type": "object", "properties": {k: self.value(v) for k, v in properties.items()}}
        if required := [name for name, value in properties.items() if not value.optional]:
            schema["required"] = required
        return schema

    def _bare(self, value: Value) -> Schema:
        if value.type in SCALARS:
            return {"type": value.type}
        if value.type == "any":
            # Spelled out, because Codex takes a schema with no type for a string, and Copilot refuses an array
            # without `items`. Neither follows a cycle, so the third level ends in a choice that takes anything.
            flat = [{"type": name} for name in _ANY_JSON]
            deepest = {"type": "array", "items": {"anyOf": [*flat, {"not": {"type": "string"}}]}}
            return {"anyOf": [*flat, {"type": "array", "items": {"anyOf": [*flat, deepest]}}]}
        if value.options:
            return {"anyOf": [self.value(option) for option in value.options]}
        if value.type not in ("array", "object"):
            return self.refer(value.type)
        if value.element is None:
            return {"type": "object"}
        key = "items" if value.type == "array" else "additionalProperties"
        return {"type": value.type, key: self.value(value.element)}


def input_schema(spec: Spec, tool: Tool, *, rules: bool = False) -> Schema:
    """References are inlined, because some clients send an argument behind a `$ref` as a string."""

    def closed(shape: str) -> Schema:
        return {**writer.object(spec.properties(shape)), "additionalProperties": False}

    writer = SchemaWriter(closed, descriptions=not rules, rules=rules)
    return closed(tool.request)


def envelope_schema(spec: Spec, tool: Tool, prefix: str) -> tuple[Schema, dict[str, Schema]]:
    """A successful reply, and the shapes that it refers to under `prefix`."""
    definitions: dict[str, Schema] = {}

    def refer(shape: str) -> Schema:
        if shape not in definitions:
            definitions[shape] = {}
            definitions[shape] = writer.object(spec.properties(shape))
        return {"$ref": prefix + shape}

    writer = SchemaWriter(refer)
    if not tool.kinds:
        passed_on = {"kind": {"type": "string"}, "version": {"type": "string"}, "data": {"type": "object"}}
        return {"type": "object", "properties": passed_on, "required": list(passed_on)}, {}
    forms = [writer.object(payload) for payload in spec.payloads(tool)]
    properties = {
        "kind": {"type": "string", "enum": sorted(set(tool.kinds))},
        "version": {"type": "string"},
        "data": forms[0] if len(forms) == 1 else {"type": "object", "anyOf": forms},
    }
    if tool.hints:
        properties["hints"] = {"type": "array", "items": refer("Hint")}
    return {"type": "object", "properties": properties, "required": ["kind", "version", "data"]}, definitions


def output_schema(spec: Spec, tool: Tool) -> Schema:
    schema, definitions = envelope_schema(spec, tool, "#/$defs/")
    return {**schema, "$defs": definitions} if definitions else schema
