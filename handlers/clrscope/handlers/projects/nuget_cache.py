"""The folder where NuGet keeps restored packages."""

import os
from pathlib import Path


def packages_folder() -> Path:
    chosen = os.environ.get("NUGET_PACKAGES")
    return Path(chosen).expanduser() if chosen else Path.home() / ".nuget" / "packages"
