"""The types that a search asks for: `Order`, `List<>`, `Task<List<Order>>`, `byte[]`, `int?` or `(int, string)`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from clrscope.handlers.analysis.search.conversions import may_be_same
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import (
    ArrayType,
    GenericParameter,
    NamedType,
    TypeName,
    TypeSig,
    is_named,
    walk,
)
from clrscope.handlers.resolve.member_text import split_types
from clrscope.handlers.types import known
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.name_query import TypeQuery, matching_names
from clrscope.handlers.types.scope import Scope

ANY_TYPE = GenericParameter(0, of_method=True)

_LIKE_A_TYPE_PARAMETER = re.compile(r"[A-Z]|T[A-Z0-9]\w*")
_ARRAY = re.compile(r"(.+)\[(,*)\]", re.DOTALL)
_MAX_PATTERN_CHARS = 4_000


def _references_by_simple_name(module: Module) -> dict[str, list[int]]:
    index = defaultdict(list)
    table = module.tables[TableId.TypeRef]
    for row, name in zip(table.rows, table["Name"][1:], strict=True):
        index[module.heaps.string(name).partition("`")[0].lower()].append(token_of(table.id, row))
    return dict(index)


def mentioned_names(module: Module, query: TypeQuery) -> list[tuple[int, TypeName]]:
    """The tokens and names of the defined, forwarded and referenced types that match."""
    tokens = module.derived(_references_by_simple_name).get(query.simple_name.lower(), ())
    referenced = ((token, module.type_name(token)) for token in tokens)
    return [*matching_names(module, query), *(each for each in referenced if query.matches(each[1]))]


def similar_names(module: Module, query: TypeQuery) -> list[str]:
    """Simple names of defined and referenced types."""
    cells = {cell for table in (TableId.TypeDef, TableId.TypeRef) for cell in module.tables[table]["Name"][1:]}
    names = (module.heaps.string(cell).partition("`")[0] for cell in cells)
    return nearest(query.simple_name, (name for name in names if not name.startswith("<")))


def _places(scope: Scope, query: TypeQuery) -> Iterator[Assembly | None]:
    for path in scope.paths:
        try:
            yield scope.open(path)
        except ToolError:
            continue  # The scan names it.
    yield from (each for tier in scope.libraries_naming(query.simple_name) for each in tier)
    # The facades among these forward most of the framework, so they stand in for a catalogue.
    yield from map(scope.find, known.CORE_LIBRARIES)
    yield from (scope.find(each.name) for each in scope.primary.module.references)


def locate_types(scope: Scope, query: TypeQuery, monitor: Monitor) -> dict[TypeName, TypeDef | None]:
    """The closest matches in the first assembly that defines or mentions one. None stands for a missing file."""
    for assembly in filter(None, _places(scope, query)):
        monitor.check()
        try:
            names = {name: query.rank(name) or (True,) * 4 for _, name in mentioned_names(assembly.module, query)}
            if names:
                return {name: assembly.resolve(name) for name, rank in names.items() if rank == min(names.values())}
        except MalformedError:
            continue
    return {}


class TypePattern:
    """A blank type argument, or one such as `T` or `TKey`, matches any type."""

    def __init__(
        self, text: str, scope: Scope, *, case_sensitive: bool = False, monitor: Monitor | None = None, depth: int = 0
    ) -> None:
        if depth > MAX_NESTING or len(text) > _MAX_PATTERN_CHARS:
            raise ToolError(ErrorCode.INVALID_ARGUMENT, "The type name is too long, or nests too deeply.")
        self._scope = scope
        self._monitor = monitor or Monitor()
        self._is_argument = depth > 0
        text = text.strip()
        self._is_nullable = text.endswith("?")
        text = text.removesuffix("?")
        if text.startswith("(") and text.endswith(")"):
            elements = (re.sub(r"(?<=[\w>\])?])\s+\w+$", "", each) for each in split_types(text[1:-1]))
            text = f"System.ValueTuple<{','.join(elements)}>"
        array = _ARRAY.fullmatch(text)
        self._rank = None if not array else len(array[2]) and len(array[2]) + 1
        inner = [array[1]] if array else _type_arguments(text)
        self._parts = [
            TypePattern(each, scope, case_sensitive=case_sensitive, monitor=monitor, depth=depth + 1) for each in inner
        ]
        self.query: TypeQuery = self._parts[0].query if array else TypeQuery.parse(text, case_sensitive=case_sensitive)
        """The name to look for. For an array, that of its elements."""
        self._hint = self.query.simple_name.lower()
        self._verdicts: dict[TypeName, bool] = {}

    @lazy
    def located(self) -> dict[TypeName, TypeDef | None]:
        return locate_types(self._scope, self.query, self._monitor)

    @lazy
    def is_any(self) -> bool:
        text = self.query.text
        if self._rank is not None or not self._is_argument:
            return False
        if not _LIKE_A_TYPE_PARAMETER.fullmatch(text):
            return not text
        # An acronym such as TCPLink has the same look.
        return len(text) < 3 or not any(name.path[-1] == text for name in self.located)

    @property
    def is_any_array(self) -> bool:
        """`T[]`, which has no name to look for."""
        return self._rank is not None and (self._parts[0].is_any or self._parts[0].is_any_array)

    @lazy
    def is_plain(self) -> bool:
        """Whether the name alone decides, with no look at type arguments."""
        return self._rank is None and not self._is_nullable and all(each.is_any for each in self._parts)

    def matches_name(self, name: TypeName) -> bool:
        """`Task` also matches ``Task`1``, but the full name `System.Threading.Tasks.Task` is that one type."""
        if self._hint not in name.full.lower() and name.full != self.query.text:
            return False
        if name not in self._verdicts:
            rank = self.query.rank(name)
            leaves_only_arity_out = rank is not None and rank[1:] == (False, False, True)
            is_taken = leaves_only_arity_out and any(each.full == self.query.text for each in self.located)
            self._verdicts[name] = rank is not None and not is_taken
        return self._verdicts[name]

    @property
    def matched_names(self) -> list[TypeName]:
        """Those that `matches_name` has accepted so far."""
        return [name for name, is_match in self._verdicts.items() if is_match]

    def unknown_part(self) -> "TypePattern | None":
        """The type or type argument that names nothing in reach, if there is one."""
        if self.is_any:
            return None
        if self._rank is None and not self.matched_names and not self.located:
            return self
        return next(filter(None, (each.unknown_part() for each in self._parts)), None)

    def matches(self, signature: TypeSig) -> bool:
        if self.is_any:
            return True
        if self._rank is not None:
            if not isinstance(signature, ArrayType):
                return False
            return signature.rank == self._rank and self._parts[0].matches(signature.element)
        if not isinstance(signature, NamedType):
            return False
        if self._is_nullable and is_named(signature, "System.Nullable`1") and signature.arguments:
            return self._matches_named(signature.arguments[0])
        return not (self._is_nullable and signature.is_value_type) and self._matches_named(signature)

    def _matches_named(self, signature: TypeSig) -> bool:
        if not isinstance(signature, NamedType) or not self.matches_name(signature.name):
            return False
        if not signature.arguments:  # Also `typeof(List<>)`.
            return all(each.is_any for each in self._parts)
        pairs = zip(reversed(self._parts), reversed(signature.arguments), strict=False)
        return all(part.matches(argument) for part, argument in pairs)

    def may_match(self, signature: TypeSig) -> bool:
        """Whether it matches for some choice of its generic parameters. Constraints are not judged."""
        if self.matches(signature):
            return True
        if self.is_plain or self._rank is not None or not isinstance(signature, NamedType):
            return False
        if not signature.arguments:  # `typeof(List<>)`.
            return bool(self._parts) and self.matches_name(signature.name)
        is_open = any(isinstance(each, GenericParameter) for each in walk(signature))
        return is_open and any(may_be_same(each, signature) for each, _ in self.signatures())

    def occurs_in(self, signature: TypeSig) -> bool:
        return any(map(self.matches, walk(signature)))

    def signatures(self) -> list[tuple[TypeSig, TypeDef | None]]:
        """The types that this names, with `ANY_TYPE` for each type argument that is open or unknown."""
        parts = [ANY_TYPE if each.is_any else each.signature() for each in self._parts]
        if self._rank is not None:
            return [(ArrayType(parts[0], self._rank), None)]
        found: list[tuple[TypeSig, TypeDef | None]] = []
        for name, definition in self.located.items():
            open_count = max(len(definition.type_parameters) - len(parts), 0) if definition else 0
            named = NamedType(name, (*[ANY_TYPE] * open_count, *parts), bool(definition and definition.is_value_type))
            if self._is_nullable and named.is_value_type:
                found.append((NamedType(TypeName.top_level("System", "Nullable`1"), (named,), True), None))
            else:
                found.append((named, definition))
        return found

    def signature(self) -> TypeSig:
        found = self.signatures()
        return found[0][0] if len(found) == 1 else ANY_TYPE


def _type_arguments(text: str) -> list[str]:
    """Those of enclosing types first. A compiler-made name such as `<Run>d__1` has none."""
    arguments: list[str] = []
    depth = start = 0
    for position, character in enumerate(text):
        depth += (character == "<") - (character == ">")
        if character == "<" and depth == 1:
            start = position + 1
        elif character == ">" and depth == 0 and start > 1 and text[start - 2] not in ".+/":
            arguments += split_types(text[start:position]) or [""]
    return arguments
