"""Options that can change while the server runs."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

from clrscope.handlers.base.files import absolute, is_file
from clrscope.handlers.base.settings import is_inspect_only, variable

T = TypeVar("T")
SourceFetch = Literal["off", "known-hosts", "any"]
ProjectEvaluation = Literal["auto", "off"]

DEFAULT_PAGE_SIZE = 50
SOURCE_FETCH_SPELLINGS: dict[str, SourceFetch] = {
    **dict.fromkeys(("off", "false", "0", "none"), "off"),
    **dict.fromkeys(("known-hosts", "knownhosts", "known"), "known-hosts"),
    **dict.fromkeys(("any", "anyhost", "any-host", "true", "1"), "any"),
}
PROJECT_EVALUATION_SPELLINGS: dict[str, ProjectEvaluation] = {
    **dict.fromkeys(("auto", "on", "msbuild", "true", "1"), "auto"),
    **dict.fromkeys(("off", "xml", "false", "0", "none"), "off"),
}
_SOURCE_HOSTS = (
    "raw.githubusercontent.com",
    "gitlab.com",
    "bitbucket.org",
    "api.bitbucket.org",
    "dev.azure.com",
    "*.visualstudio.com",
)


def _from_environment(name: str, spellings: Mapping[str, T], default: str) -> T:
    """A value that is not understood switches the feature off, since it was probably meant to restrict it."""
    text = (variable(name) or default).strip().lower()
    if text not in spellings:
        logging.getLogger(__name__).warning("CLRSCOPE_%s=%s is not understood; using off.", name, text)
    return spellings.get(text, spellings["off"])


def _chosen_workspace() -> Path | None:
    text = (variable("WORKSPACE") or "").strip().strip("\"'")
    return absolute(os.path.expanduser(text)) if text else None  # noqa: PTH111 - never raises


@dataclass
class RuntimeOptions:
    chosen_workspace: Path | None = field(default_factory=_chosen_workspace)
    client_roots: list[Path] = field(default_factory=list)
    search_roots: list[Path] = field(default_factory=list)
    default_max_items: int = DEFAULT_PAGE_SIZE
    cache_ttl_seconds: int = 300
    include_non_public_by_default: bool = False
    max_loaded_assemblies: int = 64
    max_cached_responses: int = 256
    max_assembly_handles: int = 256
    source_fetch: SourceFetch = field(
        default_factory=lambda: _from_environment("SOURCE_FETCH", SOURCE_FETCH_SPELLINGS, "known-hosts")
    )
    source_fetch_hosts: list[str] = field(default_factory=lambda: list(_SOURCE_HOSTS))
    project_evaluation: ProjectEvaluation = field(
        default_factory=lambda: (
            "off"
            if is_inspect_only()
            else _from_environment("PROJECT_EVALUATION", PROJECT_EVALUATION_SPELLINGS, "auto")
        )
    )

    @property
    def workspace_places(self) -> list[Path]:
        """Folders, or the one solution or project that was chosen. Never empty."""
        return [self.chosen_workspace] if self.chosen_workspace else self.client_roots or [Path.cwd()]

    @property
    def workspace_folders(self) -> list[Path]:
        return [place.parent if is_file(place) else place for place in self.workspace_places]

    @property
    def workspace_root(self) -> Path:
        """Where relative paths start."""
        return self.workspace_folders[0]
