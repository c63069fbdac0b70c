"""The PE container. This is the only module that uses dnfile."""

import logging
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import dnfile

from clrscope.handlers.metadata.blobs import BlobReader, MalformedError
from clrscope.handlers.metadata.heaps import read_streams

logging.getLogger("dnfile").setLevel(logging.ERROR)

_DEBUG_DIRECTORY, _CLR_DIRECTORY = 6, 14
_IL_ONLY, _REQUIRES_32_BITS, _PREFERS_32_BITS = 0x1, 0x2, 0x20000
_MACHINES = {
    0x14C: "x86",
    0x8664: "x64",
    0x1C4: "arm",
    0xAA64: "arm64",
    0x6264: "loongarch64",
    0x5064: "riscv64",
}
# ReadyToRun compilers XOR the machine with one of these: Windows, Linux, macOS, FreeBSD, NetBSD, SunOS.
_SYSTEM_MASKS = (0, 0x7B79, 0x4644, 0xADC4, 0x1993, 0x1992)


class NotManagedError(Exception):
    """A whole PE file with no CLR header."""


class TruncatedError(Exception):
    """A PE file that ends before its headers say it should."""


class Section(NamedTuple):
    rva: int
    size: int
    offset: int


class DebugEntry(NamedTuple):
    kind: int
    stamp: int
    minor_version: int
    data: bytes


@dataclass(frozen=True)
class Image:
    data: bytes
    sections: tuple[Section, ...]
    streams: dict[str, bytes]
    architecture: str
    is_ready_to_run: bool
    debug_directory: tuple[int, int]
    resources_rva: int

    def offset_of(self, rva: int) -> int:
        return _offset_of(self.sections, rva)

    def debug_entries(self) -> Iterator[DebugEntry]:
        rva, size = self.debug_directory
        if rva:
            table = BlobReader(self.data, self.offset_of(rva)).take(size - size % 28)
            for stamp, minor, kind, length, offset in struct.iter_unpack("<4xI2xHII4xI", table):
                yield DebugEntry(kind, stamp, minor, self.data[offset : offset + length])


def read_image(data: bytes) -> Image:
    try:
        pe = dnfile.dnPE(data=data, fast_load=True, clr_lazy_load=True)
    except Exception as error:  # pefile lets struct, index and value errors through as well as its own
        if len(data) < 1024:
            raise TruncatedError from error
        raise MalformedError(f"the PE headers cannot be read ({error})") from error
    sections = tuple(Section(s.VirtualAddress, s.SizeOfRawData, s.PointerToRawData) for s in pe.sections)
    if len(sections) < pe.FILE_HEADER.NumberOfSections or any(s.offset + s.size > len(data) for s in sections):
        raise TruncatedError
    directories = pe.OPTIONAL_HEADER.DATA_DIRECTORY
    if len(directories) <= _CLR_DIRECTORY or not directories[_CLR_DIRECTORY].VirtualAddress:
        raise NotManagedError
    try:
        # Not by dnfile, which would also lay out every table.
        header = BlobReader(data, _offset_of(sections, directories[_CLR_DIRECTORY].VirtualAddress))
        root, flags, resources, native_header = header.unpack("8xI4xI4xI36xI")
        streams = read_streams(data, _offset_of(sections, root))
    except MalformedError as error:
        raise MalformedError("the CLR header or the metadata root cannot be read") from error
    return Image(
        data=data,
        sections=sections,
        streams=streams,
        architecture=_architecture(pe.FILE_HEADER.Machine, flags),
        is_ready_to_run=bool(native_header),
        debug_directory=(directories[_DEBUG_DIRECTORY].VirtualAddress, directories[_DEBUG_DIRECTORY].Size),
        resources_rva=resources,
    )


def _offset_of(sections: tuple[Section, ...], rva: int) -> int:
    for start, size, offset in sections:
        if start <= rva < start + size:
            return rva - start + offset
    raise MalformedError(f"address {rva:#x} lies in no section")


def _architecture(machine: int, flags: int) -> str:
    name = next((_MACHINES[machine ^ mask] for mask in _SYSTEM_MASKS if machine ^ mask in _MACHINES), "unknown")
    needs_32_bits = flags & (_REQUIRES_32_BITS | _PREFERS_32_BITS) == _REQUIRES_32_BITS
    return "AnyCPU" if name == "x86" and flags & _IL_ONLY and not needs_32_bits else name
