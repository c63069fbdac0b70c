"""Prompts, filled in from their specs."""

import json
import re
from collections.abc import Mapping

import mcp_types as types
from mcp import MCPError

from clrscope.handlers.calls.catalogue import catalogue

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def list_prompts() -> list[types.Prompt]:
    return [
        types.Prompt(
            name=name,
            description=prompt.description,
            arguments=[
                types.PromptArgument(name=key, description=variable["description"], required=not variable["optional"])
                for key, variable in prompt.variables.items()
            ],
        )
        for name, prompt in sorted(catalogue().prompts.items())
    ]


def get_prompt(name: str, arguments: Mapping[str, str]) -> types.GetPromptResult:
    prompts = catalogue().prompts
    if name not in prompts:
        raise MCPError(types.INVALID_PARAMS, f"There is no prompt named '{name}'. Prompts: {', '.join(prompts)}.")
    prompt = prompts[name]
    values = {key: value.strip() for key, value in arguments.items() if value.strip()}
    for key, variable in prompt.variables.items():
        if key not in values and not variable["optional"]:
            raise MCPError(types.INVALID_PARAMS, f"{name} needs the argument '{key}'.")
    for key in values.keys() - prompt.variables.keys():
        raise MCPError(
            types.INVALID_PARAMS, f"{name} has no argument '{key}'. It takes: {', '.join(prompt.variables)}."
        )
    # Values are quoted as JSON strings, so that they read as data and can be pasted into a call.
    lines = [
        _PLACEHOLDER.sub(lambda match: json.dumps(values[match[1]], ensure_ascii=False), line)
        for line in prompt.lines
        if all(key in values for key in _PLACEHOLDER.findall(line))
    ]
    message = types.PromptMessage(role="user", content=types.TextContent(text="\n".join(lines)))
    return types.GetPromptResult(description=prompt.description, messages=[message])
