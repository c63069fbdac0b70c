"""Damaged PDBs and broken C# give a reason or an answer, and never an exception of another kind."""

import random
import shutil
from contextlib import suppress

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.source.documents import NoSourceError, SourceFiles
from clrscope.handlers.source.original import original_source
from clrscope.handlers.source.outline import Key, Outline
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.surface import declared_members
from tests.support.builds import built_dll, source_folder


def test_a_damaged_pdb(tmp_path):
    dll = tmp_path / "Cuts.dll"
    shutil.copy(built_dll("Cuts"), dll)
    whole = built_dll("Cuts").with_suffix(".pdb").read_bytes()
    chance, services, found = random.Random(1), Services(), 0
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(30):
            damaged[chance.randrange(200, len(whole))] = chance.randrange(256)
        dll.with_suffix(".pdb").write_bytes(damaged)
        files = SourceFiles(services, Monitor())
        for definition in services.get(Library).scope(dll, fresh=True).primary.public_types:
            for member in declared_members(definition):
                with suppress(NoSourceError):
                    found += bool(original_source(member, files).text)
    assert found


def test_broken_c_sharp():
    whole = "".join((source_folder("Cuts") / name).read_text("utf-8") for name in ("Conditional.cs", "Members.cs"))
    chance, found = random.Random(1), 0
    for _ in range(100):
        start = chance.randrange(len(whole))
        text = whole[:start] + chance.choice(['"', "/*", "{", "\n#if (\n", "\n#endif\n"]) + whole[start + 40 :]
        outline = Outline(text, chance.choice([None, frozenset({"NET"})]))
        for declaration in outline.named(Key("Cuts.Conditional", "method", "After")):
            found += "After" in outline.cut(declaration)[0]
    assert found
