"""The Claude Code plugin with its marketplace and skill, the snippet for agents, and the MCP registry's entry."""

from collections.abc import Mapping
from typing import Any

from codegen.emitters import json_file, render
from codegen.model import Spec

_FOLDER = "generated/install"
_REGISTRY_FORMAT = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"


def emit(spec: Spec, project: Mapping[str, Any]) -> dict[str, str]:
    """`project` is that table of pyproject.toml."""
    return {
        ".claude-plugin/plugin.json": json_file(_plugin(spec, project)),
        ".claude-plugin/marketplace.json": json_file(_marketplace(spec)),
        f"{_FOLDER}/skills/{spec.server.name}/SKILL.md": render("skill.md", spec=spec),
        f"{_FOLDER}/agents-snippet.md": f"## .NET\n\n{spec.server.install.snippet}\n",
        "server.json": json_file(_registry_entry(spec, project)),
    }


def _plugin(spec: Spec, project: Mapping[str, Any]) -> dict[str, Any]:
    server = spec.server
    # The plugin is the whole repository, and runs its own copy: a bare name would be looked up on PyPI.
    arguments = ["--from", "${CLAUDE_PLUGIN_ROOT}", server.name, "--profile", server.install.profile]
    return {
        "name": server.name,
        "version": project["version"],
        "description": server.install.title,
        "author": {"name": server.install.owner},
        "license": project["license"],
        "skills": f"./{_FOLDER}/skills",
        "mcpServers": {server.name: {"command": "uvx", "args": arguments}},
    }


def _marketplace(spec: Spec) -> dict[str, Any]:
    name, install = spec.server.name, spec.server.install
    return {
        "name": name,
        "owner": {"name": install.owner},
        "metadata": {"description": install.title},
        "plugins": [{"name": name, "source": "./", "description": install.title}],
    }


def _registry_entry(spec: Spec, project: Mapping[str, Any]) -> dict[str, Any]:
    install = spec.server.install
    package = {
        "registryType": "pypi",
        "identifier": project["name"],
        "version": project["version"],
        "runtimeHint": "uvx",
        "transport": {"type": "stdio"},
        "packageArguments": [{"type": "named", "name": "--profile", "value": install.profile}],
    }
    return {
        "$schema": _REGISTRY_FORMAT,
        "name": f"{install.registry_namespace}/{spec.server.name}",
        "description": install.title,
        "version": project["version"],
        "packages": [package],
    }
