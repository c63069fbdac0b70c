"""Ordering of SDK, runtime and package versions."""

import re

VersionKey = tuple[tuple[int, ...], bool, tuple[tuple[bool, int, str], ...]]


def version_key(version: str) -> VersionKey:
    """NuGet's order: up to four numbers, a prerelease before its release, build metadata ignored."""
    release, _, label = version.strip().partition("+")[0].partition("-")
    numbers = [int(part) for part in re.findall(r"[0-9]{1,18}", release)]
    parts = tuple(
        (False, int(part), "") if re.fullmatch(r"[0-9]{1,18}", part) else (True, 0, part.lower())
        for part in label.split(".")
        if part
    )
    return (*numbers, 0, 0, 0, 0)[:4], not label, parts
