"""Single-file bundles: an apphost with files and a manifest appended."""

from typing import NamedTuple

from clrscope.handlers.base.files import inflate
from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf8

# Every apphost holds this marker. The eight bytes before it locate the manifest, or are zero.
MARKER = bytes.fromhex("8b1202b96a612038727b930214d7a03213f5b9e6efae3318ee3b2dce24b36aae")
_ASSEMBLY_ENTRY = 1


class BundleEntry(NamedTuple):
    name: str
    is_assembly: bool
    offset: int
    size: int
    compressed_size: int


def is_apphost(data: bytes) -> bool:
    return MARKER in data


def bundle_entries(data: bytes) -> list[BundleEntry]:
    """Empty for a file that is not a bundle."""
    marker = data.find(MARKER)
    manifest = int.from_bytes(data[marker - 8 : marker], "little") if marker >= 8 else 0
    if not manifest:
        return []
    reader = BlobReader(data, manifest)
    major, count = reader.unpack("I4xI")
    _text(reader)  # The bundle's id.
    if major >= 2:
        reader.take(40)  # Where deps.json and runtimeconfig.json are, and flags.
    entries = []
    for _ in range(count):
        offset, size = reader.unpack("QQ")
        compressed_size = reader.unpack("Q")[0] if major >= 6 else 0
        is_assembly = reader.byte() == _ASSEMBLY_ENTRY
        entries.append(BundleEntry(_text(reader), is_assembly, offset, size, compressed_size))
    return entries


def read_entry(data: bytes, entry: BundleEntry) -> bytes:
    stored = BlobReader(data, entry.offset).take(entry.compressed_size or entry.size)
    try:
        return inflate(stored, entry.size, entry.name) if entry.compressed_size else stored
    except ValueError as error:
        raise MalformedError(str(error)) from error


def _text(reader: BlobReader) -> str:
    length = reader.byte()
    if length & 0x80:
        length = length & 0x7F | reader.byte() << 7
    return decode_utf8(reader.take(length))
