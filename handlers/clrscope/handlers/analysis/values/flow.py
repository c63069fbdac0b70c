"""Data flow within one method body: which instructions feed an instruction, and which stores reach a load."""

from collections import defaultdict
from collections.abc import Callable

from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.bodies import Instruction, MethodBody, offset_label, read_body
from clrscope.handlers.metadata.opcodes import Flow
from clrscope.handlers.metadata.schema import TableId, table_of
from clrscope.handlers.metadata.typesigs import VOID, MethodSignature
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference

CALLS = ("call", "callvirt", "newobj")

_MAX_STACK = 1024
_MAX_VISITS_PER_INSTRUCTION = 50

Producers = frozenset[int]
"""The offsets of the instructions that may have pushed a value. A handler's exception has none."""
Stack = tuple[Producers, ...]


class MethodFlow:
    """Raises MalformedError for a body whose stack does not add up."""

    def __init__(self, method: MethodDef, body: MethodBody) -> None:
        self.method = method
        self.body = body
        self.instructions = body.instructions()
        self._index = {each.offset: index for index, each in enumerate(self.instructions)}
        self._stacks: dict[int, Stack] = {}
        self._simulate()

    @classmethod
    def of(cls, method: MethodDef) -> "MethodFlow | None":
        """None for a method with no IL."""
        body = read_body(method.module, method.row)
        return cls(method, body) if body and body.code else None

    def at(self, offset: int) -> Instruction:
        if offset not in self._index:
            raise MalformedError(f"no instruction starts at {offset_label(offset)}")
        return self.instructions[self._index[offset]]

    def before(self, instruction: Instruction) -> list[Instruction]:
        """Those above it in the listing, nearest first."""
        return self.instructions[: self._index[instruction.offset]][::-1]

    def is_reachable(self, instruction: Instruction) -> bool:
        return instruction.offset in self._stacks

    def stack_before(self, instruction: Instruction) -> Stack:
        return self._stacks.get(instruction.offset, ())

    def inputs(self, instruction: Instruction) -> list[list[Instruction]]:
        """For each value that the instruction pops, in the order pushed, the instructions that may have made it.

        A call's receiver comes first. `dup` is looked through. Code that cannot be reached has no inputs.
        """
        stack = self.stack_before(instruction)
        popped = stack[len(stack) - self._effect(instruction, len(stack))[0] :]
        return [[self.at(offset) for offset in sorted(producers)] for producers in popped]

    def reaching(self, load: Instruction, is_store: Callable[[Instruction], bool]) -> tuple[list[Instruction], bool]:
        """The stores that can be the last one before `load`, and whether some path to it has none."""
        stores, from_entry = [], load.offset == 0
        pending, seen = list(self._predecessors[load.offset]), set()
        while pending:
            if (offset := pending.pop()) in seen:
                continue
            seen.add(offset)
            if is_store(instruction := self.at(offset)):
                stores.append(instruction)
            else:
                from_entry |= offset == 0
                pending += self._predecessors[offset]
        return sorted(stores, key=lambda store: store.offset), from_entry

    def successors(self, instruction: Instruction) -> tuple[int, ...]:
        if instruction.opcode.flow not in (Flow.NEXT, Flow.CONDITIONAL):
            return instruction.targets
        following = self._index[instruction.offset] + 1
        return (*instruction.targets, *(each.offset for each in self.instructions[following : following + 1]))

    @lazy
    def _predecessors(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for instruction in filter(self.is_reachable, self.instructions):
            for successor in self.successors(instruction):
                found[successor].append(instruction.offset)
        for region in self.body.regions:
            guarded = [each for each in self.instructions if region.try_start <= each.offset < region.try_end]
            # Any instruction of the block may throw, even its first.
            throwers = [*found[region.try_start], *(each.offset for each in guarded)]
            for entry in (region.handler_start, region.filter_start):
                found[entry or region.handler_start] += throwers
            if region.filter_start is not None:  # A filter ends just before its handler.
                found[region.handler_start].append(self.instructions[self._index[region.handler_start] - 1].offset)
            if region.kind == "finally":
                handler = (
                    each for each in self.instructions if region.handler_start <= each.offset < region.handler_end
                )
                ends = [each.offset for each in handler if each.opcode.name == "endfinally"]
                for leave in guarded:
                    if leave.opcode.family == "leave" and not region.try_start <= leave.operand < region.try_end:
                        found[leave.operand] += ends
        return found

    def _simulate(self) -> None:
        pending: list[tuple[int, Stack]] = [(0, ())]
        for region in self.body.regions:
            caught: Stack = (frozenset(),) if region.kind in ("catch", "filter") else ()
            pending += [(entry, caught) for entry in (region.handler_start, region.filter_start) if entry is not None]
        budget = _MAX_VISITS_PER_INSTRUCTION * len(self.instructions)
        while pending:
            offset, stack = pending.pop()
            instruction, known = self.at(offset), self._stacks.get(offset)
            if known is not None:
                if len(known) != len(stack):
                    raise MalformedError(f"the paths to {offset_label(offset)} leave stacks of different depths")
                stack = tuple(left | right for left, right in zip(known, stack, strict=True))
            if stack != known:
                if (budget := budget - 1) < 0:
                    raise MalformedError("its branches are too tangled to follow")
                self._stacks[offset] = stack
                after = self._after(instruction, stack)
                pending += [(successor, after) for successor in self.successors(instruction)]

    def _after(self, instruction: Instruction, stack: Stack) -> Stack:
        pops, pushes = self._effect(instruction, len(stack))
        if not 0 <= len(stack) - pops < _MAX_STACK:
            raise MalformedError(f"the stack is empty or too deep at {offset_label(instruction.offset)}")
        if instruction.opcode.name == "dup":
            return (*stack, stack[-1])
        return stack[: len(stack) - pops] + (frozenset({instruction.offset}),) * pushes

    def _effect(self, instruction: Instruction, depth: int) -> tuple[int, int]:
        """How many values it pops, and how many it pushes."""
        opcode = instruction.opcode
        if opcode.name not in (*CALLS, "calli"):
            return depth if opcode.pops is None else opcode.pops, opcode.pushes or 0
        signature = self._signature(instruction)
        if opcode.name == "newobj":
            return len(signature.parameters), 1
        extra = signature.has_this + (opcode.name == "calli")
        return len(signature.parameters) + extra, int(signature.return_type != VOID)

    def _signature(self, call: Instruction) -> MethodSignature:
        if table_of(call.operand) == TableId.StandAloneSig:
            return self.method.module.signatures.method(self.method.module.signature_blob(call.operand))
        return MemberReference(self.method.assembly, call.operand).signature
