"""The declared type of the object that a call is made on.

C# compiles `builder.ToString()` to a call of `Object.ToString`, so the token alone says little about what runs.
"""

from clrscope.handlers.analysis.values.flow import MethodFlow
from clrscope.handlers.metadata.bodies import Instruction
from clrscope.handlers.metadata.typesigs import STRING, NamedType, TypeSig, substitute
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.references import MemberReference


def receiver_of(flow: MethodFlow, offset: int) -> TypeDef | None:
    """For a `callvirt` or `ldvirtftn`. None if the paths disagree, or the type is a parameter or is missing."""
    inputs = flow.inputs(flow.at(offset))
    pushed = {_pushed_type(flow, each) for each in inputs[0]} if inputs else set()
    only = pushed.pop() if len(pushed) == 1 else None
    return flow.method.assembly.resolve(only) if isinstance(only, NamedType) else None


def _pushed_type(flow: MethodFlow, instruction: Instruction) -> TypeSig | None:
    method, family, operand = flow.method, instruction.opcode.family, instruction.operand
    if family in ("ldloc", "ldarg"):
        this = (method.declaring_type.signature,) if method.raw_signature.has_this else ()
        slots = flow.body.local_types() if family == "ldloc" else (*this, *method.raw_signature.parameters)
        return slots[operand] if operand < len(slots) else None
    if family in ("castclass", "isinst", "box"):
        return method.module.type_signature(operand)
    if family in ("ldfld", "ldsfld", "call", "callvirt", "newobj"):
        member = MemberReference(method.assembly, operand)
        if family == "newobj":
            return member.parent
        declared = member.field_type if member.is_field else member.signature.return_type
        return substitute(declared, member.type_arguments, member.method_arguments)
    return STRING if family == "ldstr" else None
