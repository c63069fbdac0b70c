"""The string, blob, GUID and user-string heaps (ECMA-335 II.24.2)."""

from collections.abc import Iterable, Mapping
from uuid import UUID

from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf8, decode_utf16

_MAX_STREAMS = 32
"""Each is copied, so 65,535 of them could exhaust memory."""


def read_streams(data: bytes, root: int = 0) -> dict[str, bytes]:
    """From the metadata root (ECMA-335 II.24.2.1) at that position of an assembly or a PDB."""
    reader = BlobReader(data, root)
    magic, version_length = reader.unpack("4s8xI")
    if magic != b"BSJB":
        raise MalformedError("there is no metadata root")
    reader.take(version_length)
    if (count := reader.unpack("2xH")[0]) > _MAX_STREAMS:
        raise MalformedError("the metadata root lists too many streams")
    streams = {}
    for _ in range(count):
        offset, size = reader.unpack("II")
        name = data[reader.position : reader.position + 32].partition(b"\0")[0]
        reader.take(len(name) // 4 * 4 + 4)
        streams[name.decode("latin-1")] = BlobReader(data, root + offset).take(size)
    return streams


class Heaps:
    def __init__(self, streams: Mapping[str, bytes]) -> None:
        self.strings = streams.get("#Strings", b"\0")
        self.blobs = streams.get("#Blob", b"\0")
        self.guids = streams.get("#GUID", b"")
        self.user_strings = streams.get("#US", b"\0")
        # Offsets into the bytes hold for the text only if all of it is ASCII.
        self._text = self.strings.decode("ascii") if self.strings.isascii() else None

    def string(self, index: int) -> str:
        end = self.strings.find(0, index)
        if end < 0:
            raise MalformedError("a name lies outside the string heap")
        return self._text[index:end] if self._text else decode_utf8(self.strings[index:end])

    def strings_at(self, indexes: Iterable[int]) -> list[str]:
        """Several times quicker than `string` for a whole column."""
        if not self._text:
            return [self.string(index) for index in indexes]
        text, find = self._text, self._text.index
        try:
            return [text[index : find("\0", index)] for index in indexes]
        except ValueError:
            raise MalformedError("a name lies outside the string heap") from None

    def blob(self, index: int) -> bytes:
        if index < len(self.blobs) and (size := self.blobs[index]) < 0x80 and index + size < len(self.blobs):
            return self.blobs[index + 1 : index + 1 + size]  # Nearly all are this short.
        reader = BlobReader(self.blobs, index)
        return reader.take(reader.unsigned())

    def guid(self, index: int) -> UUID:
        if index * 16 > len(self.guids):
            raise MalformedError("a GUID lies outside its heap")
        return UUID(bytes_le=self.guids[index * 16 - 16 : index * 16]) if index else UUID(int=0)

    def user_string(self, index: int) -> str:
        reader = BlobReader(self.user_strings, index)
        return decode_utf16(reader.take(reader.unsigned()))
