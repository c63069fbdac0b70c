# Generated from specs/ by `python -m codegen`. Do not edit.
"""What clrscope.handlers.tools.source must define. mypy holds each handler to its stub."""

from collections.abc import Callable

from clrscope.generated.contract import Binding
from clrscope.generated.models.source import (
    DecompileMemberRequest,
    DecompileMemberResult,
    DecompileTypeRequest,
    DecompileTypeResult,
    GetMemberSourceRequest,
    GetMemberSourceResult,
)
from clrscope.handlers.calls.call import Call
from clrscope.handlers.tools import source as handlers

get_member_source: Callable[[GetMemberSourceRequest, Call], GetMemberSourceResult] = handlers.get_member_source
decompile_member: Callable[[DecompileMemberRequest, Call], DecompileMemberResult] = handlers.decompile_member
decompile_type: Callable[[DecompileTypeRequest, Call], DecompileTypeResult] = handlers.decompile_type

BINDINGS = {
    "get_member_source": Binding(GetMemberSourceRequest, get_member_source),
    "decompile_member": Binding(DecompileMemberRequest, decompile_member),
    "decompile_type": Binding(DecompileTypeRequest, decompile_type),
}
