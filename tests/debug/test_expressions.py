"""Live: expressions at a stop, against what the same text gives when it is compiled into the program."""

import os
import re
import subprocess
from collections import defaultdict

import pytest

from clrscope.handlers.types.csharp.type_text import KEYWORDS
from tests.support.dotnet import dotnet_root
from tests.support.expressions import FRAMES, at_line, expressions_program
from tests.support.till import PATIENT

_BATCH = 50


def _printed_by(program, major):
    """For each frame, every expression with its type and value."""
    env = {**os.environ, "DOTNET_ROOT": str(dotnet_root(major))}
    output = subprocess.run([program, "frames"], env=env, capture_output=True, check=True, encoding="utf-8").stdout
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


@pytest.mark.parametrize("major", [10, 8])
def test_every_expression_gives_what_the_compiled_program_prints(debugger, major):
    program = expressions_program(major)
    expected = _printed_by(program, major)
    assert list(expected) == list(FRAMES)
    assert sum(map(len, expected.values())) >= 300
    breakpoints = [at_line(each) for each in FRAMES]
    arguments = {"args": ["frames"], "env": {"DOTNET_ROOT": dotnet_root(major)}, "timeoutMs": PATIENT}
    debugger.data("launch", program=program, breakpoints=breakpoints, **arguments)
    differences = {}
    for frame in FRAMES:
        differences |= {(frame, text): pair for text, pair in _differences(debugger, expected[frame]).items()}
        report = debugger.data("continue", timeoutMs=PATIENT)
    assert not differences, "\n".join(map(str, differences.items()))
    assert report["exitCode"] == 0
