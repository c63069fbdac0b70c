"""Tries each dereference of a statement as the one that threw, and keeps those that the values do not rule out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from clrscope.handlers.analysis.nulls.effects import Effects
from clrscope.handlers.analysis.nulls.expressions import OWN, Expression, PathExpressions, storage_of
from clrscope.handlers.analysis.values.flow import CALLS, MethodFlow
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.bodies import Instruction
from clrscope.handlers.metadata.pdb import PortablePdb, SequencePoint
from clrscope.handlers.metadata.typesigs import ArrayType, NamedType, PointerType, TypeSig
from clrscope.handlers.types.definitions import TypeKind
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference

_MAX_PATHS = 256
_ALWAYS_DEREFERENCE = ("ldelem", "stelem", "ldlen", "ldvirtftn", "throw")
_STORES_THROUGH_ADDRESS = ("stind", "stobj", "initobj")

Reading = Literal["null", "zero", "other"]
"""`false` is zero too."""
Readings = Mapping[Expression, Reading]
"""What each expression that could be read is now."""


class Verdict(NamedTuple):
    suspects: list[str]
    """In the order in which they are dereferenced."""
    may_be_deliberate: bool
    """A `throw` of the statement may have thrown the exception as an object."""


class _Fact(NamedTuple):
    """What must have held for the path to get past an instruction."""

    instruction: Instruction
    subject: Expression
    is_empty: bool
    is_dereference: bool


class _Path(NamedTuple):
    instructions: list[Instruction]
    facts: list[_Fact]


class Statement:
    """Raises MalformedError for code that cannot be followed."""

    def __init__(self, method: MethodDef, pdb: PortablePdb, start: SequencePoint, effects: Effects) -> None:
        flow = MethodFlow.of(method)
        if flow is None:
            raise MalformedError("the method has no IL")
        if any(isinstance(each, PointerType) for each in (*flow.body.local_types(), *method.raw_signature.parameters)):
            raise MalformedError("the method has pointers, which are not followed")
        self._flow, self._method, self._effects = flow, method, effects
        # Hidden points, such as those of an await, belong to the statement before them.
        later = (each.offset for each in pdb.sequence_points(method.row) if not each.is_hidden)
        end = min((offset for offset in later if offset > start.offset), default=len(flow.body.code))
        self._names = {each.slot: each.name for each in pdb.local_variables(method.row) if not each.is_hidden}
        self._paths = [_Path(each, list(self._facts(each))) for each in self._routes(start.offset, end)]

    @property
    def subjects(self) -> list[Expression]:
        """What `verdict` would like to have read."""
        return list(dict.fromkeys(fact.subject for path in self._paths for fact in path.facts))

    @property
    def is_rethrow(self) -> bool:
        return any(path.instructions[-1].opcode.name == "rethrow" for path in self._paths)

    def has_surely_run(self, expression: Expression) -> bool:
        """Whether it was loaded before anything in the statement could branch or throw."""
        return all(expression.offset < fact.instruction.offset for path in self._paths for fact in path.facts)

    def _routes(self, start: int, end: int) -> Iterator[list[Instruction]]:
        pending, count = [[self._flow.at(start)]], 1
        while pending:
            route = pending.pop()
            following = dict.fromkeys(self._flow.successors(route[-1]))
            onward = [offset for offset in following if route[-1].offset < offset < end]
            if len(onward) < len(following) or not onward:
                yield route
            count += max(len(onward) - 1, 0)
            if count > _MAX_PATHS:
                raise MalformedError("the statement has too many branches to follow")
            pending += [[*route, self._flow.at(offset)] for offset in onward]

    def _facts(self, route: list[Instruction]) -> Iterator[_Fact]:
        expressions = PathExpressions(self._flow, route, self._names)
        for index, instruction in enumerate(route):
            family = instruction.opcode.family
            if family in ("brtrue", "brfalse") and index + 1 < len(route):
                is_taken = route[index + 1].offset == instruction.operand
                yield _Fact(instruction, expressions.inputs(instruction)[0], is_taken == (family == "brfalse"), False)
            elif self._dereferences(instruction, route[index - 1] if index else None):
                yield _Fact(instruction, expressions.inputs(instruction)[0], False, True)

    def _dereferences(self, instruction: Instruction, previous: Instruction | None) -> bool:
        """Whether it throws if its first input is null."""
        name, module = instruction.opcode.name, self._method.module
        if name in ("unbox", "unbox.any"):
            wanted = module.type_signature(instruction.operand)
            if isinstance(wanted, NamedType):
                return self._is_struct(wanted) and wanted.name.full != "System.Nullable`1"
            return not isinstance(wanted, ArrayType)
        if name == "callvirt":
            is_constrained = previous is not None and previous.opcode.name == "constrained."
            return not (previous and is_constrained and self._is_struct(module.type_signature(previous.operand)))
        if name == "call":  # An array of several dimensions is read through methods.
            return isinstance(self._member(instruction).parent, ArrayType)
        if name in ("ldfld", "ldflda", "stfld"):
            return not self._is_struct(self._member(instruction).parent)
        return name.startswith(_ALWAYS_DEREFERENCE)

    def _member(self, instruction: Instruction) -> MemberReference:
        return MemberReference(self._method.assembly, instruction.operand)

    def _is_struct(self, signature: TypeSig) -> bool:
        if not isinstance(signature, NamedType):
            return False
        definition = None if signature.is_value_type else self._method.assembly.resolve(signature)
        return signature.is_value_type or bool(definition and definition.kind in (TypeKind.STRUCT, TypeKind.ENUM))

    def verdict(self, readings: Readings) -> Verdict:
        suspects: dict[tuple[int, str], None] = {}
        may_be_deliberate = False
        for path in self._paths:
            for index, fact in enumerate(path.facts):
                if fact.is_dereference and self._can_hold(
                    path, [*path.facts[:index], fact._replace(is_empty=True)], readings
                ):
                    suspects[fact.instruction.offset, fact.subject.text] = None
            last = path.instructions[-1]
            if last.opcode.name == "rethrow" or (last.opcode.name == "throw" and _may_be_ours(path.facts[-1].subject)):
                may_be_deliberate |= self._can_hold(path, path.facts, readings, last.offset)
        return Verdict(list(dict.fromkeys(text for _, text in sorted(suspects))), may_be_deliberate)

    def _can_hold(self, path: _Path, facts: Sequence[_Fact], readings: Readings, stop: int | None = None) -> bool:
        """Whether the path can have run to `stop`, by default the last fact, and left the values as they are."""
        stop = facts[-1].instruction.offset if stop is None else stop
        ran = [each for each in path.instructions if each.offset < stop]
        assumed: dict[object, bool] = {}
        for fact in facts:
            subject = fact.subject
            if subject.kind in ("null", "object"):
                if fact.is_empty != (subject.kind == "null"):
                    return False
                continue
            is_current = not any(self._may_have_changed(part, ran) for part in subject.parts())
            # A generic T that holds 0 is not null.
            is_reference = fact.is_dereference or subject.kind == "box"
            reading = readings.get(subject) if is_current else None
            if reading and fact.is_empty != (reading == "null" or (reading == "zero" and not is_reference)):
                return False
            # Two loads of a place that nothing changed gave the same value, be it readable or not.
            is_place = is_current and all(part.kind != "unknown" and not part.is_virtual for part in subject.parts())
            if assumed.setdefault(subject.text if is_place else subject, fact.is_empty) != fact.is_empty:
                return False
        return True

    def _may_have_changed(self, part: Expression, ran: Sequence[Instruction]) -> bool:
        if part.storage is None:
            return False
        uses = [each for each in ran if storage_of(each, self._method) == part.storage]
        is_exposed = any(each.opcode.family.endswith("a") for each in uses)
        for each in (each for each in ran if each.offset > part.offset):
            name = each.opcode.name
            if name.startswith(_STORES_THROUGH_ADDRESS):
                changes = is_exposed or not part.storage.startswith(OWN)
            elif name in CALLS:
                is_shared = not part.storage.startswith(OWN)
                changes = is_exposed or (is_shared and self._effects.may_change(self._member(each), part.storage))
            else:
                changes = name.startswith("st") and each in uses
            if changes:
                return True
        return False


def _may_be_ours(thrown: Expression) -> bool:
    return not thrown.text.startswith("new ") or "NullReferenceException(" in thrown.text
