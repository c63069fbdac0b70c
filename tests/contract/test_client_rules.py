"""Every schema of every profile, against the rules that clients apply before they show a tool to a model.

The rules were read in Copilot Chat's `toolSchemaNormalizer.ts`, Gemini CLI's `mcp-tool.ts`, `schemaValidator.ts` and
`tools.ts`, and Codex's `json_schema.rs`. One tool that breaks a rule of Copilot's fails the whole list.
"""

import re

import pytest
from jsonschema import Draft7Validator, Draft202012Validator

from tests.support.client import connect
from tests.support.examples import spec

pytestmark = pytest.mark.quick

_COMBINERS = ("oneOf", "anyOf", "allOf", "not", "if", "then", "else")
_TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
_COPILOT_DESCRIPTION_CHARS = 1024


def _nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    children += [schema[key] for key in ("items", "additionalProperties") if isinstance(schema.get(key), dict)]
    for child in children:
        yield from _nodes(child)


def _copilot(schema):
    yield from (error.message for error in Draft7Validator(Draft7Validator.META_SCHEMA).iter_errors(schema))
    if schema.get("type") != "object" or "properties" not in schema:
        yield "the root is not an object with properties"
    yield from (f"{key} at the root is dropped" for key in _COMBINERS if key in schema)
    for node in _nodes(schema):
        if node.get("type") == "array" and not (isinstance(node.get("items"), dict) and node["items"]):
            yield "an array has no items"
        if len(node.get("description", "")) > _COPILOT_DESCRIPTION_CHARS:
            yield "a description is cut"
        if not set(node.get("required", ())) <= set(node.get("properties", ())):
            yield "a required property is not defined"


def _gemini(schema):
    for node in _nodes(schema):
        if "$ref" in node:
            yield "a reference may form a cycle"
        if isinstance(node.get("type"), list):
            yield "a list of types is rewritten"


def _codex(schema):
    """It drops every combiner but `anyOf`, and reads a schema with no type as a string."""
    for node in _nodes(schema):
        choices = node.get("anyOf", ())
        loses_nothing = {"type": "string"} in choices
        parts = [*node.get("properties", {}).values(), node.get("items"), *(() if loses_nothing else choices)]
        if any(part is not None and part.get("type") not in _TYPES and "anyOf" not in part for part in parts):
            yield "a value with no type becomes a string"


def _problems(schema):
    return [problem for rules in (_copilot, _gemini, _codex) for problem in rules(schema)]


@pytest.mark.parametrize("profile", spec().server.profiles)
def test_each_listed_tool_suits_each_client(profile):
    with connect("--profile", profile) as session:
        tools = session.run("list_tools").tools
    assert {tool.name: _problems(tool.input_schema) for tool in tools} == {tool.name: [] for tool in tools}
    for tool in tools:
        assert tool.description
        assert re.fullmatch(r"[a-zA-Z_][\w-]{0,62}", f"mcp_clrscope_{tool.name}")
        Draft202012Validator.check_schema(tool.output_schema)
        assert list(_copilot(tool.output_schema)) == [], tool.name


@pytest.mark.parametrize(
    "value",
    [
        {"type": "array"},
        {"anyOf": [{"type": "array", "items": {"anyOf": [{"type": "array"}]}}]},
        {"$ref": "#"},
        {"type": ["string", "null"]},
        {"oneOf": [{"type": "string"}]},
        {"description": "Anything."},
        {"type": "object", "required": ["absent"]},
        {"type": "text"},
    ],
)
def test_the_rules_notice(value):
    assert _problems({"type": "object", "properties": {"argument": value}})


def test_invoke_still_takes_arrays_of_any_depth():
    with connect() as session:
        schema = next(tool for tool in session.run("list_tools").tools if tool.name == "invoke").input_schema
    Draft7Validator(schema).validate({"assembly": "a", "type": "t", "method": "m", "args": [[[[[[1, None]]]]]]})
