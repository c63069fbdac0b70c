"""Launch profiles, from Properties/launchSettings.json."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import absolute, is_file, list_folder
from clrscope.handlers.projects.documents import malformed, read_json
from clrscope.handlers.resolve.projects import is_solution

_PLACES = ("Properties/launchSettings.json", "My Project/launchSettings.json")
_ARGUMENT = re.compile(r'(?:\\"|"(?:\\"|[^"])*+"?|[^\s"])++')


@dataclass(frozen=True)
class LaunchProfile:
    args: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    """With ASPNETCORE_URLS for `applicationUrl`."""
    folder: Path | None = None
    """The project's."""
    working_directory: str = ""
    """As written."""

    def cwd(self, program: Path) -> Path | None:
        """Blocks. Some of MSBuild's properties are known only once the program has been built."""
        if self.folder is None or not self.working_directory:
            return None
        places = (self.folder, *self.folder.parents)
        solution = next((each for each in places if any(map(is_solution, list_folder(each)))), self.folder)
        known = {name.lower(): value for name, value in os.environ.items()} | {
            "projectdir": f"{self.folder}/",
            "msbuildprojectdirectory": str(self.folder),
            "solutiondir": f"{solution}/",
            **dict.fromkeys(("targetdir", "outdir", "outputpath"), f"{program.parent}/"),
        }

        def value_of(match: re.Match[str]) -> str:
            if (value := known.get(match[1].lower())) is None:
                message = f"The profile's workingDirectory uses {match[0]}, which only MSBuild knows."
                raise ToolError(ErrorCode.INVALID_ARGUMENT, message, suggestion="Pass cwd.")
            return value

        text = re.sub(r"\$\((\w+)\)", value_of, _expanded(self.working_directory))
        return absolute(self.folder / text.replace("\\", "/"))


def read_profile(near: Path, name: str) -> LaunchProfile:
    """Blocks. `near` is a project file, or a program in or below the project's folder."""
    found = ((folder, folder / place) for folder in near.parents for place in _PLACES if is_file(folder / place))
    own = near.with_suffix(".run.json")  # That of a file-based app.
    folder, path = (near.parent, own) if is_file(own) else next(found, (None, None))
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
        env |= {key: _expanded(variable_text(value)) for key, value in variables.items()}
    args = split_arguments(str(profile.get("commandLineArgs") or ""))
    return LaunchProfile(args, env, folder, str(profile.get("workingDirectory") or ""))


def _expanded(text: str) -> str:
    """As `dotnet run` does on every system: `%NAME%` stays if there is no such variable."""
    parts, rest = [], text
    while match := re.search(r"%([^%]*)%", rest):
        value = os.environ.get(match[1]) if match[1] and "=" not in match[1] and "\0" not in match[1] else None
        end = match.end() - (value is None)  # Its closing sign may open the next name.
        parts.append(rest[:end] if value is None else rest[: match.start()] + value)
        rest = rest[end:]
    return "".join([*parts, rest])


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
