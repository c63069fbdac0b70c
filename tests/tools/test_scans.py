"""Scans over damaged files and hostile names, with progress and cancellation."""

import random
import re
import struct

import anyio
import pytest

from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import catalogue
from clrscope.handlers.metadata.bodies import code_span
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.server.dispatch import Dispatcher
from clrscope.handlers.types.references import methods_named
from tests.support.assemblies import open_assembly
from tests.support.dotnet import runtime_folder

SCANS = {
    "find_implementations_of": {"typeName": "IHandler<>"},
    "find_methods_returning": {"typeName": "Ledger"},
    "find_extension_methods_for": {"typeName": "List<>"},
    "find_references_to": {"typeName": "Audit", "analysisDepth": "il"},
    "find_callers": {"typeName": "Audit", "memberName": "Log"},
    "search_strings": {"textContains": "iterator"},
}
DIRECT = {"typeName": "Authors", "methodName": "Direct"}
ROUNDS = 25


def replace_code(path, type_name, method, code):
    """Overwrites the start of a body."""
    assembly = open_assembly(path)
    image = assembly.module.image
    (found,) = methods_named(assembly.own_type(type_name), method)
    start, _ = code_span(image.data, image.offset_of(found.body_rva))
    path.write_bytes(image.data[:start] + code + image.data[start + len(code) :])


@pytest.mark.parametrize("tool", SCANS)
def test_an_unreadable_file_is_named_and_the_scan_goes_on(server, calls, calls_copy, tool):
    broken = calls_copy.with_name("Broken.dll")
    broken.write_bytes(calls.read_bytes()[:2000])
    core = calls_copy.with_name("Calls.Core.dll")
    data = server.data(tool, assemblyPath=core, additionalAssemblies=[calls_copy.parent], **SCANS[tool])
    assert [each["path"] for each in data["unreadable"]] == [str(broken)]
    assert data["total"] >= server.data(tool, assemblyPath=calls, **SCANS[tool])["total"] > 0


@pytest.mark.parametrize(
    ("code", "problem"),
    [(b"\xa6", "unknown opcode"), (b"\x45\xff\xff\xff\x7f", "cut short"), (b"\x28\xff\xff\xff\x06", "invalid token")],
)
def test_an_unreadable_body_is_named_and_the_scan_goes_on(server, calls_copy, code, problem):
    replace_code(calls_copy, "Calls.Authors", "Direct", code)
    for tool in ("find_references_to", "find_callers", "search_strings", "get_method_calls"):
        data = server.data(tool, assemblyPath=calls_copy, **SCANS.get(tool, DIRECT))
        (entry,) = data["unreadable"]
        assert "Calls.Authors.Direct" in entry["problem"]
        assert problem in entry["problem"]
        assert tool not in SCANS or "Iterator" in [each["memberName"] for each in data["results"]]
    assert "unreadable" in server.data("get_method_il", assemblyPath=calls_copy, **DIRECT)["source"].lower()


@pytest.mark.parametrize("name", ['"]-->x', "a\nend;", "\x01\x7f`%%{", "<b>&#x", "\\|(){}", "\u202e\u2028"])
def test_any_name_stays_text_in_a_diagram_and_a_listing(server, calls_copy, name):
    calls_copy.write_bytes(calls_copy.read_bytes().replace(b"\0Direct\0", b"\0" + name.encode() + b"\0"))
    asked = {"assemblyPath": calls_copy, "typeName": "Authors", "methodName": "Guarded"}
    head, *lines = server.data("get_method_calls", **asked, format="mermaid", depth=2)["diagram"].splitlines()
    statement = r'n\d+\["(?:[\w .,+?]|#\d+;)+"\]|n\d+ --> n\d+|classDef external [\w :-]+|class [n\d,]+ external'
    assert head == "flowchart LR"
    assert [line for line in lines if not re.fullmatch(statement, line.strip())] == []
    visible = "".join(each if each.isprintable() else f"\\u{ord(each):04x}" for each in name)
    labels = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), line) for line in lines]
    assert f'    n1["Calls.Authors.{visible}"]' in labels
    assert f"Calls.Authors::{visible}()\n" in server.data("get_method_il", **asked)["source"]


def test_one_damaged_base_type_costs_only_its_own_subtypes(server, calls_copy):
    core = calls_copy.with_name("Calls.Core.dll")
    assembly = open_assembly(core)
    table, store = assembly.module.tables[TableId.TypeDef], assembly.own_type("Calls.Core.StoreBase`1")
    head = struct.pack("<IHH", store.flags, store.cell("Name"), store.cell("Namespace"))
    extends, itself = (
        struct.pack("<H", cell) for cell in (store.cell("Extends"), table.encode("Extends", store.token))
    )
    core.write_bytes(core.read_bytes().replace(head + extends, head + itself))
    data = server.data("find_implementations_of", assemblyPath=calls_copy, typeName="IHandler<>")
    assert data["total"] == 2
    assert "form a cycle" in data["unreadable"][0]["problem"]


def dispatch(tool, arguments, monitor=None):
    async def run():
        return await Dispatcher(Services()).call(catalogue().tools[tool], arguments, monitor)

    return anyio.run(run)


def test_a_client_hears_progress(server, calls_copy):
    """Of a copy, since the project beside a build is read first, unless the server already knows it."""
    heard = []

    async def listen(done, total, message):
        heard.append((done, total, message))

    arguments = {"assemblyPath": str(calls_copy), "additionalAssemblies": [str(calls_copy.parent)], "noCache": True}
    server.run("call_tool", "find_callers", arguments | SCANS["find_callers"], progress_callback=listen)
    server.run("list_tools")
    assert heard[0][::2] == (0, "Calls.dll")


@pytest.mark.parametrize("tool", SCANS)
def test_a_cancelled_scan_opens_no_more_files(calls, tool, monkeypatch):
    opened = []
    monitor = Monitor(lambda *_: monitor.cancel())
    monkeypatch.setattr("clrscope.handlers.types.library.open_module", lambda p: opened.append(p) or open_module(p))
    arguments = {"assemblyPath": str(calls), "additionalAssemblies": [str(runtime_folder())], **SCANS[tool]}
    assert "cancelled" in dispatch(tool, arguments, monitor).envelope["message"]
    assert len(opened) < 20


def test_random_damage_never_gives_an_internal_error(calls, calls_copy):
    original, dice = calls.read_bytes(), random.Random(4)
    questions = [
        *SCANS.items(),
        ("find_callers", {"typeName": "Ledger", "memberName": "Save", "projection": "full"}),
        ("find_references_to", {"typeName": "Voucher", "analysisDepth": "il", "projection": "full"}),
        ("get_method_calls", {"typeName": "Authors", "methodName": "Nested", "format": "mermaid", "depth": 3}),
        ("get_method_il", {"typeName": "Authors", "methodName": "Guarded"}),
    ]

    async def run():
        dispatcher, answered = Dispatcher(Services()), 0
        for number in range(ROUNDS):
            data = bytearray(original)
            for position in dice.sample(range(600, original.index(b"#Strings") + 12_000), 12):
                data[position] = dice.randrange(256)
            path = calls_copy.with_name(f"Damaged{number}.dll")
            path.write_bytes(data)
            for tool, arguments in questions:
                reply = await dispatcher.call(catalogue().tools[tool], {"assemblyPath": str(path), **arguments})
                assert reply.envelope.get("code") != "InternalError", (number, reply.envelope)
                answered += not reply.is_error
        return answered

    assert anyio.run(run) > ROUNDS
