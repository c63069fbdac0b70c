"""Finds the PDB that belongs to a module, or says why there is none."""

from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, inflate, is_file, read_file
from clrscope.handlers.metadata.blobs import BlobReader, MalformedError, decode_utf8
from clrscope.handlers.metadata.image import DebugEntry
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
        entries = list(module.image.debug_entries())
        for entry in entries:
            if entry.kind == _EMBEDDED_PDB:
                (size,) = BlobReader(entry.data).unpack("4xI")
                return Symbols(_checked(PortablePdb(inflate(entry.data[8:], size, "the embedded PDB"))), "embedded")
    except (ToolError, ValueError) as error:
        return _damaged(f"The PDB inside {module.path.name}", error)
    return _beside(module, [entry for entry in entries if entry.kind == _CODE_VIEW], watch)


def _beside(module: Module, code_views: list[DebugEntry], watch: Watch) -> Symbols:
    name = module.path.name
    if not code_views:
        return Symbols(None, "missing", f"{name} was built with no PDB. {_REBUILD}")
    # A ReadyToRun image has a second entry, for its native code.
    entry = next((each for each in code_views if each.minor_version == _PORTABLE_CODE_VIEW), None)
    if entry is None:
        return Symbols(None, "windows", f"{name} was built with a Windows PDB, which cannot be read. {_REBUILD}")
    # Only the file name is trusted: the recorded folder could be a network share.
    recorded = PureWindowsPath(decode_utf8(entry.data[24:].partition(b"\0")[0])).name
    names = [module.path.with_suffix(".pdb").name, recorded]
    # The PDBs of a single-file app lie beside the bundle.
    folder = module.path.parent.parent if is_file(module.path.parent) else module.path.parent
    expected_id = entry.data[4:20] + entry.stamp.to_bytes(4, "little")
    result = Symbols(None, "missing", f"There is no {names[0]} beside {name}. Copy it there or rebuild.")
    for path in (folder / each for each in dict.fromkeys(names)):
        if result.pdb is None and is_file(watch.add(path)):
            result = _from_file(path, expected_id, name)
    return result


def _from_file(path: Path, expected_id: bytes, module_name: str) -> Symbols:
    try:
        data, _ = read_file(path)
        if data.startswith(WINDOWS_PDB_MAGIC):
            return Symbols(None, "windows", f"{path.name} is a Windows PDB, which cannot be read. {_REBUILD}")
        pdb = PortablePdb(data)
        if pdb.id != expected_id:
            return Symbols(None, "mismatched", f"{path.name} is from another build of {module_name}. Rebuild.")
        return Symbols(_checked(pdb), "file")
    except (ToolError, OSError) as error:
        return _damaged(path.name, error)


def _checked(pdb: PortablePdb) -> PortablePdb:
    """Every use starts from the documents, so damage there should not pass for damage to the assembly."""
    _ = pdb.documents
    return pdb


def _damaged(what: str, error: Exception) -> Symbols:
    cause = error.problem if isinstance(error, MalformedError) else str(error).rstrip(".")
    return Symbols(None, "damaged", f"{what} cannot be read: {cause}. Rebuild.")
