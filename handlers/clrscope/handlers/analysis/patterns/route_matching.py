"""Finds the endpoints that a route template or a URL stands for, by ASP.NET Core's rules of precedence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from clrscope.handlers.analysis.patterns.routes import Endpoint

_PARAMETER = re.compile(r"\{\{|\}\}|\{((?:[^{}]|\{\{|\}\})++)\}")
_INSIDE = re.compile(r"(?P<rest>\*{0,2}+)[^:=?]*+(?P<rules>(?::\w++(?:\(.*?\)(?=[:=?]|$))?)*+)(?P<absent>[=?].*)?")
_RULE = re.compile(r":(\w+)(?:\((.*?)\)(?=:|$))?")
_NAME = re.compile(r"\{\**(\w+)")
_ORIGIN = re.compile(r"^https?://[^/]*", re.IGNORECASE)
_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_BITS = {"int": 31, "long": 63}
_FORMS = {
    "alpha": r"[a-z]*",
    "bool": r"true|false",
    "guid": r"[{(]?[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}[})]?",
    "file": r".*\.[^./]+",
    "nonfile": r"(?!.*\.[^./]+$).*",
    "required": r".+",
}
_LITERAL, _CONSTRAINED, _PLAIN, _CONSTRAINED_REST, _REST = range(1, 6)


class _Parameter(NamedTuple):
    is_rest: bool
    rules: str
    is_optional: bool


_Segment = list[str | _Parameter]


class RouteQuery(NamedTuple):
    http_method: str | None
    path: str

    @classmethod
    def parse(cls, text: str) -> "RouteQuery":
        """`GET /orders/{id}`, `/orders/7?full=1` or a whole URL."""
        verb = re.match(r"([A-Za-z]+)\s+", text.strip())
        path = _ORIGIN.sub("", text.strip()[verb.end() if verb else 0 :])
        return cls(verb[1].upper() if verb else None, path if "{" in path else re.split("[?#]", path)[0])


def label(endpoint: Endpoint) -> str:
    """As a query that finds it."""
    verb = "".join(f"{each} " for each in (endpoint.http_methods or ())[:1])
    return f"{verb}/{(endpoint.route.text or '').strip('/')}"


def matching_endpoints(query: RouteQuery, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
    """Without an HTTP method, the best for each. Several also where a constraint could not be checked."""
    routed = [(each, _segments(each.route.whole)) for each in endpoints if each.route.whole is not None]
    verbs = {query.http_method} if query.http_method else {"", *(v for e in endpoints for v in e.http_methods or ())}
    found: list[Endpoint] = []
    for verb in sorted(verbs):
        answering = [pair for pair in routed if not pair[0].http_methods or verb in pair[0].http_methods]
        found += (_with_template if "{" in query.path else _serving)(query.path, answering)
    return list(dict.fromkeys(found))


def _with_template(template: str, routed: Sequence[tuple[Endpoint, list[_Segment]]]) -> list[Endpoint]:
    """Constraints and the names of parameters count only to choose between routes of the same outline."""
    wanted = _segments(template)
    alike = [(each, segments) for each, segments in routed if _outline(segments) == _outline(wanted)]
    names = _NAME.findall(template.lower())
    named = [pair for pair in alike if _NAME.findall((pair[0].route.text or "").lower()) == names]
    return [each for each, segments in named if segments == wanted] or [each for each, _ in named or alike]


def _outline(segments: list[_Segment]) -> list[list[str | None]]:
    return [[part if isinstance(part, str) else None for part in segment] for segment in segments]


def _serving(path: str, routed: Sequence[tuple[Endpoint, list[_Segment]]]) -> list[Endpoint]:
    values = [unquote(each).lower() for each in path.strip("/").split("/")] if path.strip("/") else []
    fitting = [
        (([_rank(each) for each in segments], not endpoint.http_methods), fit, endpoint)
        for endpoint, segments in routed
        if (fit := _fits(segments, values)) is not False
    ]
    best_certain = min((rank for rank, fit, _ in fitting if fit), default=None)
    return [endpoint for rank, _, endpoint in fitting if best_certain is None or rank <= best_certain]


def _segments(template: str) -> list[_Segment]:
    segments: list[_Segment] = [[]]
    for part in _parts(template.removeprefix("~").strip("/")):
        if isinstance(part, _Parameter):
            segments[-1].append(part)
            continue
        for number, piece in enumerate(part.lower().split("/")):
            segments += [[]] if number else []
            segments[-1] += [piece] if piece else []
    return [each for each in segments if each]


def _parts(template: str) -> Iterator[str | _Parameter]:
    position = 0
    for match in _PARAMETER.finditer(template):
        yield template[position : match.start()]
        inside = _INSIDE.fullmatch(match[1]) if match[1] else None
        yield _Parameter(bool(inside["rest"]), inside["rules"], bool(inside["absent"])) if inside else match[0][0]
        position = match.end()
    yield template[position:]


def _rank(segment: _Segment) -> int:
    first = segment[0]
    if len(segment) > 1:
        return _CONSTRAINED
    if isinstance(first, str):
        return _LITERAL
    if first.is_rest:
        return _CONSTRAINED_REST if first.rules else _REST
    return _CONSTRAINED if first.rules else _PLAIN


def _fits(segments: list[_Segment], values: list[str]) -> bool | None:
    """None if it depends on a constraint that only the application can check."""
    bound: list[tuple[_Parameter, str]] = []
    for index, segment in enumerate(segments):
        first = segment[0]
        if isinstance(first, _Parameter) and first.is_rest:
            bound.append((first, "/".join(values[index:])))
            values = values[:index]
        elif index >= len(values):
            if len(segment) > 1 or isinstance(first, str) or not first.is_optional:
                return False
        elif (split := _split(segment, values[index])) is not None:
            bound += split
        else:
            return False
    if len(values) > len(segments):
        return False
    results = [_obeys(value, *rule) for parameter, value in bound for rule in _RULE.findall(parameter.rules)]
    return False if False in results else None if None in results else True


def _split(segment: _Segment, value: str) -> list[tuple[_Parameter, str]] | None:
    """From the right, as the framework does. The end of `{name}.{kind?}` may be missing."""
    bound, waiting, rest = [], None, value
    for part in reversed(segment):
        if isinstance(part, _Parameter):
            waiting = part
            continue
        position = rest.rfind(part, 0, len(rest) - 1) if waiting else len(rest) - len(part)
        if position < 0 or not rest.startswith(part, position):
            is_optional_end = waiting is not None and waiting.is_optional and part == "."
            return _split(segment[:-2], value) if is_optional_end else None
        bound += [(waiting, rest[position + len(part) :])] if waiting else []
        waiting, rest = None, rest[:position]
    if bool(rest) != (waiting is not None):
        return None
    return [*bound, (waiting, rest)] if waiting else bound


def _obeys(value: str, rule: str, argument: str) -> bool | None:
    rule = rule.lower()
    if rule in _FORMS:
        return re.fullmatch(_FORMS[rule], value) is not None
    limits = [int(each) for each in _INTEGER.findall(argument)]
    if rule in _BITS:
        rule, limits = "range", [-(2 ** _BITS[rule]), 2 ** _BITS[rule] - 1]
    if rule not in ("min", "max", "range", "length", "minlength", "maxlength") or not limits:
        return None
    if not rule.endswith("length") and not _INTEGER.fullmatch(value):
        return False
    number = len(value) if rule.endswith("length") else int(value)
    return (rule.startswith("max") or number >= limits[0]) and (rule.startswith("min") or number <= limits[-1])
