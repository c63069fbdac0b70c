"""Live: the program prints what `set_variable` wrote, for every kind of variable."""

import pytest

from tests.support.expressions import at_line, launch_scene
from tests.support.till import PATIENT

WRITES = {
    "plain": {
        "parameter": "2",
        "referred": "3",
        "text": '"by ref"',
        "given": "parameter * 2",
        "real": "0.1 + 0.2",
        "money": "2.50m",
        "letter": "'é'",
        "maybe": "5",
        "gone": "null",
        "boxed": "6L",
        "animal": "new Dog()",
        "array": "[7, 8]",
        "array[1]": "array[0] + 2",
        "list[0]": "10",
        "span[1]": "11",
        "status": "Status.Paid",
        "point.X": "12",
        "pair.Name": '"named"',
        "order.Status": "Status.Shipped",
        "primary": "13",
        "_static": '$"{primary}!"',
        "_field.Y": "14",
        "_fixed": "15",
        "Frozen": "16",
        "line.Qty": "17",
        "shape": "new { Width = 18 }",
        "cell": "19",
    },
    "captured write": {"parameter": "7", "shared": "new List<int> { 8 }", "array": "new[] { 9 }"},
    "local write": {"outer": '"inside"'},
    "lambda write": {"outer": '"lambda"', "own": "2"},
    "struct write": {"_sum": "21"},
    "iterator write": {"next": "22", "start": "23"},
    "hoisted write": {"parameter": "24", "kept": '"new"', "when": "new DateTime(2024, 1, 1)"},
}
PRINTED = [
    "2 0.30000000000000004 2.50 é 5 null 6 woof 9 10",
    "11 Paid 12 named Shipped 13 13! 14",
    "15 16 17 18 19",
    "3 by ref 4",
    "7 8 9",
    "inside",
    "2",
    "lambda",
    "21",
    "45",
    "24 new 2024",
]


@pytest.mark.parametrize("major", [10, 8])
def test_the_program_prints_what_was_written(debugger, major):
    launch_scene(debugger, "writes", *map(at_line, WRITES), major=major)
    for name, value in {"Limit": "1", "real": '"text"', "list.Count": "2", "order.Secret": "1"}.items():
        assert ": CS0" in debugger.error("set_variable", "EvaluationFailed", name=name, value=value)["message"]
    printed = []
    for writes in WRITES.values():
        for name, value in writes.items():
            debugger.data("set_variable", name=name, value=value)
        report = debugger.data("continue", timeoutMs=PATIENT)
        printed += (report.get("output") or "").splitlines()
    assert printed == PRINTED
    assert report["exitCode"] == 0
