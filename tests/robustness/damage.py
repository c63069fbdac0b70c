"""Kinds of damage to the Shop fixture, the calls that meet them, and a server with capped memory to ask."""

import shutil
import sys

import psutil

from clrscope.handlers.metadata.schema import TableId, row_of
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


def save(file, folder):
    for sibling in file.module.path.parent.glob("Shop*"):
        shutil.copy(sibling, folder)
    path = folder / "Shop.dll"
    path.write_bytes(file.data)
    return path


def capped_server():
    server = RawServer()
    if sys.platform == "linux":
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (2**30, 2**30))
    return server
