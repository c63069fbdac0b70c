"""The fuzz targets, under a seeded and quick stream of mutations."""

import os
import random
import shutil

import anyio
import pytest

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.server.dispatch import Dispatcher
from tests.robustness.targets import TARGETS
from tests.support.builds import WORKSPACE
from tests.support.examples import build_fixtures_of, spec

EDGE_BYTES = (0, 1, 0x7F, 0x80, 0xC0, 0xDF, 0xFF)


def mutated(seed, dice):
    data = bytearray(seed)
    for _ in range(dice.randint(1, 4)):
        data[dice.randrange(len(data))] = dice.choice((*EDGE_BYTES, dice.randrange(256), dice.randrange(32)))
    return bytes(data[: dice.randrange(len(data))] if dice.random() < 0.1 else data)


@pytest.mark.parametrize("name", TARGETS)
def test_any_bytes_give_an_answer_or_a_tool_error(name):
    target, dice = TARGETS[name], random.Random(name)
    seeds, answered = target.seeds(), 0
    for _ in range(400):
        try:
            target.run(mutated(dice.choice(seeds), dice))
            answered += 1
        except ToolError:
            continue
    assert answered, "no mutation got past the first check, so nothing was tested"


def _assembly_argument(example):
    return next((key for key in ("assemblyPath", "right") if "/bin/" in example.call.arguments.get(key, "")), None)


READERS = {
    name: examples
    for name, tool in spec().tools.items()
    if tool.effect == "reads"
    and (examples := [each for each in tool.examples if _assembly_argument(each) and not (each.error or each.needs)])
}


@pytest.mark.parametrize("name", READERS)
def test_a_tool_survives_a_damaged_copy_of_its_examples_assembly(name, tmp_path, monkeypatch):
    """CLRSCOPE_TEST_MUTATIONS asks for a longer run."""
    monkeypatch.chdir(WORKSPACE)
    dice, dispatcher, codes = random.Random(name), Dispatcher(Services()), set()
    for _ in range(int(os.environ.get("CLRSCOPE_TEST_MUTATIONS", "15"))):
        example = dice.choice(READERS[name])
        build_fixtures_of(example)
        key = _assembly_argument(example)
        original = WORKSPACE / example.call.arguments[key]
        if not (folder := tmp_path / original.stem).exists():
            shutil.copytree(original.parent, folder)
        (folder / original.name).write_bytes(damaged(open_module(original).image, dice))
        arguments = {**example.call.arguments, key: str(folder / original.name), "noCache": True}
        reply = anyio.run(dispatcher.call, catalogue().tools[name], arguments)
        codes.add(reply.envelope.get("code"))
    assert "InternalError" not in codes
    assert None in codes, "every copy was refused outright, so the tool itself was not tested"


def damaged(image, dice):
    """With a few bytes changed in the tables, the blobs or the method bodies."""
    data = bytearray(image.data)
    spans = [(image.data.index(image.streams[name]), len(image.streams[name])) for name in ("#~", "#Blob")]
    start, size = dice.choice([*spans, spans[0], (image.sections[0].offset + 80, image.data.index(b"BSJB") - 600)])
    for _ in range(dice.randint(1, 12)):
        position = start + dice.randrange(max(size, 1))
        data[position] = dice.choice((0, 1, data[position] ^ 1 << dice.randrange(8), dice.randrange(32)))
    return bytes(data)
