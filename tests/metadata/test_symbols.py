"""Which PDB belongs to a module, and what is said when none does."""

import shutil
from dataclasses import replace

import pytest

from clrscope.handlers.base.files import Watch
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.symbols import load_symbols
from tests.support.builds import built_dll


@pytest.fixture
def dll(tmp_path):
    built = built_dll("PdbSamples")
    for path in (built, built.with_suffix(".pdb")):
        shutil.copy(path, tmp_path)
    return tmp_path / built.name


def symbols_of(path, watch=None):
    return load_symbols(open_module(path), watch or Watch())


def assert_refused(symbols, status, text):
    assert (symbols.pdb, symbols.status) == (None, status)
    assert text in symbols.problem


def test_a_missing_pdb_is_watched_for(dll):
    pdb, watch = dll.with_suffix(".pdb"), Watch()
    moved = pdb.rename(dll.with_suffix(".away"))
    assert_refused(symbols_of(dll, watch), "missing", "no PdbSamples.pdb beside")
    moved.rename(pdb)
    assert not watch.is_current()


def test_a_build_with_no_pdb(dll):
    module = open_module(dll)
    bare = Module(dll, module.stamp, replace(module.image, debug_directory=(0, 0)))
    assert_refused(load_symbols(bare, Watch()), "missing", "built with no PDB")


def test_the_pdb_of_another_build(dll, shop):
    shutil.copy(shop.with_suffix(".pdb"), dll.with_suffix(".pdb"))
    assert_refused(symbols_of(dll), "mismatched", "another build")


def test_a_windows_pdb(dll):
    dll.with_suffix(".pdb").write_bytes(b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0" + bytes(4096))
    assert_refused(symbols_of(dll), "windows", "<DebugType>portable</DebugType>")


def test_a_module_built_for_a_windows_pdb_does_not_ask_for_a_copy_of_it(dll):
    portable_code_view = b"\x00\x01MP\x02\0\0\0"
    dll.write_bytes(dll.read_bytes().replace(portable_code_view, b"\0\0\0\0\x02\0\0\0"))
    dll.with_suffix(".pdb").unlink()
    assert_refused(symbols_of(dll), "windows", "built with a Windows PDB")


@pytest.mark.parametrize("length", [0, 3, 40, 300, -8])
def test_a_truncated_pdb(dll, length):
    pdb = dll.with_suffix(".pdb")
    pdb.write_bytes(pdb.read_bytes()[:length])
    assert_refused(symbols_of(dll), "damaged", "PdbSamples.pdb cannot be read")


def test_damage_behind_a_good_header_is_blamed_on_the_pdb(dll):
    pdb = dll.with_suffix(".pdb")
    pdb.write_bytes(pdb.read_bytes().replace(b"#Blob", b"#Lost"))
    assert_refused(symbols_of(dll), "damaged", "PdbSamples.pdb cannot be read")


def test_a_damaged_embedded_pdb(tmp_path):
    before, magic, after = built_dll("PdbSamples", "Release").read_bytes().partition(b"MPDB")
    (tmp_path / "a.dll").write_bytes(before + magic + after[:4] + b"\xff" * 8 + after[12:])
    assert_refused(symbols_of(tmp_path / "a.dll"), "damaged", "The PDB inside a.dll")


def test_a_renamed_module_finds_its_pdb_past_a_damaged_one(dll):
    renamed = dll.rename(dll.with_name("Renamed.dll"))
    renamed.with_suffix(".pdb").write_bytes(b"junk")
    assert symbols_of(renamed).status == "file"


def test_an_entry_of_a_bundle_finds_its_pdb_beside_the_bundle(dll):
    module, bundle = open_module(dll), dll.with_name("app")
    bundle.touch()
    assert load_symbols(Module(bundle / dll.name, module.stamp, module.image), Watch()).status == "file"
