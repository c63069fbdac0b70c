"""Opens a file as a module, or says exactly what it is instead."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.files import Stamp, is_file, is_folder, list_folder, read_file, stamp_of
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.bundles import bundle_entries, is_apphost, read_entry
from clrscope.handlers.metadata.image import NotManagedError, TruncatedError, read_image
from clrscope.handlers.metadata.module import Module

ASSEMBLY_SUFFIXES = (".dll", ".exe", ".winmd")
WINDOWS_PDB_MAGIC = b"Microsoft C/C++ MSF"
PORTABLE_PDB_MAGIC = b"BSJB"

_NATIVE_MAGIC = (b"MZ", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_USE_THE_DLL = "Pass the managed .dll that the build wrote; find_assembly_by_file_name locates it."


def open_module(path: Path) -> Module:
    data, stamp = _read(path)
    if not data:
        raise _refusal(f"{path} is empty.", "empty", "Wait for the build or the copy to finish, or rebuild.")
    if not data.startswith(b"MZ"):
        raise _not_an_assembly(path, data)
    try:
        return Module(path, stamp, read_image(data))
    except TruncatedError:
        message = f"{path} is truncated: it ends after {len(data)} bytes, before its headers say it should."
        raise _refusal(message, "truncated", "Wait for the build or the copy to finish, or rebuild.") from None
    except NotManagedError:
        raise _not_an_assembly(path, data) from None
    except MalformedError as error:
        raise _refusal(f"{path} is damaged: {error.problem}.", "malformed", error.suggestion) from error


def assemblies_in(folder: Path) -> list[Path]:
    """The files of a folder, or the entries of a bundle, that are named like assemblies."""
    if is_file(folder):
        return [folder / entry.name for entry in bundle_entries(read_file(folder)[0]) if entry.is_assembly]
    return [path for path in list_folder(folder) if path.name.lower().endswith(ASSEMBLY_SUFFIXES)]


def assembly_not_found(path: Path) -> ToolError:
    similar = [str(path.parent / name) for name in nearest(path.name, (p.name for p in assemblies_in(path.parent)))]
    return ToolError(
        ErrorCode.ASSEMBLY_NOT_FOUND,
        f"There is no file at {path}.",
        recommended_params={"similarFiles": similar} if similar else None,
    )


def _read(path: Path) -> tuple[bytes, Stamp]:
    if is_folder(path):
        raise ToolError(
            ErrorCode.ASSEMBLY_NOT_FOUND,
            f"{path} is a folder, not an assembly.",
            recommended_params={"similarFiles": [str(each) for each in assemblies_in(path)[:10]]},
        )
    if is_file(path.parent):
        bundle, stamp = read_file(path.parent)
        for entry in bundle_entries(bundle):
            if entry.name.lower() == path.name.lower():
                return read_entry(bundle, entry), stamp
        raise assembly_not_found(path)
    if stamp_of(path) and not is_file(path):
        raise _refusal(f"{path} is a device or a pipe, not a file.", "notPortableExecutable", _USE_THE_DLL)
    try:
        return read_file(path)
    except PermissionError:
        raise ToolError(ErrorCode.ACCESS_DENIED, f"{path} cannot be read: permission denied.") from None
    except (OSError, ValueError):
        raise assembly_not_found(path) from None


def _refusal(message: str, reason: str, suggestion: str | None, use: Path | None = None, **details: Any) -> ToolError:
    recommended: Mapping[str, Any] | None = {"assemblyPath": str(use)} if use else None
    return ToolError(
        ErrorCode.INVALID_ASSEMBLY,
        message,
        suggestion=suggestion,
        recommended_params=recommended,
        details={"reason": reason, **details},
    )


def _not_an_assembly(path: Path, data: bytes) -> ToolError:
    stem = path.stem if path.suffix.lower() in (".exe", ".pdb") else path.name
    beside = path.with_name(f"{stem}.dll")
    sibling = beside if beside != path and is_file(beside) else None
    if data.startswith((WINDOWS_PDB_MAGIC, PORTABLE_PDB_MAGIC)):
        kind = "Windows" if data.startswith(WINDOWS_PDB_MAGIC) else "portable"
        message = f"{path} is a {kind} PDB, which holds debugging symbols and no code."
        return _refusal(message, f"{kind.lower()}Pdb", "Pass the assembly that it belongs to.", sibling)
    if path.suffix.lower().endswith(("proj", ".sln", ".slnx")):
        advice = "Build it and pass the .dll. get_project_output_paths or find_assembly_by_file_name finds that."
        return _refusal(f"{path} is a project or a solution, not an assembly.", "notPortableExecutable", advice)
    if data.startswith(b"PK\x03\x04"):
        advice = "For a package, restore it and pass Id@version, or unpack it and pass a .dll from lib/."
        return _refusal(f"{path} is a zip archive or a NuGet package.", "archive", advice)
    if not data.startswith(_NATIVE_MAGIC):
        return _refusal(f"{path} is not a .NET assembly: it has no PE header.", "notPortableExecutable", _USE_THE_DLL)
    if inside := [path / entry.name for entry in bundle_entries(data) if entry.is_assembly]:
        main = next((each for each in inside if each.name == beside.name), inside[0])
        advice = "Open an assembly inside it by treating the bundle as a folder, as in recommendedParams."
        names = [each.name for each in inside]
        return _refusal(f"{path} is a single-file bundle.", "bundle", advice, main, assemblies=names)
    if is_apphost(data):
        message = f"{path} is an apphost, the native launcher of a .NET application."
        return _refusal(message, "apphost", "Pass the .dll of the same name beside it.", sibling)
    return _refusal(f"{path} is native code, with no .NET metadata.", "native", _USE_THE_DLL, sibling)
