"""Follows a value back to where it was made. Paths that disagree give Unknown, never one of their values."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from clrscope.handlers.analysis.il.sites import Site, sites_of_members
from clrscope.handlers.analysis.search.inheritance import declarations_of, implementations_in
from clrscope.handlers.analysis.values.flow import CALLS, MethodFlow
from clrscope.handlers.analysis.values.known_values import Frame, Function, Literal, Step, TypeOf, Unknown, Value
from clrscope.handlers.analysis.values.library_calls import library_field, library_result
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.bodies import Instruction
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.metadata.typesigs import GenericParameter, TypeSig, walk
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.entity import Access
from clrscope.handlers.types.made_names import is_scaffolding
from clrscope.handlers.types.members import FieldDef, MethodDef
from clrscope.handlers.types.scope import Scope

T = TypeVar("T")

_MAX_CALL_DEPTH = 6
_MAX_TRACE_DEPTH = 60
_MAX_STEPS = 5_000
_MAX_CONTEXTS = 500
_FRAMEWORK_PREFIXES = ("System.", "Microsoft.AspNetCore.", "Microsoft.Extensions.", "mscorlib.", "netstandard.")
_TYPE_TABLES = (TableId.TypeDef, TableId.TypeRef, TableId.TypeSpec)


def is_framework(assembly: Assembly) -> bool:
    """Microsoft's own code, which an output folder often carries. It is read only where it was asked for by name."""
    scope = assembly.scope
    is_named = assembly is scope.primary or assembly.path in scope.additional
    return not is_named and f"{assembly.name}.".startswith(_FRAMEWORK_PREFIXES)


def _agreed(values: Iterable[Value]) -> Value:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else Unknown()


class Tracer:
    """For one call of a tool. Callers and stores are looked for in the scope's own files."""

    def __init__(self, scope: Scope, monitor: Monitor) -> None:
        self._scope = scope
        self._monitor = monitor
        self._flows: dict[MethodDef, MethodFlow | None] = {}
        self._uses: dict[MethodDef | FieldDef, list[Site]] = {}
        self._open: set[Step] = set()
        self._steps = 0
        self._depends_on_caller = False

    def frame_of(self, method: MethodDef) -> Frame | None:
        if method not in self._flows:
            self._flows[method] = MethodFlow.of(method)
        return Frame(flow) if (flow := self._flows[method]) else None

    def step_at(self, site: Site) -> Step:
        frame = self.frame_of(site.method)
        if frame is None:
            raise MalformedError("a method that holds an instruction has no body")
        return Step(frame, frame.flow.at(site.offset))

    def for_each_caller(self, site: Site, read: Callable[[Step], T]) -> list[T]:
        """What `read` makes of an instruction: once, or once for each chain of calls that changes the answer."""
        start = self.step_at(site)
        pending, results = [start.frame] if start.frame.flow.is_reachable(start.instruction) else [], []
        for frame in pending:  # Grows as it is read.
            self._monitor.check()
            self._depends_on_caller = False
            result = read(Step(frame, start.instruction))
            methods = [each.method for each in frame.chain]
            can_grow = self._depends_on_caller and len(methods) < _MAX_CALL_DEPTH and len(pending) < _MAX_CONTEXTS
            callers = self._calls_to(methods[-1]) if can_grow else []
            outside = [step for step in callers if step.frame.method not in methods]
            pending += map(frame.called_from, outside)
            if not outside or len(outside) < len(callers):
                results.append(result)
        return list(dict.fromkeys(results))

    def argument(self, step: Step, index: int) -> Value:
        """One of the values that the instruction pops. A call's receiver is 0."""
        inputs = step.frame.flow.inputs(step.instruction)
        if not -len(inputs) <= index < len(inputs):
            return Unknown()
        return _agreed(self.value(step.at(each)) for each in inputs[index])

    def text(self, step: Step, index: int) -> str | None:
        value = self.argument(step, index)
        return value.value if isinstance(value, Literal) and isinstance(value.value, str) else None

    def bound(self, frame: Frame, signature: TypeSig) -> TypeSig:
        """`frame.bind`, noting when a caller would tell more."""
        result = frame.bind(signature)
        self._depends_on_caller |= any(isinstance(part, GenericParameter) for part in walk(result))
        return result

    def result_of(self, method: MethodDef, call: Step | None = None) -> Value:
        """What the method returns, to that call or to any."""
        frame = self.frame_of(method)
        if frame is None:
            return Unknown()
        returns = (
            each for each in frame.flow.instructions if each.opcode.name == "ret" and frame.flow.is_reachable(each)
        )
        return _agreed(self.argument(Step(Frame(frame.flow, call), each), 0) for each in returns)

    def calls_taking(self, frame: Frame, value: Value, names: Iterable[str]) -> list[Step]:
        """The frame's calls to methods of those names that have the value as their last argument."""
        calls = (Step(frame, each) for each in frame.flow.instructions if each.opcode.name in CALLS)
        return [call for call in calls if call.member.name in names and self.argument(call, -1) == value]

    def uses_of(self, member: MethodDef | FieldDef) -> list[Site]:
        """For a method, calls through what it overrides or implements are included."""
        if member not in self._uses:
            members = [member, *(declarations_of(member) if isinstance(member, MethodDef) else ())]
            homes = {each.assembly for each in members}
            self._uses[member] = [site for each in self._able_to_use(homes) for site in sites_of_members(each, members)]
        return self._uses[member]

    def _able_to_use(self, homes: set[Assembly]) -> list[Assembly]:
        found = sorted((each for each in homes if not is_framework(each)), key=lambda each: each.path)
        names = {each.name for each in homes}
        for path in self._scope.paths:
            with falling_back(ToolError):  # The scan names it.
                assembly = self._scope.open(path)
                if not is_framework(assembly) and any(each.name in names for each in assembly.module.references):
                    found.append(assembly)
        return list(dict.fromkeys(found))

    def _calls_to(self, method: MethodDef) -> list[Step]:
        calls = (self.step_at(site) for site in self.uses_of(method) if site.opcode.name in CALLS)
        return [call for call in calls if self._can_reach(call, method)]

    def _can_reach(self, call: Step, method: MethodDef) -> bool:
        """False for a virtual call on an object that is known to run another method."""
        declared = call.member.definition
        if declared == method or not isinstance(declared, MethodDef) or declared.is_static:
            return True
        if call.operation == "call":
            return False  # `base.Method()` runs the base's own.
        made = self.argument(call, 0)
        if not isinstance(made, Step) or made.operation != "newobj":
            return True
        owner = made.frame.method.assembly.resolve(made.member.parent)
        return owner is None or method in implementations_in(owner, declared)

    def value(self, step: Step) -> Value:
        """What the instruction pushes."""
        self._steps = self._steps + 1 if self._open else 0
        if step in self._open or len(self._open) > _MAX_TRACE_DEPTH or self._steps > _MAX_STEPS:
            return Unknown()
        self._open.add(step)
        try:
            return self._pushed(step)
        finally:
            self._open.discard(step)

    def _pushed(self, step: Step) -> Value:
        module, operand = step.frame.method.module, step.instruction.operand
        match step.operation:
            case "ldstr":
                return Literal(module.heaps.user_string(row_of(operand)))
            case "ldc.i4" | "ldc.i8" | "ldnull":
                return Literal(None if step.operation == "ldnull" else operand)
            case "castclass" | "box" | "unbox.any":
                return self.argument(step, 0)
            case "ldtoken" if table_of(operand) in _TYPE_TABLES:
                return TypeOf(self.bound(step.frame, module.type_signature(operand)))
            case "ldftn" | "ldvirtftn" if isinstance(target := step.member.definition, MethodDef):
                return Function(target)
            case "ldloc":
                return _typed(self._variable(step, "loc"), step.frame.flow.body.local_types()[operand : operand + 1])
            case "ldarg":
                return _typed(self._variable(step, "arg"), _parameter_type(step.frame.method, operand))
            case "ldfld" | "ldsfld":
                return _typed(library_field(step.member) or self._field(step), [step.member.field_type])
            case "call" | "callvirt" | "newobj":
                return library_result(self, step) or self._called(step)
        return step if step.operation == "newarr" else Unknown()

    def _variable(self, load: Step, kind: str) -> Value:
        slot, store, address = load.instruction.operand, f"st{kind}", f"ld{kind}a"

        def writes(instruction: Instruction) -> bool:
            return instruction.operand == slot and instruction.opcode.family in (store, address)

        stores, from_entry = load.frame.flow.reaching(load.instruction, writes)
        values = [self._stored(load.at(each)) for each in stores]
        if from_entry:
            values.append(self._parameter(load.frame, slot) if kind == "arg" else Unknown())
        return _agreed(values)

    def _stored(self, store: Step) -> Value:
        """Anything may be written through an address."""
        return self.argument(store, -1) if store.operation.startswith("st") else Unknown()

    def _parameter(self, frame: Frame, slot: int) -> Value:
        calls = [frame.caller] if frame.caller else self._calls_to(frame.method)
        if not calls:
            return Unknown(parameter_of=frame.method)
        # `newobj` makes the `this` of a constructor, and does not pop it.
        places = [(call, slot - (call.operation == "newobj")) for call in calls]
        value = _agreed(self.argument(call, index) if index >= 0 else call for call, index in places)
        self._depends_on_caller |= frame.caller is None and (isinstance(value, Unknown) or len(calls) > 1)
        return value

    def _field(self, load: Step) -> Value:
        field = load.member.definition
        if not isinstance(field, FieldDef) or is_framework(field.assembly):
            return Unknown()
        is_variable = is_scaffolding(field.declaring_type.name.path[-1])
        # Configuration binding and other assemblies write to these with no store that can be seen.
        if not (is_variable or field.is_read_only or _is_sealed_off(field)):
            return Unknown()
        stores = [site for site in self.uses_of(field) if site.opcode.name not in ("ldfld", "ldsfld")]
        if is_variable and all(site.method == load.frame.method for site in stores):
            offsets = {site.offset for site in stores}
            last, from_entry = load.frame.flow.reaching(load.instruction, lambda each: each.offset in offsets)
            if not from_entry:
                return _agreed(self._stored(load.at(each)) for each in last)
        frames = {frame.method: frame for frame in reversed(load.frame.chain)}
        steps = (self.step_at(site) for site in stores)
        values = (self._stored(Step(frames.get(each.frame.method, each.frame), each.instruction)) for each in steps)
        # A state machine clears its variables as it ends.
        return _agreed(value for value in values if not (is_variable and value == Literal(None)))

    def _called(self, call: Step) -> Value:
        member = call.member
        is_opaque = call.operation == "newobj" or len(call.frame.chain) > 2 * _MAX_CALL_DEPTH
        target = None if is_opaque else member.definition
        if not isinstance(target, MethodDef) or target.can_be_overridden or is_framework(target.assembly):
            return call
        result = self.result_of(target, call)
        return call if isinstance(result, Unknown) and result.parameter_of is None else result


def _is_sealed_off(field: FieldDef) -> bool:
    """The field behind a property with a setter counts as open."""
    is_hidden = field.access is Access.PRIVATE or (field.is_static and not field.access.is_visible_outside)
    return is_hidden and not field.name.endswith("k__BackingField")


def _parameter_type(method: MethodDef, slot: int) -> list[TypeSig]:
    signature = method.raw_signature
    return [*[method.declaring_type.signature][: signature.has_this], *signature.parameters][slot : slot + 1]


def _typed(value: Value, declared: Iterable[TypeSig]) -> Value:
    if isinstance(value, Unknown) and value.type is None:
        return Unknown(next(iter(declared), None), value.parameter_of)
    return value
