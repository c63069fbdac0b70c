"""The direct uses of members and types, gathered from the searches."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from clrscope.handlers.analysis.il.sites import Site
from clrscope.handlers.analysis.search.callers import Caller, CallerSearch, caller_order
from clrscope.handlers.analysis.search.code_references import code_references
from clrscope.handlers.analysis.search.declared_references import declared_references
from clrscope.handlers.analysis.search.inheritance import implementations_of, subtypes_of
from clrscope.handlers.analysis.search.mentions import Mentions
from clrscope.handlers.analysis.search.searching import Holder, Search, is_user_type, type_holding
from clrscope.handlers.analysis.search.type_patterns import TypePattern
from clrscope.handlers.resolve.members import methods_of
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member
from clrscope.handlers.types.scope import Scope

T = TypeVar("T")

_ASYNC_MAIN_CALLER = "<Main>"
_SAID_BY_THE_SUBTYPES = ("baseType", "interface")


class Use(NamedTuple):
    holder: Holder
    site: Site | None
    """None for a use in a declaration."""
    kind: str
    member: Member | None = None
    """The one that is used."""
    is_indirect: bool = False
    """Through an interface or a base class, so only for some objects."""

    @classmethod
    def of(cls, caller: Caller) -> "Use":
        return cls(caller.holder, caller.site, caller.kind, caller.member, caller.is_indirect)


class UseFinder:
    def __init__(self, scope: Scope, assemblies: Sequence[Assembly], search: Search) -> None:
        self.scope = scope
        self._assemblies = assemblies
        self._search = search

    def _in_each(self, find: Callable[[Assembly], Iterable[T]]) -> list[T]:
        found: list[T] = []
        for assembly in self._assemblies:
            self._search.monitor.check()
            with self._search.surviving(assembly):
                found += find(assembly)
        return found

    def callers(self, members: Sequence[Member]) -> list[Use]:
        """Certain ones first. What a compiler adds, such as a record's `Equals`, is no use."""
        finder = CallerSearch(self._search, members)
        finder.add_heirs(self.scope)
        found = sorted(self._in_each(finder.callers_in), key=caller_order)
        return [Use.of(each) for each in found if _is_written(each.holder)]

    def implementers(self, members: Sequence[Member]) -> list[Member]:
        """What overrides or implements them."""
        methods = [method for member in members for method in methods_of(member)]
        found = self._in_each(lambda assembly: [each for one in methods for each in implementations_of(assembly, one)])
        return list(
            dict.fromkeys(self._search.as_declared(each) for each in found if is_user_type(each.declaring_type))
        )

    def subtypes(self, definition: TypeDef) -> list[TypeDef]:
        found = self._in_each(lambda assembly: subtypes_of(assembly, definition.name.__eq__))
        return [each for each in found if is_user_type(each) and not each.is_compiler_made]

    def references(self, definition: TypeDef) -> list[Use]:
        """In declarations and in code, outside the type itself."""
        pattern = TypePattern(definition.name.full, self.scope, case_sensitive=True, monitor=self._search.monitor)

        def find(assembly: Assembly) -> list[Use]:
            mentions = Mentions(assembly, pattern)
            # Another project may have a type of the very same name, such as Program.
            if any(
                assembly.resolve(name) not in (None, definition)
                for name in mentions.names.values()
                if name == definition.name
            ):
                return []
            found = [
                *declared_references(self._search, mentions),
                *code_references(self._search, mentions, every_site=True),
            ]
            return [Use(each.holder, each.site, each.kind) for each in found if each.kind not in _SAID_BY_THE_SUBTYPES]

        return [each for each in self._in_each(find) if _is_written_outside(each.holder, definition)]


def _is_written_outside(holder: Holder, definition: TypeDef) -> bool:
    owner: TypeDef | None = type_holding(holder)
    while owner and owner != definition:
        owner = owner.enclosing
    return owner is None and (isinstance(holder, TypeDef) or _is_written(holder))


def _is_written(member: Member) -> bool:
    return member.name != _ASYNC_MAIN_CALLER and not member.has_attribute(known.COMPILER_GENERATED)
