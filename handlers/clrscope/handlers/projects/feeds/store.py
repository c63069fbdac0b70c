"""clrscope's own package cache. It is laid out like NuGet's, with one shelf for each set of feeds.

Beside each `<shelf>/<id>/<version>/` stands a receipt, which is written last, so that a package without one is absent.
"""

import hashlib
import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import absolute, is_folder, list_folder
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.settings import cache_folder, number_variable
from clrscope.handlers.projects.feeds.nupkg import is_nuspec
from clrscope.handlers.projects.packages import Package
from clrscope.handlers.toolchain.archives import unpack

_DEFAULT_MEGABYTES = 1024
_RECEIPT = ".receipt"
_UNPACKING_ADVICE = "If the package is sound, restore it, or free some room in CLRSCOPE_CACHE_DIR."


class Receipt(NamedTuple):
    source: str
    """The feed's name, or the file."""
    digest: str
    size: int
    workspace: str
    """The folder whose nuget.config says where the dependencies come from."""


def store_folder() -> Path:
    return absolute(cache_folder() / "packages")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _receipt_path(folder: Path) -> Path:
    return folder.with_name(folder.name + _RECEIPT)


def receipt_of(folder: Path) -> Receipt | None:
    """None for a package that is not in this cache."""
    if folder.is_relative_to(store_folder()) and is_folder(folder):
        with falling_back(OSError, ValueError, TypeError):
            return Receipt(**json.loads(_receipt_path(folder).read_bytes()))
    return None


class Shelf:
    def __init__(self, key: str, workspace: Path) -> None:
        self._root = store_folder() / digest_of(key.encode("utf-8", "replace"))
        self._workspace = workspace
        self._in_use: set[Path] = set()

    def versions(self, package_id: str) -> list[str]:
        return [path.stem for path in list_folder(self._root / package_id.lower()) if path.suffix == _RECEIPT]

    def place(self, package_id: str, version: str) -> Package:
        return Package(package_id, version, self._root / package_id.lower() / version)

    def take(self, package: Package) -> Package:
        """Marks one that is here as just used."""
        self._in_use.add(package.folder)
        receipt = receipt_of(package.folder)
        with falling_back(OSError):
            if receipt and receipt.workspace != str(self._workspace):
                self._sign(package, receipt._replace(workspace=str(self._workspace)))
            os.utime(_receipt_path(package.folder))
        return package

    def put(self, package: Package, archive: bytes, source: str, monitor: Monitor) -> Package:
        """Unpacks the archive, unless that very one is here."""
        from clrscope.handlers.toolchain.locks import locked  # Slow to import.

        def rename(entry: str) -> str:
            return f"{package.id.lower()}.nuspec" if is_nuspec(entry) else unquote(entry)

        digest = digest_of(archive)
        with locked(store_folder(), monitor):
            present = receipt_of(package.folder)
            if not present or present.digest != digest:
                _receipt_path(package.folder).unlink(missing_ok=True)
                try:
                    unpack(archive, package.folder, monitor, rename)
                except ToolError as error:
                    message = f"{package.id} {package.version} from {source} is not usable. {error.message}"
                    raise ToolError(ErrorCode.FEED_UNAVAILABLE, message, suggestion=_UNPACKING_ADVICE) from None
                size = sum(path.stat().st_size for path in package.folder.rglob("*"))
                self._sign(package, Receipt(source, digest, size, str(self._workspace)))
                _evict({*self._in_use, package.folder})
        return self.take(package)

    def _sign(self, package: Package, receipt: Receipt) -> None:
        _receipt_path(package.folder).write_text(json.dumps(receipt._asdict()), encoding="utf-8")


def _evict(in_use: set[Path]) -> None:
    """Removes the least recently used packages until the cache is within its bound."""
    receipts = sorted(store_folder().glob(f"*/*/*{_RECEIPT}"), key=lambda path: path.stat().st_mtime_ns)
    sizes = {path.with_suffix(""): found.size for path in receipts if (found := receipt_of(path.with_suffix("")))}
    excess = sum(sizes.values()) - number_variable("PACKAGE_CACHE_MB", _DEFAULT_MEGABYTES) * 2**20
    for folder, size in sizes.items():
        if excess > 0 and folder not in in_use:
            _receipt_path(folder).unlink()
            shutil.rmtree(folder, ignore_errors=True)
            excess -= size
