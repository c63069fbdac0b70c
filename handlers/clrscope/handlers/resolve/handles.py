"""Short names for one build of an assembly, kept in handles.json. The format is in docs/inspection.md."""

import hashlib
import json
import os
import threading
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Stamp, stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import state_folder

FORMAT_VERSION = 1
_TICKS_AT_1970 = 621_355_968_000_000_000
_LOCK_SECONDS = 10


class PinnedFile(NamedTuple):
    path: str
    ticks: int
    length: int

    @classmethod
    def of(cls, path: Path, stamp: Stamp) -> "PinnedFile":
        return cls(str(path), stamp.modified_ns // 100 + _TICKS_AT_1970, stamp.size)


class Handle(NamedTuple):
    last_used: str
    files: tuple[PinnedFile, ...]


class HandleStore:
    """Servers may share the file: each write merges under a lock and replaces it whole."""

    def __init__(self, services: Services) -> None:
        self._options = services.options
        self._path = state_folder() / "handles.json"
        self._unsaved: dict[str, Handle] = {}
        self._lock = threading.Lock()

    def add(self, files: Sequence[PinnedFile]) -> tuple[str, str | None]:
        """The handle, and the reason if it could not be stored. The first file is the primary one."""
        lines = "\n".join("|".join(map(str, file)) for file in (files[0], *sorted(files[1:])))
        handle = "asm_" + hashlib.sha256(lines.encode("utf-8", "surrogatepass")).hexdigest()[:12]
        with self._lock:
            self._unsaved[handle] = Handle(_now(), tuple(files))
            try:
                self._save()
            except OSError as error:
                return handle, f"The handle lasts only until this server stops: {error}"
        return handle, None

    def paths(self, handle: str) -> list[Path]:
        """The primary file first. Raises if the handle is unknown or any file has changed."""
        with self._lock:
            entry = self._unsaved.get(handle)
            with falling_back(OSError):
                entry = entry or self._read()[0].get(handle)
            if entry is None:
                raise ToolError(ErrorCode.UNKNOWN_ASSEMBLY_HANDLE, f"'{handle}' is not a known handle.")
            self._unsaved[handle] = entry._replace(last_used=_now())
        _check_current(handle, entry.files)
        return [Path(file.path) for file in entry.files]

    def close(self) -> None:
        """Records which handles were used, so that those are the last to be dropped."""
        with self._lock, falling_back(OSError):
            if self._unsaved:
                self._save()

    def _read(self) -> tuple[dict[str, Handle], bool]:
        """The stored handles, and whether the file was whole."""
        try:
            text = self._path.read_bytes()
        except FileNotFoundError:
            return {}, True
        handles: dict[str, Handle] = {}

        def collect(item: dict[str, Any]) -> dict[str, Any]:
            # Called as each object closes, so the entries before any damage survive it.
            with falling_back(KeyError, TypeError, ValueError, OverflowError):
                files = [PinnedFile(str(f["path"]), int(f["lastWriteTicks"]), int(f["length"])) for f in item["files"]]
                if files:
                    handles[str(item["id"])] = Handle(str(item.get("lastUsedUtc", "")), tuple(files))
            return item

        try:
            document = json.loads(text, object_hook=collect)
            if document["version"] > FORMAT_VERSION:
                raise OSError(f"{self._path} was written by a newer clrscope.")
            return handles, len(document["handles"]) == len(handles)
        except (ValueError, KeyError, TypeError, RecursionError):
            return handles, False

    def _save(self) -> None:
        from filelock import FileLock  # Slow to import, and most calls store no handle.

        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self._path}.lock", timeout=_LOCK_SECONDS):
            stored, is_whole = self._read()
            if not is_whole:
                damaged = self._path.read_bytes()
                self._path.with_suffix(f".damaged-{hashlib.sha256(damaged).hexdigest()[:8]}.json").write_bytes(damaged)
            newest = sorted((stored | self._unsaved).items(), key=lambda item: item[1].last_used, reverse=True)
            entries = [_entry(handle, each) for handle, each in newest[: self._options.max_assembly_handles]]
            draft = self._path.with_suffix(".tmp")
            with draft.open("w", encoding="utf-8") as file:
                json.dump({"version": FORMAT_VERSION, "handles": entries}, file, indent=1)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
        self._unsaved.clear()


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def _entry(handle: str, entry: Handle) -> dict[str, Any]:
    files = [{"path": path, "lastWriteTicks": ticks, "length": length} for path, ticks, length in entry.files]
    return {"id": handle, "lastUsedUtc": entry.last_used, "files": files}


def _check_current(handle: str, files: Sequence[PinnedFile]) -> None:
    stamps = {file: stamp_of(Path(file.path)) for file in files}
    if missing := [file.path for file, stamp in stamps.items() if stamp is None]:
        message = f"{missing[0]} was deleted after {handle} was opened."
        raise ToolError(ErrorCode.STALE_ASSEMBLY_HANDLE, message, details={"missingFiles": missing})
    for file, stamp in stamps.items():
        if stamp and PinnedFile.of(Path(file.path), stamp)[1:] != file[1:]:
            raise ToolError(
                ErrorCode.STALE_ASSEMBLY_HANDLE,
                f"{file.path} changed after {handle} was opened.",
                recommended_params={
                    "assemblyPath": files[0].path,
                    "additionalAssemblies": [f.path for f in files[1:]],
                },
            )
