"""The fuzz targets, under a seeded and quick stream of mutations."""

import random

import pytest

from clrscope.handlers.base.errors import ToolError
from tests.robustness.targets import TARGETS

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
