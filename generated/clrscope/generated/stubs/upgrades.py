# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.upgrades must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.shared import Answer
from clrscope.generated.models.upgrades import PlanUpgradeRequest
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import upgrades as handlers

plan_upgrade: Callable[[PlanUpgradeRequest, Call], Answer] = handlers.plan_upgrade

BINDINGS = {
    "plan_upgrade": Binding(PlanUpgradeRequest, plan_upgrade),
}
