"""The member declarations of a C# file, found with tree-sitter."""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser, Tree

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.source.preprocessor import possible_code
from clrscope.handlers.types.surface import TOP_LEVEL_STATEMENTS

Kind = Literal["method", "property", "field", "event", "type"]

_TYPES = {f"{word}_declaration" for word in ("class", "struct", "interface", "record", "enum")}
_LOOKED_INTO = {"ERROR", "declaration_list"}
_NAMED: dict[str, Kind] = {
    "method_declaration": "method",
    "property_declaration": "property",
    "event_declaration": "event",
    "enum_member_declaration": "field",
}
_VARIABLES: dict[str, Kind] = {"field_declaration": "field", "event_field_declaration": "event"}
_DOC_COMMENT = re.compile(rb"///(?!/)|/\*\*(?![*/])")


class Key(NamedTuple):
    owner: str
    """The type's metadata name: ``Ns.Outer`1+Inner``."""
    kind: Kind
    name: str
    """`.ctor`, `.cctor`, `Finalize`, `this`, `operator checked +`, `implicit operator`, or as written."""


class Declaration(NamedTuple):
    key: Key
    start: int
    end: int
    """Offsets in the file's UTF-8."""
    parameters: tuple[tuple[str, str], ...] = ()
    """Each one's name, and its type as written with any `ref` or `out`."""
    arity: int = 0
    interface: str | None = None
    """For an explicit implementation."""
    receiver: str | None = None
    """The type that an extension block extends."""
    result: str | None = None
    """The type that a conversion gives."""
    is_partial_stub: bool = False
    is_whole: bool = True
    """False if the parser lost its way, so that the end may be wrong."""


class Outline:
    def __init__(self, text: str, symbols: frozenset[str] | None) -> None:
        self._source = text.encode("utf-8")
        self._line_starts = [0, *(match.end() for match in re.finditer(b"\n", self._source))]
        self._declarations: dict[Key, list[Declaration]] = defaultdict(list)
        trees = [syntax_tree(code) for code in possible_code(self._source, symbols)]
        for declaration in dict.fromkeys(each for tree in trees for each in _in_file(tree.root_node)):
            self._declarations[declaration.key].append(declaration)

    def named(self, key: Key) -> list[Declaration]:
        return self._declarations.get(key, [])

    def holds(self, declaration: Declaration, line: int, column: int) -> bool:
        """A PDB counts from 1, and its columns are UTF-16 units."""
        if not 1 <= line <= len(self._line_starts):
            return False
        start = self._line_starts[line - 1]
        units = self._source[start : start + 4 * column].decode("utf-8", "ignore").encode("utf-16-le")
        before = units[: 2 * max(column - 1, 0)].decode("utf-16-le", "ignore")
        return declaration.start <= start + len(before.encode("utf-8")) < declaration.end

    def cut(self, declaration: Declaration) -> tuple[str, int]:
        """The text, with its first line's indentation, and that line's number."""
        line = bisect.bisect_right(self._line_starts, declaration.start)
        line_start = self._line_starts[line - 1]
        start = declaration.start if self._source[line_start : declaration.start].strip() else line_start
        return self._source[start : declaration.end].decode("utf-8", "replace"), line


@lru_cache(maxsize=16)
def outline_of(text: str, symbols: frozenset[str] | None) -> Outline:
    return Outline(text, symbols)


@cache
def _language() -> Language:
    return Language(tree_sitter_c_sharp.language())


def syntax_tree(code: bytes) -> Tree:
    return Parser(_language()).parse(code)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def _name(node: Node | None) -> str:
    """Without `@`, spaces or Unicode escapes."""
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), re.sub(r"[@\s]", "", _text(node)))


def _children(node: Node | None, node_type: str) -> list[Node]:
    return [child for child in node.children if child.type == node_type] if node else []


def _child(node: Node | None, node_type: str) -> Node | None:
    return next(iter(_children(node, node_type)), None)


def _arity(node: Node) -> int:
    return len(_children(_child(node, "type_parameter_list"), "type_parameter"))


def _start(node: Node) -> int:
    """Where its doc comment starts, if it has one."""
    start, earlier = node.start_byte, node.prev_sibling
    while earlier and earlier.is_extra and not earlier.is_error:
        if _DOC_COMMENT.match(earlier.text or b""):
            start = earlier.start_byte
        earlier = earlier.prev_sibling
    return start


def _in_file(root: Node) -> Iterator[Declaration]:
    if statements := _children(root, "global_statement"):
        yield Declaration(
            Key("Program", "method", TOP_LEVEL_STATEMENTS), statements[0].start_byte, statements[-1].end_byte
        )
    yield from _inside(root, "", 0)


def _inside(parent: Node | None, prefix: str, depth: int) -> Iterator[Declaration]:
    """`prefix` is empty, or a namespace and a dot, or a type and a plus."""
    for node in parent.named_children if parent and depth < MAX_NESTING else ():
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if node.type == "namespace_declaration":
            yield from _inside(body, f"{prefix}{_name(name)}.", depth + 1)
        elif node.type == "file_scoped_namespace_declaration":
            yield from _inside(node, f"{prefix}{_name(name)}.", depth + 1)
        elif node.type in _LOOKED_INTO:
            yield from _inside(node, prefix, depth + 1)
        elif node.type in _TYPES or node.type == "delegate_declaration":
            owner = prefix + _name(name) + (f"`{_arity(node)}" if _arity(node) else "")
            yield Declaration(Key(owner, "type", ""), _start(node), node.end_byte)
            yield from _in_header(node, owner)
            yield from _inside(body, f"{owner}+", depth + 1)
        elif node.type == "extension_declaration":
            receiver = _parameter(_child(node, "receiver_parameter") or node)[1]
            members = _inside(_child(node, "extension_body"), prefix, depth + 1)
            yield from (member._replace(receiver=receiver) for member in members)
        elif prefix.endswith("+"):
            yield from _members(node, prefix[:-1])


def _in_header(node: Node, owner: str) -> Iterator[Declaration]:
    """A delegate's Invoke, a primary constructor, and a record's positional properties."""
    listed = _child(node, "parameter_list")
    if listed is None:
        return
    if node.type == "delegate_declaration":
        yield Declaration(Key(owner, "method", "Invoke"), _start(node), node.end_byte, _parameters(listed))
        return
    end = (_child(node, "base_list") or listed).end_byte
    yield Declaration(Key(owner, "method", ".ctor"), _start(node), end, _parameters(listed))
    if node.type == "record_declaration":
        for (name, _), first, last in _parameter_spans(listed):
            # A property of the same name in the body replaces it.
            yield Declaration(Key(owner, "property", name), _start(first), last.end_byte, is_partial_stub=True)


def _members(node: Node, owner: str) -> Iterator[Declaration]:
    modifiers = set(map(_text, _children(node, "modifier")))
    interface = _child(node, "explicit_interface_specifier")
    is_conversion = node.type == "conversion_operator_declaration"
    for kind, name in _names(node, modifiers):
        yield Declaration(
            Key(owner, kind, name),
            _start(node),
            node.end_byte,
            _parameters(node.child_by_field_name("parameters")),
            _arity(node),
            interface=_text(interface).rstrip(". ") or None,
            result=_text(node.child_by_field_name("type")) if is_conversion else None,
            is_partial_stub="partial" in modifiers and "extern" not in modifiers and not _has_code(node),
            is_whole=not node.has_error or _is_balanced(node),
        )


def _names(node: Node, modifiers: set[str]) -> list[tuple[Kind, str]]:
    if node.type in _NAMED:
        return [(_NAMED[node.type], _name(node.child_by_field_name("name")))]
    if node.type in _VARIABLES:
        variables = _children(_child(node, "variable_declaration"), "variable_declarator")
        return [(_VARIABLES[node.type], _name(each.child_by_field_name("name"))) for each in variables]
    operator = "operator checked" if _child(node, "checked") else "operator"
    match node.type:
        case "constructor_declaration":
            return [("method", ".cctor" if "static" in modifiers else ".ctor")]
        case "destructor_declaration":
            return [("method", "Finalize")]
        case "indexer_declaration":
            return [("property", "this")]
        case "operator_declaration":
            return [("method", f"{operator} {_text(node.child_by_field_name('operator'))}")]
        case "conversion_operator_declaration":
            return [("method", f"{'implicit' if _child(node, 'implicit') else 'explicit'} {operator}")]
    return []


def _has_code(node: Node) -> bool:
    parts = [node, *_children(node.child_by_field_name("accessors"), "accessor_declaration")]
    return any(_child(part, "block") or _child(part, "arrow_expression_clause") for part in parts)


def _is_balanced(node: Node) -> bool:
    """Syntax that the grammar lacks does no harm as long as the braces around it were all seen."""
    depth, pending, last = 0, [node], node
    while pending:
        last = pending.pop()
        pending += reversed(last.children)
        if last.type in ("{", "}") and not last.is_missing:
            depth += 1 if last.type == "{" else -1
    return depth == 0 and last.type in ("}", ";") and not last.is_missing


def _parameter(node: Node) -> tuple[str, str]:
    passing = [word for word in map(_text, node.children) if word in ("ref", "out", "in")]
    return _name(node.child_by_field_name("name")), " ".join([*passing, _text(node.child_by_field_name("type"))])


def _parameter_spans(listed: Node | None) -> Iterator[tuple[tuple[str, str], Node, Node]]:
    """Each parameter with its first and last node. The grammar puts the parts of a `params` one in the list itself."""
    if listed is None:
        return
    for node in _children(listed, "parameter"):
        if _text(node) != "__arglist":
            yield _parameter(node), node, node
    if name := listed.child_by_field_name("name"):
        first = _child(listed, "attribute_list") or _child(listed, "params") or name
        yield (_name(name), _text(listed.child_by_field_name("type"))), first, name


def _parameters(listed: Node | None) -> tuple[tuple[str, str], ...]:
    return tuple(parameter for parameter, _, _ in _parameter_spans(listed))
