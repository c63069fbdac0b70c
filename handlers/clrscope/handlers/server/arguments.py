"""Takes arguments as agents and people really send them, then checks them against the tool's schema."""

import json
import re
import shlex
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import path_of_uri
from clrscope.handlers.base.limits import MAX_ARGUMENT_CHARS
from clrscope.handlers.calls.catalogue import ToolSpec, catalogue

Schema = dict[str, Any]

_BOOLEANS = {"true": True, "false": False}
_SHOWN_CHARS = 80


def checked_arguments(tool: ToolSpec, arguments: dict[str, Any]) -> dict[str, Any]:
    try:
        size = len(json.dumps(arguments, ensure_ascii=False))
    except RecursionError:
        raise ToolError(ErrorCode.LIMIT_EXCEEDED, "The arguments nest too deeply.") from None
    if size > MAX_ARGUMENT_CHARS:
        raise ToolError(
            ErrorCode.LIMIT_EXCEEDED,
            f"The arguments have {size} characters; the limit is {MAX_ARGUMENT_CHARS}.",
        )
    normal: dict[str, Any] = normalise(arguments, tool.argument_rules)
    # An unknown name first: it is the usual cause of a missing one.
    errors = sorted(_validator(tool.name).iter_errors(normal), key=lambda e: e.validator != "additionalProperties")
    if errors:
        raise _refusal(tool, errors[0])
    return normal


@cache
def _validator(tool: str) -> Draft202012Validator:
    return Draft202012Validator(catalogue().tools[tool].argument_rules)


def normalise(value: Any, schema: Schema) -> Any:
    """Leaves alone what it cannot make sense of, for the schema check to refuse."""
    wanted = schema.get("type")
    if wanted == "string":
        return _text(value, schema)
    if isinstance(value, str):
        value = _parsed(value, schema)
    if schema.get("commandLine"):
        return _words(value)
    if wanted == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if wanted == "array" and isinstance(value, list):
        return [normalise(item, schema["items"]) for item in value]
    if wanted == "object" and isinstance(value, dict):
        if "properties" in schema:
            known = schema["properties"]
            return {k: normalise(v, known.get(k, {})) for k, v in value.items() if v is not None or k not in known}
        return {key: normalise(item, schema.get("additionalProperties", {})) for key, item in value.items()}
    return value


def _words(value: Any) -> Any:
    """A program's arguments. In one string, quotes group words and a backslash is itself, as in a Windows path."""
    if isinstance(value, list):
        return [json.dumps(each) if isinstance(each, int | float) else each for each in value]
    if not isinstance(value, str):
        return _words([value]) if isinstance(value, int | float) else value
    words = shlex.shlex(value, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        return list(words)
    except ValueError:
        message = f"A quote is not closed in the arguments {value[:_SHOWN_CHARS]}."
        raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Pass an array, one item for each.") from None


def _parsed(text: str, schema: Schema) -> Any:
    wanted, bare = schema.get("type"), text.strip()
    if wanted == "boolean":
        return _BOOLEANS.get(bare.lower(), text)
    if wanted == "integer":
        return int(bare) if re.fullmatch(r"[+-]?[0-9]{1,18}", bare) else text
    if wanted in ("array", "object", "number") and (wanted != "array" or bare.startswith("[")):
        try:
            return json.loads(bare)
        except (ValueError, RecursionError):
            return text
    if wanted == "array" and schema["items"].get("path"):
        # One path, or a comma list unless the whole is a file's name.
        parts = [bare] if _exists(_path(bare)) else bare.split(",")
        return [part for part in parts if part.strip()]
    is_one_item = wanted == "array" and schema["items"].get("type") == "string" and not schema.get("commandLine")
    return [text] if is_one_item else text


def _text(value: Any, schema: Schema) -> Any:
    if schema.get("commaList"):
        items = _parsed(value, {"type": "array", "items": {}}) if isinstance(value, str) else value
        if isinstance(items, list) and all(isinstance(item, str) for item in items):
            value = ",".join(items)
    if not isinstance(value, str):
        return value
    if schema.get("path"):
        return _path(value)
    return {choice.lower(): choice for choice in schema.get("enum", ())}.get(value.strip().lower(), value)


def _path(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    try:
        if text.lower().startswith("file:"):
            return path_of_uri(text) or text
        return str(Path(text).expanduser()) if text.startswith("~") else text
    except (RuntimeError, ValueError, OSError):  # No such user, or not a URI after all.
        return text


def _exists(text: str) -> bool:
    try:
        return Path(text).exists()
    except (OSError, ValueError):
        return False


def _refusal(tool: ToolSpec, error: ValidationError) -> ToolError:
    schema: Any = error.schema
    given: Any = error.instance
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error.absolute_path).lstrip(".")
    if error.validator == "additionalProperties":
        valid = list(schema["properties"])
        unknown = next(name for name in given if name not in valid)
        close = nearest(unknown, valid, limit=3)
        advice = f"Did you mean '{close[0]}'?" if close else f"It takes: {', '.join(valid) or 'no arguments'}."
        message = f"{place or tool.name} has no argument '{unknown[:_SHOWN_CHARS]}'. {advice}"
        return ToolError(ErrorCode.INVALID_ARGUMENT, message, recommended_params={"candidates": close or valid})
    if error.validator == "required":
        missing = next(name for name in schema["required"] if name not in given)
        return ToolError(ErrorCode.INVALID_ARGUMENT, f"{place or tool.name} needs the argument '{missing}'.")
    expected = {
        "type": f"be of type {schema.get('type')}",
        "enum": f"be one of {', '.join(schema.get('enum', ()))}",
        "minimum": f"be at least {schema.get('minimum')}",
        "maximum": f"be at most {schema.get('maximum')}",
        "minLength": "not be empty",
        "maxLength": f"have at most {schema.get('maxLength')} characters",
    }.get(str(error.validator), "match its schema")
    return ToolError(
        ErrorCode(
            schema.get("error", ErrorCode.INVALID_ARGUMENT) if error.validator != "type" else ErrorCode.INVALID_ARGUMENT
        ),
        f"{place} must {expected}; it is {json.dumps(given, ensure_ascii=False)[:_SHOWN_CHARS]}.",
        recommended_params={"candidates": schema["enum"]} if "enum" in schema else None,
    )
