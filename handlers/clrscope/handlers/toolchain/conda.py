"""Installs conda-forge packages into the user's cache, with no conda."""

import asyncio
import shutil
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.settings import cache_folder, is_offline

COMPLETE = ".clrscope-complete"


def conda_prefix(package: str, version: str) -> Path:
    return cache_folder() / "conda" / f"{package}-{version}"


def installed_prefix(package: str, version: str) -> Path | None:
    prefix = conda_prefix(package, version)
    return prefix if (prefix / COMPLETE).exists() else None


def install_from_conda_forge(package: str, version: str, *, alone: bool = False) -> Path:
    """The prefix that holds the package. Blocks; safe to interrupt, repeat or run twice at once.

    `alone` leaves out its dependencies.
    """
    prefix = conda_prefix(package, version)
    if (prefix / COMPLETE).exists():
        return prefix
    if is_offline():
        raise ToolError(ErrorCode.DOWNLOAD_FAILED, f"CLRSCOPE_OFFLINE forbids fetching {package} {version}.")
    from filelock import FileLock  # Looking for .NET imports this module, and should not pay for that one.

    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not (prefix / COMPLETE).exists():
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                asyncio.run(_install(package, version, prefix, alone))
            except Exception as error:  # rattler's exceptions share no narrower base
                message = f"Could not fetch {package} {version} from conda-forge: {error}"
                raise ToolError(ErrorCode.DOWNLOAD_FAILED, message) from error
            (prefix / COMPLETE).touch()
    return prefix


async def _install(package: str, version: str, prefix: Path, alone: bool) -> None:
    import rattler  # Large, and needed only for a download.

    requirement = f"{package}={version}"
    records = await rattler.solve(["conda-forge"], [requirement], virtual_packages=rattler.VirtualPackage.detect())
    wanted = [record for record in records if not alone or record.name.normalized == package]
    await rattler.install(wanted, prefix, show_progress=False)
