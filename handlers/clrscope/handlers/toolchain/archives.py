"""Fetches an archive of known digest and unpacks it into a folder that is either whole or absent."""

import hashlib
import io
import shutil
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.limits import MAX_DECOMPRESSED_BYTES
from clrscope.handlers.base.monitor import Monitor

ARCHIVE_ERRORS = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
"""What reading a damaged or encrypted zip file raises."""
_MAX_ARCHIVE_BYTES = 64 * 2**20
_SILENCE_SECONDS = 30
_TOTAL_SECONDS = 600


class _Entry(NamedTuple):
    name: str
    is_executable: bool


def download(url: str, sha256: str, monitor: Monitor) -> bytes:
    import httpx2  # Most runs never fetch.

    name = url.rpartition("/")[2]
    content, total = bytearray(), None
    deadline = time.monotonic() + _TOTAL_SECONDS
    try:
        if not url.lower().startswith(("https://", "http://")):
            raise ValueError("it is not an http or https address")
        plain = {"Accept-Encoding": "identity"}
        with httpx2.stream("GET", url, headers=plain, timeout=_SILENCE_SECONDS, follow_redirects=True) as response:
            if not response.is_success:
                raise ValueError(f"HTTP Error {response.status_code}: {response.reason_phrase}")
            total = int(response.headers.get("Content-Length", 0)) or None
            for chunk in response.iter_raw():
                content += chunk
                monitor.report(len(content), total, f"Downloading {name}")
                if len(content) > _MAX_ARCHIVE_BYTES:
                    raise ValueError(f"it is larger than {_MAX_ARCHIVE_BYTES} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it took more than {_TOTAL_SECONDS} s")
    except httpx2.RemoteProtocolError as error:
        problem = f"the connection closed after {len(content)} of {total or 'its'} bytes"
        raise ToolError(ErrorCode.DOWNLOAD_FAILED, f"Could not download {url}: {problem}.") from error
    except (OSError, ValueError, ImportError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ToolError(ErrorCode.DOWNLOAD_FAILED, f"Could not download {url}: {error}.") from error
    if (actual := hashlib.sha256(content).hexdigest()) != sha256:
        raise ToolError(ErrorCode.DOWNLOAD_FAILED, f"{url} has SHA-256 {actual}, not {sha256}, and was discarded.")
    return bytes(content)


def unpack(archive: bytes, folder: Path, monitor: Monitor, rename: Callable[[str], str] = str) -> None:
    """A zip or a tar. The caller holds a lock on `folder`. Links and names that leave the folder are refused."""
    partial = folder.with_name(folder.name + ".partial")
    shutil.rmtree(partial, ignore_errors=True)
    try:
        partial.mkdir(parents=True)
        for entry, content in _zip_files(archive) if archive.startswith(b"PK") else _tar_files(archive):
            monitor.check()
            # Windows' rules on every system: they also catch drives and backslashes.
            relative = PureWindowsPath(name := rename(entry.name))
            if relative.anchor or ".." in relative.parts or ":" in name:
                raise ValueError(f"{entry.name} lies outside the archive's folder")
            path = partial.joinpath(*relative.parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o755 if entry.is_executable else 0o644)
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    except (*ARCHIVE_ERRORS, tarfile.TarError) as error:
        raise ToolError(ErrorCode.DOWNLOAD_FAILED, f"Could not unpack into {folder}: {error}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _check_size(total: int) -> None:
    if total > MAX_DECOMPRESSED_BYTES:
        raise ValueError(f"the archive unpacks to more than {MAX_DECOMPRESSED_BYTES} bytes")


def _zip_files(content: bytes) -> Iterator[tuple[_Entry, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            if not member.is_dir():
                yield _Entry(member.filename, bool(member.external_attr >> 16 & 0o100)), archive.read(member)


def _tar_files(content: bytes) -> Iterator[tuple[_Entry, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(content)) as archive:
        _check_size(sum(member.size for member in archive))
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield _Entry(member.name, bool(member.mode & 0o100)), file.read()
            elif not member.isdir():
                raise ValueError(f"{member.name} is neither a file nor a folder")
