"""Reads a member's name as a person or an agent typed it. The only place that does."""

import re
from dataclasses import dataclass, replace

_ACCESSOR = re.compile(r"(.*\w|.*this\[\])\.(get|set|init|add|remove)")
_CONSTRUCTOR = re.compile(r"(?:(.*[^.])\.)?[.#](c?ctor)")
_OPERATOR = re.compile(r"(?:(.*?)\.)?((?:(?:implicit|explicit) )?operator\b.*)", re.DOTALL)
_GENERIC = re.compile(r"(.*?\w)(?:<(.*)>|``?[0-9]+)", re.DOTALL)
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?""")


@dataclass(frozen=True)
class MemberQuery:
    """`Add`, `Ns.Order.Add(string sku, int)`, `Max<int>`, `Order..ctor`, `Total.get`, `operator +` or a doc id."""

    text: str
    owner: str | None
    """What stands before the name: a type, or the interface of an explicit implementation."""
    name: str
    accessor: str | None
    """`get`, `set`, `add` or `remove`."""
    type_arguments: tuple[str, ...]
    parameter_types: str | None
    has_empty_brackets: bool
    """`Add()` means the overload with no parameters if there is one. Prose writes any method so."""

    @classmethod
    def parse(cls, text: str, parameter_types: str | None = None) -> "MemberQuery":
        """Parameter types that were given apart win."""
        text = text.strip()
        rest, listed = _without_parameters(re.sub("^[MPFE]:", "", text).removeprefix("global::"))
        accessor = None
        if match := _ACCESSOR.fullmatch(rest):
            rest, accessor = match[1], match[2].replace("init", "set")
        if match := _CONSTRUCTOR.fullmatch(rest):
            owner, name = match[1], f".{match[2]}"
        elif match := _OPERATOR.fullmatch(rest):
            owner, name = match[1], match[2]
        else:
            owner, name = _split_at_last_dot(rest)
        generic = None if match else _GENERIC.fullmatch(name)
        arguments = tuple(split_types(generic[2] or "")) if generic else ()
        types = (listed or None) if parameter_types is None else parameter_types
        return cls(text, owner or None, generic[1] if generic else name, accessor, arguments, types, listed == "")

    def as_one_name(self) -> "MemberQuery":
        """For a text that turned out to be a member's real name, brackets and all."""
        is_bracketed = _without_parameters(self.text)[1] == self.parameter_types
        return MemberQuery(self.text, None, self.text, None, (), None if is_bracketed else self.parameter_types, False)

    @property
    def readings(self) -> list["MemberQuery"]:
        """`Cart.add` is an event's accessor, or else a method of the type `Cart`."""
        if not self.accessor:
            return [self]
        owner = ".".join(filter(None, (self.owner, self.name)))
        return [self, replace(self, owner=owner, name=self.accessor, accessor=None)]

    @property
    def doc_id(self) -> str | None:
        return self.text if re.match("[MPFE]:", self.text) else None

    @property
    def metadata_name(self) -> str:
        return f"{self.accessor}_{self.name}" if self.accessor else self.name


def _without_parameters(text: str) -> tuple[str, str | None]:
    name, bracket, rest = text.partition("(")
    inside, closed, _ = rest.rpartition(")")
    return (name.strip(), inside.strip()) if name and bracket and closed else (text, None)


def _split_at_last_dot(text: str) -> tuple[str, str]:
    """Outside type arguments. `::` is a dot too, as IL writes it."""
    depth = 0
    for index in range(len(text) - 1, 0, -1):
        depth += (text[index] in ">}") - (text[index] in "<{")
        if not depth and text[index] in ".:" and text[index + 1 :]:
            return text[:index].removesuffix(":"), text[index + 1 :].strip()
    return "", text


def split_parameters(text: str) -> list[str]:
    """A pasted signature has default values, and a doc id has braces."""
    plain = _QUOTED.sub("", text).translate(str.maketrans("{}", "<>"))
    return [each.partition("=")[0].rstrip() for each in split_types(plain)]


def split_types(text: str) -> list[str]:
    """Splits on the commas that are outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<([") - (character in ">)]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts] if text.strip() else []
