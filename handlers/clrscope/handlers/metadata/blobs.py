"""A cursor over a blob (ECMA-335 II.23.2), and the error for bytes that make no sense."""

import struct
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError


class MalformedError(ToolError):
    """Metadata that breaks the format. Scans catch it, name the place, and go on."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            ErrorCode.INVALID_ASSEMBLY,
            f"The metadata is damaged: {problem}.",
            suggestion="Rebuild or restore the file. If it is obfuscated, use the original build.",
            details={"reason": "malformed"},
        )
        self.problem = problem


class BlobReader:
    __slots__ = ("data", "position")

    def __init__(self, data: bytes, position: int = 0) -> None:
        self.data = data
        self.position = position

    @property
    def remaining(self) -> int:
        return len(self.data) - self.position

    def byte(self) -> int:
        try:
            value = self.data[self.position]
        except IndexError:
            raise MalformedError("a blob ends early") from None
        self.position += 1
        return value

    def take(self, count: int) -> bytes:
        if not 0 <= count <= self.remaining:
            raise MalformedError("a blob ends early")
        self.position += count
        return self.data[self.position - count : self.position]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        """`layout` is a struct format, read as little-endian."""
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def unsigned(self) -> int:
        data, position = self.data, self.position
        try:
            if (first := data[position]) < 0x80:
                self.position = position + 1
                return first
            if first < 0xC0:
                self.position = position + 2
                return (first & 0x3F) << 8 | data[position + 1]
        except IndexError:
            raise MalformedError("a blob ends early") from None
        self.position += 1
        if first < 0xE0:
            return (first & 0x1F) << 24 | int.from_bytes(self.take(3), "big")
        raise MalformedError("a compressed integer is invalid")

    def signed(self) -> int:
        start = self.position
        rotated = self.unsigned()
        bits = {1: 6, 2: 13, 4: 28}[self.position - start]
        return (rotated >> 1) - (1 << bits if rotated & 1 else 0)

    def count(self) -> int:
        """A number of items that follow, each of which takes at least a byte."""
        count = self.unsigned()
        if count > len(self.data) - self.position:
            raise MalformedError("a blob counts more items than it holds")
        return count


def decode_utf8(data: bytes) -> str:
    """Compilers store a lone surrogate as three bytes, which strict UTF-8 forbids."""
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return data.decode("utf-8", "replace")


def decode_utf16(data: bytes) -> str:
    return data[: len(data) & ~1].decode("utf-16-le", "surrogatepass")
