"""Cycles, huge counts and cut heaps get InvalidAssembly or a partial answer, from a server capped at 1 GiB."""

import pytest

from clrscope.handlers.metadata.schema import TableId
from tests.robustness.crafting import Crafted
from tests.robustness.damage import CALLS, CRAFTS, capped_server, save


@pytest.fixture(scope="module")
def capped():
    with capped_server() as server:
        yield server


@pytest.mark.parametrize("name", CRAFTS)
def test_the_damage_is_reported_and_nothing_crashes(capped, shop, tmp_path, name):
    file = Crafted(shop)
    CRAFTS[name](file)
    path = save(file, tmp_path)
    replies = [capped.envelope(tool, assemblyPath=path, **arguments) for tool, arguments in CALLS]
    codes = {reply.get("code") for reply in replies}
    assert "InvalidAssembly" in codes
    assert codes <= {"InvalidAssembly", None}


def test_a_huge_count_of_type_parameters_allocates_nothing(capped, shop, tmp_path):
    file = Crafted(shop)
    module, table = file.module, file.module.tables[TableId.MethodDef]
    blob = file.set_blob(b"\x10\xdf\xff\xff\xff\x01\x0e\x03")  # string M<2**29 - 1 parameters>(char)
    rows = [row for row in table.rows if module.heaps.string(table["Name"][row]) == "Twice"]
    for row in rows:
        file.set_cell(table.id, "Signature", row, blob)
    path = save(file, tmp_path)
    hit = capped.envelope("search_members", assemblyPath=path, nameContains="Twice")["data"]["results"][0]
    listed = capped.envelope("get_type_members", assemblyPath=path, typeName=hit["declaringType"], nameContains="Twice")
    assert "string Twice(char c)" in listed["data"]["members"][0]["signature"]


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
