# Generated from specs/ by `python -m codegen`. Do not edit.

from __future__ import annotations

from .shared import WithinArguments


class PlanUpgradeRequest(WithinArguments):
    package: str | None = None
    framework: str | None = None
    diff: str | None = None
