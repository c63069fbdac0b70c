"""Handlers of specs/tools/relationships.yaml."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeVar

from clrscope.generated.models.relationships import (
    ExtensionDetail,
    FindExtensionMethodsForRequest,
    FindExtensionMethodsForResult,
    FindImplementationsOfRequest,
    FindImplementationsOfResult,
    FindMethodsReturningRequest,
    FindMethodsReturningResult,
    FindReferencesToRequest,
    FindReferencesToResult,
    ImplementationDetail,
    ImplementationSummary,
    LookupArguments,
    MethodHit,
    ReferenceDetail,
    ReferenceSummary,
    ReturningDetail,
)
from clrscope.handlers.analysis.search.declared_references import (
    Reference,
    declared_references,
    implementations,
    methods_returning,
    open_implementations,
)
from clrscope.handlers.analysis.search.extensions import Extension, extensions_for, receivers_of
from clrscope.handlers.analysis.search.mentions import Mentions
from clrscope.handlers.analysis.search.searching import Search, holder_order
from clrscope.handlers.analysis.search.type_patterns import TypePattern, mentioned_names, similar_names
from clrscope.handlers.base.errors import nearest
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.paging import paginate
from clrscope.handlers.calls.targets import scope_given
from clrscope.handlers.metadata.typesigs import TypeName, without_ref
from clrscope.handlers.present.framework_hints import hint_frameworks
from clrscope.handlers.present.notes import first_few, forwarded_note, joined, no_types_note
from clrscope.handlers.present.scope_notes import libraries_note, no_code_note, searched_note, users_note
from clrscope.handlers.present.searches import (
    ScopeKeys,
    hidden_note,
    holder_keys,
    holder_signature,
    linked_name,
    position_keys,
    scope_keys,
    search_scope,
)
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.csharp.declarations import name_of, short_signature, type_declaration
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.hierarchy import all_interfaces, base_chain
from clrscope.handlers.types.members import Member, MethodDef
from clrscope.handlers.types.name_query import TypeQuery
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners

T = TypeVar("T")

_SMALLEST_HARD_CAP = 500


class _LookupKeys(ScopeKeys):
    type_name: str
    projection: str
    note: str | None


class _Lookup:
    def __init__(self, request: LookupArguments, call: Call) -> None:
        self._request = request
        self._call = call
        self.scope = scope_given(request, call)
        self.primary = self.scope.primary
        self.pattern = TypePattern(
            request.type_name, self.scope, case_sensitive=request.case_sensitive, monitor=call.monitor
        )
        self.search = Search(call.monitor, request.include_non_public)
        self.is_full = request.projection == "full"

    def run(self, find: Callable[[Assembly], Iterable[T]]) -> list[T]:
        return search_scope(self._call, self.scope, self.search, find)

    def hint_frameworks(self) -> None:
        def types() -> list[TypeDef | TypeName]:
            return [definition or name for name, definition in self.pattern.located.items()]

        hint_frameworks(self._call, self.scope, types)

    def keys(self, found: Sequence[object], note: str | None = None, *, if_empty: str | None = None) -> _LookupKeys:
        if not found and not self.search.has_hidden:
            note = self._unknown_type_note() or note or self._no_types_note() or if_empty
            note = joined(note, searched_note(self.scope, self._call))
        else:
            note = joined(note, users_note(self.scope, self._call))
        return {
            **scope_keys(self.scope),
            "type_name": self._request.type_name,
            "projection": self._request.projection,
            "note": joined(
                note, self._several_types_note() if found else None, self._forwarded_note(), hidden_note(self.search)
            ),
        }

    def _no_types_note(self) -> str | None:
        is_alone = self.scope.paths == [self.primary.path]
        return no_types_note(self.primary) if is_alone and not self.primary.types else None

    def _forwarded_note(self) -> str | None:
        return forwarded_note(self.primary) if self.primary.types and self.scope.is_alone else None

    def _unknown_type_note(self) -> str | None:
        unknown = self.pattern.unknown_part()
        if unknown is None:
            return None
        close = nearest(
            unknown.query.simple_name,
            (name for each in self.scope.assemblies for name in similar_names(each.module, unknown.query)),
        )
        known = f"No type named '{unknown.query.text}' is in these assemblies or their references."
        owner = TypeQuery.parse(unknown.query.text.rpartition(".")[0])
        if owner.text and any(mentioned_names(each.module, owner) for each in self.scope.assemblies):
            known += f" If it is a member of {owner.text}, find_callers lists its uses."
        return joined(known, f"Similar names: {', '.join(close)}." if close else None)

    def _several_types_note(self) -> str | None:
        names = sorted(name.full for name in self.pattern.matched_names)
        if len(names) < 2:
            return None
        return f"The name matches {first_few(names)}. A full name picks one."


def find_implementations_of(request: FindImplementationsOfRequest, call: Call) -> FindImplementationsOfResult:
    lookup = _Lookup(request, call)
    generic: list[TypeDef] = []

    def find(assembly: Assembly) -> list[TypeDef]:
        generic.extend(open_implementations(lookup.search, assembly, lookup.pattern))
        return implementations(lookup.search, assembly, lookup.pattern)

    found = lookup.run(find)
    names = first_few([name_of(each) for each in generic])
    note = f"Generic types may also fit, given the right type arguments: {names}." if generic else None

    def render(definition: TypeDef) -> ImplementationSummary | ImplementationDetail:
        bases = [each.type for each in base_chain(definition)]
        kind: Literal["interface", "baseType"] = "baseType" if any(map(lookup.pattern.matches, bases)) else "interface"
        summary = ImplementationSummary(
            type_full_name=linked_name(call, definition), kind=kind, obsolete=obsolete_mark_with_owners(definition)
        )
        if not lookup.is_full:
            return summary
        interfaces = (each.type for each in all_interfaces(definition))
        return ImplementationDetail(
            **summary.to_keys(),
            assembly_path=str(definition.assembly.path),
            declaration=type_declaration(definition),
            matched_interfaces=[full_name(each) for each in interfaces if lookup.pattern.matches(each)],
            base_type_chain=[full_name(each) for each in bases],
        )

    page = paginate(call, found, render)
    lookup.hint_frameworks()
    keys = lookup.keys(found, note)
    return FindImplementationsOfResult(results=page.items, **keys, **page.paged())


def _method_hit(call: Call, member: Member) -> MethodHit:
    return MethodHit(
        declaring_type=linked_name(call, member),
        method_name=member.name,
        signature=short_signature(member),
        obsolete=obsolete_mark_with_owners(member),
    )


def find_methods_returning(request: FindMethodsReturningRequest, call: Call) -> FindMethodsReturningResult:
    lookup = _Lookup(request, call)
    found = lookup.run(lambda assembly: methods_returning(lookup.search, assembly, lookup.pattern))

    def render(method: MethodDef) -> MethodHit | ReturningDetail:
        if not lookup.is_full:
            return _method_hit(call, method)
        return ReturningDetail(
            **_method_hit(call, method).to_keys(),
            assembly_path=str(method.assembly.path),
            return_type=full_name(method.result.type),
            is_static=method.is_static,
        )

    page = paginate(call, found, render)
    wider = "No method returns exactly this. find_references_to also finds properties, and returns such as Task<T>."
    return FindMethodsReturningResult(results=page.items, **lookup.keys(found, if_empty=wider), **page.paged())


def find_extension_methods_for(request: FindExtensionMethodsForRequest, call: Call) -> FindExtensionMethodsForResult:
    lookup = _Lookup(request, call)
    receivers = receivers_of(lookup.primary, lookup.pattern)
    found = lookup.run(lambda assembly: extensions_for(lookup.search, assembly, lookup.pattern, receivers))
    found.sort(key=lambda extension: extension.distance)

    def render(extension: Extension) -> MethodHit | ExtensionDetail:
        if not lookup.is_full:
            return _method_hit(call, extension.member)
        return ExtensionDetail(
            **_method_hit(call, extension.member).to_keys(),
            assembly_path=str(extension.member.assembly.path),
            extended_type=full_name(without_ref(extension.receiver.type)),
        )

    page = paginate(call, found, render)
    lookup.hint_frameworks()
    keys = lookup.keys(found, libraries_note(lookup.scope) if found else None)  # Most extensions are a library's.
    return FindExtensionMethodsForResult(results=page.items, **keys, **page.paged())


def find_references_to(request: FindReferencesToRequest, call: Call) -> FindReferencesToResult:
    lookup = _Lookup(request, call)
    reads_code = request.analysis_depth == "il"

    def find(assembly: Assembly) -> list[Reference]:
        mentions = Mentions(assembly, lookup.pattern)
        references = declared_references(lookup.search, mentions)
        if reads_code:
            # Imported late, so that the other lookups do not pay for the opcode table.
            from clrscope.handlers.analysis.search.code_references import code_references

            with lookup.search.surviving(assembly):
                references += code_references(lookup.search, mentions)
        return sorted(references, key=lambda each: holder_order(each.holder))

    found = lookup.run(find)
    page = paginate(call, found, lambda reference: _reference_item(call, reference, is_full=lookup.is_full))
    deeper = "No declaration mentions it. analysisDepth=il also searches method bodies."
    keys = lookup.keys(
        found,
        no_code_note(lookup.scope) if reads_code else None,
        if_empty=None if reads_code else deeper,
    )
    lookup.hint_frameworks()
    hard_cap = max(_SMALLEST_HARD_CAP, len(found))
    return FindReferencesToResult(truncated=False, hard_cap=hard_cap, results=page.items, **keys, **page.paged())


def _reference_item(call: Call, reference: Reference, *, is_full: bool) -> ReferenceSummary | ReferenceDetail:
    holder, kind, target, site = reference
    summary = ReferenceSummary(**holder_keys(call, holder), reference_kind=kind, target=target)
    if not is_full:
        return summary
    return ReferenceDetail(
        **summary.to_keys(),
        **position_keys(site.point if site else None),
        assembly_path=str(holder.assembly.path),
        signature=f"{summary.member_name} -> {target}" if target else holder_signature(holder),
        dedupe_key="|".join([str(holder.assembly.path), f"{holder.token:08x}", kind, target or ""]),
    )
