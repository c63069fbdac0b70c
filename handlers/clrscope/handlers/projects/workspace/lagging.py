"""Builds that are out of date though none of their own sources has changed."""

import re
from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, stamp_of
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.symbols import load_symbols
from clrscope.handlers.projects.workspace.builds import Build
from clrscope.handlers.projects.workspace.project import Project

_REFERENCES = UUID("7e4d4708-096e-4c5c-aeda-cb10ba6a740d")
"""The PDB's list of what the compiler referenced: for each file its name, and later its MVID."""


def is_retargeted(project: Project) -> bool:
    """Whether it was built only for a framework that it no longer targets."""
    built = project.build and project.build.framework
    targets = [each.lower() for each in project.frameworks]
    return bool(built and targets) and built not in targets


def lacks_packages(project: Project) -> bool:
    """Whether a package was added, or its version changed, since the restore."""
    stamps = project.watch.stamps
    restored = stamps.get(project.assets_path)
    edits = (stamp.modified_ns for path, stamp in stamps.items() if stamp and path.suffix.endswith(("proj", ".props")))
    if restored is None or max(edits, default=0) <= restored.modified_ns or project.restore is None:
        return False
    asked = project.restore.direct
    return any(
        name.lower() not in asked
        or (re.fullmatch(r"[0-9]+(\.[0-9]+){1,2}", version) and f"[{version}" not in asked[name.lower()])
        for name, version in project.declared_packages.items()
    )


def has_older_references(project: Project, references: Sequence[Project]) -> bool:
    """Whether one was built again, with another API, and the project was not. Its calls may then bind to nothing."""
    build = project.build
    if build is None:
        return False
    with falling_back(ToolError):
        for reference in references:
            compiled_against = [_api_file(each) for each in reference.builds if _is_release(each) == _is_release(build)]
            if any((stamp := stamp_of(path)) and stamp.modified_ns > build.modified_ns for path in compiled_against):
                pdb = load_symbols(open_module(build.path), Watch()).pdb
                listed = b"".join(pdb.custom_information(token_of(TableId.Module, 1), _REFERENCES)) if pdb else b""
                is_listed = b"%s\0" % reference.file_name.encode("utf-8", "replace") in listed
                if is_listed and not any(open_module(path).mvid.bytes_le in listed for path in compiled_against):
                    return True
    return False


def _api_file(build: Build) -> Path:
    """A reference assembly changes only when the API does."""
    reference = build.intermediate / "ref" / build.path.name if build.intermediate else build.path
    return reference if stamp_of(reference) else build.path


def _is_release(build: Build) -> bool:
    return any(part.lower().startswith("release") for part in (build.intermediate or build.path.parent).parts[-3:])
