"""Where a method's IL writes its variables, which tells whether one holds anything yet, or may have changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clrscope.handlers.analysis.values.flow import MethodFlow
from clrscope.handlers.debug.stops.positions import Position, is_made_type, simple_name
from clrscope.handlers.metadata.bodies import Instruction, read_body
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.schema import TableId, table_of
from clrscope.handlers.metadata.typesigs import NamedType
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import MethodDef

Place = tuple[str, str | int]
"""("local", slot), ("argument", slot), or a type's full name and its field."""

_SLOTS = {"stloc": "local", "ldloca": "local", "starg": "argument", "ldarga": "argument", "ldarg": "argument"}
_ASSIGNING = ("stloc", "starg", "stfld")
_ADDRESSING = ("ldloca", "ldarga", "ldflda")
_UNCHANGED_BY_CALLS = ("System.Int", "System.UInt", "System.Nullable", "System.Date", "System.Time", "System.Guid")


class Store(NamedTuple):
    method: int
    offset: int


class Way(NamedTuple):
    """From one statement to the next."""

    arrivals: set[tuple[int, int]]
    """The line and column of each statement that can follow, if nothing is thrown."""
    written: set[Place]


class Stores:
    """Of one method as it was written: its own body, its lambdas, its local functions and its state machines."""

    def __init__(self, position: Position) -> None:
        """Blocks."""
        self._stores: dict[Place, list[Store]] = defaultdict(list)
        self._code: dict[int, list[Instruction]] = {}
        self._is_iterator = any(each.name == "<>2__current" for each in position.method.declaring_type.fields)
        self._flow = MethodFlow.of(position.method)
        points = position.pdb.sequence_points(position.method.row)
        self._statements = {each.offset: (each.line, each.column) for each in points if not each.is_hidden}
        self._module = module = position.method.assembly.module
        parts = {each.row for each in _parts(position.written_type, position.written_method)}
        for row in {position.method.row, *parts}:
            body = read_body(module, row)
            code = self._code[row] = body.instructions() if body else []
            for index, each in enumerate(code):
                family = each.opcode.family
                is_read = family == "ldflda" and _only_reads(code[index + 1 : index + 4], module)
                # An `out` parameter is written through the address that `ldarg` gives.
                if family in (*_ASSIGNING, *_ADDRESSING, "ldarg") and not is_read:
                    self._stores[self._place(each)].append(Store(row, each.offset))
        self._addressed = {self._place(e) for e in self._code[position.method.row] if e.opcode.family in _ADDRESSING}

    def _place(self, instruction: Instruction) -> Place:
        if kind := _SLOTS.get(instruction.opcode.family):
            return kind, instruction.operand
        return _owner(instruction.operand, self._module), self._module.name(instruction.operand)

    def leaving(self, origin: Position) -> Way:
        start = self._statements.get(origin.point.offset)
        pending = [offset for offset, statement in self._statements.items() if statement == start]
        passed: dict[int, Instruction] = {}
        following = set()
        while self._flow and pending:
            offset = pending.pop()
            if (statement := self._statements.get(offset)) and statement != start:
                following.add(statement)
            elif offset not in passed:
                passed[offset] = self._flow.at(offset)
                pending += self._flow.successors(passed[offset])
        assigned = {self._place(each) for each in passed.values() if each.opcode.family in _ASSIGNING}
        return Way(following, assigned | self._addressed)  # An address may be kept and written through later.

    def elsewhere(self, place: Place, method: MethodDef) -> bool:
        return any(each.method != method.row for each in self._stores.get(place, ()))

    def passed(self, place: Place, position: Position, scope: range, *, is_mid_statement: bool) -> int:
        """How many of the method's writes may have run since the scope was entered."""
        row, here = position.method.row, position.point.offset
        code = self._code[row]
        if is_mid_statement:  # Its last instruction, often the write, is still to come.
            statement = [each for each in code if here <= each.offset < (position.end or scope.stop)]
            here = max((each.offset for each in statement if each.opcode.family != "nop"), default=here)
        loops = (
            each.offset for each in code for target in each.targets if scope.start < target <= position.point.offset
        )
        reached = range(scope.start, min(max([here, *loops]), scope.stop))
        writes = {each.offset for each in self._stores.get(place, ()) if each.method == row and each.offset in reached}
        return len(writes) if writes and self._can_reach(writes, here, scope) else 0

    def _can_reach(self, writes: set[int], here: int, scope: range) -> bool:
        """False where all of them are on another branch."""
        # An iterator goes on after `yield` by a jump from its start, which is no path from its earlier code.
        if self._flow is None or self._is_iterator:
            return True
        last, _ = self._flow.reaching(
            self._flow.at(here), lambda each: each.offset in writes or each.offset == scope.start
        )
        return any(each.offset in writes for each in last)

    def holds_delegate_of(self, place: Place, closure: TypeDef, method: MethodDef) -> bool:
        """Whether all that the variable is ever given is a new delegate on that closure."""
        code, module = self._code[method.row], method.assembly.module
        indexes = {each.offset: index for index, each in enumerate(code)}
        own = [each for each in self._stores.get(place, ()) if each.method == method.row]
        before = [code[max(indexes[each.offset] - 2, 0)] for each in own]
        is_made = (
            each.opcode.family == "ldftn" and _owner(each.operand, module) == closure.name.full for each in before
        )
        return bool(own) and all(is_made) and (place[0] == "local" or not self.elsewhere(place, method))


def _parts(owner: TypeDef, written: str) -> Iterator[MethodDef]:
    is_its_own = f"<{written}>" in simple_name(owner)
    yield from (each for each in owner.methods if is_its_own or each.name == written or f"<{written}>" in each.name)
    for nested in filter(is_made_type, owner.nested):
        yield from _parts(nested, written)


def _owner(token: int, module: Module) -> str:
    parent = None if table_of(token) == TableId.MethodSpec else module.member_parent(token)
    return parent.name.full if isinstance(parent, NamedType) else ""


def _only_reads(following: Sequence[Instruction], module: Module) -> bool:
    """Whether an address is taken only to read a field, or to call a method of a number or the like."""
    use = next((each for each in following if not each.opcode.family.startswith(("ldc", "ldstr"))), None)
    if use is None or use.opcode.family != "call" or table_of(use.operand) != TableId.MemberRef:
        return use is not None and use.opcode.family == "ldfld"
    has_this = module.signatures.method(module.signature_blob(use.operand)).has_this
    is_plain = module.name(use.operand).startswith(("get_", "To", "Add", "GetValueOrDefault", "CompareTo", "Equals"))
    return has_this and is_plain and _owner(use.operand, module).startswith(_UNCHANGED_BY_CALLS)
