"""Reading what test runners write. The samples have the form of MSTest 4's and NUnit 4's own."""

import pytest

from clrscope.handlers.debug.start.testing.results import read_printed, read_trx

pytestmark = pytest.mark.quick

_PRINTED = """\
passed the first check
passed Rows (1,"a,b",True) (38ms)
  Standard output
    failed twice (3ms)
  Error output
failed Rows (0,"c",False) (1s 079ms)
  Test method Shop.Cart.Rows threw exception:
  System.DivideByZeroException: Attempted to divide by zero.
    at Shop.Code.Div(Int32 a, Int32 b) in C:\\my src\\Code.cs:13
    at Shop.Cart.Rows(Int32 got, String s, Boolean f) in /src/Cart.cs:43
    --- End of stack trace from previous location ---
skipped Later (0ms)
  No database

Test run summary: Failed! - /src/Shop.dll (net10.0|x64)
  failed: 1
"""
_TRX = """\
<TestRun xmlns="urn:trx">
  <Results>
    <UnitTestResult testId="1" testName="Rows(0)" outcome="Failed"><Output>
      <StdOut>printed</StdOut>
      <ErrorInfo><Message>Expected: 4</Message><StackTrace>
   at Shop.Cart.Rows(Int32 got) in /src/Cart.cs:line 28
1)    at Shop.Cart.Rows(Int32 got) in /src/Cart.cs:line 28
      </StackTrace></ErrorInfo>
    </Output></UnitTestResult>
    <UnitTestResult testId="2" testName="Shop.Cart.Later" outcome="NotExecuted">
      <Output><StdOut>No database</StdOut></Output>
    </UnitTestResult>
  </Results>
  <TestDefinitions>
    <UnitTest id="1"><TestMethod className="Shop.Cart" /></UnitTest>
    <UnitTest id="2"><TestMethod className="Shop.Cart" /></UnitTest>
  </TestDefinitions>
</TestRun>
"""


def test_the_lines_of_microsoft_testing_platform():
    passed, failed, skipped = read_printed(_PRINTED.splitlines())
    assert passed == ('Rows (1,"a,b",True)', "passed", "", [], "failed twice (3ms)")
    assert failed.message.endswith("exception:\nSystem.DivideByZeroException: Attempted to divide by zero.")
    assert failed.places == [("C:\\my src\\Code.cs", 13), ("/src/Cart.cs", 43)]
    assert skipped == ("Later", "skipped", "No database", [], "")


def test_a_trx_file_and_one_that_was_cut_short(tmp_path):
    (path := tmp_path / "results.trx").write_text(_TRX)
    assert read_trx(path) == [
        ("Shop.Cart.Rows(0)", "failed", "Expected: 4", [("/src/Cart.cs", 28)], "printed"),
        ("Shop.Cart.Later", "skipped", "No database", [], ""),
    ]
    path.write_text(_TRX[:200])
    assert read_trx(path) == []
