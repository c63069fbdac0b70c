"""Files from Debian packages, unpacked into the user's cache. Needs apt, but not root."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest
from filelock import FileLock

from clrscope.handlers.base.settings import cache_folder


@cache
def debian_package(name):
    """The folder that stands for `/` in the package. Skips the test, saying why, where it cannot be had."""
    root = cache_folder() / "debian" / name
    root.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{root}.lock"):
        if not root.is_dir():
            if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
                pytest.skip(f"needs Debian's {name}, and this machine has no apt")
            with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
                archive = _download(name, Path(scratch))
                subprocess.run(["dpkg-deb", "--extract", archive, Path(scratch, "root")], check=True)
                Path(scratch, "root").rename(root)
    return root


def _download(name, folder):
    result = _apt(folder, "download", name)
    if result.returncode:
        # A new machine has no package lists, and only root may write the system's.
        (folder / "lists" / "partial").mkdir(parents=True)
        own_lists = ("-o", f"Dir::State::Lists={folder / 'lists'}", "-o", f"Dir::Cache={folder}")
        _apt(folder, *own_lists, "update")
        result = _apt(folder, *own_lists, "download", name)
    if result.returncode:
        pytest.skip(f"apt could not fetch {name}: {result.stderr.strip()}")
    return next(folder.glob("*.deb"))


def _apt(folder, *arguments):
    return subprocess.run(["apt-get", *arguments], cwd=folder, capture_output=True, text=True, timeout=600)
