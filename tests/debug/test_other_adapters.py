"""Live: values are parsed from the adapter's text, so any adapter but the tested one is doubted."""

import pytest

from tests.support.builds import built_dll
from tests.support.client import connect
from tests.support.dap_tape import stand_in
from tests.support.till import PATIENT, assert_stopped_at, at

NEWER = "NET Core debugger 3.2.0-1"


@pytest.mark.parametrize(
    ("adapter", "warning"),
    [
        ({"banner": "Some other debugger 17.0"}, "is not netcoredbg"),
        ({"banner": NEWER}, None),
        ({"banner": NEWER, "rewrite": ["120 'x'", "'x'"]}, "3.2.0 is untested, and it gives char 'x' for 'x'"),
    ],
)
def test_a_report_warns_unless_known_values_read_as_expected(tmp_path, netcoredbg, till, adapter, warning):
    with connect(env=stand_in(tmp_path, {}, adapter=netcoredbg, **adapter)) as server:
        report = server.data("launch", program=till, breakpoints=[at("add")], timeoutMs=PATIENT)
        assert_stopped_at(report, "add")
        for each in (report, server.data("step_over", timeoutMs=PATIENT)):
            assert [warning in note for note in each.get("notes", ())] == ([True] if warning else [])


def test_an_exception_that_an_aborted_call_has_replaced_is_not_blamed_on_the_program(tmp_path, netcoredbg):
    rewrite = ['"fullTypeName":"System.FormatException"', '"fullTypeName":"System.Threading.ThreadAbortException"']
    with connect(env=stand_in(tmp_path, {}, adapter=netcoredbg, rewrite=rewrite)) as server:
        report = server.data("launch", program=built_dll("Relay"), args=["vendor"], timeoutMs=PATIENT)
    assert report["exception"]["type"] == "System.FormatException"
    assert "stalled and was aborted" in " ".join(report["notes"])
