"""A C# file as it is on disk, and the spot in it that a breakpoint means. Everything here blocks."""

import bisect
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import read_file
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.debug.compiled.spots import FUNCTIONS, Spot, below, entry_of, spots_of
from clrscope.handlers.source.outline import syntax_tree
from clrscope.handlers.source.preprocessor import possible_code

LINE_END = re.compile(rb"\r\n|[\r\n]|\xc2\x85|\xe2\x80[\xa8\xa9]")

_MAX_BYTES = 8 * 2**20
_RENUMBERING = re.compile(rb"^[ \t]*#[ \t]*line[ \t]+[0-9(]", re.MULTILINE)
_BETWEEN_STATEMENTS = ("block", "switch_section", "switch_body", "declaration_list", "catch_clause", "finally_clause")
_OWN_SCOPES = (*FUNCTIONS, "block", "switch_expression_arm", "for_statement", "foreach_statement", "using_statement")
_DECLARING = ("parameter", "variable_declarator", "catch_declaration", "declaration_expression")


class SourceText:
    def __init__(self, path: Path, symbols: frozenset[str] | None) -> None:
        """`symbols` are those of the preprocessor, if a build has told them."""
        self.path = path
        try:
            content = read_file(path, _MAX_BYTES)[0]
        except OSError as error:
            raise _refusal(f"{path} cannot be read: {error.strerror}.") from error
        self.checksum = hashlib.sha256(content).hexdigest()
        self.source = decode_text(content).encode("utf-8")
        if _RENUMBERING.search(self.source):
            raise _refusal(f"{path.name} numbers its own lines with #line, so it cannot take a probe.")
        self._line_starts = [0, *(match.end() for match in LINE_END.finditer(self.source))]
        self._readings = [(code, syntax_tree(code).root_node) for code in possible_code(self.source, symbols)]

    def line_of(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def column_of(self, offset: int) -> int:
        return width(self.source[self._line_starts[self.line_of(offset) - 1] : offset].decode()) + 1

    def spot_on(self, line: int, names: frozenset[str]) -> Spot:
        """The line's first, unless a later one sees more of the `names` that the breakpoint uses.

        So `x` leads into the lambda `x => ...`, and a loop's variable into its body.
        """
        start, end = (*self._line_starts[line - 1 : line + 1], len(self.source), len(self.source))[:2]
        code, root = max(self._readings, key=lambda reading: bool(reading[0][start:end].strip()))
        written = self.source[start:end].strip()
        if written and not written.startswith(b"#") and not code[start:end].strip():
            raise _refusal(f"{self.path.name}:{line} is left out of this build by #if.")
        near = sorted((spot for node in _overlapping(root, start, end) for spot in spots_of(node)), key=_position)
        on_line = [each for each in near if start <= each.start < end]
        first = on_line[0] if on_line else _around(root, code, start, near) or _next_after(root, end)
        if first is None:
            raise _refusal(f"{self.path.name} has no code at or after line {line}.")
        bodies = [spot for node in _overlapping(root, start, end) for spot in _bodies(node, start)]
        others = [each for each in (*on_line, *bodies) if not each.refusal]
        return self._checked(max([first, *others], key=lambda each: len(names & _declared_since(start, each.node))))

    def entry_around(self, line: int, column: int) -> Spot:
        """That of the function whose body holds this position."""
        start = self._line_starts[min(line, len(self._line_starts)) - 1]
        units = self.source[start : start + 4 * column].decode("utf-8", "ignore").encode("utf-16-le")
        offset = start + len(units[: 2 * (column - 1)].decode("utf-16-le", "ignore").encode("utf-8"))
        functions = (each for each in _overlapping(self._readings[0][1], offset, offset + 1) if each.type in FUNCTIONS)
        entries = [spot for each in functions if (spot := entry_of(each)) and spot.start <= offset]
        if not entries:
            raise _refusal(f"The method at {self.path.name}:{line} has no body of its own to hold a probe.")
        return self._checked(max(entries, key=_position))

    def _checked(self, spot: Spot) -> Spot:
        where = f"{self.path.name}:{self.line_of(spot.start)}"
        if spot.refusal:
            raise _refusal(f"{where} {spot.refusal}.")
        if spot.node.is_missing or (spot.node.parent and spot.node.parent.is_error):
            raise _refusal(f"The C# parser cannot follow the code at {where}, so no probe can be placed there.")
        return spot


def width(text: str) -> int:
    """In the compiler's columns, which are UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def _refusal(message: str) -> ToolError:
    return ToolError(ErrorCode.INVALID_ARGUMENT, message)


def _position(spot: Spot) -> tuple[int, int]:
    return spot.start, -spot.node.end_byte


def _overlapping(root: Node, start: int, end: int) -> Iterator[Node]:
    pending = [root]
    while pending:
        if (node := pending.pop()).start_byte < end and node.end_byte > start:
            yield node
            pending += reversed(node.named_children)


def _next_after(root: Node, offset: int) -> Spot | None:
    best = None
    for node in _overlapping(root, offset, root.end_byte):
        if best and node.start_byte > best.start:
            break
        ahead = [each for each in spots_of(node) if each.start >= offset and each.edits]
        best = min([*ahead, *([best] if best else [])], key=_position, default=None)
    return best


def _around(root: Node, code: bytes, start: int, near: list[Spot]) -> Spot | None:
    """The statement that a line continues."""
    offset = len(code) - len(code[start:].lstrip())
    node = root.descendant_for_byte_range(offset, offset + 1)
    if node is None or node.type == "else":
        return None
    while node and node.type not in _BETWEEN_STATEMENTS:
        if own := [each for each in near if each.node == node and each.start < start]:
            return own[0]
        node = None if node.type.endswith("_statement") else node.parent
    return None


def _bodies(node: Node, start: int) -> Iterator[Spot]:
    """That of a loop, an `if` or a lambda which starts on the line."""
    body = node.child_by_field_name("body") or node.child_by_field_name("consequence")
    if body and node.start_byte >= start and (node.type.endswith("_statement") or node.type in FUNCTIONS):
        yield from filter(None, [entry_of(node) if node.type in FUNCTIONS else next(spots_of(body), None)])


def _declared_since(start: int, node: Node) -> set[str]:
    """The variables that the code from `start` on brings into the node's scope."""
    names: list[Node] = []
    while parent := node.parent:
        earlier = [each for each in parent.named_children if start < each.end_byte <= node.start_byte]
        for each in (inner for one in earlier for inner in below(one, but=_OWN_SCOPES)):
            if each.type == "implicit_parameter" or (each.type == "identifier" and _is_loop_variable(each)):
                names.append(each)
            elif each.type in _DECLARING or each.type.endswith(("_pattern", "_designation")):
                names += each.children_by_field_name("name")
        node = parent
    return {(each.text or b"").decode().removeprefix("@") for each in names}


def _is_loop_variable(name: Node) -> bool:
    loop = name.parent
    return loop is not None and loop.type == "foreach_statement" and loop.child_by_field_name("left") == name
