"""Embedded resources (ECMA-335 II.22.24), and the strings in a `.resources` file that a .resx becomes."""

from collections.abc import Iterator

from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf8, decode_utf16
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId

_MAGIC = 0xBEEFCACE
_STRING_CODE = 1
_STRINGS_SUFFIX = ".resources"


def resource_rows(module: Module) -> dict[str, int]:
    """By name, those whose bytes are in this file."""
    table = module.tables[TableId.ManifestResource]
    return {module.heaps.string(table["Name"][row]): row for row in table.rows if not table["Implementation"][row]}


def resource_bytes(module: Module, row: int) -> bytes:
    image = module.image
    start = image.offset_of(image.resources_rva) + module.tables[TableId.ManifestResource]["Offset"][row]
    reader = BlobReader(image.data, start)
    return reader.take(reader.unpack("I")[0])


def holds_strings(name: str) -> bool:
    return name.endswith(_STRINGS_SUFFIX)


def resource_strings(data: bytes) -> Iterator[tuple[str, str]]:
    """Each key whose value is a string. The format is that of System.Resources.ResourceReader."""
    reader = BlobReader(data)
    magic, header_size = reader.unpack("I4xI")
    if magic != _MAGIC:
        raise MalformedError("a .resources file has no header")
    reader.take(header_size)
    version, count, type_count = reader.unpack("III")
    type_names = [_sized(reader) for _ in range(min(type_count, reader.remaining))]
    reader.take(-reader.position % 8 + 4 * count)  # Padding, then the hashes of the keys.
    positions = reader.unpack(f"{count}I")
    (values_start,) = reader.unpack("I")
    codes = {_STRING_CODE} if version > 1 else {i for i, n in enumerate(type_names) if n.startswith(b"System.String,")}
    budget = 2 * len(data)
    for position in positions:
        entry = BlobReader(data, reader.position + position)
        key = _sized(entry)
        value = BlobReader(data, values_start + entry.unpack("I")[0])
        text = _sized(value) if _number(value) in codes else None
        if (budget := budget - len(key) - len(text or b"")) < 0:
            raise MalformedError("the entries of a .resources file overlap")
        if text is not None:
            yield decode_utf16(key), decode_utf8(text)


def _number(reader: BlobReader) -> int:
    """Seven bits to a byte, lowest first, as BinaryWriter has it."""
    value = 0
    for shift in range(0, 35, 7):
        byte = reader.byte()
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value
    raise MalformedError("a length in a .resources file is too long")


def _sized(reader: BlobReader) -> bytes:
    return reader.take(_number(reader))
