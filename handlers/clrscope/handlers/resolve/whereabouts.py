"""Where a member is to be found, when the type that was asked about does not list it."""

import re
from collections.abc import Iterator
from typing import Any

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member, MethodDef
from clrscope.handlers.types.name_query import TypeQuery, matching_names
from clrscope.handlers.types.surface import declared_members, inherited_members


def with_whereabouts(error: ToolError, definition: TypeDef, name: str) -> ToolError:
    """A MemberNotFound that says where the member is, if that is known. Any other error stays as it is."""
    found = next(_whereabouts(definition, name), None) if error.code == ErrorCode.MEMBER_NOT_FOUND else None
    if found is None:
        return error
    suggestion, arguments = found
    recommended = {**(error.recommended_params or {}), **arguments}
    return ToolError(error.code, error.message, suggestion=suggestion, recommended_params=recommended or None)


def _whereabouts(definition: TypeDef, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for member in (*declared_members(definition), *inherited_members(definition)):
        if member.name == name:
            yield f"{name} is another kind of member: {member.kind.value}. get_type_members shows it.", {}
    for other in _namesakes(definition):
        if any(member.name == name for member in declared_members(other)):
            yield f"{name_of(other)} has it. Pass that as typeName.", {"typeName": name_of(other)}
    local_function = re.compile(rf"<(.+)>g__{re.escape(name)}\|")
    for owner in (definition, *(each for each in definition.nested if each.is_compiler_made)):
        for match in filter(None, (local_function.match(method.name) for method in owner.methods)):
            yield f"It is a local function, whose code is part of {match[1]}. Ask for that member.", {}
    for extender in (each for each in definition.assembly.types if each.is_static and each != definition):
        if any(member.name == name and _is_extension(member) for member in declared_members(extender)):
            advice = f"{name_of(extender)} has an extension of that name. Pass that as typeName."
            yield advice, {"typeName": name_of(extender)}


def _is_extension(member: Member) -> bool:
    return member.declaring_type.is_extension_block or (isinstance(member, MethodDef) and member.is_extension)


def _namesakes(definition: TypeDef) -> Iterator[TypeDef]:
    """Such as `Result<T>` for `Result`."""
    assembly = definition.assembly
    query = TypeQuery.parse(definition.name.path[-1].partition("`")[0], case_sensitive=True)
    for token, name in matching_names(assembly.module, query):
        if table_of(token) == TableId.TypeDef and name != definition.name:
            yield assembly.type_at(row_of(token))
