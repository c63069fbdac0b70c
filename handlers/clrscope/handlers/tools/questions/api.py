"""show_api: the declarations and docs of a type, a member or a namespace."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from clrscope.generated.models.questions import ShowApiRequest
from clrscope.generated.models.shared import Answer
from clrscope.handlers.analysis.search.searching import Search, type_holding
from clrscope.handlers.analysis.search.symbol_search import is_usable
from clrscope.handlers.analysis.search.type_extensions import usable_extensions
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.caveats import report_framework
from clrscope.handlers.calls.symbols import symbol_asked
from clrscope.handlers.calls.targets import report_missing_supertypes, scope_asked
from clrscope.handlers.present.compact import Entry, Section, compact_answer
from clrscope.handlers.present.searches import report_all_unreadable
from clrscope.handlers.present.symbol_lines import SymbolLines, more_overloads, origin, simple_name, using_line
from clrscope.handlers.resolve.symbols import Symbol
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.declarations import long_signature, short_signature, type_declaration, type_keywords
from clrscope.handlers.types.definitions import TypeDef, TypeKind
from clrscope.handlers.types.digests import Digests
from clrscope.handlers.types.docs.comments import comment_of
from clrscope.handlers.types.docs.prose import cref_text, prose
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import Member, MemberKind, MethodDef, parameters_of
from clrscope.handlers.types.obsolete import obsolete_mark
from clrscope.handlers.types.surface import declared_members, inherited_members
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_CHARS_PER_MEMBER = 170
_OF_EVERY_TYPE = ("System.Object", "System.ValueType", "System.Enum", "System.Attribute")
_KIND_ORDER = (MemberKind.CONSTRUCTOR, MemberKind.PROPERTY, MemberKind.METHOD, MemberKind.EVENT, MemberKind.FIELD)
_DOC_TAGS = ("summary", "typeparam", "param", "returns", "value", "example", "remarks", "exception")


def show_api(request: ShowApiRequest, call: Call) -> Answer:
    symbol = symbol_asked(scope_asked(request, call), request.symbol, call)
    lines = SymbolLines(call)
    if symbol.type is None:
        return compact_answer(request, call, _namespace(symbol, lines))
    report_missing_supertypes(call, symbol.type)
    report_framework(call, type_holding(symbol.members[0]) if symbol.members else symbol.type)
    if symbol.members:
        advice = "Parameter types pick one overload, as in Type.Member(string, int)." if symbol.members[1:] else ""
        return compact_answer(request, call, _member(symbol.members, lines), advice=advice)
    sections = _type(symbol.type, request, call, lines)
    return compact_answer(request, call, sections, advice="Type.Member gives all overloads and the whole doc.")


def _namespace(symbol: Symbol, lines: SymbolLines) -> list[Section]:
    types = [
        each
        for assembly in symbol.assemblies
        for each in assembly.types
        if each.name.namespace == symbol.namespace and not each.enclosing and is_usable(each)
    ]
    types.sort(key=lambda each: (bool(obsolete_mark(each)), not each.is_public, each.kind is not TypeKind.CLASS))

    def render(each: TypeDef) -> Entry:
        text = f"{'' if each.is_public else 'internal '}{type_keywords(each)} {simple_name(each)}"
        return Entry("  " + lines.line(each, text, lines.doc(each)), f"// {origin(each.assembly)}")

    return [Section("types", types, render, f"namespace {symbol.namespace}", simple_name)]


def _head(definition: TypeDef, place: str) -> str:
    return f"{using_line(definition)}{f', {place}' if place else ''}"


def _type(definition: TypeDef, request: ShowApiRequest, call: Call, lines: SymbolLines) -> list[Section]:
    is_delegate = definition.kind is TypeKind.DELEGATE
    declared = [] if is_delegate else _shown(declared_members(definition), definition)
    above = [] if is_delegate else inherited_members(definition)
    inherited = _shown((each for each in above if each.declaring_type.name.full not in _OF_EVERY_TYPE), definition)
    search = Search(call.monitor, non_public=True)
    extensions = usable_extensions(search, call.services.get(Digests), definition)
    report_all_unreadable(call, search.unreadable)
    # With too many to show, one of each name says more than all the overloads of a few.
    is_crowded = (len(declared) + len(inherited)) * _CHARS_PER_MEMBER > request.max_chars
    has_room_for_all = (len(declared) + len(inherited) + len(extensions)) * _CHARS_PER_MEMBER <= request.max_chars

    def own(group: list[Member]) -> str:
        return "  " + lines.line(
            group[0], long_signature(group[0]), lines.doc(group[0]), more_overloads(len(group) - 1)
        )

    def from_above(group: list[Member]) -> Entry:
        return Entry(own(group), f"// Inherited from {simple_name(owner_of(group[0]))}:")

    def extension(group: list[Member]) -> Entry:
        text = lines.line(group[0], short_signature(group[0]), more_overloads(len(group) - 1), with_owners=True)
        return Entry(f"  {text}", using_line(group[0]))

    def nested(each: TypeDef) -> str:
        return "  " + lines.line(each, type_declaration(each), lines.doc(each))

    summary, *details = _whole_doc([definition]) or [""]
    declaration = lines.line(definition, type_declaration(definition), with_owners=True)
    flags = "[Flags] " if definition.has_attribute(known.FLAGS) else ""
    inner = [each for each in definition.nested if each.access is not Access.PRIVATE and is_usable(each)]
    return [
        Section(
            "lines", list(filter(None, [_head(definition, lines.place(definition)), summary, flags + declaration]))
        ),
        Section("members", _grouped(declared, is_crowded), own, label=_name),
        Section("inherited", _grouped(inherited, is_crowded), from_above, label=_name),
        Section("nested types", inner, nested, label=lambda each: each.name.path[-1]),
        Section("extensions", _grouped(extensions, not has_room_for_all), extension, "// Extension members:", _name),
        Section("lines of docs", details, heading="// More of the type's docs:"),
    ]


def _shown(members: Iterable[Member], definition: TypeDef) -> list[Member]:
    """What a caller or a subclass can use, the likeliest first. An enum keeps the order of its values."""
    scope = definition.assembly.scope
    shows_internal = not definition.is_public or (isinstance(scope, WorkspaceScope) and bool(scope.projects))

    def is_shown(member: Member) -> bool:
        is_written = not (isinstance(member, MethodDef) and member.has_attribute(known.COMPILER_GENERATED))
        is_reachable = member.access is not Access.PRIVATE and not (
            definition.is_sealed and member.access is Access.PROTECTED
        )
        is_visible = member.access.is_visible_outside or (shows_internal and is_usable(member))
        return (is_written or member.name == "Deconstruct") and is_reachable and is_visible

    def order(member: Member) -> tuple[object, ...]:
        is_routine = member.name in ("Equals", "GetHashCode", "GetTypeCode") or member.name.startswith("op_")
        return bool(obsolete_mark(member)), member.access.rank, is_routine, _KIND_ORDER.index(member.kind)

    return sorted(filter(is_shown, members), key=order)


def _grouped(members: Sequence[Member], by_name: bool) -> list[list[Member]]:
    """The simplest overload that is not obsolete stands for its group."""
    groups: dict[object, list[Member]] = {}
    for member in members:
        groups.setdefault((owner_of(member), member.name) if by_name else member, []).append(member)
    return [
        sorted(group, key=lambda each: (bool(obsolete_mark(each)), each.access.rank, len(parameters_of(each))))
        for group in groups.values()
    ]


def _name(group: list[Member]) -> str:
    return group[0].name


def _member(overloads: Sequence[Member], lines: SymbolLines) -> list[Section]:
    docs = {each: lines.doc(each) for each in overloads[1:] and overloads}
    is_shared = len(set(docs.values())) <= 1
    repeating = {later for earlier, later in pairwise(docs) if docs[earlier] == docs[later]}

    def render(member: Member) -> Entry:
        owner = type_holding(member)
        doc = "" if is_shared or member in repeating else docs[member]
        text = lines.line(member, long_signature(member), lines.place(member), doc, with_owners=True)
        return Entry(f"  {text}", f"{using_line(owner)}, {type_keywords(owner)} {simple_name(owner)}")

    whole = _whole_doc(overloads, with_summary=is_shared)
    return [Section("overloads", overloads, render), Section("lines of docs", whole)]


def _whole_doc(entities: Sequence[TypeDef | Member], *, with_summary: bool = True) -> list[str]:
    """Overloads repeat one another, so each parameter, exception and paragraph is given once."""
    elements = []
    for entity in entities:
        with falling_back(ToolError):
            elements += [comment.element] if (comment := comment_of(entity)) else []
    found: list[str] = []
    for tag in _DOC_TAGS[not with_summary :]:
        texts: dict[str, Counter[str]] = {}
        for node in (node for element in elements for node in element.findall(tag)):
            name = node.get("name") or cref_text(node.get("cref", ""))
            if text := prose(node):
                texts.setdefault(name or text, Counter())[text] += 1
        for name, counts in texts.items():
            text = counts.most_common(1)[0][0]
            found += _doc_lines("" if tag == "summary" else f"{tag}{'' if name == text else f' {name}'}: ", text)
    return found


def _doc_lines(label: str, text: str) -> Iterator[str]:
    first, *rest = (line for line in text.split("\n") if line.strip())
    is_block = label.startswith("example") and rest
    for line in [label.strip(), first, *rest] if is_block else [label + first, *rest]:
        yield f"/// {line}"
