"""The methods and members that the tools for method bodies are asked about."""

from collections.abc import Sequence

from clrscope.generated.models.shared import MethodBodyArguments
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.tools.support.call import Call
from clrscope.handlers.tools.support.member_selection import members_or_accessors
from clrscope.handlers.tools.support.searches import no_bodies_note
from clrscope.handlers.tools.support.targets import bare_type_of
from clrscope.handlers.tools.support.type_shapes import name_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import implementation_of
from clrscope.handlers.types.members import AccessorOwner, Member, MethodDef


def find_methods(request: MethodBodyArguments, call: Call, *, non_public: bool) -> list[MethodDef]:
    try:
        return _overloads(bare_type_of(request, call), request.method_name, call, non_public=non_public)
    except ToolError as error:
        if error.code not in (ErrorCode.TYPE_NOT_FOUND, ErrorCode.MEMBER_NOT_FOUND):
            raise
        raise ToolError(
            ErrorCode.METHOD_NOT_FOUND,
            error.message,
            suggestion=error.suggestion,
            recommended_params=error.recommended_params,
        ) from None


def bodies_note(methods: Sequence[MethodDef]) -> str | None:
    if any(each.body_rva for each in methods):
        return no_bodies_note(methods[0].assembly)
    if methods[0].is_abstract:
        return "It is abstract, so it has no code. find_implementations_of lists the types that supply some."
    return "It has no IL: it is extern, or the runtime supplies it."


def _overloads(definition: TypeDef, name: str, call: Call, *, non_public: bool) -> list[MethodDef]:
    """The methods that hold the code of each overload. A static constructor counts as public."""
    members = members_or_accessors(definition, name, call)
    methods = [each for member in members for each in _methods_of(member)]
    if not methods:
        raise ToolError(
            ErrorCode.METHOD_NOT_FOUND,
            f"{members[0].name} of {name_of(definition)} is a field, which has no code.",
            suggestion="Its initializer is in .ctor or .cctor. find_callers shows what reads and writes it.",
        )
    shown = [each for each in methods if non_public or each.access is Access.PUBLIC or each.name == ".cctor"]
    if not shown:
        raise ToolError(
            ErrorCode.METHOD_NOT_FOUND,
            f"{members[0].name} of {name_of(definition)} is {methods[0].access.value}.",
            suggestion="Set includeNonPublic=true.",
            recommended_params={"includeNonPublic": True},
        )
    return [implementation_of(each) for each in shown]


def _methods_of(member: Member) -> list[MethodDef]:
    if isinstance(member, AccessorOwner):
        return sorted(member.accessors.values(), key=lambda each: each.row)
    return [member] if isinstance(member, MethodDef) else []
