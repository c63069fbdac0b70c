"""Finds the PDB that belongs to a module, or says why there is none."""

from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, inflate, is_file, read_file
from clrscope.handlers.metadata.blobs import BlobReader, decode_utf8
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import WINDOWS_PDB_MAGIC
from clrscope.handlers.metadata.pdb import PortablePdb

_CODE_VIEW, _EMBEDDED_PDB = 2, 17
_PORTABLE_CODE_VIEW = 0x504D
_REBUILD = "Rebuild with <DebugType>portable</DebugType>."


class Symbols(NamedTuple):
    pdb: PortablePdb | None
    status: Literal["embedded", "file", "missing", "windows", "mismatched", "damaged"]
    problem: str | None = None
    """A sentence for the user, when there is no `pdb`."""


def load_symbols(module: Module, watch: Watch) -> Symbols:
    """Looks in the module, then beside it. Adds the places it tried to `watch`."""
    try:
        return _load(module, watch)
    except (ToolError, ValueError, OSError) as error:
        return Symbols(None, "damaged", f"The PDB of {module.path.name} cannot be read. {error}")


def _load(module: Module, watch: Watch) -> Symbols:
    entries = list(module.image.debug_entries())
    for entry in entries:
        if entry.kind == _EMBEDDED_PDB:
            (size,) = BlobReader(entry.data).unpack("4xI")
            return Symbols(PortablePdb(inflate(entry.data[8:], size, "the embedded PDB")), "embedded")
    # A ReadyToRun image has a second entry, for its native code.
    code_views = [entry for entry in entries if entry.kind == _CODE_VIEW]
    portable = [entry for entry in code_views if entry.minor_version == _PORTABLE_CODE_VIEW]
    name = module.path.name
    if not code_views:
        return Symbols(None, "missing", f"{name} was built with no PDB. {_REBUILD}")
    entry = (portable or code_views)[0]
    # Only the file name is trusted: the recorded folder could be a network share.
    recorded = PureWindowsPath(decode_utf8(entry.data[24:].partition(b"\0")[0])).name
    candidates: list[Path] = [module.path.with_suffix(".pdb"), module.path.parent / recorded]
    result = Symbols(None, "missing", f"There is no {candidates[0].name} beside {name}. Copy it there or rebuild.")
    for path in dict.fromkeys(candidates):
        if not is_file(watch.add(path)):
            continue
        data, _ = read_file(path)
        if data.startswith(WINDOWS_PDB_MAGIC):
            return Symbols(None, "windows", f"{path.name} is a Windows PDB, which cannot be read. {_REBUILD}")
        pdb = PortablePdb(data)
        if pdb.id == entry.data[4:20] + entry.stamp.to_bytes(4, "little"):
            return Symbols(pdb, "file")
        result = Symbols(None, "mismatched", f"{path.name} is from another build of {name}. Rebuild.")
    return result
