"""Members and their places in the source, as the lines of a compact reply."""

import re
from pathlib import Path

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.analysis.search.searching import Holder, type_holding
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.typesigs import without_ref
from clrscope.handlers.present.compact import Entry, clipped
from clrscope.handlers.present.symbol_lines import SymbolLines, origin, simple_name
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.source.documents import NoSourceError, SourceFiles
from clrscope.handlers.source.ownership import documents_of, visible_points
from clrscope.handlers.types.csharp.clauses import words
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import MethodDef, parameters_of
from clrscope.handlers.types.surface import TOP_LEVEL_STATEMENTS
from clrscope.handlers.types.workspace_scope import WorkspaceScope


def holder_name(holder: Holder, *, with_parameters: bool = False) -> str:
    """`Order.Add`, which every tool takes back as a symbol."""
    owner = simple_name(type_holding(holder))
    if isinstance(holder, TypeDef):
        return owner
    name = "Main" if holder.name == TOP_LEVEL_STATEMENTS else holder.name
    name = name if name.startswith(".") else name.rpartition(".")[2]
    if with_parameters and isinstance(holder, MethodDef):
        types = (words(each.ref_kind, type_text(without_ref(each.type))) for each in parameters_of(holder))
        name += f"({', '.join(types)})"
    return f"{owner}.{name}"


def source_order(holder: Holder, site: Site | None = None) -> tuple[bool, str, str, int]:
    """Tests last, then by project, file and line. It reads no source file, so a line may be a little off."""
    assembly = holder.assembly
    project = assembly.scope.projects.get(assembly.path) if isinstance(assembly.scope, WorkspaceScope) else None
    file, line = type_holding(holder).name.full, 0
    with falling_back(ToolError):
        if pdb := assembly.symbols.pdb:
            points = [site.point] if site else [] if isinstance(holder, TypeDef) else visible_points(pdb, holder)
            if point := next(filter(None, points), None):
                file, line = point.document.path, point.line
            elif document := next(documents_of(pdb, type_holding(holder)), None):
                file = document.path
    return bool(project and project.is_test), str(assembly.path), file, line


def _local_path(site: Site, point: SequencePoint) -> Path | None:
    scope = site.assembly.scope
    return scope.local_path(site.assembly, point.document) if isinstance(scope, WorkspaceScope) else None


class Places:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._lines = SymbolLines(call)
        self._files = SourceFiles(call.services, call.monitor, may_fetch=False)

    def of(self, holder: Holder, site: Site | None = None) -> tuple[str, str]:
        """The file and the line. With no PDB, the assembly and nothing."""
        if site and (point := site.point):
            return shown_path(_local_path(site, point) or point.document.path, self._call), str(point.line)
        for declared in dict.fromkeys((holder, type_holding(holder))):  # A default constructor has no line of its own.
            file, _, line = (place := self._lines.place(declared)).rpartition(":")
            if line.isdigit():
                return file, line
        return place or origin(holder.assembly), ""

    def entry(self, text: str, holder: Holder, site: Site | None = None) -> Entry:
        """Under its file's name."""
        file, line = self.of(holder, site)
        return Entry(clipped(f"  {line}: {text}" if line else f"  {text}"), under=file)

    def lines_of(self, site: Site, name: str | None) -> list[int]:
        """A PDB knows only the span of the site's statement, so these are the lines in it that say `name`."""
        point = site.point
        if not (point and name and point.line < point.end_line):
            return [point.line] if point else []
        statement = self._built_lines(site, point)[point.line - 1 : point.end_line]
        word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
        numbers = [number for number, line in enumerate(statement, point.line) if word.search(line.partition("// ")[0])]
        return numbers or [point.line]

    def _built_lines(self, site: Site, point: SequencePoint) -> list[str]:
        with falling_back(NoSourceError):
            if pdb := site.assembly.symbols.pdb:
                return self._files.get(pdb, point.document, site.assembly.path).text.split("\n")
        return []

    def inline(self, holder: Holder, site: Site | None = None) -> str:
        return ":".join(filter(None, self.of(holder, site)))
