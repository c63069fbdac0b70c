"""What became of the tests, from the runner's TRX file or from what it printed."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from clrscope.handlers.base.log import falling_back

Outcome = Literal["failed", "skipped", "passed"]

_OUTCOMES: dict[str, Outcome] = {"Passed": "passed", "NotExecuted": "skipped", "Inconclusive": "skipped"}
_STREAMS = ("StdOut", "StdErr")
_HEADINGS = ("  Standard output", "  Error output")
_PRINTED = re.compile(
    r"(?P<outcome>passed|failed|skipped)(?: \(cancell?ed\))? (?P<name>.+?)(?: \((?:\d+[dhms]+ ?)+\))?"
)
_FRAME = re.compile(r"\s+at \S.*\(")
_PLACE = re.compile(r"\bat .+ in (?P<file>.+):(?:line )?(?P<line>[0-9]+)\s*$", re.MULTILINE)


class TestResult(NamedTuple):
    name: str
    outcome: Outcome
    message: str
    places: list[tuple[str, int]]
    """The files and lines in the failure's stack trace, innermost first."""
    output: str
    """What the test printed, if the runner kept that apart."""


def read_trx(path: Path) -> list[TestResult]:
    """Blocks. Empty if the runner ended before it wrote the file."""
    with falling_back(OSError, ParseError):
        run = ElementTree.parse(path)
        classes = {
            test.get("id"): method.get("className", "")
            for test in run.findall(".//{*}UnitTest")
            for method in test.findall("{*}TestMethod")
        }
        results = (each for each in run.findall(".//{*}UnitTestResult") if each.find("{*}InnerResults") is None)
        return [_from_trx(each, classes.get(each.get("testId"), "")) for each in results]
    return []


def _from_trx(element: Element, owner: str) -> TestResult:
    name = element.get("testName", "")
    name = name if name.startswith(owner) else f"{owner}.{name}"  # NUnit and MSTest leave the class out.
    outcome = _OUTCOMES.get(element.get("outcome", ""), "failed")
    message = element.findtext("{*}Output/{*}ErrorInfo/{*}Message") or ""
    output = "\n".join(each.text or "" for each in element.findall("{*}Output/*") if each.tag.endswith(_STREAMS))
    if outcome == "skipped" and not message:
        message, output = output, ""
    trace = element.findtext("{*}Output/{*}ErrorInfo/{*}StackTrace") or ""
    return TestResult(name, outcome, message.strip(), _places(trace), output.strip())


def read_printed(lines: Sequence[str]) -> list[TestResult]:
    """Microsoft.Testing.Platform prints a line for each test, and its message and trace indented below."""
    found: list[tuple[re.Match[str], list[str]]] = []
    details: list[str] = []
    for line in lines:
        if match := _PRINTED.fullmatch(line[:2_000]):
            found.append((match, details := []))
        elif line.startswith("  ") or not line:
            details.append(line[:2_000])
        else:
            details = []
    # A line that a test printed itself may start with the same word, but has no duration.
    real = [each for each in found if each[0]["outcome"] == "skipped" or each[0].end("name") < each[0].end()]
    return [_from_lines(*each) for each in real]


def _from_lines(match: re.Match[str], details: list[str]) -> TestResult:
    outcomes: dict[str, Outcome] = {"passed": "passed", "skipped": "skipped"}
    outcome = outcomes.get(match["outcome"], "failed")
    failure = list(takewhile(lambda line: line not in _HEADINGS, details))
    message = "\n".join(line[2:] for line in takewhile(lambda line: not _FRAME.match(line), failure))
    output = "\n".join(line[4:] for line in details[len(failure) :] if line not in _HEADINGS)
    return TestResult(match["name"], outcome, message.strip(), _places("\n".join(failure)), output.strip())


def _places(trace: str) -> list[tuple[str, int]]:
    return list(dict.fromkeys((match["file"], int(match["line"])) for match in _PLACE.finditer(trace[:20_000])))
