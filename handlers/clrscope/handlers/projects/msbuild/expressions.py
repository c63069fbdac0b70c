"""Expands `$(Property)` and the commonest property functions, none of which can change anything."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.base.versions import version_key
from clrscope.handlers.projects.monikers import CLASSIC, CORE, STANDARD, is_compatible, parse_moniker
from clrscope.handlers.projects.paths import as_on_disk, written_path

QUOTES = "'\"`"

_MAX_VALUE_CHARS = 100_000
_STATIC_CALL = re.compile(r"\s*\[([\w.]+)\]::(\w+)\s*(?=\()")
_PROPERTY = re.compile(r"\s*([\w-]+)\s*")
_METHOD = re.compile(r"\s*\.(\w+)\s*(?=\()")
_FRAMEWORK_IDENTIFIERS = {CORE: ".NETCoreApp", STANDARD: ".NETStandard", CLASSIC: ".NETFramework"}
_PLATFORMS = {"windows": "win32", "osx": "darwin", "linux": "linux"}

Function = Callable[..., object]


class UnsupportedError(Exception):
    """Only MSBuild itself can evaluate this."""


def _fits(project: str, asset: str) -> bool:
    left, right = parse_moniker(project), parse_moniker(asset)
    return bool(left and right and is_compatible(left, right))


def framework_identifier(tfm: str) -> str:
    return _FRAMEWORK_IDENTIFIERS.get(moniker.family, "") if (moniker := parse_moniker(tfm)) else ""


def framework_version(tfm: str) -> str:
    version = moniker.version if (moniker := parse_moniker(tfm)) else ()
    return ".".join(map(str, (*version, 0, 0)[: max(len(version), 2)]))


def with_slash(folder: object) -> str:
    text = str(folder)
    return text + os.sep if text and not text.endswith(("/", "\\")) else text


_STRING_METHODS: dict[str, Function] = {
    "contains": lambda text, part: part in text,
    "endswith": lambda text, part: text.endswith(part),
    "equals": lambda text, other: text == other,
    "replace": lambda text, old, new: text.replace(old, new) if text.count(old) * len(new) < _MAX_VALUE_CHARS else None,
    "startswith": lambda text, part: text.startswith(part),
    "tolower": str.lower,
    "tolowerinvariant": str.lower,
    "toupper": str.upper,
    "toupperinvariant": str.upper,
    "trim": str.strip,
    "trimend": str.rstrip,
    "trimstart": str.lstrip,
}
_PURE_FUNCTIONS: dict[str, Function] = {
    "msbuild::ensuretrailingslash": with_slash,
    "msbuild::gettargetframeworkidentifier": framework_identifier,
    "msbuild::gettargetframeworkversion": framework_version,
    "msbuild::gettargetplatformidentifier": lambda tfm: moniker.platform if (moniker := parse_moniker(tfm)) else "",
    "msbuild::isosplatform": lambda name: sys.platform == _PLATFORMS.get(name.lower()),
    "msbuild::istargetframeworkcompatible": _fits,
    "msbuild::valueordefault": lambda value, default: value or default,
    "msbuild::versionequals": lambda left, right: version_key(left)[0] == version_key(right)[0],
    "msbuild::versiongreaterthan": lambda left, right: version_key(left)[0] > version_key(right)[0],
    "msbuild::versiongreaterthanorequals": lambda left, right: version_key(left)[0] >= version_key(right)[0],
    "msbuild::versionlessthan": lambda left, right: version_key(left)[0] < version_key(right)[0],
    "msbuild::versionlessthanorequals": lambda left, right: version_key(left)[0] <= version_key(right)[0],
    "system.io.path::combine": lambda *parts: Path(*parts),
    "system.string::copy": str,
    "system.string::isnullorempty": lambda text="": not text,
}


def closing_bracket(text: str, opening: int) -> int:
    """The index of the `)` that matches the `(` at `opening`."""
    depth, quote = 0, ""
    for index in range(opening, len(text)):
        character = text[index]
        if quote:
            quote = "" if character == quote else quote
        elif character in QUOTES:
            quote = character
        elif character in "()":
            depth += 1 if character == "(" else -1
            if not depth:
                return index
    raise UnsupportedError


def _split_arguments(text: str) -> Iterator[str]:
    start = index = 0
    quote = ""
    while index < len(text):
        if text.startswith("$(", index):
            index = closing_bracket(text, index + 1)
        elif text[index] in QUOTES and quote in ("", text[index]):
            quote = "" if quote else text[index]
        elif text[index] == "," and not quote:
            yield text[start:index]
            start = index + 1
        index += 1
    if text.strip():
        yield text[start:]


class Expander:
    def __init__(self, properties: dict[str, str], project_folder: Path, watch: Watch) -> None:
        self.properties = properties
        """Under lower-case names."""
        self._watch = watch

        def full_path(*parts: str) -> Path:
            return written_path(project_folder, str(Path(*(part.replace("\\", "/") for part in parts))))

        def file_above(name: str, start: str = "") -> Path | str:
            return self.file_above(full_path(start or properties["msbuildthisfiledirectory"]), name) or ""

        self._functions: dict[str, Function] = {
            **_PURE_FUNCTIONS,
            "msbuild::getdirectorynameoffileabove": lambda start, name: os.path.split(file_above(name, start))[0],
            "msbuild::getpathoffileabove": file_above,
            "msbuild::normalizedirectory": lambda *parts: with_slash(full_path(*parts)),
            "msbuild::normalizepath": full_path,
            "system.io.path::getfullpath": lambda path: (with_slash if path.endswith(("/", "\\")) else str)(
                full_path(path)
            ),
        }

    def file_above(self, start: Path, name: str) -> Path | None:
        places = (self._watch.add(as_on_disk(folder / name)) for folder in (start, *start.parents))
        return next(filter(is_file, places), None)

    def expand(self, text: str, depth: int = 0) -> str:
        """Raises UnsupportedError."""
        result, done = "", 0
        while (start := text.find("$(", done)) >= 0:
            end = closing_bracket(text, start + 1)
            result += text[done:start] + self._evaluate(text[start + 2 : end], depth + 1)
            done = end + 1
            if len(result) > _MAX_VALUE_CHARS:
                raise UnsupportedError
        return result + text[done:]

    def _evaluate(self, body: str, depth: int) -> str:
        if depth > MAX_NESTING:
            raise UnsupportedError
        if call := _STATIC_CALL.match(body):
            value, index = self._call(self._functions.get(f"{call[1]}::{call[2]}".lower()), [], body, call.end(), depth)
        elif name := _PROPERTY.match(body):
            value, index = self.properties.get(name[1].lower(), ""), name.end()
        else:
            raise UnsupportedError
        while method := _METHOD.match(body, index):
            value, index = self._call(_STRING_METHODS.get(method[1].lower()), [value], body, method.end(), depth)
        if body[index:].strip():
            raise UnsupportedError
        return value

    def _call(
        self, function: Function | None, first: list[str], body: str, opening: int, depth: int
    ) -> tuple[str, int]:
        """The result, and where the text goes on after the call."""
        end = closing_bracket(body, opening)
        written = (each.strip() for each in _split_arguments(body[opening + 1 : end]))
        arguments = [self.expand(each[1:-1] if each and each[0] in QUOTES else each, depth) for each in written]
        try:
            result = function(*first, *arguments) if function else None
        except TypeError:  # An overload with other parameters.
            raise UnsupportedError from None
        if result is None:
            raise UnsupportedError
        return str(result), end + 1
