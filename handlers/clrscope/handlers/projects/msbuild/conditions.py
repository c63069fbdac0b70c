"""Evaluates a Condition attribute."""

import operator
import re
from collections.abc import Callable

from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.msbuild.expressions import UnsupportedError, closing_bracket

_TOKEN = re.compile(r"==|!=|<=|>=|[<>!()]|[\w.-]+")
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TRUTH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


def _tokens(text: str) -> list[str]:
    tokens, index = [], 0
    while index < len(text):
        start = index
        if text[index].isspace():
            index += 1
            continue
        if text[index] == "'":
            index = _closing_quote(text, index + 1) + 1
        elif text.startswith("$(", index):
            index = closing_bracket(text, index + 1) + 1
        elif match := _TOKEN.match(text, index):
            index = match.end()
        else:
            raise UnsupportedError
        tokens.append(text[start:index])
    return tokens


def _closing_quote(text: str, index: int) -> int:
    """A property function inside the string may have quotes of its own."""
    while index < len(text) and text[index] != "'":
        index = closing_bracket(text, index + 1) + 1 if text.startswith("$(", index) else index + 1
    if index == len(text):
        raise UnsupportedError
    return index


class Condition:
    def __init__(self, text: str, expand: Callable[[str], str], exists: Callable[[str], bool]) -> None:
        self._rest = _tokens(text)[::-1]
        self._expand = expand
        self._exists = exists

    def holds(self) -> bool:
        """Raises UnsupportedError."""
        result = self._any_of(0, is_needed=True)
        if self._rest:
            raise UnsupportedError
        return result

    def _takes(self, word: str) -> bool:
        if found := bool(self._rest) and self._rest[-1].lower() == word:
            self._rest.pop()
        return found

    def _expect(self, word: str) -> None:
        if not self._takes(word):
            raise UnsupportedError

    def _any_of(self, depth: int, is_needed: bool) -> bool:
        """A part that cannot change the result is parsed and not evaluated, as in MSBuild."""
        result = self._all_of(depth, is_needed)
        while self._takes("or"):
            result = self._all_of(depth, is_needed and not result) or result
        return result

    def _all_of(self, depth: int, is_needed: bool) -> bool:
        result = self._factor(depth, is_needed)
        while self._takes("and"):
            result = self._factor(depth, is_needed and result) and result
        return result

    def _factor(self, depth: int, is_needed: bool) -> bool:
        if depth > MAX_NESTING:
            raise UnsupportedError
        if self._takes("!"):
            return not self._factor(depth + 1, is_needed)
        if self._takes("("):
            result = self._any_of(depth + 1, is_needed)
            self._expect(")")
            return result
        for name, function in (("exists", self._exists), ("hastrailingslash", lambda text: text.endswith(("/", "\\")))):
            if self._takes(name):
                self._expect("(")
                argument = self._value(is_needed)
                self._expect(")")
                return bool(argument) and function(argument)
        left = self._value(is_needed)
        sign = next((each for each in ("==", "!=", *_ORDERINGS) if self._takes(each)), None)
        right = self._value(is_needed) if sign else ""
        return is_needed and _compare(left.lower(), sign, right.lower())

    def _value(self, is_needed: bool) -> str:
        if not self._rest:
            raise UnsupportedError
        token = self._rest.pop()
        if is_needed and ("@(" in token or "%(" in token):
            raise UnsupportedError
        return self._expand(token[1:-1] if token.startswith("'") else token) if is_needed else ""


def _compare(left: str, sign: str | None, right: str) -> bool:
    if sign in ("==", "!="):
        return (_TRUTH.get(left, left) == _TRUTH.get(right, right)) == (sign == "==")
    if sign and all(re.fullmatch(r"[0-9.]+", side) for side in (left, right)):
        return bool(_ORDERINGS[sign](version_key(left), version_key(right)))
    if sign or left not in _TRUTH:
        raise UnsupportedError
    return _TRUTH[left]
