"""Environment variables and per-user folders."""

import contextlib
import math
import os
from pathlib import Path

import platformdirs


def variable(name: str) -> str | None:
    """`CLRSCOPE_<name>`, else the spelling that Sherlock uses."""
    return os.environ.get(f"CLRSCOPE_{name}") or os.environ.get(f"SHERLOCK_{name}") or None


def number_variable(name: str, default: float, *, allows_zero: bool = False) -> float:
    """The default, unless the variable holds a number above zero."""
    with contextlib.suppress(ValueError):
        if 0 < (number := float(variable(name) or default)) < math.inf or (allows_zero and number == 0):
            return number
    return default


def _is_on(name: str) -> bool:
    return (variable(name) or "0").strip().lower() not in ("0", "false", "no", "off")


def is_offline() -> bool:
    return _is_on("OFFLINE")


def is_inspect_only() -> bool:
    """No tool call may run the user's code, and no tool call can change that."""
    return _is_on("INSPECT_ONLY")


def state_folder() -> Path:
    """What users would miss if it were deleted."""
    chosen = variable("STATE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("clrscope", appauthor=False)


def cache_folder() -> Path:
    """What can be fetched or built again."""
    chosen = variable("CACHE_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("clrscope", appauthor=False)
