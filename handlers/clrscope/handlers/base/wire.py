"""JSON that every client can read."""

import json
import math
import re
from typing import Any

import pydantic_core

_SURROGATE = re.compile("[\ud800-\udfff]")


def to_json(value: Any) -> str:
    return _quick_json(value) or json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _quick_json(value: Any) -> str | None:
    """Several times quicker than `json`. None for a lone surrogate."""
    try:
        return pydantic_core.to_json(value, inf_nan_mode="constants").decode()
    except pydantic_core.PydanticSerializationError:
        return None


def encodable(value: Any) -> tuple[Any, str]:
    """The value and its JSON. A lone surrogate becomes the text `\\ud800`, and NaN or an infinity its name."""
    text = _quick_json(value)
    if text is None or "NaN" in text or "Infinity" in text:
        value = _escaped(value)
        text = to_json(value)
    return value, text


def escape_surrogates(text: str) -> str:
    return _SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _escaped(value: Any) -> Any:
    if isinstance(value, str):
        return escape_surrogates(value)
    if isinstance(value, float) and not math.isfinite(value):
        return to_json(value)
    if isinstance(value, dict):
        return {_escaped(key): _escaped(item) for key, item in value.items()}
    return [_escaped(item) for item in value] if isinstance(value, list | tuple) else value
