"""Damaged metadata on any side gives an answer or a guided error, never a fault."""

import random
import shutil

import pytest

from clrscope.handlers.metadata.opening import open_module

MUTANTS = 25


def mutants(original, seed):
    data, chance = original.read_bytes(), random.Random(seed)
    start = data.index(b"BSJB")
    end = start + sum(map(len, open_module(original).image.streams.values()))
    for _ in range(MUTANTS):
        mutant = bytearray(data)
        for _ in range(chance.choice((1, 4, 20))):
            mutant[chance.randrange(start, end)] = chance.choice((0, 1, 2, 0xFF, chance.randrange(256)))
        yield mutant


@pytest.mark.parametrize("name", ["App.dll", "Library.dll"])
def test_no_internal_error(server, upgrade, tmp_path, name):
    program = shutil.copytree(upgrade.swapped, tmp_path / "program")
    sides = {"left": upgrade.versions["left"], "right": program / "Library.dll"}
    kinds = set()
    for number, mutant in enumerate(mutants(upgrade.swapped / name, seed=name)):
        (program / name).write_bytes(mutant)
        replies = [
            server.call("find_missing_references", assemblyPath=program),
            server.call("check_upgrade_impact", assemblyPath=program / "App.dll", **sides),
            server.call("compare_api_surface", left=program / name, right=upgrade.program / name, projection="full"),
        ]
        for reply in replies:
            assert reply.get("code") in (None, "InvalidAssembly"), (number, reply)
            kinds.add(reply["kind"])
    assert len(kinds - {"error"}) == 3
