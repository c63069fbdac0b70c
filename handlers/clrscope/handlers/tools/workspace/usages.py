"""find_usages: direct uses by file, then what they lead up to."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

from clrscope.generated.models.shared import Answer
from clrscope.generated.models.workspace import FindUsagesRequest
from clrscope.handlers.analysis.il.user_code import describe_part
from clrscope.handlers.analysis.search.inheritance import declarations_of
from clrscope.handlers.analysis.search.searching import Holder, Search, type_holding
from clrscope.handlers.analysis.usages.conventions import found_by_frameworks, kept_with_its_type
from clrscope.handlers.analysis.usages.reach import MAX_REACHED, Reach, Step, follow
from clrscope.handlers.analysis.usages.starts import StartKind, Starts
from clrscope.handlers.analysis.usages.uses import Use, UseFinder
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.calls.call import Call
from clrscope.handlers.calls.symbols import symbol_asked
from clrscope.handlers.calls.targets import scan, scope_asked
from clrscope.handlers.present.compact import Entry, Section, clipped, compact_answer
from clrscope.handlers.present.notes import joined
from clrscope.handlers.present.scope_notes import coverage_note, libraries_note, no_code_note, users_note
from clrscope.handlers.present.searches import report_all_unreadable
from clrscope.handlers.resolve.members import methods_of
from clrscope.handlers.resolve.symbols import Symbol
from clrscope.handlers.tools.workspace.places import Places, holder_name, source_order
from clrscope.handlers.tools.workspace.text_uses import TextUses, constant_of, written_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import owner_of
from clrscope.handlers.types.members import Member, MethodDef
from clrscope.handlers.types.obsolete import obsolete_mark_with_owners
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.workspace_scope import WorkspaceScope

_PLAIN_KINDS = ("call", "ilCall", "ilTypeUse", "ilFieldRead", "ilFieldWrite", "ilFieldAddress")
_MAX_TYPES_OF_A_NAMESPACE = 300
_MAX_LINKS_SHOWN = 5
_MAX_MARK_CHARS = 200
_MAX_STATEMENTS_IN_A_LINE = 30
_USUAL_TEXT_LINES = 12


def find_usages(request: FindUsagesRequest, call: Call) -> Answer:
    scope = scope_asked(request, call, with_code="if_searched")
    symbol = symbol_asked(scope, request.symbol, call, whole_group=False)
    search = Search(call.monitor, non_public=True)
    finder, places = UseFinder(scope, list(scan(scope, call)), search), Places(call)
    direct, heirs = _direct_uses(symbol, finder)
    heirs = sorted(heirs, key=source_order)
    starts = Starts(scope, search)
    reach = follow(direct, request.depth, finder, starts)
    lines = _UseLines(places, symbol, reach)
    own_starts = [
        each.label for member in symbol.members if isinstance(member, MethodDef) for each in starts.at(member)
    ]
    text = TextUses(symbol, scope, call)
    by_text = text.of_constants()
    is_empty = not (direct or by_text or own_starts or (heirs and not symbol.members))
    by_text_alone = {
        "Named in nameof or a string": text.as_a_name() if is_empty else [],
        "In code that #if left out": [] if by_text else text.switched_off(everywhere=is_empty),
        "In code that is not built yet": [] if by_text else text.not_built(),
    }
    count = f"{len(lines.statements)}{'' if symbol.members else ', outside its own code'}"
    sections = [
        Section("endpoints, handlers and tests", lines.reached if request.depth > 1 else [], lines.start, "Reaches:"),
        Section("users", lines.direct, lines.use, f"Uses ({count}):", _using_type),
        Section("lines", by_text, _as_it_is, "Lines that name it (a text search, as IL holds only its value):"),
        Section(
            "implementers", heirs, lambda each: places.entry(holder_name(each), each), f"Implementers ({len(heirs)}):"
        ),
        Section("indirect callers", lines.further, lines.caller, "Callers of those:"),
        *(
            Section("text matches", found, _as_it_is, f"{heading} (a text search):", usual_count=_USUAL_TEXT_LINES)
            for heading, found in by_text_alone.items()
        ),
    ]
    report_all_unreadable(call, search.unreadable)
    note = joined(
        f"A framework or the runtime calls it: {', '.join(own_starts)}." if own_starts else None,
        _subject_note(symbol, scope),
        _obsolete_note(symbol),
        no_code_note(scope),
        _empty_note(symbol, scope, call) if is_empty else _partial_note(scope, call),
        _depth_note(request.depth, reach),
    )
    return compact_answer(request, call, sections, note=note, advice="Or narrow it with within.")


def _using_type(steps: list[Step]) -> str:
    return holder_name(type_holding(steps[0].use.holder))


def _as_it_is(entry: Entry) -> Entry:
    return entry


def _direct_uses(symbol: Symbol, finder: UseFinder) -> tuple[list[Use], Sequence[Holder]]:
    if not symbol.members:
        types = [symbol.type] if symbol.type else _types_of(symbol)[:_MAX_TYPES_OF_A_NAMESPACE]
        uses = [each for definition in types for each in finder.references(definition)]
        subtypes = dict.fromkeys(each for definition in types for each in finder.subtypes(definition))
        return [each for each in uses if not _is_inside(each.holder, symbol)], [
            each for each in subtypes if not _is_inside(each, symbol)
        ]
    implementers = finder.implementers(symbol.members)
    # A change to an interface's method also reaches those who call it on a class.
    on_classes = [each for each in (finder.callers(implementers) if implementers else ()) if not each.is_indirect]
    uses = list({each.site: each for each in (*finder.callers(symbol.members), *on_classes)}.values())
    if symbol.type and symbol.members[0].name == ".ctor" and symbol.type.name.full.endswith("Attribute"):
        uses += [each for each in finder.references(symbol.type) if each.kind == "attribute"]
    return uses, implementers


def _types_of(symbol: Symbol) -> list[TypeDef]:
    """Those of a namespace."""
    types = (each for assembly in symbol.assemblies for each in assembly.types)
    return [
        each
        for each in types
        if each.name.namespace == symbol.namespace
        and not each.is_compiler_made
        and (each.is_public or each.assembly.path in each.assembly.scope.paths)
    ]


def _is_inside(holder: Holder, symbol: Symbol) -> bool:
    return (holder if isinstance(holder, TypeDef) else owner_of(holder)).name.namespace == symbol.namespace


class _UseLines:
    def __init__(self, places: Places, symbol: Symbol, reach: Reach) -> None:
        self._places = places
        self._symbol = symbol
        self._members = symbol.members
        self._steps = reach.steps

    @lazy
    def statements(self) -> list[Step]:
        """One direct use for each statement."""
        found: dict[object, Step] = {}
        for step in (each for each in self._steps if each.level == 1):
            use = step.use
            point = use.site.point if use.site else None
            found.setdefault((use.holder, point and point.line, use.member, use.member and use.kind), step)
        return sorted(found.values(), key=lambda each: source_order(each.use.holder, each.use.site))

    @property
    def direct(self) -> list[list[Step]]:
        """For each line of the reply, the statements of one member that use it in one way."""
        found: dict[object, list[Step]] = defaultdict(list)
        for step in self.statements:
            holder, site, kind, member, is_indirect = step.use
            way = kind not in _PLAIN_KINDS and kind, member, is_indirect and site and site.token
            found[holder, site and site.point and site.point.document, *way, *step.starts].append(step)
        size = _MAX_STATEMENTS_IN_A_LINE
        return [each[start : start + size] for each in found.values() for start in range(0, len(each), size)]

    @property
    def reached(self) -> list[Step]:
        """Endpoints first, and tests last."""
        found = {(each.use.holder, *each.starts): each for each in reversed(self._steps) if each.starts}
        return sorted(
            found.values(),
            key=lambda each: (get_args(StartKind).index(each.starts[0].kind), each.level, holder_name(each.use.holder)),
        )

    @property
    def further(self) -> list[Step]:
        return [each for each in self._steps if each.level > 1 and not each.starts]

    def use(self, steps: list[Step]) -> Entry:
        use = steps[0].use
        remarks = [*self._remarks(use), *(each.label for each in steps[0].starts)]
        text = holder_name(use.holder) + (f" [{'; '.join(remarks)}]" if remarks else "")
        if not (use.site and use.site.point):
            return self._places.entry(text, use.holder)
        name = written_name(used) if (used := use.member or self._symbol.type) else None
        numbers = {number for each in steps if each.use.site for number in self._places.lines_of(each.use.site, name)}
        file, _ = self._places.of(use.holder, use.site)
        return Entry(f"  {', '.join(map(str, sorted(numbers)))}: {clipped(text)}", file)

    def _remarks(self, use: Use) -> Iterator[str]:
        if use.kind not in _PLAIN_KINDS:
            yield re.sub("(?<=.)([A-Z])", r" \1", use.kind.removeprefix("il")).lower()
        if use.is_indirect and use.site and (declaration := use.site.member.definition):
            yield f"through {holder_name(declaration)}"
        elif use.member and (len(self._members) > 1 or use.member not in self._members):
            name = holder_name(use.member, with_parameters=len(self._members) > 1)
            yield name.removeprefix(f"{holder_name(owner_of(self._members[0]))}.")

    def start(self, step: Step) -> str:
        site = step.use.site
        is_lambda = site and step.starts[0].kind == "endpoint" and describe_part(site.method) == "lambda"
        chain = ["lambda" if is_lambda else holder_name(step.use.holder)]
        link = step
        while link.below:
            chain.append(_called(link))
            link = link.below
        if len(chain) > _MAX_LINKS_SHOWN:
            chain[2:-2] = ["…"]
        labels = ", ".join(each.label for each in step.starts)
        path = " > ".join(chain)
        return clipped(f"  {labels}: {path} // {self._places.inline(step.use.holder, step.use.site)}")

    def caller(self, step: Step) -> Entry:
        return self._places.entry(f"{holder_name(step.use.holder)} > {_called(step)}", step.use.holder, step.use.site)


def _called(step: Step) -> str:
    """An interface's method may run other code in this caller's program, so the line says when the call is of one."""
    below = step.below and step.below.use.holder
    name = holder_name(below, with_parameters=holder_name(below) == holder_name(step.use.holder)) if below else ""
    declaration = step.use.site.member.definition if step.use.is_indirect and step.use.site else None
    return f"{name} (as {holder_name(declaration)})" if declaration else name


def _subject_note(symbol: Symbol, scope: Scope) -> str | None:
    members: Sequence[Member] = symbol.members
    if constant_of(symbol) and not isinstance(scope, WorkspaceScope):
        return "It is a constant. Compilers copy its value to each use, so search the source for its name."
    if symbol.namespace and len(_types_of(symbol)) > _MAX_TYPES_OF_A_NAMESPACE:
        return f"Only the first {_MAX_TYPES_OF_A_NAMESPACE} types of the namespace were looked for."
    if members and owner_of(members[0]) != symbol.type:
        return f"It is declared in {holder_name(owner_of(members[0]))}, so every use of that is listed."
    return None


def _empty_note(symbol: Symbol, scope: Scope, call: Call) -> str | None:
    subject = symbol.members[0] if symbol.members else symbol.type
    is_users = subject and subject.assembly.path in scope.paths
    return joined(
        "The build has no use of it.",
        _unseen_use(subject, scope) if subject and is_users else None,
        coverage_note(scope, call, "within"),
        None if is_users else libraries_note(scope, "within"),
        "Reflection and dynamic are not seen.",
    )


def _unseen_use(subject: Holder, scope: Scope) -> str | None:
    """Why it may be needed all the same."""
    methods = [] if isinstance(subject, TypeDef) else methods_of(subject)
    declarations = (declaration for each in methods for declaration in declarations_of(each))
    if outside := next((each for each in declarations if each.assembly.path not in scope.paths), None):
        return f"It implements {holder_name(outside)}, through which libraries may call it."
    owner = type_holding(subject)
    if {subject, *methods} & {*found_by_frameworks(owner), *kept_with_its_type(owner)}:
        return "It is of a kind that frameworks, containers and serializers use by reflection."
    return None


def _partial_note(scope: Scope, call: Call) -> str | None:
    return users_note(scope, call) if isinstance(scope, WorkspaceScope) else coverage_note(scope, call, "within")


def _obsolete_note(symbol: Symbol) -> str | None:
    subjects: Sequence[Holder] = symbol.members or list(filter(None, [symbol.type]))
    marks = [mark for each in subjects if (mark := obsolete_mark_with_owners(each))]
    subject = "It" if len(marks) == len(subjects) else "An overload"
    return f"{subject} is obsolete ({clipped(marks[0], _MAX_MARK_CHARS)})." if marks else None


def _depth_note(depth: int, reach: Reach) -> str | None:
    if depth == 1 or not reach.steps:
        return None
    if len(reach.steps) > MAX_REACHED:
        return f"It stopped after {MAX_REACHED} callers."
    if not reach.is_complete:
        return f"There are callers beyond depth {depth}."
    return None if any(each.starts for each in reach.steps) else "It reaches no endpoint, handler, entry point or test."
