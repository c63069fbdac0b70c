"""The methods of a package that some code calls, and whose bodies differ in another version."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from clrscope.handlers.analysis.binary_breaks.uses import Use, token_uses
from clrscope.handlers.analysis.il.listing import Listing
from clrscope.handlers.analysis.il.sites import sites_in
from clrscope.handlers.analysis.il.user_code import is_moved_code, parts_of
from clrscope.handlers.analysis.search.searching import Search
from clrscope.handlers.analysis.upgrades.moves import Move
from clrscope.handlers.metadata.bodies import Instruction, MethodBody, read_body
from clrscope.handlers.metadata.opcodes import Operand
from clrscope.handlers.metadata.schema import TableId, token_of
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference, is_same_signature, methods_named

# Roslyn's closures, lambdas, state machines and hoisted locals, then F#'s closures. A backing field names its property.
_MADE_NAME = re.compile(r"(?<![\w>\]])<+[^\s,:()]*?>(?!k__)[\w|$]+|@\d+(?:-\d+)?")


class ChangedBody(NamedTuple):
    called: MethodDef
    pairs: list[tuple[MethodDef, MethodDef]]
    """Old and new: of the method itself, or else of the overloads and private helpers that it calls."""
    uses: list[Use]


class Bodies:
    """Remembers its verdicts, as many projects call the same methods."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._differs: dict[Hashable, bool] = {}

    def changed(self, move: Move) -> Iterator[ChangedBody]:
        user, upgraded = move.before.primary, move.after.primary
        for row in user.module.tables[TableId.MemberRef].rows:
            self._search.monitor.check()
            with self._search.surviving(user):
                old = MemberReference(user, token := token_of(TableId.MemberRef, row)).definition
                if not isinstance(old, MethodDef) or old.assembly.name.lower() not in move.changed:
                    continue
                new = MemberReference(upgraded, token).definition
                if isinstance(new, MethodDef) and (pairs := self._changed_pairs(old, new)):
                    yield ChangedBody(old, pairs, token_uses(self._search, user, [token]))

    def _changed_pairs(self, old: MethodDef, new: MethodDef) -> list[tuple[MethodDef, MethodDef]]:
        if old.assembly.is_reference_assembly or new.assembly.is_reference_assembly:
            return []
        if self._is_changed(old, new):
            return [(old, new)]
        changed, reached = [], {old}
        pending = [old]
        for caller in pending:  # Grows as it is read.
            for helper in self._helpers(caller):
                if helper not in reached and (counterpart := _counterpart(helper, new.assembly)):
                    reached.add(helper)
                    if self._is_changed(helper, counterpart):
                        changed.append((helper, counterpart))
                    else:
                        pending.append(helper)
        return changed

    def _helpers(self, method: MethodDef) -> Iterator[MethodDef]:
        for site in sites_in(method, self._search.unreadable):
            callee = site.member.definition if site.opcode.operand is Operand.METHOD else None
            if not isinstance(callee, MethodDef) or callee.declaring_type != method.declaring_type:
                continue
            if callee.name == method.name or not (callee.access.is_visible_outside or is_moved_code(callee)):
                yield callee

    def _is_changed(self, old: MethodDef, new: MethodDef) -> bool:
        key = old.assembly.path, old.token, new.assembly.path
        if key not in self._differs:
            self._differs[key] = fingerprint(old) != fingerprint(new)
        return self._differs[key]


def _counterpart(method: MethodDef, other: Assembly) -> MethodDef | None:
    owner = other.own_type(method.declaring_type.name.full)
    namesakes = methods_named(owner, method.name) if owner else []
    return next((each for each in namesakes if is_same_signature(each.raw_signature, method.raw_signature)), None)


def fingerprint(method: MethodDef) -> list[object]:
    """Its code, with that of its lambdas and state machines, free of tokens, offsets and compiler-made names."""
    names: dict[str, str] = {}
    steps: list[object] = []
    for part in parts_of(method):
        if body := read_body(part.module, part.row):
            steps += _steps(part, body, names)
    return steps


def _steps(method: MethodDef, body: MethodBody, names: dict[str, str]) -> Iterator[object]:
    listing = Listing(method, body, str)

    def named(token: int) -> str:
        return _MADE_NAME.sub(lambda made: names.setdefault(made[0], f"#{len(names)}"), listing.token_text(token))

    instructions: list[Instruction] = []
    positions = {}
    for each in body.instructions():
        positions[each.offset] = len(instructions)
        instructions += [each] if each.opcode.name != "nop" else []
    for each in instructions:
        if each.opcode.operand is Operand.STRING:
            yield listing.token_text(each.operand)
        elif each.opcode.has_token:
            yield each.opcode.family, named(each.operand)
        else:
            yield each.opcode.family, [positions[target] for target in each.targets] or (each.operand, repr(each.real))
    for region in body.regions:
        bounds = region.try_start, region.try_end, region.handler_start, region.handler_end
        yield region.kind, [positions.get(each) for each in bounds], region.catch_type and named(region.catch_type)
