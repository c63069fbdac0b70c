"""The spots of a C# file that can take a probe, and the edits that make room for one without adding a line."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

LAMBDAS = ("lambda_expression", "anonymous_method_expression")
FUNCTIONS = (
    *LAMBDAS,
    "local_function_statement",
    *(f"{kind}_declaration" for kind in ("method", "constructor", "destructor", "accessor", "property", "indexer")),
    *(f"{kind}_declaration" for kind in ("operator", "conversion_operator")),
)
_TYPES = ("class_declaration", "struct_declaration", "record_declaration")
_NO_CODE_OF_THEIR_OWN = ("global", "labeled", "local_function", "try", "unsafe", "checked", "do")
_STATEMENT_LISTS = ("block", "switch_section", "global_statement", "labeled_statement")
_MAYBE_VOID = ("invocation_expression", "conditional_access_expression", "await_expression", "assignment_expression")
_ALSO_STATEMENTS = ("postfix_unary_expression", "prefix_unary_expression", "object_creation_expression")
_AFTER_RETURN = "is the end of a method, which a return would skip. Use the return statement"
_INITIALISER = "is a field or an automatic property, which has no statement. Use a constructor, or writesTo"
_PRIMARY = "is a primary constructor, which has no statement. Use a line that creates the object"
_ENDLESS = "ends an endless loop. Use a line of its body"


class Edit(NamedTuple):
    offset: int
    hidden: str = ""
    """Code of ours, which steps pass over. It comes before the probe, if the edit holds it."""
    shown: str = ""
    """Comes last, and starts the user's own statement."""
    removed: int = 0
    holds_probe: bool = False
    is_closing: bool = False


class Spot(NamedTuple):
    start: int
    """Offsets are in the file's UTF-8."""
    node: Node
    """What runs after the probe."""
    edits: tuple[Edit, ...] = ()
    is_expression: bool = False
    """It takes a probe that is an expression, and always true."""
    may_be_void: bool = False
    """A lambda, of which only the compiler knows whether it returns its expression. The edits assume so."""
    refusal: str | None = None

    def as_void(self) -> "Spot":
        return self._replace(edits=tuple(each._replace(shown="") for each in self.edits))


def spots_of(node: Node) -> Iterator[Spot]:
    """Its own, and not those of its children."""
    if node.type == "block":
        yield from _of_block(node)
    elif node.type == "arrow_expression_clause":
        yield _of_expression_body(node)
    elif node.type == "lambda_expression":
        if (body := _last(node)).type != "block":
            yield _of_lambda(body)
    elif node.type == "switch_expression_arm":
        yield _of_arm(node)
    elif node.type == "while_statement":
        yield _of_while(node)
    elif node.type == "do_statement":
        yield _of_do(node)
    elif _is_code(node):
        yield _of_statement(node)
    elif _is_storage(node):
        yield Spot(node.start_byte, node, refusal=_INITIALISER)
    elif node.type == "parameter_list" and node.parent and node.parent.type in _TYPES:
        yield Spot(node.start_byte, node, refusal=_PRIMARY)


def entry_of(function: Node) -> Spot | None:
    """Where each call of it begins."""
    if function.type == "lambda_expression" and _last(function).type != "block":
        return next(spots_of(function))
    body = child(function, "block") or child(function, "arrow_expression_clause")
    return next(spots_of(body)) if body else None


def child(node: Node, kind: str) -> Node | None:
    return next((each for each in node.children if each.type == kind), None)


def below(node: Node, *, but: tuple[str, ...] = ()) -> Iterator[Node]:
    """The node and its descendants in the order of the text, leaving out those of the kinds `but` with theirs."""
    pending = [node]
    while pending:
        if (each := pending.pop()).type not in but:
            yield each
            pending += reversed(each.named_children)


def _last(node: Node) -> Node:
    return [each for each in node.named_children if not each.is_extra][-1]


def _token(node: Node, kind: str) -> Node:
    return child(node, kind) or node


def _modifiers(node: Node) -> list[bytes | None]:
    return [each.text for each in node.children if each.type == "modifier"]


def _is_code(node: Node) -> bool:
    if node.type == "local_declaration_statement":
        return b"const" not in _modifiers(node) and any(child(each, "=") for each in below(node))
    return node.type.endswith("_statement") and node.type.removesuffix("_statement") not in _NO_CODE_OF_THEIR_OWN


def _is_storage(node: Node) -> bool:
    if node.type == "property_declaration":
        return not any(entry_of(each) for each in below(node) if each.type in FUNCTIONS)
    return node.type in ("field_declaration", "event_field_declaration")


def _of_statement(node: Node) -> Spot:
    start = node.start_byte
    if node.parent and node.parent.type in _STATEMENT_LISTS:
        return Spot(start, node, (Edit(start, holds_probe=True),))
    return Spot(start, node, (Edit(start, "{ ", holds_probe=True), Edit(node.end_byte, " }", is_closing=True)))


def _of_block(node: Node) -> Iterator[Spot]:
    yield Spot(node.start_byte, node, (Edit(node.start_byte + 1, holds_probe=True),))
    end, is_body = node.children[-1], node.parent is not None and node.parent.type in FUNCTIONS
    leaves = (each.type == "return_statement" or child(each, "yield") for each in below(node, but=FUNCTIONS))
    refusal = _AFTER_RETURN if is_body and any(leaves) else None
    yield Spot(end.start_byte, end, (Edit(end.start_byte, holds_probe=True),), refusal=refusal)


def _of_while(node: Node) -> Spot:
    """`while (true) { probe if (condition) { } else break; body }`, so that the probe runs at every test."""
    opening = Edit(node.start_byte, "while (true) { ", "if", removed=len("while"), holds_probe=True)
    leaving = Edit(_token(node, ")").end_byte, " { } else break;", is_closing=True)
    return Spot(node.start_byte, node, (opening, leaving, Edit(node.end_byte, " }", is_closing=True)))


def _of_do(node: Node) -> Spot:
    keyword, condition = _token(node, "while"), _last(node)
    opening = Edit(condition.start_byte, shown=" && (", holds_probe=True)
    edits = (opening, Edit(condition.end_byte, ")", is_closing=True))
    return Spot(keyword.start_byte, condition, edits, True, refusal=_ENDLESS if condition.text == b"true" else None)


def _of_arm(node: Node) -> Spot:
    """The probe goes last in the arm's guard, which leaves the type of the switch alone."""
    if guard := child(node, "when_clause"):
        edits = (Edit(_last(guard).start_byte, "("), Edit(guard.end_byte, ") && ", holds_probe=True, is_closing=True))
        return Spot(node.start_byte, _last(node), edits, is_expression=True)
    opening = Edit(_token(node, "=>").start_byte, " when ", holds_probe=True)
    return Spot(node.start_byte, _last(node), (opening,), is_expression=True)


def _of_lambda(body: Node) -> Spot:
    opening = Edit(body.start_byte, "{ ", "" if body.type == "throw_expression" else "return ", holds_probe=True)
    edits = (opening, Edit(body.end_byte, "; }", is_closing=True))
    return Spot(body.start_byte, body, edits, may_be_void=body.type in (*_MAYBE_VOID, *_ALSO_STATEMENTS))


def _of_expression_body(clause: Node) -> Spot:
    owner, body = clause.parent or clause, _last(clause)
    is_getter = owner.type in ("property_declaration", "indexer_declaration")
    keyword = "return " if _returns_value(owner) and body.type != "throw_expression" else ""
    edits = (
        Edit(clause.start_byte, removed=len("=>")),
        Edit(body.start_byte, "{ get { " if is_getter else "{ ", keyword, holds_probe=True),
        Edit(owner.end_byte, " } }" if is_getter else " }", is_closing=True),
    )
    return Spot(body.start_byte, body, edits)


def _returns_value(owner: Node) -> bool:
    if owner.type == "accessor_declaration":
        return child(owner, "get") is not None
    returned = owner.child_by_field_name("returns") or owner.child_by_field_name("type")
    text = (returned.text if returned else None) or b"void"
    return text != b"void" and (b"async" not in _modifiers(owner) or b"<" in text)
