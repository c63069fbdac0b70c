"""Breakpoints in code that is loaded more than once: a reloaded plug-in, or a file that two projects compile.

netcoredbg binds a line in the first such module only, but a method's name in each one that is loaded after it was given
the name. So the name is given early where copies are likely. Once there is one, each call stops at the start of the
method, and is stepped from there to the line. Everything here blocks.
"""

from dataclasses import replace

from clrscope.handlers.debug.program.places import (
    Place,
    Program,
    Resolution,
    first_point,
    function_name,
    line_point,
    method_key,
)
from clrscope.handlers.debug.program.sources import SourceFile

_LOADERS = ("LoadFromAssemblyPath", "LoadFromStream", "LoadFile")
_FOLLOWED = (
    "This code is loaded more than once, so the debugger steps through each call of the method to reach the line. "
    "That is slow in a long loop, and misses a pass while it steps another thread or after a stop in framework code."
)


def in_every_copy(found: Resolution, program: Program) -> Resolution:
    documents = {place.document for place in found.places}
    files = [each for each in program.sources.files() if each.document.path in documents] if documents else []
    places = [copy for place in found.places for copy in _copies(place, files, program)]
    warnings = (found.warning, _FOLLOWED if any(place.column for place in places) else None)
    return Resolution(list(dict.fromkeys(places)), found.problem, " ".join(filter(None, warnings)) or None)


def _copies(place: Place, files: list[SourceFile], program: Program) -> list[Place]:
    holders = [each for each in files if each.document.path == place.document]
    modules = {each.assembly.path.name for each in holders}
    has_copies = sum(program.loads.of(each) or 1 for each in modules) > 1
    if not has_copies and not any(_may_be_loaded_again(each, program) for each in modules):
        return [place]
    if place.function:
        return [replace(place, function=place.function.rpartition("!")[2])]
    own = [each for each in holders if each.assembly.path == place.assembly]
    return [_by_name(place, each, is_followed=has_copies) for each in own] or [place]


def _may_be_loaded_again(module: str, program: Program) -> bool:
    code = program.code
    return program.loads.awaits_copies and (code.is_plug_in(module) or any(map(code.mentions, _LOADERS)))


def _by_name(place: Place, file: SourceFile, *, is_followed: bool) -> Place:
    found = line_point(file, place.line)
    if found is None:
        return place
    method, point = found
    name, first = function_name(method), first_point(file.pdb, method)
    place = replace(place, line=point.line, method=method_key(name))
    if first and first.line == point.line:
        return replace(place, function=name)
    return replace(place, entry=name, column=point.column if is_followed else None)
