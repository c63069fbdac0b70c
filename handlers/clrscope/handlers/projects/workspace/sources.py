"""How a project's source files differ from those of a build, by the checksums in its PDB."""

import posixpath
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_folder, read_file
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.opening import open_module
from clrscope.handlers.metadata.pdb import Document, PortablePdb
from clrscope.handlers.metadata.symbols import load_symbols
from clrscope.handlers.projects.msbuild.snapshot import Snapshot, split_list
from clrscope.handlers.projects.paths import as_on_disk, written_path
from clrscope.handlers.projects.workspace.builds import Build, moved
from clrscope.handlers.projects.workspace.walk import MAX_FOLDERS, folders_under

_WRITTEN_BY_THE_SDK = re.compile(r".*(?:\.AssemblyAttributes|/obj/.*\.AssemblyInfo|\.GlobalUsings\.g)\.\w+")
_RAZOR_SDKS = ("microsoft.net.sdk.web", "microsoft.net.sdk.razor", "microsoft.net.sdk.blazorwebassembly")
_GLOB_SIGNS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Changes(NamedTuple):
    changed: list[Path]
    added: list[Path]
    deleted: list[Path]
    is_by_time: bool = False
    """There is no PDB, so `changed` holds whatever is newer than the build."""


class SourceRules:
    """The files that the next build would compile."""

    def __init__(self, project: Path, snapshot: Snapshot) -> None:
        self._folder = project.parent
        self._listed = [written_path(self._folder, each.identity) for each in snapshot.items_of("Compile")]
        switches = {snapshot.get(name).lower() for name in ("EnableDefaultItems", "EnableDefaultCompileItems")}
        sdks = [each.identity for each in snapshot.items_of("Sdk")]
        language = project.suffix.lower().removesuffix("proj")
        has_defaults = bool(sdks) and "false" not in switches and language != ".fs"
        razor = (".razor", ".cshtml") if any(sdk in _RAZOR_SDKS for sdk in sdks) else ()
        self._suffixes = (language, *razor) if has_defaults else ()
        outputs = (snapshot.get(name) for name in ("BaseIntermediateOutputPath", "BaseOutputPath", "OutputPath"))
        patterns = [each.identity for each in snapshot.items_of("RemovedCompile")]
        patterns += split_list(snapshot.get("DefaultItemExcludes"))
        patterns += [f"{each}/**" for each in outputs if each.strip("./\\")]
        self._excluded = re.compile("|".join(map(self._expression, patterns)) or "$^", re.IGNORECASE)

    def _expression(self, pattern: str) -> str:
        whole = posixpath.normpath(posixpath.join(self._folder.as_posix(), pattern.replace("\\", "/")))
        return "".join(_GLOB_SIGNS.get(part) or re.escape(part) for part in re.split(r"(\*\*/|\*\*|\*|\?)", whole))

    def files(self, watch: Watch) -> Iterator[Path]:
        yield from self._listed
        walk = folders_under(self._folder, watch) if self._suffixes else ()
        for _, (folder, _, names) in zip(range(MAX_FOLDERS), walk, strict=False):
            paths = (folder / name for name in names if name.lower().endswith(self._suffixes) and name[0] != ".")
            yield from (path for path in paths if not self._excluded.fullmatch(path.as_posix()))


class BuiltSources:
    """The files that one build was compiled from."""

    def __init__(self, project: Path, build: Build, rules: Callable[[], SourceRules]) -> None:
        self.build = build
        self._project = project
        self._rules = rules
        self._checked: tuple[Watch, Changes] | None = None

    @lazy
    def _recorded(self) -> dict[Document, bool] | None:
        """Each document, and whether its text is in the PDB. None if there is no PDB to go by."""
        with falling_back(ToolError):
            if pdb := load_symbols(open_module(self.build.path), Watch()).pdb:
                return {each: _is_embedded(pdb, each) for each in pdb.documents}
        return None

    @lazy
    def _anchor(self) -> tuple[str, Path] | None:
        """A folder as the compiler saw it, and as it is here. A moved checkout and PathMap make them differ."""
        paths = (each.path.replace("\\", "/") for each in self._recorded or ())
        folder = posixpath.dirname(next(filter(_WRITTEN_BY_THE_SDK.fullmatch, paths), ""))
        if self.build.intermediate and folder.endswith(f"/{self.build.intermediate.name}"):
            return folder, self.build.intermediate
        above, found, _ = folder.rpartition("/obj/")
        return (above, self._project.parent) if found and not above.endswith("/artifacts") else None

    def local_path(self, document: Document) -> Path:
        """Where a file that the PDB names would be on this machine."""
        return self._local_paths.get(document.path) or self._located(document)

    @lazy
    def _local_paths(self) -> dict[str, Path]:
        return {each.path: self._located(each) for each in self._recorded or ()}

    def _located(self, document: Document) -> Path:
        recorded = document.path.replace("\\", "/")
        if self._anchor and (recorded.startswith("/") or recorded[1:3] == ":/"):
            return moved(recorded, *self._anchor)
        return written_path(self._project.parent, re.sub("^/+", "/", recorded))

    @lazy
    def _written(self) -> dict[Path, Document]:
        """Without what the build itself generated."""
        made = (self.build.intermediate or self._project.parent / "obj").parts
        located = ((self.local_path(each), each) for each in self._recorded or () if each.hash_algorithm)
        return {path: each for path, each in located if path.parts[: len(made)] != made}

    def agrees_with(self, other: "BuiltSources") -> bool:
        """Whether no file was edited between the two builds."""
        shared = self._written.keys() & other._written.keys()
        return all(self._written[path].checksum == other._written[path].checksum for path in shared)

    def changes(self) -> Changes:
        """Costs one `stat` for each file and folder while nothing changes."""
        checked = self._checked
        if checked is None or not checked[0].is_current():
            watch = Watch()
            checked = self._checked = watch, self._compare(watch)
        return checked[1]

    def _compare(self, watch: Watch) -> Changes:
        present = list(dict.fromkeys(self._rules().files(watch)))
        if self._recorded is None:
            stamps = {path: watch.stamps[watch.add(path)] for path in present}
            newer = [path for path, stamp in stamps.items() if stamp and stamp.modified_ns > self.build.modified_ns]
            return Changes(newer, [], [], is_by_time=True)
        changes = Changes([], [], [])
        for recorded, document in self._written.items():
            path = watch.add(recorded if watch.stamps[watch.add(recorded)] else as_on_disk(recorded))
            if watch.stamps[path] is None:
                changes.deleted.extend([path] if self._was_on_disk(path, document) else [])
                continue
            with falling_back(ToolError, OSError):
                if not document.matches(read_file(path)[0]):
                    changes.changed.append(path)
        known = {str(path).lower() for path in self._written}
        changes.added.extend(path for path in present if str(path).lower() not in known and self._is_new(path, watch))
        return changes

    def _was_on_disk(self, path: Path, document: Document) -> bool:
        """A generator's output is only in the PDB, and a package's source file may be on another machine."""
        is_embedded = (self._recorded or {})[document]
        if is_embedded and (".g." in path.name or not is_folder(path.parent)):
            return False
        return path.is_relative_to(self._project.parent) or is_folder(path.parent)

    def _is_new(self, path: Path, watch: Watch) -> bool:
        """One that the build saw and left out, by a rule that only MSBuild can follow, is not."""
        stamp = watch.stamps[watch.add(path)]
        is_razor_setting = path.suffix in (".razor", ".cshtml") and path.name.startswith("_")
        return bool(
            stamp and not is_razor_setting and max(stamp.modified_ns, stamp.changed_ns) > self.build.modified_ns
        )


def _is_embedded(pdb: PortablePdb, document: Document) -> bool:
    with falling_back(ToolError):
        return pdb.embedded_source(document) is not None
    return True
