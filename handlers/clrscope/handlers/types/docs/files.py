"""XML doc files: where they are, and their entries."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Stamp, is_file, list_folder, read_file, stamp_of
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.frameworks import documentation_pack

_SKIPPED = r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
_START = re.compile(_SKIPPED + r"""|<member\s+name\s*=\s*(?:"([^"]*)"|'([^']*)')[^<>]*>""", re.DOTALL)
_END = re.compile(_SKIPPED + r"|(</member\s*>)", re.DOTALL)
_TYPE_ENTRY = re.compile(rb'<member name="(T:[^"]*)"')


class DocFile:
    """Only the entry that is asked for is parsed, so a large file opens quickly and one bad entry spoils no other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = decode_text(read_file(path)[0])

    @lazy
    def entries(self) -> dict[str, tuple[int, int]]:
        """The span of each entry's start tag, by doc id."""
        named = ((match[1] or match[2], match.span()) for match in _START.finditer(self._text))
        return {html.unescape(name): span for name, span in named if name}

    def entry(self, doc_id: str) -> Element | None:
        if doc_id not in self.entries:
            return None
        start, end = self.entries[doc_id]
        if self._text[end - 2] != "/":
            end = next((match.end() for match in _END.finditer(self._text, end) if match[1]), len(self._text))
        try:
            element: Element = ElementTree.fromstring(self._text[start:end])
        except ParseError as error:
            line = self._text.count("\n", 0, start) + error.position[0]
            message = f"The entry for {doc_id} is not well-formed XML, at {self.path}, line {line}."
            raise ToolError(ErrorCode.XML_NOT_FOUND, message, suggestion="Rebuild or restore the file.") from error
        return element


@lru_cache(maxsize=6)
def _open(path: Path, _: Stamp | None) -> DocFile:
    return DocFile(path)


@lru_cache(maxsize=4)
def _files_by_type(pack: Path) -> dict[str, Path]:
    """A runtime's assemblies are not cut like the pack's, so the file that documents a type has to be looked up."""
    files = (path for path in list_folder(pack) if path.suffix == ".xml")
    return {name.decode("utf-8", "replace"): path for path in files for name in _TYPE_ENTRY.findall(read_file(path)[0])}


def doc_files(assembly: Assembly, type_id: str | None = None) -> Iterator[DocFile]:
    """The files that may document the assembly, or that type of it, best first."""
    return (_open(path, stamp_of(path)) for path in doc_paths(assembly, type_id))


def doc_paths(assembly: Assembly, type_id: str | None = None) -> Iterator[Path]:
    watch, path = assembly.scope.watch, assembly.path
    name = f"{path.stem}.xml"
    places = [path.with_name(name), path.with_suffix(".XML"), path.parent / "en" / name]
    # A build copies a package's assembly but leaves its XML file in the NuGet cache.
    places += [copy.with_suffix(".xml") for copy in assembly.scope.packaged_copies(assembly.name)]
    yield from (place for place in places if is_file(watch.add(place)))
    if pack := documentation_pack(assembly.module, watch):
        if is_file(watch.add(pack.folder / name)):
            yield pack.folder / name
        if type_id and (other := _files_by_type(pack.folder).get(type_id)):
            yield watch.add(other)
