"""The text of a file that a PDB names: embedded, local or by Source Link, and only if its checksum matches."""

import re
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file, read_file, rests_on_unknown
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import state_folder
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.metadata.pdb import Document, PortablePdb
from clrscope.handlers.source.source_link import MAX_SOURCE_BYTES, NotFetchedError, SourceLink

Origin = Literal["embedded", "local", "sourcelink"]

_LINE_ENDS = re.compile("\r\n?|[\x85\u2028\u2029]")


class SourceFile(NamedTuple):
    document: Document
    origin: Origin
    text: str
    """Each of C#'s line ends has become `\\n`."""
    url: str | None = None
    local_path: Path | None = None

    @property
    def path(self) -> str:
        """Where it is on this machine, else where the compiler saw it."""
        return str(self.local_path or self.document.path)


class NoSourceError(Exception):
    """The text is one or more sentences that say why."""


def file_name(path: str) -> str:
    """For a path of any system."""
    return PureWindowsPath(path).name or path


@dataclass
class SourceFiles:
    """Finds files for one call, and records what the answer rests on."""

    services: Services
    monitor: Monitor
    watch: Watch = field(default_factory=Watch)
    may_fetch: bool = True
    _found: dict[Document, SourceFile | str] = field(default_factory=dict)

    def get(self, pdb: PortablePdb, document: Document, assembly_path: Path) -> SourceFile:
        """Raises NoSourceError."""
        if document not in self._found:
            self.monitor.check()
            self._found[document] = self._find(pdb, document, assembly_path)
        found = self._found[document]
        if isinstance(found, str):
            raise NoSourceError(found)
        return found

    def _find(self, pdb: PortablePdb, document: Document, assembly_path: Path) -> SourceFile | str:
        if document.hash_algorithm is None:
            return f"The PDB has no checksum for {document.path}, so no file can be trusted to be it."
        problems: list[str] = []
        found = (
            _embedded(pdb, document, problems)
            or self._local(document, assembly_path, problems)
            or self._linked(pdb, document, problems)
        )
        return found or " ".join(problems)

    def _local(self, document: Document, assembly_path: Path, problems: list[str]) -> SourceFile | None:
        if re.match(r"[\\/](?:[\\/]|\?\?)", document.path):
            # Merely opening one makes Windows offer the user's credentials to that host.
            problems.append(f"{document.path} is a network (UNC) path, and those are never opened.")
            return None
        problem = f"{document.path} is not on this machine."
        for path in _local_candidates(document.path, assembly_path):
            if not is_file(self.watch.add(path)):
                continue
            try:
                content, _ = read_file(path, MAX_SOURCE_BYTES)
            except (ToolError, OSError) as error:
                problem = f"The local file was not read: {str(error).rstrip('.')}."
                continue
            if document.matches(content):
                return SourceFile(document, "local", _decode(content), local_path=path)
            problem = f"{path} was rejected: it has changed since the build, and its checksum does not match the PDB."
        problems.append(problem)
        return None

    def _linked(self, pdb: PortablePdb, document: Document, problems: list[str]) -> SourceFile | None:
        url = pdb.source_link_url(document)
        if url is None:
            return None
        kept = state_folder() / "sources" / document.checksum[:32].hex()
        with falling_back(ToolError, OSError):
            if document.matches(content := read_file(kept, MAX_SOURCE_BYTES)[0]):
                self.watch.add(kept)
                return SourceFile(document, "sourcelink", _decode(content), url)
        if not self.may_fetch:
            return None
        self.monitor.report(0, None, f"Fetching {file_name(document.path)}")
        try:
            content = self.services.get(SourceLink).fetch(url)
        except NotFetchedError as error:
            if error.is_temporary:
                rests_on_unknown()
            problems.append(str(error))
            return None
        if not document.matches(content):
            problems.append(f"The file at {url} was rejected: its checksum does not match the PDB.")
            return None
        _keep(kept, content)
        self.watch.add(kept)
        return SourceFile(document, "sourcelink", _decode(content), url)


def _embedded(pdb: PortablePdb, document: Document, problems: list[str]) -> SourceFile | None:
    try:
        content = pdb.embedded_source(document)
    except ToolError as error:
        problems.append(f"The embedded {file_name(document.path)} cannot be read. {error.message}")
        return None
    if content is not None and document.matches(content):
        return SourceFile(document, "embedded", _decode(content))
    if content is not None:
        problems.append(f"The embedded {file_name(document.path)} was rejected: its checksum does not match the PDB.")
    return None


def _local_candidates(recorded: str, assembly_path: Path) -> Iterator[Path]:
    if Path(recorded).is_absolute():
        yield Path(recorded)
    # A deterministic build writes /_/ for the repository's root, which is usually above the output folder.
    if (mapped := re.fullmatch(r"/_[0-9]*/([^\\/][^:]*)", recorded)) and ".." not in re.split(r"[\\/]", mapped[1]):
        yield from (folder / mapped[1] for folder in assembly_path.parents)


def _keep(path: Path, content: bytes) -> None:
    """A cache that cannot be written only costs another download."""
    with falling_back(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid.uuid4().hex}.tmp")
        draft.write_bytes(content)
        draft.replace(path)


def _decode(content: bytes) -> str:
    return _LINE_ENDS.sub("\n", decode_text(content))
