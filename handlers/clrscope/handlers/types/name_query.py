"""A type's name as it may be typed, and the types of a module that it matches."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.types.csharp.type_text import KEYWORDS, split_arity

_ALIASES = {keyword: name for name, keyword in KEYWORDS.items()} | {
    "nint": "System.IntPtr",
    "nuint": "System.UIntPtr",
    "dynamic": "System.Object",
}


class Segment(NamedTuple):
    name: str
    arity: int | None
    """None when the query does not say."""


@dataclass(frozen=True)
class TypeQuery:
    """`List<T>`, `List<>`, ``List`1``, `Outer.Inner`, `Outer+Inner`, `string`, with any part of the namespace."""

    text: str
    segments: tuple[Segment, ...]
    case_sensitive: bool

    @classmethod
    def parse(cls, text: str, *, case_sensitive: bool = False) -> "TypeQuery":
        name = text.strip()
        if re.match("[MPFE]:", name):  # A member's doc id stands for its type.
            name = name[2:].partition("(")[0].rpartition(".")[0]
        name = re.sub(r"^(?:global::|T:)", "", name).removesuffix("?")
        name = _counted(_ALIASES.get(name, name)).partition(",")[0]
        parts = [split_arity(part.strip()) for part in re.split(r"[.+/]", name)]
        return cls(text.strip(), tuple(Segment(part, arity or None) for part, arity in parts), case_sensitive)

    @property
    def simple_name(self) -> str:
        return self.segments[-1].name

    def rank(self, name: TypeName) -> tuple[bool, ...] | None:
        """None if the name does not match. Lower is a closer match."""
        if name.full == self.text:
            return (False,) * 4
        actual = [(part, 0) for part in name.namespace.split(".") if part] + [split_arity(p) for p in name.path]
        if len(self.segments) > len(actual):
            return None
        pairs = list(zip(self.segments, actual[-len(self.segments) :], strict=True))
        if any(asked.name.lower() != part.lower() or asked.arity not in (None, n) for asked, (part, n) in pairs):
            return None
        other_case = any(asked.name != part for asked, (part, _) in pairs)
        if other_case and self.case_sensitive:
            return None
        arity_left_out = any(asked.arity is None and arity > 0 for asked, (_, arity) in pairs)
        return (True, other_case, len(pairs) < len(actual), arity_left_out)

    def matches(self, name: TypeName) -> bool:
        return self.rank(name) is not None


def _counted(name: str) -> str:
    """Turns each outermost `<A, B<C>>` into a backtick count, and drops reflection's `[[...]]`."""
    result, group, depth, commas = "", "", 0, 0
    for character in name.partition("[[")[0]:
        if not depth and character not in "<{":
            result += character
            continue
        group += character
        depth += (character in "<{([") - (character in ">})]")
        commas += character == "," and depth == 1
        if not depth:
            # Brackets that open a name are a compiler's, as in `<Run>d__1`, and hold no type arguments.
            result += group if result[-1:] in ("", ".", "+", "/") else f"`{commas + 1}"
            group, commas = "", 0
    return result + group


def simple_name_index(module: Module) -> dict[str, list[int]]:
    """TypeDef and ExportedType tokens, by lower-case name without arity."""
    index = defaultdict(list)
    for table_id in (TableId.TypeDef, TableId.ExportedType):
        table = module.tables[table_id]
        for token, name in enumerate(module.heaps.strings_at(table["Name"][1:]), token_of(table_id, 1)):
            index[name.partition("`")[0].lower()].append(token)
    return dict(index)


def matching_names(module: Module, query: TypeQuery) -> list[tuple[int, TypeName]]:
    """The tokens and names of defined and forwarded types that match."""
    index = module.derived(simple_name_index)
    # Reflection's own spelling is tried too, since a metadata name may hold any character.
    exact = query.text.rpartition("+")[2].partition("`")[0]
    keys = dict.fromkeys(key.lower() for key in (query.simple_name, exact, exact.rpartition(".")[2]))
    named = ((token, module.type_name(token)) for key in keys for token in index.get(key, ()))
    return [(token, name) for token, name in named if query.matches(name)]
