"""Process-wide settings for a server that must start quickly and may run for long."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""At the default of 700, rendering one page sets off a dozen collections. `Library` frees what is large."""
_M_ARENA_MAX = -8


@contextmanager
def permanent_allocations() -> Iterator[None]:
    """For imports. They make no garbage, and looking for some would cost as much as preloading the tools does."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()


@contextmanager
def deferred_validators() -> Iterator[None]:
    """For importing `mcp`, which would build validators for hundreds of models. A stdio server uses few of them."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    try:
        yield
    finally:
        del BaseModel.model_config["defer_build"]


def share_one_heap() -> None:
    """glibc gives each thread a heap, and each grows to the size of the cache as calls move between threads."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)
