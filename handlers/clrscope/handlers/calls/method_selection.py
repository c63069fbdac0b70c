"""The methods and members that the tools for method bodies are asked about."""

from clrscope.generated.models.shared import MethodBodyArguments
from clrscope.handlers.analysis.api_diff.matching import methods_of
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.member_selection import find_members
from clrscope.handlers.calls.targets import bare_type_of
from clrscope.handlers.types.csharp.declarations import name_of
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import implementation_of
from clrscope.handlers.types.members import MethodDef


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


def _overloads(definition: TypeDef, name: str, call: Call, *, non_public: bool) -> list[MethodDef]:
    """The methods that hold the code of each overload. A static constructor counts as public."""
    members = find_members(definition, name, call, accessors=True)
    methods = [each for member in members for each in methods_of(member)]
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
