"""What can be known about a value without running the code, and the chain of calls that it is known for."""

from dataclasses import dataclass
from typing import TypeAlias

from clrscope.handlers.analysis.values.flow import MethodFlow
from clrscope.handlers.metadata.bodies import Instruction
from clrscope.handlers.metadata.typesigs import TypeSig, substitute
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MemberReference


@dataclass(frozen=True)
class Frame:
    """A method, as run by one call or, with no `caller`, by any."""

    flow: MethodFlow
    caller: "Step | None" = None

    @property
    def method(self) -> MethodDef:
        return self.flow.method

    @property
    def chain(self) -> list["Frame"]:
        """This frame, then its callers."""
        return [self, *(self.caller.frame.chain if self.caller else ())]

    def called_from(self, outermost: "Step") -> "Frame":
        """The same chain, with one more call at its far end."""
        if self.caller is None:
            return Frame(self.flow, outermost)
        return Frame(self.flow, Step(self.caller.frame.called_from(outermost), self.caller.instruction))

    def bind(self, signature: TypeSig) -> TypeSig:
        """Fills in generic parameters from the callers. Those that are left get their declared names."""
        type_arguments, method_arguments = self.method.type_arguments, self.method.method_arguments
        if self.caller:
            called, outer = self.caller.member, self.caller.frame
            method_arguments = tuple(map(outer.bind, called.method_arguments))
            # A call through an interface says nothing of the implementing type's arguments.
            if called.definition == self.method:
                type_arguments = tuple(map(outer.bind, called.type_arguments))
        return substitute(signature, type_arguments, method_arguments)


@dataclass(frozen=True)
class Step:
    """An instruction in a frame. As a value: the result of a call, `newobj` or `newarr` that was not looked into."""

    frame: Frame
    instruction: Instruction

    @property
    def operation(self) -> str:
        return self.instruction.opcode.family

    @property
    def member(self) -> MemberReference:
        return MemberReference(self.frame.method.assembly, self.instruction.operand)

    def at(self, instruction: Instruction) -> "Step":
        return Step(self.frame, instruction)


@dataclass(frozen=True)
class Literal:
    value: str | int | None


@dataclass(frozen=True)
class TypeOf:
    type: TypeSig


@dataclass(frozen=True)
class Function:
    """A delegate, or a pointer to a method."""

    method: MethodDef


@dataclass(frozen=True)
class Unknown:
    type: TypeSig | None = None
    """As declared, where it is."""
    parameter_of: MethodDef | None = None
    """Set if it is a parameter of a method that nothing in the scope calls directly."""


Value: TypeAlias = Literal | TypeOf | Function | Step | Unknown
