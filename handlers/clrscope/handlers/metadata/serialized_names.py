"""Parses type names as reflection writes them, which is how attribute blobs hold `typeof(...)`."""

import re

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.typesigs import (
    ArrayType,
    ByRefType,
    NamedType,
    PointerType,
    TypeName,
    TypeSig,
)

_IDENTIFIER = re.compile(r"(?:[^\\+,\[\]*&]|\\.)+", re.DOTALL)
_SUFFIX = re.compile(r"\*|&|\[[,*]*\]")
_ASSEMBLY = re.compile(r",\s*([^,\]]+)[^\]]*")


def parse_serialized_name(text: str, home: str) -> TypeSig:
    """A name with no assembly belongs to `home` or to the core library."""
    return _Parser(text, home).type(is_qualified=True, depth=0)


class _Parser:
    def __init__(self, text: str, home: str) -> None:
        self._text = text
        self._home = home
        self._position = 0

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._position):
            self._position = match.end()
        return match

    def _skip(self, character: str) -> bool:
        found = self._text.startswith(character, self._position)
        self._position += found
        return found

    def _identifier(self) -> str:
        match = self._match(_IDENTIFIER)
        if not match:
            raise MalformedError("an attribute holds an invalid type name")
        return re.sub(r"\\(.)", r"\1", match[0].strip())

    def type(self, *, is_qualified: bool, depth: int) -> TypeSig:
        path = [self._identifier()]
        while self._skip("+"):
            path.append(self._identifier())
        is_generic = not _SUFFIX.match(self._text, self._position) and self._skip("[")
        arguments = self._arguments(depth + 1) if is_generic else ()
        suffixes = [match[0] for match in iter(lambda: self._match(_SUFFIX), None) if match]
        if depth + len(suffixes) + len(path) > MAX_NESTING:
            raise MalformedError(f"a type name nests deeper than {MAX_NESTING} levels")
        assembly = self._match(_ASSEMBLY) if is_qualified else None
        namespace, _, outermost = path[0].rpartition(".")
        name = TypeName.top_level(namespace, outermost, assembly[1].strip() if assembly else self._home)
        for nested in path[1:]:
            name = name.nested(nested)
        signature: TypeSig = NamedType(name, arguments)
        for suffix in suffixes:
            signature = _with_suffix(signature, suffix)
        return signature

    def _arguments(self, depth: int) -> tuple[TypeSig, ...]:
        if depth > MAX_NESTING:
            raise MalformedError(f"a type name nests deeper than {MAX_NESTING} levels")
        arguments: list[TypeSig] = []
        while not arguments or self._skip(","):
            is_qualified = self._skip("[")
            arguments.append(self.type(is_qualified=is_qualified, depth=depth))
            if is_qualified:
                self._skip("]")
        self._skip("]")
        return tuple(arguments)


def _with_suffix(element: TypeSig, suffix: str) -> TypeSig:
    if suffix == "*":
        return PointerType(element)
    if suffix == "&":
        return ByRefType(element)
    return ArrayType(element, 0 if suffix == "[]" else suffix.count(",") + 1)
