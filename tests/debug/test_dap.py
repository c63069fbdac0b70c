"""The client's framing and time limits, against small programs that misbehave."""

import asyncio
import json
import os
import sys

import pytest

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.debug.adapter.dap import read_message
from clrscope.handlers.debug.adapter.hresults import explained
from clrscope.handlers.debug.adapter.netcoredbg import Adapter
from clrscope.handlers.debug.program.output import OutputBuffer
from tests.support.examples import spec
from tests.support.golden import GOLDEN

pytestmark = pytest.mark.quick


def _frame(content):
    return b"Content-Length: %d\r\n\r\n%s" % (len(content), content)


async def _messages(data):
    stream = asyncio.StreamReader()

    async def trickle():
        for byte in data:
            stream.feed_data(bytes([byte]))
            await asyncio.sleep(0)
        stream.feed_eof()

    feeding, messages = asyncio.create_task(trickle()), []
    while message := await read_message(stream):
        messages.append(message)
    await feeding
    return messages


def test_frames_are_counted_in_bytes_and_bad_ones_are_skipped():
    text = json.dumps({"a": "世界🙂"}, ensure_ascii=False).encode()
    data = b"".join(map(_frame, (text, b"{broken", b"[1]", b'{"a":"\xff"}'))) + b"Content-Length: 99\r\n\r\n{"
    assert asyncio.run(_messages(data)) == [{"a": "世界🙂"}, {"a": "\udcff"}]


@pytest.mark.parametrize(
    ("script", "seconds", "said"),
    [("import sys; sys.stdin.read()", 0.1, "did not answer"), ("input()", 120, "ended before it answered")],
)
def test_a_silent_or_dead_adapter_gives_an_error(script, seconds, said):
    async def ask():
        adapter = await Adapter.start([sys.executable, "-c", script], os.environ, print)
        try:
            await adapter.request("threads", seconds)
        finally:
            await adapter.close(60)

    with pytest.raises(ToolError, match=said):
        asyncio.run(ask())


def test_hresults_become_words():
    assert explained("Failed command 'stackTrace' : 0x80131302") == "the program is running."
    assert explained("") == "netcoredbg gave no reason."
    assert "debugging interface failed" in explained("error: 0x80131999")


def test_output_joins_chunks_and_reports_each_part_once():
    buffer = OutputBuffer()
    buffer.write("caf\udcc3")
    buffer.write("\udca9\r\nName: ")
    assert buffer.unreported(100) == (["café", "Name: "], 0)
    assert buffer.unreported(100) == ([], 0)
    buffer.write("Zoë\n" + "x" * 5000)
    buffer.write_line("logged")
    assert buffer.unreported(5000) == (["Zoë", "x" * 2_000 + "… (line cut)", "logged"], 0)
    assert buffer.tail(4, 20) == (["logged"], 3)


def test_each_recording_has_its_example_and_no_path_of_a_machine():
    examples = [(f"{name}.{n}", each) for name, tool in spec().tools.items() for n, each in enumerate(tool.examples, 1)]
    recorded = {name for name, example in examples if (example.needs or "").startswith("recorded_debugger")}
    assert {path.stem for path in GOLDEN.glob("dap/*.jsonl")} == recorded
    for path in GOLDEN.glob("dap/*.jsonl"):
        assert '"/' not in path.read_text(encoding="utf-8"), path
