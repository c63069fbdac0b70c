"""Live: an enum reaches the program as the value that was named, or not at all."""

import pytest

from tests.support.builds import built_dll
from tests.support.till import PATIENT, at

TRUE_IN_THE_PROGRAM = (
    "order.Is(Status.Paid)",
    "order.Is(order.Status)",
    "!order.Is(order.Next())",
    "names.ContainsKey(Status.Paid)",
    'names[order.Status] == "paid"',
)


@pytest.fixture
def stopped(debugger):
    debugger.data("launch", program=built_dll("Enums"), breakpoints=[at("print", "Enums")], timeoutMs=PATIENT)
    return debugger


def test_an_enum_that_would_be_garbled_is_refused(stopped):
    for expression in TRUE_IN_THE_PROGRAM:
        assert "garbles" in stopped.error("evaluate", "EvaluationFailed", expression=expression)["message"]
    assert stopped.data("evaluate", expression="order.Is(local)")["value"] == "false"


def test_the_program_prints_what_was_set(stopped):
    for name in ("order.Field", "local", "states[0]"):
        stopped.data("set_variable", name=name, value="Status.Shipped")
    stopped.error("set_variable", "EvaluationFailed", name="order.Status", value="Status.Shipped")
    assert stopped.data("continue", timeoutMs=PATIENT)["output"] == "Paid Shipped Shipped Shipped"
