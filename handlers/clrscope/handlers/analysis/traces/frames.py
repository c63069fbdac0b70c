"""One frame of a trace, as .NET, .NET Framework in any language, or Mono prints it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clrscope.handlers.analysis.traces.dialects import Rewritten, rewritten_frame, runtime_parameter
from clrscope.handlers.resolve.member_text import split_types

# The translations of "at" that are ASCII. Any short word in another script is taken to be one too.
_AT_WORDS = {"at", "bei", "en", "em", "in", "a", "w", "v", "bij", "vid", "ved", "konum:", "kohteessa", "hely:"}
_CALL = re.compile(
    r"""(?<!\S)(?:(?P<at>\S{1,12}+)[ ])?(?P<name>[^\s()\\/:'"]{3,2000}+)[ ]?
    \((?P<parameters>[^()]{0,8000}+)\)(?:\+[\w.<>]{1,200}\(\))?(?=\s|<---|$)""",
    re.VERBOSE,
)
# It has no type. ASP.NET Core calls actions and handlers through one.
_COMPILED_EXPRESSION = re.compile("lambda_method[0-9]*")
_OFFSET = re.compile(r" \[0x(?P<mono>[0-9a-f]{1,8})\]| in .{1,260}:token 0x[0-9a-f]+\+0x(?P<core>[0-9a-f]{1,8})")
_LOCATION = re.compile(
    r" (?:[^\s/\\]{1,12} )?(?P<file>\S.{0,1000}?)(?: içinde)?: ?(?:[^\W\d]{1,12}\.? ?)?(?P<line>[0-9]{1,9})(?!\w)"
)
_ASSEMBLY_QUALIFIER = re.compile(r", [\w.-]{1,200}+, Version=[0-9.]++, Culture=[\w-]++, PublicKeyToken=\w++(?=\])")
_PARAMETERS = re.compile(r"[\w\s.,+`&*\[\]<>@$|'-]*")


class TraceParameter(NamedTuple):
    type: str
    """As `Type.Name` has it: ``List`1``, `Int32[]`, `String&`."""
    name: str | None


class Frame(NamedTuple):
    text: str
    name: str
    """The type and the method, joined by dots throughout and without type arguments."""
    is_generic: bool
    parameters: tuple[TraceParameter, ...] | None
    """None if the frame does not say."""
    file: str | None = None
    line: int | None = None
    il_offset: int | None = None
    part: str | None = None
    """If the frame names the method around the code that ran: `lambda` or `local function Name`."""


class FoundFrame(NamedTuple):
    start: int
    """Where its "at" is in the line."""
    frame: Frame
    repeats: int = 1


def without_assembly_names(line: str) -> str:
    """A stack overflow's frames give each type argument's assembly."""
    return _ASSEMBLY_QUALIFIER.sub("", line)


def frames_in(line: str) -> Iterator[FoundFrame]:
    """Usually one. A log that joined its lines has them all."""
    if rewritten := rewritten_frame(line):
        yield _from_dialect(rewritten)
        return
    calls = [call for call in _CALL.finditer(line) if _names_a_method(call)]
    for call, end in zip(calls, [*(each.start() for each in calls[1:]), len(line)], strict=False):
        tail = line[call.end() : end]
        offset = _OFFSET.match(tail)
        location = None if offset and offset["core"] else _LOCATION.match(tail, offset.end() if offset else 0)
        at = call["at"] or ""
        is_alone = not tail.strip() or tail.lstrip().startswith(("---", "<---")) or tail.startswith("  ")
        says_at = at in _AT_WORDS or not at.isascii()
        if not (offset or (location and ("." in location["file"] or says_at)) or (is_alone and says_at)):
            continue
        number = int(location["line"]) if location else 0  # Mono writes line 0 for none.
        yield FoundFrame(
            call.start(),
            Frame(
                line[call.start("name") : call.end()],
                _without_arguments(call["name"]).replace("+", "."),
                call["name"].endswith("]"),
                tuple(map(_parameter, split_types(call["parameters"]))),
                location["file"] if location and number else None,
                number or None,
                int(offset["mono"] or offset["core"], 16) if offset else None,
            ),
        )


def _names_a_method(call: re.Match[str]) -> bool:
    is_method = "." in call["name"][1:] or _COMPILED_EXPRESSION.fullmatch(call["name"])
    return bool(is_method and _PARAMETERS.fullmatch(call["parameters"]))


def _from_dialect(found: Rewritten) -> FoundFrame:
    name = _without_arguments(found.name).replace("+", ".")
    parameters = None if found.parameters is None else tuple(map(_parameter, found.parameters))
    frame = Frame(found.text, name, found.name.endswith("]"), parameters, found.file, found.line, part=found.part)
    return FoundFrame(found.start, frame, found.repeats)


def _without_arguments(name: str, brackets: str = "[]") -> str:
    """Keeps an array's brackets."""
    kept: list[str] = []
    depth = 0
    for piece in re.findall(r"\[,*\]|.", name):
        depth += piece == brackets[0]
        kept += [] if depth else [piece]
        depth -= depth > 0 and piece == brackets[1]
    return "".join(kept)


def _parameter(text: str) -> TraceParameter:
    bare = _without_arguments(runtime_parameter(text.replace(" ByRef", "&")))
    written, _, name = (_without_arguments(bare, "<>") if "`" in bare else bare).partition(" ")
    return TraceParameter(re.split(r"[.+]", written)[-1], name.strip() or None)
