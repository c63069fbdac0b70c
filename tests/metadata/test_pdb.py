"""The portable PDB reader against System.Reflection.Metadata and the fixture's source."""

import hashlib
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.pdb import PortablePdb
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.metadata.symbols import load_symbols
from tests.support.builds import built_dll, run_oracle, source_folder
from tests.support.dotnet import omnisharp_folder

SOURCES = source_folder("PdbSamples")


def dump_document(pdb, document):
    source = pdb.embedded_source(document)
    return {
        "path": document.path,
        "checksum": document.checksum.hex(),
        "url": pdb.source_link_url(document),
        "sourceSha256": None if source is None else hashlib.sha256(source).hexdigest(),
    }


def dump_method(pdb, row):
    return {
        "kickoff": pdb.kickoff_methods.get(row, 0),
        "points": [[p.offset, p.document.row, *p[2:], p.is_hidden] for p in pdb.sequence_points(row)],
        "locals": [list(local) for local in pdb.local_variables(row)],
    }


def compare_with_oracle(paths):
    """The number of sequence points that were compared."""
    features = omnisharp_folder() / "Microsoft.CodeAnalysis.Features.dll"
    total = 0
    for path, expected in zip(paths, run_oracle("PdbDump", features, *paths), strict=True):
        module = open_module(path)
        pdb, status, problem = load_symbols(module, Watch())
        assert (pdb is None) == (expected is None) == bool(problem), path
        if expected is None:
            continue
        assert (status, pdb.id.hex()) == (expected["status"], expected["id"])
        assert [dump_document(pdb, each) for each in pdb.documents] == expected["documents"], path
        assert [dump_method(pdb, row) for row in module.tables[TableId.MethodDef].rows] == expected["methods"], path
        methods_in = {document.row: set() for document in pdb.documents}
        for row, method in enumerate(expected["methods"], 1):
            total += len(method["points"])
            for point in method["points"]:
                methods_in[point[1]].add(row)
        assert all(pdb.methods_in(each) == sorted(methods_in[each.row]) for each in pdb.documents), path
    return total


def test_a_separate_and_an_embedded_pdb_equal_the_oracle():
    assert compare_with_oracle([built_dll("PdbSamples"), built_dll("PdbSamples", "Release")]) > 40


def test_the_pdbs_of_a_real_application_equal_the_oracle():
    assert compare_with_oracle(sorted(omnisharp_folder().glob("*.dll"))) > 20_000


@pytest.fixture(scope="module")
def module():
    return open_module(built_dll("PdbSamples"))


@pytest.fixture(scope="module")
def pdb(module):
    return load_symbols(module, Watch()).pdb


def document_named(pdb, name):
    return next(each for each in pdb.documents if each.path.endswith(name))


def method_named(module, name):
    table = module.tables[TableId.MethodDef]
    return next(row for row in table.rows if module.heaps.string(table["Name"][row]) == name)


@pytest.mark.parametrize(("configuration", "algorithm"), [("Debug", "sha256"), ("Release", "sha1")])
@pytest.mark.parametrize("name", ["Samples.cs", "Tiny.cs"])
def test_checksums_and_embedded_source_are_those_of_the_file(configuration, algorithm, name):
    pdb = load_symbols(open_module(built_dll("PdbSamples", configuration)), Watch()).pdb
    document, content = document_named(pdb, name), (SOURCES / name).read_bytes()
    assert (document.language, document.hash_algorithm) == ("C#", algorithm)
    assert pdb.embedded_source(document) == content
    assert document.matches(content)
    assert document.matches(content.replace(b"\n", b"\r\n"))
    assert not document.matches(content + b" ")


@pytest.mark.parametrize("name", ["Page.tpl", "Page384.tpl", "Page512.tpl"])
def test_a_checksum_that_a_code_generator_declared(pdb, name):
    assert document_named(pdb, name).matches(b"abc")
    assert not document_named(pdb, name).matches(b"abd")


def test_a_document_with_no_checksum_matches_nothing(pdb):
    assert not document_named(pdb, "Größe 文.tpl").matches(b"")


def test_an_offset_in_hidden_code_belongs_to_the_line_before(module, pdb):
    row = method_named(module, "Nested")
    points = pdb.sequence_points(row)
    hidden = next(index for index, point in enumerate(points) if point.is_hidden)
    assert pdb.point_at(row, points[hidden].offset) == points[hidden - 1]
    lines = (SOURCES / "Samples.cs").read_text(encoding="utf-8").splitlines()
    assert lines[pdb.point_at(row, points[1].offset + 1).line - 1].endswith("// @first")


def test_state_machines_lead_both_ways(module, pdb):
    assert set(pdb.move_next_methods) == {method_named(module, name) for name in ("WaitAsync", "Count")}
    assert all(pdb.kickoff_methods[move_next] == kickoff for kickoff, move_next in pdb.move_next_methods.items())


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(changes=st.lists(st.tuples(st.integers(0, 2_400), st.integers(0, 255)), min_size=1, max_size=12))
def test_damage_gives_a_guided_error_or_possible_values(module, changes):
    data = bytearray(module.path.with_suffix(".pdb").read_bytes())
    for position, value in changes:
        data[position] = value
    with suppress(ToolError):
        pdb = PortablePdb(bytes(data))
        for document in pdb.documents:
            with suppress(ToolError):
                dump_document(pdb, document), document.matches(b""), pdb.methods_in(document)
        for row in module.tables[TableId.MethodDef].rows:
            with suppress(ToolError):
                assert all(min(point[2:6]) >= 0 for point in dump_method(pdb, row)["points"])
