"""The declaration that an Obsolete message tells its reader to use."""

import re
from collections.abc import Iterator

from clrscope.handlers.analysis.api_diff.matching import members_above
from clrscope.handlers.analysis.api_diff.visibility import api_members
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member, parameters_of
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners
from clrscope.handlers.types.workspace_scope import may_hold_name

_CUE = r"(?<!not )(?<!n't )(?<!never )\b(?:use|using|call|prefer|try|(?:replaced|superseded) (?:by|with)|in favou?r of|"
_CUE += r"(?:renamed|moved|switch|migrate) to)"
_FILLER = r"(?:\s+(?:the|an?|new|static|instead|either|class|type|method|property|interface|\w+-argument))*"
_NAME = r"""[`'"]?(?P<name>[A-Z]\w*(?:\.[A-Z]\w*)*)(?:<[^>]*>)?(?:\((?P<parameters>[^)]*)\))?[`'"]?"""
_ADVICE = (
    re.compile(rf"(?i:{_CUE}{_FILLER}):?\s+{_NAME}"),
    re.compile(rf"{_NAME}(?: instead\b| (?:should|must) be used| is (?:preferred|recommended))"),
)


def is_usable(entity: TypeDef | Member) -> bool:
    owner = entity if isinstance(entity, TypeDef) else entity.declaring_type
    is_visible = entity.access.is_visible_outside and owner.effective_access.is_visible_outside
    return is_visible and not obsolete_mark_with_owners(entity)


def advised(message: str, owner: TypeDef | None, library: Assembly) -> TypeDef | list[Member] | None:
    """One type, or the overloads of one member. `owner` is the type that the message stands on or in."""
    match = next(filter(None, (each.search(message) for each in _ADVICE)), None)
    if match is None:
        return None
    holder, _, name = match["name"].rpartition(".")
    members = _members(_type_named(holder, library) if holder else owner, name)
    if members and match["parameters"] is not None:
        count = len(re.findall(r"(?:[^,<]|<[^>]*>)+", match["parameters"]))
        members = [each for each in members if len(parameters_of(each)) == count] or members
    return members or _type_named(match["name"], library)


def _members(owner: TypeDef | None, name: str) -> list[Member]:
    everything = (*api_members(owner), *members_above(owner)) if owner else ()
    return [each for each in everything if each.name == name and is_usable(each)]


def _type_named(name: str, library: Assembly) -> TypeDef | None:
    """The library's own, else one among the assemblies around it. None if several fit."""
    found = set(_types_named(name, library))
    if not found:
        for path in (path for folder in library.scope.search_folders for path in assemblies_in(folder)):
            with falling_back(ToolError):
                other = library.scope.find(path.stem) if may_hold_name(path, name.rpartition(".")[2]) else None
                found.update(_types_named(name, other) if other else ())
    plain = {each for each in found if not each.type_parameters} or found
    return plain.pop() if len(plain) == 1 else None


def _types_named(name: str, assembly: Assembly) -> Iterator[TypeDef]:
    for full, row in assembly.module.type_rows.items():
        dotted = "." + re.sub(r"`\d+", "", full).replace("+", ".")
        if dotted.endswith(f".{name}") and is_usable(definition := assembly.type_at(row)):
            yield definition
