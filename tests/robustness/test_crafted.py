"""Cycles, huge counts and cut heaps get InvalidAssembly or a partial answer, from a server capped at 1 GiB."""

import shutil
import sys

import psutil
import pytest

from clrscope.handlers.metadata.schema import TableId, row_of
from tests.robustness.crafting import Crafted
from tests.support.raw_server import RawServer


def cyclic_bases(file):
    base, derived = file.type_token("Shop.OrderRepository"), file.type_token("Shop.CachedOrderRepository")
    file.set_cell(TableId.TypeDef, "Extends", row_of(base), derived)


def cyclic_nesting(file):
    table = file.module.tables[TableId.NestedClass]
    file.set_cell(table.id, "Enclosing", 1, table["Nested"][1])


def cyclic_type_reference(file):
    for row in file.module.tables[TableId.TypeRef].rows:
        file.set_cell(TableId.TypeRef, "Scope", row, TableId.TypeRef << 24 | row)


def huge_row_count(file):
    file.write(file.stream("#~") + 28, 0xFFFFFF, 4)


def huge_stream_count(file):
    root = file.data.index(b"BSJB")
    file.write(root + 16 + file.data[root + 12] + 2, 0xFFFF, 2)


def with_signature(content):
    def craft(file):
        index = file.set_blob(content)
        for row in file.module.tables[TableId.MethodDef].rows:
            file.set_cell(TableId.MethodDef, "Signature", row, index)

    return craft


CRAFTS = {
    "cyclic bases": cyclic_bases,
    "cyclic nesting": cyclic_nesting,
    "cyclic type references": cyclic_type_reference,
    "huge row count": huge_row_count,
    "huge stream count": huge_stream_count,
    "huge parameter count": with_signature(b"\x00\xdf\xff\xff\xff\x01"),
    "deep signature": with_signature(b"\x00\x00" + b"\x1d" * 1500 + b"\x08"),
    "cut string heap": lambda file: file.set_stream_size("#Strings", 400),
    "cut blob heap": lambda file: file.set_stream_size("#Blob", 40),
    "cut tables": lambda file: file.set_stream_size("#~", 400),
}
CALLS = [
    ("get_types_from_assembly", {"projection": "full"}),
    ("get_type_hierarchy", {"typeName": "OrderRepository", "format": "mermaid"}),
    ("get_type_members", {"typeName": "OrderRepository", "includeInherited": True, "projection": "full"}),
    ("search_members", {"nameContains": "e", "includeNonPublic": True}),
    ("get_xml_docs_for_member", {"typeName": "OrderRepository", "memberName": "Find"}),
    ("find_implementations_of", {"typeName": "System.IDisposable"}),
    ("find_references_to", {"typeName": "Shop.Order", "analysisDepth": "il"}),
    ("get_method_il", {"typeName": "Order", "methodName": "Add"}),
]


@pytest.fixture(scope="module")
def capped():
    with RawServer() as server:
        if sys.platform == "linux":
            psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (2**30, 2**30))
        yield server


def save(file, folder, name="Shop.dll"):
    for sibling in file.module.path.parent.glob("Shop*"):
        shutil.copy(sibling, folder)
    (folder / name).write_bytes(file.data)
    return folder / name


@pytest.mark.parametrize("name", CRAFTS)
def test_the_damage_is_reported_and_nothing_crashes(capped, shop, tmp_path, name):
    file = Crafted(shop)
    CRAFTS[name](file)
    path = save(file, tmp_path)
    replies = [capped.envelope(tool, assemblyPath=path, **arguments) for tool, arguments in CALLS]
    codes = {reply.get("code") for reply in replies}
    assert "InvalidAssembly" in codes
    assert codes <= {"InvalidAssembly", None}


def test_cyclic_forwarders(capped, shop, tmp_path):
    """Shop forwards Moved to Shop.Core, which is here a copy of Shop under another name that forwards it again."""
    path = save(Crafted(shop), tmp_path)
    other = Crafted(shop)
    other.set_cell(TableId.Assembly, "Name", 1, other.module.tables[TableId.TypeDef]["Name"][2])
    (tmp_path / "Shop.Core.dll").write_bytes(other.data)
    reply = capped.envelope("get_type_info", assemblyPath=path, typeName="Moved")
    assert (reply["code"], "cycle" in reply["message"]) == ("InvalidAssembly", True)


def test_control_characters_in_names_stay_text(server, shop, tmp_path):
    path = tmp_path / "Shop.dll"
    edits = {b"Cached": b'"]\n\x1b<`', b"Rush": b"\xed\xa0\x80h", b"Stock": b"St\xffck"}
    content = shop.read_bytes()
    for old, new in edits.items():
        content = content.replace(old, new)
    path.write_bytes(content)
    listed = server.run("call_tool", "get_types_from_assembly", {"assemblyPath": str(path)})
    assert 'Shop."]\n\x1b<`OrderRepository' in [each["FullName"] for each in listed.structured_content["data"]["types"]]
    assert all(link.uri.isascii() and link.uri.isprintable() for link in listed.content[1:])
    hits = server.all_pages("search_members", "results", assemblyPath=path, nameContains="h", memberKinds="method")
    assert "\\ud800h" in [hit["name"] for hit in hits]
    assert (
        server.data("search_members", assemblyPath=path, nameContains="\ufffdck")["results"][0]["name"] == "St\ufffdck"
    )
    diagram = server.data(
        "get_type_hierarchy",
        assemblyPath=path,
        typeName="OrderRepository",
        format="mermaid",
        additionalAssemblies=[path],
    )["diagram"]
    (line,) = (each for each in diagram.split("\n") if "#34;" in each)
    assert line.count('"') == 2
    assert not set(line.split('"')[1]) & set("]<>`%\x1b")
