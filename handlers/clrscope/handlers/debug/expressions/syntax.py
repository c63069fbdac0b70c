"""Parses the part of C# that can be evaluated at a stop, and names what cannot be."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError

Kind = Literal["literal", "name", "member", "call", "index", "unary", "binary", "conditional"]

_OPERATIONS = ("unary", "binary", "conditional")
_MAX_TOKENS = 200
_MAX_DEPTH = 40
_TOKEN = re.compile(
    r"""\s*(?:(?P<literal>@"(?:[^"]|"")*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'
            |(?:0[xXbB][0-9a-fA-F_]+|(?:[0-9][0-9_]*(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)[a-zA-Z]{0,2}
            |(?:true|false|null)\b)
        |(?P<operator>\$@?"|@\$"|=>|\+\+|--|\?\?=?|\?\.(?![0-9])|\?\[|&&|\|\||<<|>>|[-+*/%&|^<>=!]=|[-+*/%&|^<>=!~?:.,()\[\]{}])
        |(?P<name>[@$]?[^\W0-9]\w*))""",
    re.VERBOSE,
)
_TYPE_ARGUMENTS = re.compile(r"<[\w\s.,<>\[\]?]+>(?=\s*[(.])")
_LEVELS = (["??"], ["||"], ["&&"], ["|"], ["^"], ["&"], ["==", "!="], ["<", ">", "<=", ">=", "is"], ["<<", ">>"])
_PRECEDENCE = {each: level for level, same in enumerate((*_LEVELS, ["+", "-"], ["*", "/", "%"])) for each in same}
_ASSIGNMENT = "An assignment cannot be evaluated. Use set_variable, or == to compare."
_INTERPOLATION = "An interpolated string cannot be evaluated. Join the parts with +."
_UNSUPPORTED = {
    "=>": "A lambda cannot be evaluated, since the debugger compiles no code. Page through the items with variables.",
    "new": "`new` cannot be evaluated, since the debugger cannot construct objects.",
    "typeof": "`typeof` cannot be evaluated. Use x.GetType().Name.",
    "as": "`as` cannot be evaluated, and is not needed: members are found on the value's real type.",
    "await": "`await` cannot be evaluated, since no other thread runs during an evaluation.",
    "switch": "A switch expression cannot be evaluated.",
    **dict.fromkeys(('$"', '$@"', '@$"'), _INTERPOLATION),
    **dict.fromkeys(("=", "++", "--", "??=", *(f"{operator}=" for operator in "+-*/%&|^")), _ASSIGNMENT),
}


@dataclass(frozen=True)
class Node:
    kind: Kind
    text: str
    """The literal, the name, the member's name or the operator."""
    operands: tuple["Node", ...] = ()
    """For a member, call or index, what it applies to comes first."""
    is_conditional: bool = False
    """`?.` or `?[`."""

    @property
    def has_call(self) -> bool:
        """Whether it is a call, or a member or element of what one gives."""
        return self.kind == "call" or (self.kind in ("member", "index") and self.operands[0].has_call)

    def __str__(self) -> str:
        parts = [f"({each})" if each.kind in _OPERATIONS else str(each) for each in self.operands]
        mark = "?" if self.is_conditional else ""
        match self.kind:
            case "member":
                return f"{parts[0]}{mark}.{self.text}"
            case "call":
                return f"{parts[0]}({', '.join(parts[1:])})"
            case "index":
                return f"{parts[0]}{mark}[{', '.join(parts[1:])}]"
            case "unary":
                return f"{self.text}{parts[0]}"
            case "binary":
                return f"{parts[0]} {self.text} {parts[1]}"
            case "conditional":
                return f"{parts[0]} ? {parts[1]} : {parts[2]}"
        return self.text


class _Token(NamedTuple):
    kind: str
    text: str


def parse(expression: str) -> Node:
    parser = _Parser(expression)
    node = parser.conditional()
    parser.expect("")
    return node


def _unsupported(message: str) -> ToolError:
    return ToolError(ErrorCode.UNSUPPORTED_EXPRESSION, message)


def _tokens(expression: str) -> list[_Token]:
    tokens: list[_Token] = []
    text, position = expression.strip().removesuffix(";").rstrip(), 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None or match.lastgroup is None:
            raise _unsupported(f"The expression is not valid C# from `{text[position:].strip()[:40]}` on.")
        word, position = match[match.lastgroup], match.end()
        if word in _UNSUPPORTED:
            raise _unsupported(_UNSUPPORTED[word])
        if match.lastgroup == "name" and (arguments := _TYPE_ARGUMENTS.match(text, position)):
            word, position = word + arguments[0], arguments.end()
        tokens.append(_Token(match.lastgroup, word))
        if len(tokens) > _MAX_TOKENS:
            raise _unsupported(f"The expression has more than {_MAX_TOKENS} parts.")
    return [*tokens, _Token("end", "")]


class _Parser:
    def __init__(self, expression: str) -> None:
        self._tokens = _tokens(expression)[::-1]
        self._depth = 0

    @property
    def _next(self) -> _Token:
        return self._tokens[-1]

    def _take(self, *texts: str) -> str | None:
        return self._tokens.pop().text if self._next.kind != "end" and self._next.text in texts else None

    def _refusal(self, wanted: str) -> ToolError:
        found = f"`{self._next.text[:40]}`" if self._next.text else "its end"
        return _unsupported(f"The expression is not valid C#: {wanted} should come where it has {found}.")

    def expect(self, text: str) -> None:
        if self._next.text != text:
            raise self._refusal(f"`{text}`" if text else "the end")
        self._take(text)

    def conditional(self) -> Node:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise _unsupported("The expression nests too deeply.")
        node = self._binary(0)
        if self._take("?"):
            chosen = self.conditional()
            self.expect(":")
            node = Node("conditional", "?", (node, chosen, self.conditional()))
        self._depth -= 1
        return node

    def _binary(self, lowest: int) -> Node:
        node = self._unary()
        while (level := _PRECEDENCE.get(self._next.text, -1)) >= lowest:
            operator = self._tokens.pop().text
            if operator == "is":
                operator = "!=" if self._take("not") else "=="
                if self._next.kind != "literal":
                    raise _unsupported("`is` works only with null and other literals. Use x.GetType().Name.")
            node = Node("binary", operator, (node, self._binary(level + 1)))
        return node

    def _unary(self) -> Node:
        if operator := self._take("!", "-", "+", "~"):
            return Node("unary", operator, (self._unary(),))
        node = self._primary()
        while mark := self._take(".", "?.", "(", "[", "?[", "!"):
            if mark == "(":
                node = Node("call", "", (node, *self._arguments(")")))
            elif mark.endswith("["):
                node = Node("index", "", (node, *self._arguments("]")), mark == "?[")
            elif mark != "!":
                if self._next.kind != "name":
                    raise self._refusal("a member's name")
                node = Node("member", self._tokens.pop().text, (node,), mark == "?.")
        return node

    def _primary(self) -> Node:
        if self._take("("):
            node = self.conditional()
            self.expect(")")
            if self._next.kind in ("name", "literal") and self._next.text != "is":
                raise _unsupported("A cast cannot be evaluated. Members are found on the real type without one.")
            return node
        if self._next.kind not in ("literal", "name"):
            raise self._refusal("a value")
        token = self._tokens.pop()
        return Node("literal" if token.kind == "literal" else "name", token.text)

    def _arguments(self, closer: str) -> list[Node]:
        arguments: list[Node] = []
        while (closer == "]" and not arguments) or not self._take(closer):
            if arguments:
                self.expect(",")
            arguments.append(self.conditional())
        return arguments
