"""The results of the library members that compilers turn strings, arrays, `typeof` and delegates into."""

from typing import TYPE_CHECKING

from clrscope.handlers.analysis.values.flow import CALLS
from clrscope.handlers.analysis.values.known_values import Function, Literal, Step, Unknown, Value
from clrscope.handlers.metadata.opcodes import Flow
from clrscope.handlers.metadata.typesigs import INT32, OBJECT, STRING, ArrayType, NamedType, system_type
from clrscope.handlers.types.references import MemberReference

if TYPE_CHECKING:
    from clrscope.handlers.analysis.values.tracer import Tracer

_DELEGATE_PARAMETERS = (OBJECT, system_type("IntPtr"))
_INTERPOLATOR = "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler"
_MAX_TEXT_CHARS = 10_000
_MAX_ELEMENTS = 256


def parent_name(member: MemberReference) -> str:
    return member.parent.name.full if isinstance(member.parent, NamedType) else ""


def library_field(field: MemberReference) -> Value | None:
    if parent_name(field) == "Microsoft.AspNetCore.Http.HttpMethods":
        return Literal(field.name.upper())
    return Literal("") if (parent_name(field), field.name) == ("System.String", "Empty") else None


def library_result(tracer: "Tracer", call: Step) -> Value | None:
    """None for any other call."""
    member = call.member
    parameters, name = member.signature.parameters, (parent_name(member), member.name)
    if call.operation == "newobj" and parameters == _DELEGATE_PARAMETERS:
        return target if isinstance(target := tracer.argument(call, 1), Function) else None
    if name == ("System.Type", "GetTypeFromHandle"):
        return tracer.argument(call, 0)
    if name == ("System.String", "Concat") and parameters == (ArrayType(STRING),):
        return _joined(elements(tracer, tracer.argument(call, 0)))
    if name == ("System.String", "Concat") and set(parameters) == {STRING}:
        return _joined([tracer.argument(call, index) for index in range(len(parameters))])
    return _joined(_interpolated(tracer, call)) if name == (_INTERPOLATOR, "ToStringAndClear") else None


def _joined(parts: list[Value] | None) -> Value:
    known = [part.value for part in parts or () if isinstance(part, Literal)]
    text = "".join(str(each) for each in known if each is not None)
    is_known = parts is not None and len(known) == len(parts) and len(text) <= _MAX_TEXT_CHARS
    return Literal(text) if is_known else Unknown(STRING)


def _interpolated(tracer: "Tracer", end: Step) -> list[Value] | None:
    """The parts that were appended since the handler was made, in code with no branches."""
    flow, parts = end.frame.flow, list[Value]()

    def receiver(step: Step) -> list[tuple[str, int]]:
        return [(each.opcode.family, each.operand) for made in flow.inputs(step.instruction)[:1] for each in made]

    for step in map(end.at, flow.before(end.instruction)):
        if step.instruction.opcode.flow is not Flow.NEXT:
            break
        if step.operation not in CALLS or parent_name(step.member) != _INTERPOLATOR or receiver(step) != receiver(end):
            continue
        if step.member.name == ".ctor":
            return parts[::-1]
        # Formats, alignments and other types' text are not worked out.
        if len(step.member.signature.parameters) > 1 or not set(step.member.method_arguments) <= {STRING, INT32}:
            break
        parts.append(tracer.argument(step, 1))
    return None


def elements(tracer: "Tracer", collection: Value) -> list[Value] | None:
    """Of an array or a collection expression, where each element is stored exactly once."""
    if not isinstance(collection, Step):
        return None
    if collection.operation == "newobj":
        wrapper = parent_name(collection.member)
        if wrapper.startswith("<>z__ReadOnlySingleElementList"):
            return [tracer.argument(collection, 0)]
        is_array = wrapper.startswith("<>z__ReadOnlyArray")
        return _array_elements(tracer, tracer.argument(collection, 0)) if is_array else None
    return _array_elements(tracer, collection)


def _array_elements(tracer: "Tracer", array: Value) -> list[Value] | None:
    if not isinstance(array, Step) or array.operation != "newarr":
        return None
    size = tracer.argument(array, 0)
    if not (isinstance(size, Literal) and isinstance(size.value, int) and 0 <= size.value <= _MAX_ELEMENTS):
        return None
    stores = (array.at(each) for each in array.frame.flow.instructions if each.opcode.name.startswith("stelem"))
    own = [store for store in stores if tracer.argument(store, 0) == array]
    if [tracer.argument(store, 1) for store in own] != [Literal(index) for index in range(size.value)]:
        return None
    return [tracer.argument(store, 2) for store in own]
