"""A method body as text, with its tokens resolved."""

from collections.abc import Callable, Iterator

from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.bodies import ExceptionRegion, Instruction, MethodBody, offset_label
from clrscope.handlers.metadata.constants import shortest_single
from clrscope.handlers.metadata.opcodes import Operand
from clrscope.handlers.metadata.operands import USER_STRING
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.metadata.typesigs import MethodSignature, TypeSig, substitute
from clrscope.handlers.types.csharp.literals import quoted, real_text
from clrscope.handlers.types.csharp.type_text import full_name, type_text
from clrscope.handlers.types.members import MethodDef
from clrscope.handlers.types.references import MEMBER_TABLES, MemberReference


class Listing:
    """`describe` words a sequence point. Types that IL names are in full; those inside a signature are as in C#."""

    def __init__(self, method: MethodDef, body: MethodBody, describe: Callable[[SequencePoint], str]) -> None:
        self._method = method
        self._module = method.module
        self._body = body
        self._describe = describe
        pdb = method.assembly.symbols.pdb
        try:
            self._points = {point.offset: point for point in pdb.sequence_points(method.row)} if pdb else {}
            self._locals = pdb.local_variables(method.row) if pdb else []
        except MalformedError:
            self._points, self._locals = {}, []
        self._arguments = ["this"] * (not method.is_static) + [each.name for each in method.parameters]

    def lines(self) -> Iterator[str]:
        yield f".maxstack {self._body.max_stack}"
        for slot, declared in enumerate(self._body.local_types()):
            names = dict.fromkeys(each.name for each in self._locals if each.slot == slot)
            yield f".local [{slot}] {type_text(self._bound(declared))} {'/'.join(names)}".rstrip()
        yield from map(self._region, self._body.regions)
        for instruction in self._body.instructions():
            if point := self._points.get(instruction.offset):
                yield f"// {'(hidden)' if point.is_hidden else self._describe(point)}"
            yield f"{offset_label(instruction.offset)}: {instruction.opcode.name} {self._operand(instruction)}".rstrip()

    def _bound(self, signature: TypeSig) -> TypeSig:
        return substitute(signature, self._method.type_arguments, self._method.method_arguments)

    def _region(self, region: ExceptionRegion) -> str:
        clause: str = region.kind
        if region.kind == "catch":
            clause += f" {self.token_text(region.catch_type)}"
        elif region.filter_start is not None:
            clause += f" {offset_label(region.filter_start)}"
        guarded = f"{offset_label(region.try_start)} to {offset_label(region.try_end)}"
        handler = f"{offset_label(region.handler_start)} to {offset_label(region.handler_end)}"
        return f".try {guarded} {clause} handler {handler}"

    def _operand(self, instruction: Instruction) -> str:
        opcode = instruction.opcode
        if opcode.has_token:
            return self.token_text(instruction.operand)
        if opcode.operand is Operand.SWITCH:
            return f"({', '.join(map(offset_label, instruction.targets))})"
        if opcode.operand is Operand.BRANCH:
            return offset_label(instruction.operand)
        if opcode.operand is Operand.FLOAT:
            return (
                real_text(shortest_single(instruction.real), 7) if opcode.layout == "f" else real_text(instruction.real)
            )
        number = str(instruction.operand) if opcode.layout else ""
        name = self._variable_name(instruction)
        return f"{number} // {name}".lstrip() if name else number

    def _variable_name(self, instruction: Instruction) -> str | None:
        slot, family = instruction.operand, instruction.opcode.family
        if family in ("ldarg", "ldarga", "starg"):
            return self._arguments[slot] if slot < len(self._arguments) else None
        if family in ("ldloc", "ldloca", "stloc"):
            in_scope = (each for each in self._locals if each.start <= instruction.offset < each.end)
            return next((each.name for each in in_scope if each.slot == slot), None)
        return None

    def token_text(self, token: int) -> str:
        try:
            if table_of(token) == USER_STRING:
                return quoted(self._module.heaps.user_string(row_of(token)))
            if table_of(token) in MEMBER_TABLES:
                return self._member(MemberReference(self._method.assembly, token))
            if table_of(token) == TableId.StandAloneSig:
                signature = self._module.signatures.method(self._module.signature_blob(token))
                return self._call(signature, "", self._bound)
            return full_name(self._bound(self._module.type_signature(token)))
        except MalformedError as error:
            return f"{token:#010x} // unreadable: {error.problem}"

    def _member(self, member: MemberReference) -> str:
        type_arguments = [self._bound(each) for each in member.type_arguments]
        method_arguments = [self._bound(each) for each in member.method_arguments]

        def bind(signature: TypeSig) -> TypeSig:
            return substitute(signature, type_arguments, method_arguments)

        name = f"{full_name(self._bound(member.parent))}::{member.name}"
        if member.is_field:
            return f"{type_text(bind(member.field_type))} {name}"
        instantiation = f"<{', '.join(map(type_text, method_arguments))}>" if method_arguments else ""
        return self._call(member.signature, name + instantiation, bind)

    @staticmethod
    def _call(signature: MethodSignature, name: str, bind: Callable[[TypeSig], TypeSig]) -> str:
        parameters = ", ".join(type_text(bind(each)) for each in signature.parameters)
        return f"{'instance ' * signature.has_this}{type_text(bind(signature.return_type))} {name}({parameters})"
