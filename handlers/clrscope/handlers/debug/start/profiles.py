"""Launch profiles, from Properties/launchSettings.json."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import absolute, is_file
from clrscope.handlers.projects.documents import malformed, read_json

_PLACES = ("Properties/launchSettings.json", "My Project/launchSettings.json")
_ARGUMENT = re.compile(r'(?:\\"|"(?:\\"|[^"])*+"?|[^\s"])++')


@dataclass(frozen=True)
class LaunchProfile:
    args: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    """With ASPNETCORE_URLS for `applicationUrl`."""
    cwd: Path | None = None


def read_profile(near: Path, name: str) -> LaunchProfile:
    """Blocks. `near` is a project file, or a program in or below the project's folder."""
    found = ((folder, folder / place) for folder in near.parents for place in _PLACES if is_file(folder / place))
    folder, path = next(found, (None, None))
    if folder is None or path is None:
        message = f"There is no Properties/launchSettings.json in or above {near.parent}."
        raise ToolError(ErrorCode.LAUNCH_PROFILE_NOT_FOUND, message, suggestion="Pass args and env instead.")
    profiles = _profiles(path)
    chosen = name if name in profiles else next((each for each in profiles if each.lower() == name.lower()), None)
    if chosen is None:
        message = f"{path} has no profile '{name}' whose commandName is Project."
        raise ToolError(ErrorCode.LAUNCH_PROFILE_NOT_FOUND, message, recommended_params={"candidates": list(profiles)})
    profile = profiles[chosen]
    env = {"DOTNET_LAUNCH_PROFILE": chosen}
    if urls := profile.get("applicationUrl"):
        env["ASPNETCORE_URLS"] = str(urls)
    if isinstance(variables := profile.get("environmentVariables"), dict):
        env |= {key: variable_text(value) for key, value in variables.items()}
    cwd = str(profile.get("workingDirectory") or "").replace("$(ProjectDir)", f"{folder}/").replace("\\", "/")
    args = split_arguments(str(profile.get("commandLineArgs") or ""))
    return LaunchProfile(args, env, absolute(folder / cwd) if cwd else None)


def variable_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def split_arguments(line: str) -> list[str]:
    """Double quotes group and `\\"` is a quote. Other backslashes stay, as Windows paths need."""
    return [re.sub(r'\\(")|"', lambda match: match[1] or "", word) for word in _ARGUMENT.findall(line)]


def _profiles(path: Path) -> dict[str, dict[str, Any]]:
    try:
        listed = read_json(path, ErrorCode.LAUNCH_PROFILE_NOT_FOUND).get("profiles")
        if not isinstance(listed, dict):
            raise malformed(path, None, "it has no profiles object", ErrorCode.LAUNCH_PROFILE_NOT_FOUND)
    except ToolError as error:
        error.suggestion = "Repair the file, or leave out launchProfile."  # There are no candidates to choose from.
        raise
    return {
        name: each
        for name, each in listed.items()
        if isinstance(each, dict) and str(each.get("commandName", "Project")).lower() == "project"
    }
