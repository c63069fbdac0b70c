"""NuGet's version ranges, such as `1.0`, `[1.0,2.0)` and `6.*`."""

import re
from collections.abc import Iterable

from clrscope.handlers.base.versions import version_key

_VERSION = r"[0-9]{1,18}(?:\.[0-9]{1,18}){0,3}(?:-[0-9a-z.-]+)?(?:\+[0-9a-z.-]+)?"
_INTERVAL = re.compile(rf"([\[(])({_VERSION})?(,)?({_VERSION})?([\])])")
_FLOATING = re.compile(r"((?:[0-9]{1,18}\.){0,3})(\*|[0-9]{1,18})(?:-([0-9a-z.-]*)\*)?")


def is_version(text: str) -> bool:
    return bool(re.fullmatch(_VERSION, text.strip().lower()))


def is_prerelease(version: str) -> bool:
    return not version_key(version)[1]


def best_version(requirement: str, versions: Iterable[str]) -> str | None:
    """What a restore takes: the highest match of a floating version, else the lowest in the range."""
    text = requirement.lower().replace(" ", "")
    ordered = sorted(versions, key=version_key)
    if "*" in text:
        pattern, _, upper = text.lstrip("[(").partition(",")
        if upper.strip("])"):
            ordered = _within(f"(,{upper}", ordered)
        return next((each for each in reversed(ordered) if _floats_to(pattern.rstrip("]"), each)), None)
    allowed = _within(f"[{text},)" if is_version(text) else text, ordered)
    return next((each for each in allowed if "-" in text or not is_prerelease(each)), None)


def allows(requirement: str, version: str) -> bool:
    """Whether a dependency's range holds the version."""
    text = requirement.lower().replace(" ", "")
    return bool(_within(f"[{text},)" if is_version(text) else text, [version]))


def _within(interval: str, versions: list[str]) -> list[str]:
    match = _INTERVAL.fullmatch(interval)
    if not match:
        return []
    opening, low, comma, high, closing = match.groups()
    high = high if comma else low

    def precedes(left: str | None, right: str | None, or_equal: bool) -> bool:
        if left is None or right is None:
            return True
        return version_key(left) < version_key(right) or (or_equal and version_key(left) == version_key(right))

    return [each for each in versions if precedes(low, each, opening == "[") and precedes(each, high, closing == "]")]


def _floats_to(pattern: str, version: str) -> bool:
    match = _FLOATING.fullmatch(pattern)
    if not match:
        return False
    numbers = version_key(version)[0]
    fixed = version_key(match[1] + match[2])[0][: match[1].count(".") if match[2] == "*" else None]
    label = version.lower().partition("+")[0].partition("-")[2]
    return numbers[: len(fixed)] == fixed and (not label or (match[3] is not None and label.startswith(match[3])))


def normalized(version: str) -> str:
    """As in a feed's addresses and the cache: three numbers or four, lower case, and no build metadata."""
    numbers, label = version_key(version)[0], version.strip().lower().partition("+")[0].partition("-")[2]
    return ".".join(map(str, numbers if numbers[3] else numbers[:3])) + (f"-{label}" if label else "")


def newest_version(versions: Iterable[str]) -> str | None:
    """A prerelease only if there is nothing else."""
    return max(versions, key=lambda each: (not is_prerelease(each), version_key(each)), default=None)
