"""Which installed version of a shared framework the host picks for a program."""

from pathlib import Path

from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.runtime_files import SharedFramework

_DEFAULT_POLICY = "minor"
# How many leading numbers must stay the same.
_FIXED_PARTS = {"disable": 3, "latestpatch": 2, "minor": 1, "latestminor": 1, "major": 0, "latestmajor": 0}


def roll_forward(wanted: SharedFramework, policy: str | None, installed: list[Path]) -> Path | None:
    """`installed` are version folders, newest first. None if the host would refuse to start."""
    policy = (policy or _DEFAULT_POLICY).lower()
    fixed, least = _FIXED_PARTS.get(policy, _FIXED_PARTS[_DEFAULT_POLICY]), version_key(wanted.version)
    usable = [
        each for each in installed if version_key(each.name) >= least and _numbers(each, fixed) == least[0][:fixed]
    ]
    # A program that asks for a release takes a preview only if there is nothing else.
    releases = [each for each in usable if "-" not in each.name]
    usable = releases if releases and "-" not in wanted.version else usable
    if not usable or policy.startswith("latest"):
        return next(iter(usable), None)
    lowest_minor = _numbers(usable[-1], 2)
    return next(each for each in usable if _numbers(each, 2) == lowest_minor)


def _numbers(folder: Path, count: int) -> tuple[int, ...]:
    return version_key(folder.name)[0][:count]
