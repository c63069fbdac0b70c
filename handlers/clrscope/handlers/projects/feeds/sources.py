"""The package sources that nuget.config enables, their credentials, and which of them may serve an id."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.settings import is_offline, variable
from clrscope.handlers.projects.nuget_config import NuGetConfig, Setting, expanded

_CREDENTIALS = re.compile(r"\s*Username=(.*?);\s*Password=(.*?)(?:;\s*ValidAuthenticationTypes=.*?)?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    location: str = field(repr=False)
    """An address or a folder. An address may hold a secret, so messages give only the name and the host."""
    is_remote: bool = False
    is_protocol_3: bool = True
    allows_http: bool = False
    credentials: tuple[str, str] | None = field(default=None, repr=False)
    has_encrypted_password: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({host_of(self.location) if self.is_remote else self.location})"

    @property
    def ban(self) -> str | None:
        """The variable that forbids contacting it."""
        return ban_on(host_of(self.location)) if self.is_remote else None

    def failure(self, problem: str, suggestion: str | None = None) -> ToolError:
        message = f"The feed {self} {problem}."
        return ToolError(ErrorCode.FEED_UNAVAILABLE, message, suggestion=suggestion, details={"source": self.name})


def host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def ban_on(host: str) -> str | None:
    if is_offline():
        return "CLRSCOPE_OFFLINE"
    allowed = variable("FEED_HOSTS")
    return "CLRSCOPE_FEED_HOSTS" if allowed and host not in re.findall(r"[^\s,;]+", allowed.lower()) else None


def enabled_sources(config: NuGetConfig) -> list[Source]:
    # In these two, NuGet minds the case of a name. It ignores the value, so `value="false"` disables a source too.
    disabled = {each.name for each in config.section("disabledPackageSources").values()}
    credentials = {each.name: each for each in config.section("packageSourceCredentials").values()}
    listed = config.section("packageSources").values()
    return [_source(each, credentials.get(each.name)) for each in listed if each.name not in disabled and each.value]


def _source(setting: Setting, stored: Setting | None) -> Source:
    name, text = setting.name, setting.value
    if text.lower().startswith("file:"):
        from urllib.request import url2pathname  # Slow to import.

        return Source(name, str(Path(url2pathname(text[len("file:") :]))))
    if not text.lower().startswith(("http://", "https://")):
        return Source(name, str(setting.folder))
    entries = stored.element.named("add") if stored else []
    values = {each.get("key").lower(): expanded(each.attributes.get("value", "")) for each in entries}
    in_file = (values.get("username", ""), values["cleartextpassword"]) if "cleartextpassword" in values else None
    in_variable = _CREDENTIALS.fullmatch(os.environ.get(f"NuGetPackageSourceCredentials_{name}", ""))
    return Source(
        name,
        text,
        is_remote=True,
        is_protocol_3=text.lower().endswith(".json") or setting.element.get("protocolVersion") == "3",
        allows_http=setting.element.get("allowInsecureConnections").lower() == "true",
        credentials=(in_variable[1], in_variable[2]) if in_variable else in_file,
        has_encrypted_password="password" in values,
    )


def source_mapping(config: NuGetConfig) -> dict[str, list[str]]:
    """Lower-case patterns, by the lower-case name of their source."""
    return {
        key: [package.get("pattern").lower() for package in setting.element.named("package")]
        for key, setting in config.section("packageSourceMapping").items()
    }


def mapped_names(mapping: dict[str, list[str]], package_id: str) -> set[str]:
    """The sources with the best pattern for the id: the id itself, else the longest prefix."""
    wanted = package_id.lower()
    matches = [
        ((pattern == wanted, len(pattern)), name)
        for name, patterns in mapping.items()
        for pattern in patterns
        if pattern == wanted or (pattern.endswith("*") and wanted.startswith(pattern[:-1]))
    ]
    return {name for rank, name in matches if rank == max(matches)[0]}
