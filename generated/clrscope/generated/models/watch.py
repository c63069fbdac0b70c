# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from .shared import NewSessionArguments, SessionArguments


class StopWatchRequest(SessionArguments):
    pass


class LaunchWatchRequest(NewSessionArguments):
    project_path: Annotated[str, Field(alias="projectPath", min_length=1)]
    launch_profile: Annotated[str | None, Field(alias="launchProfile")] = None
    args: list[str] | None = None
    no_hot_reload: Annotated[bool, Field(alias="noHotReload")] = False
