"""The IL instruction set (ECMA-335 III). This is the only module that uses dncil."""

import re
from enum import Enum
from typing import Any, NamedTuple

from dncil.cil.opcode import OpCodes

TWO_BYTE_PREFIX = 0xFE


class Operand(Enum):
    """Values are those of dncil's operand types, without `Short` and `Inline`."""

    NONE = "None"
    INTEGER = "I"
    LONG = "I8"
    FLOAT = "R"
    VARIABLE = "Var"
    BRANCH = "BrTarget"
    SWITCH = "Switch"
    METHOD = "Method"
    FIELD = "Field"
    TYPE = "Type"
    TOKEN = "Tok"
    STRING = "String"
    SIGNATURE = "Sig"


class Flow(Enum):
    NEXT = "Next"
    BRANCH = "Branch"
    CONDITIONAL = "Cond_Branch"
    RETURN = "Return"
    """Also `jmp`, `endfinally` and `endfilter`."""
    THROW = "Throw"


class OpCode(NamedTuple):
    value: int
    """0xFExx for the two-byte ones."""
    name: str
    family: str
    """The long form's name: `ldloc` for `ldloc.0` and `ldloc.s`, `ldc.i4` for `ldc.i4.m1`, `br` for `br.s`."""
    operand: Operand
    layout: str
    """The operand's struct format. For `switch`, that of its count."""
    implied: int | None
    """The operand that a form such as `ldloc.0` stands for."""
    flow: Flow
    pops: int | None
    """None if a signature decides (calls, `ret`), or if the stack is emptied (`leave`, `throw`)."""
    pushes: int | None
    """None if a signature decides."""

    @property
    def size(self) -> int:
        """Without the operand."""
        return 2 if self.value >> 8 else 1

    @property
    def has_token(self) -> bool:
        return self.operand in _TOKENS


_TOKENS = (Operand.METHOD, Operand.FIELD, Operand.TYPE, Operand.TOKEN, Operand.STRING, Operand.SIGNATURE)
_LONG_LAYOUTS = {Operand.NONE: "", Operand.INTEGER: "i", Operand.LONG: "q", Operand.FLOAT: "d"}
_LONG_LAYOUTS |= {Operand.VARIABLE: "H", Operand.BRANCH: "i"}
_SHORT_LAYOUTS = {Operand.INTEGER: "b", Operand.FLOAT: "f", Operand.VARIABLE: "B", Operand.BRANCH: "b"}
_IMPLIED = re.compile(r"(ldarg|ldloc|stloc|ldc\.i4)\.(\d|m1)")
_FLOWS = {flow.value: flow for flow in Flow}


def _stack_count(behaviour: str) -> int | None:
    if behaviour in ("Varpop", "Varpush", "PopAll"):
        return None
    return 0 if behaviour.endswith("0") else behaviour.count("_") + 1


def _convert(source: Any) -> OpCode:
    size, _, kind = source.operand_type.name.partition("Inline")
    operand = Operand(kind)
    implied = _IMPLIED.fullmatch(source.name)
    return OpCode(
        value=int(source.value),
        name=source.name,
        family=implied[1] if implied else source.name.removesuffix(".s"),
        operand=operand,
        layout=_SHORT_LAYOUTS[operand] if size else _LONG_LAYOUTS.get(operand, "I"),
        implied=int(implied[2].replace("m", "-")) if implied else None,
        flow=Flow.RETURN if source.name == "jmp" else _FLOWS.get(source.flow_control.name, Flow.NEXT),
        pops=_stack_count(source.stack_pop.name),
        pushes=_stack_count(source.stack_push.name),
    )


OPCODES: dict[int, OpCode] = {
    int(source.value): _convert(source)
    for source in vars(OpCodes).values()
    if hasattr(source, "op_code_type") and source.op_code_type.name != "Nternal"
}
"""By `value`."""
