"""Runs `dotnet msbuild -getProperty -getItem`, which evaluates a project and runs no target."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import number_variable
from clrscope.handlers.projects.msbuild.snapshot import ITEM_TYPES, PROPERTIES, Item, Snapshot
from clrscope.handlers.toolchain.dotnet import find_dotnet
from clrscope.handlers.toolchain.processes import Finished, Programs, dotnet_variables

_DEFAULT_SECONDS = 60.0
_MAX_REASON_CHARS = 500


class MSBuildUnavailableError(Exception):
    """The message says why."""


def run_msbuild(project: Path, settings: Mapping[str, str], programs: Programs, monitor: Monitor) -> Snapshot:
    """`settings` are global properties."""
    dotnet = find_dotnet(with_sdk=True)
    if dotnet is None:
        raise MSBuildUnavailableError("No .NET SDK was found.")
    command: list[str | Path] = [
        dotnet,
        "msbuild",
        project,
        "-nologo",
        "-noAutoResponse",  # A Directory.Build.rsp could add targets to run.
        f"-getProperty:{','.join(PROPERTIES)}",
        f"-getItem:{','.join(ITEM_TYPES)}",
        *(f"-property:{name}={_escaped(value)}" for name, value in settings.items()),
    ]
    seconds = number_variable("MSBUILD_SECONDS", _DEFAULT_SECONDS, allows_zero=True)
    try:
        # dotnet looks for global.json from its working folder.
        finished = programs.run(
            command, seconds=seconds, monitor=monitor, cwd=project.parent, env=dotnet_variables(dotnet)
        )
    except (OSError, ValueError) as error:
        raise MSBuildUnavailableError(f"{dotnet} could not be started: {error}") from None
    if finished.exit_code is None:
        raise MSBuildUnavailableError(
            f"MSBuild did not finish in {seconds:g} s; CLRSCOPE_MSBUILD_SECONDS sets the limit."
        )
    if finished.exit_code:
        raise MSBuildUnavailableError(_failure(finished))
    return _snapshot(finished.stdout)


def _escaped(value: str) -> str:
    """So that a value cannot set a second property or call a function."""
    return re.sub(r"""[%;,"'$@=*?\\\x00-\x20]""", lambda match: f"%{ord(match[0]):02X}", value)


def _failure(finished: Finished) -> str:
    output = f"{finished.stderr}\n{finished.stdout}"
    if wanted := re.search(r"Requested SDK version: (\S+)", output):
        return f"global.json asks for SDK {wanted[1]}, which is not installed."
    if "MSB1001" in output:
        return "The project's SDK is older than 8.0, and cannot evaluate without building."
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    first = next((line for line in lines if "error" in line), lines[0] if lines else f"exit code {finished.exit_code}")
    return f"MSBuild failed: {first[:_MAX_REASON_CHARS]}"


def _snapshot(output: str) -> Snapshot:
    try:
        # Warnings may come before the JSON.
        start = next(re.finditer(r"^\{", output, re.MULTILINE)).start()
        document = json.JSONDecoder().raw_decode(output, start)[0]
        items = {
            item_type.lower(): [Item(each["Identity"], _lower_keys(each)) for each in listed]
            for item_type, listed in document["Items"].items()
        }
        return Snapshot(_lower_keys(document["Properties"]), items)
    except (StopIteration, ValueError, KeyError, TypeError, AttributeError):
        raise MSBuildUnavailableError(f"MSBuild's output was not understood: {output[:_MAX_REASON_CHARS]}") from None


def _lower_keys(values: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in values.items()}
