"""Frames as others rewrite them: Demystifier, Application Insights, Sentry, test runners, IDEs, Unity and SOS."""

import re
from typing import NamedTuple

from clrscope.handlers.resolve.member_text import split_types
from clrscope.handlers.types.name_query import TypeQuery

_MAX_LINE = 4000
_FILE = r"(?P<file>[^\s(].{0,500}?)"
_SOURCE = r"(?P<file>[^\s(](?:(?!  ).){0,500}?\.(?:cs|fsx?|vb|razor|cshtml))"
_LINE = r"(?P<line>[0-9]{1,9})"
_CALL = r"(?P<call>[^\W\d].*[)}\]])"
_BARE = r"(?P<call>[^\W\d](?:, |[^\s(])++ ?\(.*\))"
_AT = r"(?<!\S)(?<!\w )(?P<at>at )"
_IN = rf"(?: in {_FILE}:(?:line )?{_LINE})?"
# Each is what one family of tools prints. `at` marks where the frame starts, after any prefix of the log.
_FORMS = [
    re.compile(pattern)
    for pattern in (
        # Application Insights names the assembly, and no parameters.
        rf"{_AT}(?P<name>[^()]+?) \([\w.-]+, ?Version=(?:[^:()]+|[^:()]+: ?{_FILE}: ?{_LINE})\)\s*$",
        # xUnit's own runner.
        rf"(?:^\s*|\s\s)(?P<at>){_SOURCE}\({_LINE},[0-9]+\): at {_CALL}\s*$",
        # Sentry.
        rf'(?<!\S)(?P<at>)(?:File "{_FILE}", line {_LINE}(?:, col [0-9]+)?|\?), in {_CALL}\s*$',
        # Unity.
        rf"^\s*(?P<at>){_BARE} \(at {_FILE}:{_LINE}\)\s*$",
        # clrstack and pe of SOS, and dotnet-stack.
        rf"^\s*(?P<at>)(?:[0-9A-Fa-f]{{8,16}} ){{2}}(?:\S+!)?{_BARE}(?:\+0x\w+)? \[{_FILE} @ {_LINE}\]\s*$",
        rf"^[\s>]*(?P<at>)(?:(?:[0-9A-Fa-f]{{8,16}} ){{2}}|(?=[\w.]+!))(?:[\w.]+!)?{_BARE}(?:\+0x\w+)?\s*$",
        # Visual Studio's Call Stack and Test Explorer.
        rf"^[\s>]*(?P<at>)(?:[\w.]+!)?{_BARE} [Ll]ine {_LINE}(?:\t.*)?\s*$",
        # Demystifier, F# names with spaces, and Native AOT. A generic or a return type sets them apart.
        rf"{_AT}(?P<call>(?=[^()]*?[^\s(] [^\s(]|\(|[^()]*\w<|.*(?:\(\?\)|\)\+| \+ 0x))\S.*?[)}}\]])"
        rf"(?: \+ 0x\w+)?(?: x (?P<repeats>[0-9]{{1,9}}))?{_IN}\s*$",
        # ASP.NET Core's developer exception page.
        rf"^\s*(?P<at>){_BARE} in {_SOURCE}\s*$",
    )
]
_TYPE_PART = r"[\w`$@<>|+#'-]+"
_SUB_METHOD = re.compile(r"\+(?P<name>[\w<>, ]*)\((?:.*)\)(?P<arrow> ?=> ?\{ ?\})?(?: \[[0-9]+\])?")


class Rewritten(NamedTuple):
    start: int
    text: str
    name: str
    """As the runtime writes it, with `[T]` after a generic method."""
    parameters: list[str] | None
    """None if the frame does not say."""
    part: str | None
    """`lambda` or `local function Name`."""
    file: str | None
    line: int | None
    repeats: int


def rewritten_frame(line: str) -> Rewritten | None:
    """None for a line in the runtime's own form, too."""
    if len(line) > _MAX_LINE or "(" not in line or len(re.findall(r"\s at \S", line)) > 1:
        return None
    for form in _FORMS:
        if (match := form.search(line)) and (call := _call(match)):
            found = match.groupdict()
            number = int(found.get("line") or 0) or None
            text = found.get("call") or found["name"]
            return Rewritten(match.start("at"), text, *call, found.get("file"), number, int(found.get("repeats") or 1))
    return None


def _call(match: re.Match[str]) -> tuple[str, list[str] | None, str | None] | None:
    if name := match.groupdict().get("name"):
        return name, None, None
    pieces = _top_level(match["call"])
    # A returned tuple has brackets too, and so may an F# name.
    lists = [i for i, piece in enumerate(pieces) if i and piece[0] == "(" and pieces[i - 1] != "+"]
    lists = [i for i in lists if i == len(pieces) - 1 or pieces[i + 1] == "+"]
    if not lists:
        return None
    head, listed, tail = pieces[: lists[0]], pieces[lists[0]][1:-1].strip(), "".join(pieces[lists[0] + 1 :])
    inner = _SUB_METHOD.fullmatch(tail)
    name = _name(head, has_inner=bool(inner))
    if not name or (tail and not inner):
        return None
    local = inner and inner["name"].partition("<")[0]
    part = None if not inner or local == "MoveNext" else f"local function {local}" if local else "lambda"
    return name, None if listed == "?" else split_types(listed), part


def _top_level(text: str) -> list[str]:
    """Single characters, and whole bracketed groups."""
    pieces: list[str] = []
    depth = 0
    for previous, character in zip(" " + text, text, strict=False):
        if depth:
            pieces[-1] += character
        else:
            pieces.append(character)
        depth += (character in "(<[") - (bool(depth) and character in ")>]" and previous != "=")
    return pieces


def _name(head: list[str], *, has_inner: bool) -> str | None:
    words = "".join("\0" if piece == " " else piece for piece in head).strip("\0").split("\0")
    *before, last = words
    dotted = [word for word in before if "." in re.sub(r"[<(].*[>)]", "", word)]
    if dotted:  # No return type has a namespace, so the spaces are those of an F# name.
        name = " ".join(words)
        return name if re.match(rf"{_TYPE_PART}(?: \w+)*\.\S", name) and ":" not in name else None
    if len(before) > 4:
        return None
    if before[-1:] in (["new"], ["static"]) or (has_inner and "." not in last):
        return f"{_runtime_name(last)}.{'.cctor' if 'static' in before else '.ctor'}"
    if "`" in last or "[" in last:
        return last
    generic = re.fullmatch(r"(.*\w)<[^.]*>", last)
    owner, method = re.findall(r"(?s)^(.*?)(?:[.:]:?(\.?[^.:]*))?$", generic[1] if generic else last)[0]
    return f"{_runtime_name(owner)}.{method}{'[T]' if generic else ''}" if owner and method else None


def _runtime_name(csharp: str) -> str:
    """`Box<T>+Lid` gives ``Box`1.Lid``."""
    return ".".join(f"{name}`{arity}" if arity else name for name, arity in TypeQuery.parse(csharp).segments)


def runtime_parameter(text: str) -> str:
    """`ref List<int> all` gives ``List`1& all``. One that is in the runtime's form already stays."""
    pieces = _top_level(re.sub(r"^(?:(?:params|this|class|valuetype|value class) )+", "", text))
    words = "".join("\0" if piece == " " else piece for piece in pieces).split("\0")
    is_by_reference = len(words) > 1 and words[0] in ("ref", "out", "in")
    written, *name = words[is_by_reference:]
    element, suffix = re.findall(r"(?s)^(.*?)((?:\[,*\]|[*&])*)$", written[:_MAX_LINE])[0]
    if "`" in element or not element:
        return text
    if element.startswith("("):
        element = f"ValueTuple`{min(len(split_types(element[1:-1])), 8)}"
    element = "Nullable`1" if element.endswith("?") else _runtime_name(element)
    return " ".join([element + suffix + "&" * is_by_reference, *name])
