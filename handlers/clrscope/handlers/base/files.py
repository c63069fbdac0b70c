"""Reading files whole, and noticing when they change."""

import os
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import starmap
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.limits import MAX_DECOMPRESSED_BYTES, MAX_FILE_BYTES

_READ_ATTEMPTS = 3


class Stamp(NamedTuple):
    modified_ns: int
    size: int
    changed_ns: int
    """Catches a copy that keeps the size and the modification time."""
    file_id: int
    """Catches a replacement on Windows, where `changed_ns` is the time of creation and is handed on."""


def _stamp(status: os.stat_result) -> Stamp:
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ctime_ns, status.st_ino)


def stamp_of(path: Path) -> Stamp | None:
    """None if nothing is there. A path below a file names an entry of that bundle, and has its stamp."""
    try:
        return _stamp(path.stat())
    except (OSError, ValueError):
        return _bundle_stamp(path.parent)


def _is_unchanged(path: Path, stamp: Stamp | None) -> bool:
    """`stamp_of(path) == stamp`, in half the time: each question about a workspace asks it of thousands of files."""
    try:
        status = os.stat(str(path))  # noqa: PTH116
    except (OSError, ValueError):
        return _bundle_stamp(path.parent) == stamp
    return (status.st_mtime_ns, status.st_size, status.st_ctime_ns, status.st_ino) == stamp


def _bundle_stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return _stamp(status) if stat.S_ISREG(status.st_mode) else None


def is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, never raises for a name that is too long or a folder that is closed to us."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def absolute(path: str | Path) -> Path:
    """Without `.` and `..`, and with links left as the user wrote them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def path_of_uri(uri: str) -> str | None:
    """None unless it is a `file:` URI with no other host than this one. Raises ValueError or OSError if malformed."""
    from urllib.request import url2pathname  # Slow to import.

    parts = urlsplit(uri)
    if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
        return None
    # VS Code escapes the colon of a drive, which Python 3.11 then takes for a folder.
    return url2pathname(parts.path.replace("%3A", ":").replace("%3a", ":"))


def list_folder(folder: Path) -> list[Path]:
    """Sorted, and empty if the folder cannot be listed."""
    try:
        return [folder / name for name in sorted(os.listdir(folder))]  # noqa: PTH208 - sorts faster
    except (OSError, ValueError):
        return []


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> tuple[bytes, Stamp]:
    """Reads and closes, because an open file blocks the next build on Windows. Never returns a torn read."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise ToolError(ErrorCode.INVALID_ARGUMENT, f"{path} is not a regular file.")
    for _ in range(_READ_ATTEMPTS):
        # Never fstat: on Windows its ctime is another time than that of stat, which `stamp_of` compares with.
        before = _stamp(path.stat())
        if before.size > limit:
            raise ToolError(ErrorCode.LIMIT_EXCEEDED, f"{path} has {before.size} bytes; the limit is {limit}.")
        data = path.read_bytes()
        if before == _stamp(path.stat()):
            _record_read(path, before)
            return data, before
    raise ToolError(ErrorCode.FILE_CHANGED, f"{path} is being written.")


def inflate(data: bytes, size: int, what: str) -> bytes:
    """Raw deflate data that claims to hold `size` bytes. Raises ValueError if it does not."""
    if size > MAX_DECOMPRESSED_BYTES:
        message = f"{what} unpacks to {size} bytes; the limit is {MAX_DECOMPRESSED_BYTES}."
        raise ToolError(ErrorCode.LIMIT_EXCEEDED, message)
    try:
        unpacked = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, max(size, 0) + 1)
    except zlib.error as error:
        raise ValueError(f"{what} cannot be unpacked") from error
    if len(unpacked) != size:
        raise ValueError(f"{what} does not have its declared size")
    return unpacked


class Watch:
    """The files that a result rests on, including those that were looked for and missing.

    One that is made, or found to be current, during `recording` becomes part of what that records.
    """

    def __init__(self) -> None:
        self.stamps: dict[Path, Stamp | None] = {}
        self._record()

    def add(self, path: Path, stamp: Stamp | None = None) -> Path:
        """Call before reading the file, or pass the stamp that the read gave."""
        if path not in self.stamps:
            self.stamps[path] = stamp or stamp_of(path)
        return path

    def is_current(self) -> bool:
        is_current = all(starmap(_is_unchanged, list(self.stamps.items())))
        if is_current:
            self._record()
        return is_current

    def _record(self) -> None:
        if reads := _reads.get():
            reads.watches[self] = None


class Reads:
    """Every file behind one piece of work, gathered where the files are read."""

    def __init__(self) -> None:
        self.stamps: dict[Path, Stamp | None] = {}
        self.watches: dict[Watch, None] = {}
        self.is_complete = True
        """False if the work rests on something that no stamp stands for. Such a result must not be kept."""

    def is_current(self) -> bool:
        read = Watch()
        read.stamps = dict(self.stamps)
        return self.is_complete and read.is_current() and all(each.is_current() for each in list(self.watches))

    def watch(self) -> Watch:
        """As they are now: the watch of a scope goes on growing with later calls."""
        stamps = dict(self.stamps)
        for each in list(self.watches):
            stamps |= each.stamps
        whole = Watch()
        whole.stamps = stamps
        return whole


_reads: ContextVar[Reads | None] = ContextVar("reads", default=None)


@contextmanager
def recording() -> Iterator[Reads]:
    token = _reads.set(reads := Reads())
    try:
        yield reads
    finally:
        _reads.reset(token)


def current_reads() -> Reads:
    """Of the recording that is under way."""
    reads = _reads.get()
    assert reads
    return reads


def rests_on_unknown() -> None:
    """Says that the work in hand depends on more than the files that it recorded, such as the network."""
    if reads := _reads.get():
        reads.is_complete = False


def _record_read(path: Path, stamp: Stamp) -> None:
    if reads := _reads.get():
        reads.stamps.setdefault(path, stamp)
