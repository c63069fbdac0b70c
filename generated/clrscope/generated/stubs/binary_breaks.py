# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.binary_breaks must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.binary_breaks import (
    CheckUpgradeImpactRequest,
    CheckUpgradeImpactResult,
    FindMissingReferencesRequest,
    FindMissingReferencesResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import binary_breaks as handlers

check_upgrade_impact: Callable[[CheckUpgradeImpactRequest, Call], CheckUpgradeImpactResult] = (
    handlers.check_upgrade_impact
)
find_missing_references: Callable[[FindMissingReferencesRequest, Call], FindMissingReferencesResult] = (
    handlers.find_missing_references
)

BINDINGS = {
    "check_upgrade_impact": Binding(CheckUpgradeImpactRequest, check_upgrade_impact),
    "find_missing_references": Binding(FindMissingReferencesRequest, find_missing_references),
}
