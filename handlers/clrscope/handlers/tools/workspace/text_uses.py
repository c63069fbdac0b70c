"""The uses that no build holds, found in the text of the sources."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from clrscope.handlers.analysis.search.searching import Holder, type_holding
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.source_text import matching_lines, unbuilt_files
from clrscope.handlers.present.compact import Entry, line_entry
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.resolve.symbols import Symbol
from clrscope.handlers.source.preprocessor import defined_symbols, possible_code
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.members import FieldDef
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope


def constant_of(symbol: Symbol) -> FieldDef | None:
    return next((each for each in symbol.members if isinstance(each, FieldDef) and each.constant), None)


def written_name(used: Holder) -> str:
    """The word by which code names it."""
    if isinstance(used, TypeDef) or used.name.startswith("."):
        return type_holding(used).name.path[-1].partition("`")[0]
    return used.name.rpartition(".")[2]


class TextUses:
    """Finds nothing outside a scope of projects."""

    def __init__(self, symbol: Symbol, scope: Scope, call: Call) -> None:
        self._symbol = symbol
        self._scope = scope
        self._call = call
        self._subject: Holder | None = symbol.members[0] if symbol.members else symbol.type
        self._name = re.escape(written_name(self._subject) if self._subject else symbol.namespace or "")

    def of_constants(self) -> list[Entry]:
        """For a constant, an enum or a class of constants."""
        definition = self._symbol.type
        if definition is None:
            return []
        owner = re.escape(written_name(definition))
        if constant_of(self._symbol) and definition.kind is TypeKind.ENUM:
            return self._enum_uses(owner)
        if constant_of(self._symbol):
            return self._anywhere(rf"\b{self._name}\b")
        names = [] if self._symbol.members else [re.escape(each.name) for each in definition.fields if each.constant]
        return self._anywhere(rf"\b{owner}\.(?:{'|'.join(names)})\b") if names else []

    def _enum_uses(self, owner: str) -> list[Entry]:
        """Its name stands alone only in the enum itself, or after `using static`."""
        opened = re.compile(rf"\b(?:enum|using static) +(?:[\w.]+\.)?{owner}\b")

        def split(text: str) -> list[str]:
            is_open = opened.search(text)
            return [line if is_open or re.search(rf"\b{owner}\.", line) else "" for line in text.split("\n")]

        return list(self._lines(self._files(), rf"(?:\b{owner}\.|(?<![\w.])){self._name}\b", split))

    def as_a_name(self) -> list[Entry]:
        """Reflection and binding find a member so."""
        return self._anywhere(rf'\bnameof\((?:[\w.<>, ]+\.)?{self._name}\)|"(?:[\w.]+\.)?{self._name}"')

    def switched_off(self, *, everywhere: bool) -> list[Entry]:
        """In code that `#if` kept out of the build that was read: of multi-targeted projects, unless `everywhere`."""
        scope = self._scope
        found: list[Entry] = []
        if not isinstance(scope, WorkspaceScope):
            return []
        wanted = {path: each for path, each in scope.projects.items() if everywhere or len(each.frameworks) > 1}
        users = set(self._users()) if wanted else ()
        for path, project in wanted.items():
            with falling_back(ToolError):
                pdb = scope.open(path).symbols.pdb if project in users else None
                if pdb and (symbols := defined_symbols(pdb)) is not None:
                    found += self._lines(project.source_files(), rf"\b{self._name}\b", partial(_left_out, symbols))
        return found

    def not_built(self) -> list[Entry]:
        paths = unbuilt_files(self._scope, self._call, self._users()) if self._call.caveats.stale else []
        return list(self._lines(paths, rf"\b{self._name}\b"))

    def _users(self) -> list[Project]:
        """The projects that can see the symbol."""
        if not isinstance(self._scope, WorkspaceScope):
            return []
        workspace = self._scope.workspace
        home = self._subject and self._scope.projects.get(self._subject.assembly.path)
        users = workspace.users_of([home]) if home else workspace.projects
        return [each for each in workspace.projects if each in users]

    def _anywhere(self, pattern: str) -> list[Entry]:
        return list(self._lines(self._files(), pattern))

    def _files(self) -> Iterator[Path]:
        return (path for each in self._users() for path in each.source_files())

    def _lines(
        self, paths: Iterable[Path], pattern: str, split: Callable[[str], Iterable[str]] | None = None
    ) -> Iterator[Entry]:
        return map(line_entry, matching_lines(paths, pattern, self._call, split))


def _left_out(symbols: frozenset[str], text: str) -> list[str]:
    """Its lines, with those that were compiled made empty."""
    if "#if" not in text:
        return []
    (compiled,) = possible_code(text.encode("utf-8", "replace"), symbols)
    return ["" if kept.strip() else line for line, kept in zip(text.split("\n"), compiled.split(b"\n"), strict=True)]
