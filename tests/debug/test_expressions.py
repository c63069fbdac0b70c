"""Live: expressions at a stop, against what the same text gives when it is compiled into the program."""

import os
import re
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from clrscope.handlers.types.csharp.type_text import KEYWORDS
from tests.support.dotnet import dotnet_root
from tests.support.expressions import FRAMES, at_line, expressions_program, launch_scene
from tests.support.till import PATIENT, values

_BATCH = 50


def _environment(major):
    return {**os.environ, "DOTNET_ROOT": str(dotnet_root(major))}


@cache
def _printed(major):
    command = [expressions_program(major), "frames"]
    return _parsed(subprocess.check_output(command, env=_environment(major), encoding="utf-8"))


def _parsed(output):
    """For each frame, every expression with its type and value."""
    frames = defaultdict(dict)
    for frame, expression, kind, value in (line.split("\t") for line in output.splitlines()):
        frames[frame][expression] = (KEYWORDS.get(kind, kind), value)
    return frames


def _answer(result):
    if "threw" in result:
        return "threw", result["threw"]["type"]
    if "error" in result:
        return "error", result["error"]
    kind = re.sub(r"^nint$", "System.IntPtr", result["type"].removesuffix("?"))
    return "" if result["value"] == "null" else KEYWORDS.get(kind, kind), result["value"]


def _differences(debugger, expected):
    answers, expressions = {}, list(expected)
    for start in range(0, len(expressions), _BATCH):
        results = debugger.data("evaluate", expressions=expressions[start : start + _BATCH])["results"]
        answers |= {each["expression"]: _answer(each) for each in results}
    return {text: (answers[text], right) for text, right in expected.items() if answers[text] != right}


def _check_frames(debugger, expected, frames):
    """From a stop in the first of them, to the program's end."""
    differences = {}
    for frame in frames:
        differences |= {(frame, text): pair for text, pair in _differences(debugger, expected[frame]).items()}
        report = debugger.data("continue", timeoutMs=PATIENT)
    assert not differences, "\n".join(map(str, differences.items()))
    assert report["state"] == "exited"


@pytest.mark.parametrize("major", [10, 8])
def test_every_expression_gives_what_the_compiled_program_prints(debugger, major):
    expected = _printed(major)
    assert list(expected) == list(FRAMES)
    assert sum(map(len, expected.values())) >= 300
    launch_scene(debugger, "frames", *map(at_line, FRAMES), major=major)
    _check_frames(debugger, expected, FRAMES)


@pytest.mark.parametrize("major", [10, 8])
def test_and_so_it_does_in_an_attached_process(debugger, major):
    frames = ("top-level", "instance", "async", "generic")
    command, pipes = [expressions_program(major), "attached"], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=_environment(major), **pipes) as process:
        try:
            assert process.stdout.readline().strip() == b"ready"
            debugger.data("attach", processId=process.pid, breakpoints=[at_line(each) for each in frames])
            output = ThreadPoolExecutor(1).submit(process.communicate, b"\n")
            debugger.data("status", timeoutMs=PATIENT)
            _check_frames(debugger, _printed(major), frames)
            assert _parsed(output.result()[0].decode()) == _printed(major)
        finally:
            process.kill()


@pytest.mark.parametrize("major", [10, 8])
def test_in_a_request_handler(debugger, major):
    report = launch_scene(debugger, "web", at_line("handler"), major=major)
    assert values(report)["stock"].startswith("Stock {")
    answers = {
        "stock._warehouse": '"north"',
        "options.Value.Currency": '"EUR"',
        "HttpContext.RequestServices.GetService<IOptions<ShopOptions>>().Value.Currency": '"EUR"',
        'HttpContext.Items["tenant"]': '"acme"',
        "stock.Levels.Where(each => each >= least).ToList()": "Count = 2 [3, 8]",
        "stock.reserve": "5",
    }
    assert {each: debugger.data("evaluate", expression=each)["value"] for each in answers} == answers
    stock = debugger.data("evaluate", expression="stock")
    assert "reserve = 5" in stock["value"]
    assert values(debugger.data("variables", variablesReference=stock["variablesReference"]))["reserve"] == "5"
    assert re.search(r'"X-Tenant": \[?"acme"', debugger.data("evaluate", expression="Request.Headers")["value"])
    assert debugger.data("continue", timeoutMs=PATIENT)["output"].endswith("3 EUR")
