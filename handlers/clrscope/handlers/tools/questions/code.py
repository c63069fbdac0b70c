"""show_source: the code of a type or a member, or the text of an embedded resource."""

import re
import textwrap
from collections.abc import Iterator

from clrscope.generated.models.questions import ShowSourceRequest
from clrscope.generated.models.shared import Answer
from clrscope.handlers.analysis.search.searching import Holder, type_holding
from clrscope.handlers.base import log
from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.text import decode_text
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.caveats import report_framework
from clrscope.handlers.calls.symbols import symbol_asked
from clrscope.handlers.calls.targets import scope_asked
from clrscope.handlers.metadata.resources import holds_strings, resource_bytes, resource_rows, resource_strings
from clrscope.handlers.present.compact import Section, compact_answer
from clrscope.handlers.present.notes import joined
from clrscope.handlers.present.symbol_lines import origin, simple_name
from clrscope.handlers.resolve.lookup import is_own
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.source.decompiler import Decompiler
from clrscope.handlers.source.documents import NoSourceError, SourceFiles, file_name
from clrscope.handlers.source.original import Cut, original_source
from clrscope.handlers.source.type_source import type_source
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.digests import Digests, paths_by_tier
from clrscope.handlers.types.members import modifier_source
from clrscope.handlers.types.scope import Scope

_LINE_CHARS = 400
"""A longer line, as of a minified script, goes on in the next."""
_MAX_OVERLOADS = 20
_NOT_A_SYMBOL = (ErrorCode.TYPE_NOT_FOUND, ErrorCode.MEMBER_NOT_FOUND)
_PREAMBLE = re.compile(r"\A(?:(?:using [\w.]+;|#define \w+)\n+)+")


def show_source(request: ShowSourceRequest, call: Call) -> Answer:
    scope = scope_asked(request, call, with_code=True)
    notes: list[str] = []
    try:
        symbol = symbol_asked(scope, request.symbol, call, whole_group=False)
    except ToolError as error:
        if error.code not in _NOT_A_SYMBOL:
            raise
        text = _resource_text(*_resource(scope, request.symbol.strip(), call, error))
    else:
        if symbol.type is None:
            message = f"{symbol.namespace} is a namespace, which has no code of its own."
            raise ToolError(
                ErrorCode.INVALID_ARGUMENT, message, suggestion="List its types with show_api, and ask for one."
            )
        report_framework(call, symbol.type)
        files = SourceFiles(call.services, call.monitor)
        entities: list[Holder] = list(symbol.members[:_MAX_OVERLOADS]) or [symbol.type]
        text = "\n".join(dict.fromkeys(part for each in entities for part in _code(each, files, call, notes)))
        if len(symbol.members) > 1:
            count = f"{len(entities)} of {len(symbol.members)}" if symbol.members[_MAX_OVERLOADS:] else len(entities)
            notes.append(f"{count} overloads. Parameter types pick one, as in Type.Member(string, int).")
    lines = [line[at : at + _LINE_CHARS] for line in text.split("\n") for at in range(0, len(line) or 1, _LINE_CHARS)]
    if request.skip >= len(lines):
        notes.append(f"There are only {len(lines)} lines.")
    advice = f"skip={len(lines)} goes on from here."
    note = joined(*list(dict.fromkeys(notes))[:4])
    answer = compact_answer(request, call, [Section("lines", lines[request.skip :])], note=note, advice=advice)
    if answer.omitted:
        answer.omitted = answer.omitted.replace(f"skip={len(lines)}", f"skip={request.skip + len(answer.lines or ())}")
    return answer


def _code(entity: Holder, files: SourceFiles, call: Call, notes: list[str]) -> Iterator[str]:
    found: list[Cut | NoSourceError] = []
    try:
        found += type_source(entity, files) if isinstance(entity, TypeDef) else [original_source(entity, files)]
    except NoSourceError as error:
        found = [error]
    method = None if isinstance(entity, TypeDef) else modifier_source(entity)
    if method and method.is_abstract:
        notes.append("It is abstract. find_usages lists what implements it.")
    if entity.assembly.is_reference_assembly:
        notes.append(f"Only the reference assembly of {entity.assembly.name} is here, and its bodies are placeholders.")
    problems = [str(each) for each in found if isinstance(each, NoSourceError)]
    if found and not problems:
        for cut in (each for each in found if isinstance(each, Cut)):
            notes += [cut.note] if cut.note else []
            yield f"// {_where(cut, entity.assembly, call)}\n{textwrap.dedent(cut.text)}"
        return
    log.fallbacks.info("Decompiling %r: %s", entity, problems)
    notes += (
        [f"Decompiled, since the original is not available. {problems[0]}"]
        if is_own(entity.assembly) and problems
        else []
    )
    try:
        text = call.services.get(Decompiler).decompile(entity, call.monitor)
    except ToolError as error:
        error.message = " ".join(["The original is not available.", *problems[:1], error.message])
        raise
    code = _PREAMBLE.sub("", text).replace("\t", "  ")
    yield f"// {simple_name(type_holding(entity))}, decompiled from {origin(entity.assembly)}\n{code}"


def _where(cut: Cut, assembly: Assembly, call: Call) -> str:
    lines = f"{cut.first_line}-{cut.last_line}"
    if cut.file.document.path.endswith((".g.cs", ".generated.cs")):
        return f"{file_name(cut.file.path)}:{lines}, generated in {origin(assembly)}"
    is_local = cut.file.local_path or is_own(assembly)
    return f"{shown_path(cut.file.path, call)}:{lines}" + ("" if is_local else f", of {origin(assembly)}")


def _resource(scope: Scope, text: str, call: Call, miss: ToolError) -> tuple[Assembly, str]:
    """By the end of its name, which a build makes from the root namespace and the file's path."""
    digests = call.services.get(Digests)
    wanted = "." + re.sub(r"\.resx$", ".resources", re.sub(r"[\\/]", ".", text.lower()))
    named = [
        (path, name, tier)
        for path, tier in paths_by_tier(scope).items()
        for name in digests.of_module(scope, path, resource_rows) or ()
    ]

    def dotted(name: str) -> str:
        return "." + re.sub(r"[\\/]", ".", name.lower())

    found = [each for each in named if dotted(each[1]) == wanted]
    found = found or [each for each in named if dotted(each[1]).endswith(wanted) and "." in wanted[1:]]
    # The path from the repository's root starts with folders that the name lacks.
    found = found or [each for each in named if wanted.endswith("." + dotted(each[1])[1:].partition(".")[2])]
    found = [each for each in found if each[2] == found[0][2]]
    if len(found) == 1:
        return scope.open(found[0][0]), found[0][1]
    if found:
        raise ToolError(
            ErrorCode.AMBIGUOUS_TYPE_NAME,
            f"{len(found)} embedded resources match '{text}'.",
            suggestion="Pass one of the candidates, with its assembly as within if the names are the same.",
            recommended_params={"candidates": [f"{name} ({path.name})" for path, name, _ in found[:15]]},
        )
    if close := nearest(wanted[1:], (name for _, name, _ in named), 3):
        candidates = [*(miss.recommended_params or {}).get("candidates", ()), *close]
        miss.recommended_params = {**(miss.recommended_params or {}), "candidates": candidates}
    miss.message += " No embedded resource has that name either."
    raise miss


def _resource_text(assembly: Assembly, name: str) -> str:
    data = resource_bytes(assembly.module, resource_rows(assembly.module)[name])
    head = f"// {name}, {len(data)} bytes embedded in {origin(assembly)}"
    if holds_strings(name):
        return "\n".join(
            [f"{head}; its strings:", *(f"{key} = {text}" for key, text in sorted(resource_strings(data)))]
        )
    text = decode_text(data)
    is_binary = re.search(r"[\x00-\x08\x0e-\x1a]", text[:4096])
    return f"{head}; not text" if is_binary else "\n".join([head, *text.splitlines()])
