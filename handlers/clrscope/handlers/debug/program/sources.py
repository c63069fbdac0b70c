"""Joins the paths in PDBs to the files on this machine. Everything here blocks."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import absolute, is_file, read_file
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.debug.program.code import ProgramCode
from clrscope.handlers.metadata.pdb import Document, PortablePdb
from clrscope.handlers.types.assembly import Assembly

_MAX_SOURCE_BYTES = 32 * 2**20


class SourceFile(NamedTuple):
    assembly: Assembly
    pdb: PortablePdb
    document: Document


def segments(path: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", path) if part not in ("", ".")]


def _shared_ending(left: str, right: str) -> int:
    pairs = list(zip(segments(left.lower())[::-1], segments(right.lower())[::-1], strict=False))
    return next((count for count, (one, other) in enumerate(pairs) if one != other), len(pairs))


def _content(path: Path) -> bytes | None:
    try:
        return read_file(path, _MAX_SOURCE_BYTES)[0]
    except (OSError, ValueError, ToolError):
        return None


def _was_compiled(path: Path, document: Document) -> bool:
    content = _content(path)
    return content is not None and document.matches(content)


class SourceMap:
    def __init__(self, code: ProgramCode, home: Path | None = None) -> None:
        """`home` is the folder of its project, for a program that was built elsewhere."""
        self._code = code
        self._local: dict[str, Path | None] = {}
        self._hints: list[Path] = [home] if home else []
        """Folders in which the user has named a file of the program."""

    def files(self) -> Iterator[SourceFile]:
        for assembly in self._code.own_assemblies():
            if pdb := assembly.symbols.pdb:
                yield from (SourceFile(assembly, pdb, document) for document in pdb.documents)

    def recorded(self, path: str) -> SourceFile | None:
        """For a path exactly as a PDB has it."""
        return next((each for each in self.files() if each.document.path == path), None)

    def matching(self, given: str) -> list[SourceFile]:
        """The documents that a user's absolute path, relative path or bare name stands for."""
        name = "".join(segments(given.lower())[-1:])
        named = [each for each in self.files() if name and segments(each.document.path.lower())[-1:] == [name]]
        path = absolute(given)
        if same := [each for each in named if self.local_path(each) == path]:
            return same
        if not Path(given).is_absolute():
            depth = len([part for part in segments(given) if part != ".."])
            spellings = ((each, (each.document.path, str(self.local_path(each)))) for each in named)
            if ending := [each for each, texts in spellings if any(_shared_ending(given, t) >= depth for t in texts)]:
                return ending
        # Another checkout. The name alone proves nothing, since most programs have a Program.cs.
        copies = [each for each in named if _was_compiled(path, each.document)]
        shared = {each: _shared_ending(str(path), each.document.path) for each in named}
        homeless = [each for each in named if shared[each] > 1 and not self.local_path(each)]
        found = sorted(copies or homeless, key=shared.__getitem__)[-1:]
        if found and is_file(path):
            self._hints.append(path.parent)
            self._local = {key: known for key, known in self._local.items() if known}
            self._local[found[0].document.path] = path
        return found

    def local_path(self, file: SourceFile) -> Path | None:
        recorded = file.document.path
        if recorded not in self._local:
            self._local[recorded] = self._search(file)
        return self._local[recorded]

    def _search(self, file: SourceFile) -> Path | None:
        """Tries each ending of the recorded path below each folder that is above the assembly or us."""
        recorded = file.document.path
        # A UNC path is not tried, since merely asking for it contacts that server.
        if not recorded.startswith(("\\\\", "//")) and Path(recorded).is_absolute() and is_file(Path(recorded)):
            return absolute(recorded)
        starts = [*self._hints, file.assembly.path.parent, Path.cwd()]
        roots = dict.fromkeys(folder for start in starts for folder in (start, *start.parents))
        parts = [part for part in segments(recorded) if part != ".." and ":" not in part]
        endings = [parts[skip:] for skip in range(len(parts))]
        found = [(path, len(end)) for end in endings for root in roots if is_file(path := root.joinpath(*end))]
        unchanged = (path for path, _ in found if _was_compiled(path, file.document))
        # An edited file has only its place to vouch for it: more than its name, or the assembly's own project.
        edited = (path for path, depth in found if depth > 1 or file.assembly.path.is_relative_to(path.parent / "bin"))
        return next(unchanged, None) or next(edited, None)

    def display_path(self, recorded: str) -> str:
        file = self.recorded(recorded)
        return str((file and self.local_path(file)) or recorded)

    def found_path(self, recorded: str) -> str | None:
        """What `display_path` gives, if the file has been found before. This one does not block."""
        return str(path) if (path := self._local.get(recorded)) else None

    def change_warning(self, file: SourceFile) -> str | None:
        path = self.local_path(file)
        if path is None or file.document.hash_algorithm is None or _was_compiled(path, file.document):
            return None
        return f"{path.name} has changed since {file.assembly.path.name} was built, so lines may be off. Rebuild it."

    def lines(self, file: SourceFile) -> list[str]:
        """From the PDB if it has the source, else from the local file. Empty if there is neither."""
        path = self.local_path(file)
        return _lines(file.pdb.embedded_source(file.document) or (_content(path) if path else None))


def lines_on_disk(path: Path) -> list[str]:
    return _lines(_content(path))


def _lines(content: bytes | None) -> list[str]:
    if not content:
        return []
    return re.split(r"\r\n|[\r\n\x85\u2028\u2029]", decode_text(content).removesuffix("\n").removesuffix("\r"))
