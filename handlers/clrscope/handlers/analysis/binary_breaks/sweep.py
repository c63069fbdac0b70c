"""Checks every reference and every type of one assembly."""

from dataclasses import dataclass, field

from clrscope.handlers.analysis.binary_breaks.linker import Linker
from clrscope.handlers.analysis.binary_breaks.problems import Problem
from clrscope.handlers.analysis.binary_breaks.suspects import constrained_instantiations, doubtful_members
from clrscope.handlers.analysis.binary_breaks.type_loading import TypeLoader
from clrscope.handlers.analysis.binary_breaks.uses import Use, token_uses, type_uses
from clrscope.handlers.analysis.il.sites import sites_of_tokens
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.cross_references import with_instantiations
from clrscope.handlers.metadata.schema import TableId, row_of, table_of, token_of
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef


@dataclass
class Need:
    """What one assembly does that runs into one problem."""

    assembly: Assembly
    search: Search
    types: list[TypeName] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    places: list[Use] = field(default_factory=list)

    @lazy
    def uses(self) -> list[Use]:
        """Searched for only when asked, since an absent assembly can have thousands."""
        found = list(self.places)
        with self.search.surviving(self.assembly):
            found += token_uses(self.search, self.assembly, self.tokens)
            for name in self.types:
                found += type_uses(self.search, self.assembly, name)
        return list(dict.fromkeys(found))


def sweep(assembly: Assembly, search: Search, loader: TypeLoader | None = None) -> dict[Problem, Need]:
    """The assemblies of one scope may share a `loader`."""
    linker, tables = Linker(assembly), assembly.module.tables
    run = _Sweep(linker, search, loader or TypeLoader())
    checks = (
        (run.type_reference, (token_of(TableId.TypeRef, row) for row in tables[TableId.TypeRef].rows)),
        (run.member_reference, run.members),
        (run.instantiation, constrained_instantiations(linker)),
        (run.own_type, (token_of(TableId.TypeDef, row) for row in tables[TableId.TypeDef].rows)),
    )
    for check, tokens in checks:
        for token in tokens:
            search.monitor.check()
            try:
                check(token)
            except MalformedError as error:
                search.note_damage(assembly, error, token)
    with search.surviving(assembly):
        run.instructions()
    return run.needs


class _Sweep:
    def __init__(self, linker: Linker, search: Search, loader: TypeLoader) -> None:
        self.needs: dict[Problem, Need] = {}
        self.members = doubtful_members(linker)
        self._assembly = linker.assembly
        self._search = search
        self._linker = linker
        self._loader = loader
        self._doubtful: list[int] = []
        """Tokens that bind, but that an instruction can still misuse."""

    def _need(self, problem: Problem) -> Need:
        return self.needs.setdefault(problem, Need(self._assembly, self._search))

    def type_reference(self, token: int) -> None:
        name = self._assembly.module.type_name(token)
        if problem := self._linker.type_problem(name):
            self._need(problem).types.append(name)
        elif self._linker.is_hidden(name):
            self._doubtful.append(token)

    def member_reference(self, token: int) -> None:
        if problem := self._linker.member_problem(token):
            self._need(problem).tokens += self.members[token]
        elif self._linker.depends_on_site(token):
            self._doubtful += self.members[token]

    def instantiation(self, token: int) -> None:
        if problem := self._linker.instantiation_problem(token):
            self._need(problem).tokens += [token, *_members_of(self._assembly, token)]
            self._need(problem).places += _subtypes_of(self._assembly, token)

    def own_type(self, token: int) -> None:
        for problem, culprit in self._loader.problems(self._assembly.type_at(row_of(token))):
            usage = "derives" if isinstance(culprit, TypeDef) else "overrides"
            self._need(problem).places.append(Use(self._assembly, usage, culprit))

    def instructions(self) -> None:
        for site in sites_of_tokens(self._assembly, with_instantiations(self._assembly.module, self._doubtful)):
            if problem := self._linker.instruction_problem(site):
                self._need(problem).places.append(Use.at(site))


def _members_of(assembly: Assembly, token: int) -> list[int]:
    if table_of(token) != TableId.TypeSpec:
        return []
    table = assembly.module.tables[TableId.MemberRef]
    return [token_of(table.id, row) for row in table.rows_naming("Class", [token])]


def _subtypes_of(assembly: Assembly, token: int) -> list[Use]:
    if table_of(token) != TableId.TypeSpec:
        return []
    owners = assembly.module.tables[TableId.InterfaceImpl]["Class"]
    rows = assembly.module.tables[TableId.TypeDef].rows_naming("Extends", [token])
    rows += [owners[row] for row in assembly.module.tables[TableId.InterfaceImpl].rows_naming("Interface", [token])]
    return [Use(assembly, "derives", assembly.type_at(row)) for row in rows]
