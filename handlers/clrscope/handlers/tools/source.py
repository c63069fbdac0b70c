"""Handlers of specs/tools/source.yaml."""

from collections.abc import Iterable, Sequence

from clrscope.generated.models.shared import SourceLines, TypeArguments
from clrscope.generated.models.source import (
    DecompiledOverload,
    DecompileMemberRequest,
    DecompileMemberResult,
    DecompileTypeRequest,
    DecompileTypeResult,
    GetMemberSourceRequest,
    GetMemberSourceResult,
    SourceOverload,
)
from clrscope.handlers.base import log
from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.member_selection import find_members
from clrscope.handlers.calls.targets import type_of
from clrscope.handlers.calls.text_paging import text_page
from clrscope.handlers.source.decompiler import Decompiler
from clrscope.handlers.source.documents import NoSourceError, SourceFiles
from clrscope.handlers.source.original import Cut, original_source
from clrscope.handlers.types.csharp.declarations import name_of, short_signature
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import Member
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_MAX_NOTES = 6


def decompile_type(request: DecompileTypeRequest, call: Call) -> DecompileTypeResult:
    definition = _defined_type(request, call)
    text = call.services.get(Decompiler).decompile(definition, call.monitor)
    return DecompileTypeResult(
        type_name=name_of(definition), note=_note(_caveats(definition, [])), **text_page(call, text, request.max_lines)
    )


def decompile_member(request: DecompileMemberRequest, call: Call) -> DecompileMemberResult:
    definition = _defined_type(request, call)
    members = _members(definition, request, call)
    texts = [call.services.get(Decompiler).decompile(member, call.monitor) for member in members]
    call.hint("decompile_type")
    return DecompileMemberResult(
        type_name=name_of(definition),
        member_name=members[0].name,
        overloads=[DecompiledOverload(signature=short_signature(member)) for member in members],
        note=_note(_caveats(definition, members)),
        **text_page(call, _joined(members, texts), request.max_lines),
    )


def get_member_source(request: GetMemberSourceRequest, call: Call) -> GetMemberSourceResult:
    definition = _defined_type(request, call)
    members = _members(definition, request, call)
    # As inputs, so that a continuation token dies when a source file is edited between two pages.
    files = SourceFiles(call.services, call.monitor, call.inputs)
    texts, overloads, notes = [], [], []
    for member in members:
        try:
            cut = original_source(member, files)
        except NoSourceError as error:
            log.fallbacks.info("Decompiling %s: %s", member.name, error)
            texts.append(_decompiled_instead(member, str(error), call))
            overloads.append(_overload(member, None))
            notes += ["Decompiled, since the original is not available.", str(error)]
        else:
            texts.append(cut.text)
            overloads.append(_overload(member, cut))
            notes += [cut.note] if cut.note else []
    is_mixed = len({overload.origin for overload in overloads}) > 1
    return GetMemberSourceResult(
        type_name=name_of(definition),
        member_name=members[0].name,
        origin="mixed" if is_mixed else overloads[0].origin,
        overloads=overloads,
        note=_note([*_caveats(definition, members), *notes]),
        **text_page(call, _joined(members, texts), request.max_lines),
    )


def _overload(member: Member, cut: Cut | None) -> SourceOverload:
    signature = short_signature(member)
    if cut is None:
        return SourceOverload(signature=signature, origin="decompiled", document=None, url=None, lines=None)
    return SourceOverload(
        signature=signature,
        origin=cut.file.origin,
        document=cut.file.path,
        url=cut.file.url,
        lines=SourceLines(start=cut.first_line, end=cut.last_line),
    )


def _decompiled_instead(member: Member, reason: str, call: Call) -> str:
    try:
        return call.services.get(Decompiler).decompile(member, call.monitor)
    except ToolError as error:
        message = f"The original of {short_signature(member)} is not available. {reason} {error.message}"
        raise ToolError(error.code, message, suggestion=error.suggestion) from None


def _defined_type(request: TypeArguments, call: Call) -> TypeDef:
    definition = type_of(request, call, with_code=True)
    home, scope = definition.assembly, definition.assembly.scope
    asked = scope.primary
    if not isinstance(scope, WorkspaceScope) and home.path not in scope.paths:
        raise ToolError(
            ErrorCode.TYPE_FORWARDED,
            f"{asked.path.name} only forwards {name_of(definition)} to {home.name}.",
            recommended_params={"assemblyName": home.name, "assemblyPath": str(home.path)},
        )
    return definition


def _members(definition: TypeDef, request: DecompileMemberRequest | GetMemberSourceRequest, call: Call) -> list[Member]:
    found = find_members(definition, request.member_name, call, accessors=True)
    visible = [member for member in found if request.include_non_public or member.access is Access.PUBLIC]
    if not visible:
        message = f"{found[0].name} of {name_of(definition)} is {found[0].access.value}."
        raise ToolError(ErrorCode.MEMBER_NOT_FOUND, message, suggestion="Set includeNonPublic=true.")
    return visible


def _joined(members: Sequence[Member], texts: Sequence[str]) -> str:
    if len(members) == 1:
        return texts[0]
    return "\n\n".join(f"// {short_signature(member)}\n{text}" for member, text in zip(members, texts, strict=True))


def _caveats(definition: TypeDef, members: Sequence[Member]) -> Iterable[str]:
    for owner in map(owner_of, members):
        if owner != definition:
            yield f"It is inherited from {name_of(owner)}."
    for assembly in [member.assembly for member in members] or [definition.assembly]:
        if assembly.is_reference_assembly:
            yield (
                f"{assembly.path.name} is a reference assembly, so its bodies are placeholders. For the code, pass the "
                "assembly that runs: the one in lib/ or bin/, or a framework assembly's bare name."
            )


def _note(sentences: Iterable[str]) -> str | None:
    return " ".join(list(dict.fromkeys(sentences))[:_MAX_NOTES]) or None
