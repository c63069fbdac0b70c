"""One fuzz target per parser: a function that takes any bytes, and seeds from our own fixtures.

A target may raise ToolError. Anything else is a fault.
"""

import asyncio
import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.analysis.il.listing import Listing
from clrscope.handlers.analysis.traces.parsing import parse_trace
from clrscope.handlers.debug.adapter.dap import read_message
from clrscope.handlers.metadata.attributes import attribute_at
from clrscope.handlers.metadata.bodies import code_span, read_body
from clrscope.handlers.metadata.bundles import MARKER, bundle_entries, read_entry
from clrscope.handlers.metadata.image import NotManagedError, Section, TruncatedError, read_image
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.pdb import PortablePdb
from clrscope.handlers.metadata.schema import TableId
from clrscope.handlers.present.attribute_shapes import attr_shape
from clrscope.handlers.present.type_shapes import type_info
from clrscope.handlers.types.applied_attributes import AppliedAttribute
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.attribute_text import attribute_text
from clrscope.handlers.types.csharp.declarations import long_signature
from clrscope.handlers.types.docs.ids import doc_id
from clrscope.handlers.types.surface import declared_members, inherited_members
from tests.support.assemblies import open_assembly
from tests.support.builds import built_dll
from tests.support.bundles import shop_bundle
from tests.support.dotnet import run_dotnet


class Target(NamedTuple):
    run: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]


@cache
def _shop():
    return open_assembly(built_dll("Shop"))


@cache
def _core():
    return open_module(built_dll("Shop").with_name("Shop.Core.dll"))


def _changed(module, **image):
    """A copy of a fixture with part of its image replaced. Its references resolve as the fixture's do."""
    return Assembly(_shop().scope, Module(module.path, module.stamp, replace(module.image, **image)))


def _with_blob(table, column, data):
    """Shop, with the rest of `data` as the blob of the row that its first byte picks."""
    module = _shop().module
    row, blob = 1 + data[0] % module.tables.count(table) if data else 1, data[1:0x4000]
    heap = module.heaps.blobs + (0x8000 | len(blob)).to_bytes(2, "big") + blob
    assembly = _changed(module, streams={**module.image.streams, "#Blob": heap})
    assembly.module.tables[table][column][row] = len(module.heaps.blobs)
    return assembly, row


def _blob_seeds(table, column):
    module = _shop().module
    cells = module.tables[table][column][1:257]
    return [bytes([index]) + module.heaps.blob(cell) for index, cell in enumerate(cells)]


def image(data):
    try:
        list(Module(_core().path, _core().stamp, read_image(data)).image.debug_entries())
    except (TruncatedError, NotManagedError):
        return


def tables(data):
    assembly = _changed(_core(), streams={**_core().image.streams, "#~": data})
    for definition in assembly.types[:20]:
        type_info(definition)
        for member in (*declared_members(definition), *inherited_members(definition)):
            long_signature(member)
            doc_id(member)


def signature(data):
    assembly, row = _with_blob(TableId.MethodDef, "Signature", data)
    return long_signature(assembly.method_at(row)), doc_id(assembly.method_at(row))


def attribute(data):
    assembly, row = _with_blob(TableId.CustomAttribute, "Value", data)
    raw = attribute_at(assembly.module, row)
    raw.arguments()
    applied = AppliedAttribute(raw.type, raw.arguments(assembly.enum_storage))
    owner = assembly.module.tables[TableId.CustomAttribute].token("Parent", row)
    if owner >> 24 in (TableId.Field, TableId.MethodDef, TableId.Property):
        long_signature(assembly.member_at(owner))
    return attribute_text(applied, assembly), attr_shape(applied, assembly)


def il(data):
    module = _shop().module
    rva = module.tables[TableId.MethodDef]["Rva"][1]
    assembly = _changed(module, data=data, sections=(Section(rva, len(data), 0),))
    assembly.symbols = _shop().symbols
    return list(Listing(assembly.method_at(1), read_body(assembly.module, 1), str).lines())


def _il_seeds():
    module = _shop().module
    headers = [module.image.offset_of(rva) for rva in module.tables[TableId.MethodDef]["Rva"] if rva]
    return [module.image.data[start : code_span(module.image.data, start)[1] + 64] for start in headers]


def pdb(data):
    symbols = PortablePdb(data)
    for document in symbols.documents[:8]:
        symbols.embedded_source(document)
        symbols.source_link_url(document)
        for method in symbols.methods_in(document)[:30]:
            symbols.sequence_points(method)
            symbols.local_variables(method)
    return symbols.move_next_methods


def bundle(data):
    return [read_entry(data, entry) for entry in bundle_entries(data)]


def _bundle_seeds():
    """A real manifest without the launcher and the files, which would only dilute the mutations."""
    with tempfile.TemporaryDirectory() as folder:
        whole = shop_bundle(Path(folder), "compress").read_bytes()
    marker = whole.index(MARKER)
    manifest = whole[int.from_bytes(whole[marker - 8 : marker], "little") :]
    return [(40).to_bytes(8, "little") + MARKER + manifest]


def dap(data):
    async def read_all():
        stream = asyncio.StreamReader()
        stream.feed_data(data)
        stream.feed_eof()
        while await read_message(stream):
            pass

    asyncio.run(read_all())


def _dap_seeds():
    body = json.dumps({"type": "event", "event": "output", "body": {"output": "é\n"}}, ensure_ascii=False).encode()
    return [b"Content-Length: %d\r\n\r\n%s" % (len(body), body) * 2]


def _trace_seeds():
    """What the runtime prints for a real crash, plain and as a JSON log line."""
    trace = run_dotnet(built_dll("Bundle"), check=False).stderr
    return [trace.encode(), json.dumps({"time": "12:00", "exception": trace}).encode()]


TARGETS = {
    "image": Target(image, lambda: [_core().image.data]),
    "tables": Target(tables, lambda: [_core().image.streams["#~"]]),
    "signature": Target(signature, lambda: _blob_seeds(TableId.MethodDef, "Signature")),
    "attribute": Target(attribute, lambda: _blob_seeds(TableId.CustomAttribute, "Value")),
    "il": Target(il, _il_seeds),
    "pdb": Target(pdb, lambda: [built_dll("Shop").with_suffix(".pdb").read_bytes()]),
    "bundle": Target(bundle, _bundle_seeds),
    "trace": Target(lambda data: parse_trace(data.decode("utf-8", "replace")), _trace_seeds),
    "dap": Target(dap, _dap_seeds),
}
