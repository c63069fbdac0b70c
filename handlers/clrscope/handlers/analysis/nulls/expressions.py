"""The C# expression behind each value on one path through a statement."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from clrscope.handlers.analysis.values.flow import CALLS, MethodFlow
from clrscope.handlers.analysis.values.library_calls import parent_name
from clrscope.handlers.analysis.values.tracer import is_framework
from clrscope.handlers.metadata.bodies import Instruction, read_body
from clrscope.handlers.metadata.schema import row_of
from clrscope.handlers.metadata.typesigs import ByRefType, GenericParameter, NamedType
from clrscope.handlers.types.annotations import OBLIVIOUS
from clrscope.handlers.types.csharp.type_text import type_text
from clrscope.handlers.types.made_names import is_moved_type, is_scaffolding
from clrscope.handlers.types.members import FieldDef, MethodDef
from clrscope.handlers.types.references import MemberReference

ELEMENTS = "[]"
"""The storage of every array's and list's elements."""
OWN = "own "
"""Starts the storage of a variable, which another method can change only if it is given the address."""

_MAX_DEPTH = 40
_MAX_ARGUMENTS_CHARS = 60
_SIGNS = {"add": "+", "sub": "-", "mul": "*"}
_UNCHANGED = ("castclass", "unbox.any", "conv.i", "conv.i4", "ldind.ref", "ldobj")
_DEBUG_PADDING = ("nop", "stloc", "br", "ldloc")
_MADE_NAME = re.compile(r"<(\w+)>.*")

Kind = Literal["variable", "member", "static", "element", "number", "arithmetic", "box", "null", "object", "unknown"]


@dataclass(frozen=True)
class Expression:
    kind: Kind
    """An `object` is never null. An `unknown` could be learnt only by running code."""
    text: str
    offset: int
    """Of the instruction that gave the value."""
    operands: tuple["Expression", ...] = ()
    member: FieldDef | MethodDef | None = None
    """The field that is read, or a getter that depends on the object's type."""
    storage: str | None = None
    """What a store must name to change the value. None if none can."""
    sign: str = ""

    @property
    def is_virtual(self) -> bool:
        return isinstance(self.member, MethodDef)

    def parts(self) -> list["Expression"]:
        return [self, *(part for operand in self.operands for part in operand.parts())]


def written_field_name(name: str) -> str:
    """`total` for `<total>5__2`, `<total>P` and `<total>k__BackingField`."""
    return match[1] if (match := _MADE_NAME.fullmatch(name)) else name


def storage_of(instruction: Instruction, method: MethodDef) -> str | None:
    """What a load, a store or the taking of an address refers to. Fields of one name count as one."""
    family = instruction.opcode.family
    if family[2:5] in ("loc", "arg") and family.startswith(("ld", "st")):
        return f"{OWN}{family[2:5]} {instruction.operand}"
    if "fld" in family:
        field = MemberReference(method.assembly, instruction.operand)
        return OWN + field.name if is_moved_type(_holder(field)) else field.name
    return ELEMENTS if family[2:6] == "elem" else None


class PathExpressions:
    def __init__(self, flow: MethodFlow, path: Sequence[Instruction], local_names: Mapping[int, str]) -> None:
        self._flow = flow
        self._method = flow.method
        self._on_path = {each.offset for each in path}
        self._local_names = local_names
        self._known: dict[int, Expression] = {}
        self._depth = 0

    def inputs(self, instruction: Instruction) -> list[Expression]:
        return [self._chosen(producers, instruction) for producers in self._flow.inputs(instruction)]

    def _chosen(self, candidates: Sequence[Instruction], user: Instruction) -> Expression:
        """The one that this path ran last. Of one from an earlier statement, only the text still holds."""
        ran = [each for each in candidates if each.offset in self._on_path and each.offset < user.offset]
        if not ran and len(candidates) != 1:
            arms = " or ".join(dict.fromkeys(self._of(each).text for each in candidates))
            return Expression("unknown", f"({arms})" if 0 < len(arms) <= _MAX_ARGUMENTS_CHARS else "…", user.offset)
        found = self._of((ran or candidates)[-1])
        return found if ran or found.kind in ("object", "number") else Expression("unknown", found.text, found.offset)

    def _of(self, instruction: Instruction) -> Expression:
        if instruction.offset not in self._known:
            self._known[instruction.offset] = Expression("unknown", "…", instruction.offset)
            self._depth += 1
            if self._depth < _MAX_DEPTH:
                self._known[instruction.offset] = self._build(instruction)
            self._depth -= 1
        return self._known[instruction.offset]

    def _build(self, instruction: Instruction) -> Expression:
        family, offset, inputs = instruction.opcode.family, instruction.offset, self.inputs(instruction)
        if family in _UNCHANGED or family in ("stloc", "stfld"):
            return inputs[-1]
        if family in ("ldloc", "ldloca", "ldarg", "ldarga"):
            return self._variable(instruction)
        if family in ("ldfld", "ldflda", "ldsfld", "ldsflda"):
            return self._field(instruction, inputs)
        if family in CALLS:
            return self._call(instruction, inputs)
        if family.startswith("ldelem"):
            return _element(offset, inputs)
        if family in _SIGNS:
            texts = [f"({each.text})" if each.kind == "arithmetic" else each.text for each in inputs]
            return Expression("arithmetic", f" {_SIGNS[family]} ".join(texts), offset, (*inputs,), sign=_SIGNS[family])
        match family:
            case "ldc.i4":
                return Expression("number", str(instruction.operand), offset)
            case "box":
                boxed = self._method.module.type_signature(instruction.operand)
                is_struct = isinstance(boxed, NamedType) and boxed.name.full != "System.Nullable`1"
                return Expression("object" if is_struct else "box", inputs[0].text, offset, (inputs[0],))
            case "ldnull":
                return Expression("null", "null", offset)
            case "ldstr":
                text = self._method.module.heaps.user_string(row_of(instruction.operand))
                is_plain = len(text) <= _MAX_ARGUMENTS_CHARS and text.isprintable()
                return Expression("object", json.dumps(text if is_plain else "…", ensure_ascii=False), offset)
            case "newarr":
                return Expression("object", "new[]", offset)
            case "ldlen":
                return Expression("unknown", f"{inputs[0].text}.Length", offset)
            case "isinst":
                wanted = type_text(self._method.module.type_signature(instruction.operand))
                return Expression("unknown", f"({inputs[0].text} as {wanted})", offset)
        return Expression("unknown", "…", offset)

    def _variable(self, load: Instruction) -> Expression:
        name: str | None = self._local_names.get(load.operand)
        if load.opcode.family.startswith("ldarg"):
            position = load.operand - self._method.raw_signature.has_this
            if position < 0:
                return Expression("object", "this", load.offset)
            name = next((each.name for each in self._method.parameters[position : position + 1]), None)
        if not name:
            return self._temporary(load)
        if name.startswith("CS$<>"):
            return Expression("object", "closure", load.offset)
        return Expression("variable", name, load.offset, storage=storage_of(load, self._method))

    def _temporary(self, load: Instruction) -> Expression:
        """The compiler's own variable stands for what was stored in it."""
        storage = storage_of(load, self._method)

        def is_store(each: Instruction) -> bool:
            return each.opcode.family in ("stloc", "stfld") and storage_of(each, self._method) == storage

        return self._chosen(self._flow.reaching(load, is_store)[0], load)

    def _field(self, load: Instruction, inputs: list[Expression]) -> Expression:
        member = MemberReference(self._method.assembly, load.operand)
        if member.name.endswith(">P"):  # A primary constructor's parameter, which netcoredbg hides.
            return Expression("unknown", written_field_name(member.name), load.offset)
        if not is_scaffolding(_holder(member)):
            field = member.definition
            owner = inputs[0].text if inputs else type_text(member.parent)
            text = f"{owner}.{written_field_name(member.name)}"
            if not isinstance(field, FieldDef):
                return Expression("unknown", text, load.offset)
            return self._stored(field, text, load.offset, inputs)
        if member.name == "<>4__this":
            return Expression("object", "this", load.offset)
        if member.name.startswith(("<>8__", "CS$<>", "<>9")):
            return Expression("object", "closure", load.offset)
        if member.name.startswith("<>"):
            return self._temporary(load)
        name, storage = written_field_name(member.name), storage_of(load, self._method)
        return Expression("variable", name, load.offset, member=member.definition, storage=storage)

    def _stored(self, field: FieldDef, text: str, offset: int, owner: list[Expression]) -> Expression:
        is_fixed = field.is_read_only and self._method.name not in (".ctor", ".cctor")
        return Expression(
            "member" if owner else "static", text, offset, (*owner,), field, None if is_fixed else field.name
        )

    def _call(self, call: Instruction, inputs: list[Expression]) -> Expression:
        member, offset = MemberReference(self._method.assembly, call.operand), call.offset
        if call.opcode.name == "newobj":
            return Expression("object", f"new {type_text(member.parent)}({_listed(inputs)})", offset)
        target = member.definition if isinstance(member.definition, MethodDef) else None
        is_instance = member.signature.has_this or bool(target and target.is_extension)
        owner, arguments = (inputs[0].text, inputs[1:]) if is_instance else (type_text(member.parent), inputs)
        if member.name == "get_Item" and parent_name(member) == "System.Collections.Generic.List`1":
            return _element(offset, inputs)
        if member.name.startswith("get_"):
            text = f"{owner}[{_listed(arguments)}]" if arguments else f"{owner}.{member.name.removeprefix('get_')}"
            if target and not arguments and target.can_be_overridden and call.opcode.name == "callvirt":
                return Expression("member", text, offset, (*inputs,), target, f"<{member.name[4:]}>k__BackingField")
            if target and not arguments and (field := _returned_field(target)):
                return self._stored(field, text, offset, inputs)
        elif member.name == "GetTypeFromHandle":
            return Expression("object", f"typeof({inputs[0].text})", offset)
        elif member.name in ("GetAwaiter", "ConfigureAwait"):
            text = owner
        elif member.name == "GetResult" and "Awaiter" in parent_name(member):
            text = f"(await {owner})"
        else:
            text = f"{owner}.{member.name}({_listed(arguments)})"
        return Expression("object" if target and _never_gives_null(target) else "unknown", text, offset)


def _holder(field: MemberReference) -> str:
    return parent_name(field).rpartition("+")[2]


def _element(offset: int, inputs: list[Expression]) -> Expression:
    return Expression("element", f"{inputs[0].text}[{_listed(inputs[1:])}]", offset, (*inputs,), storage=ELEMENTS)


def _listed(arguments: Sequence[Expression]) -> str:
    text = ", ".join("…" if each.text == "closure" else each.text for each in arguments)
    return text if len(text) <= _MAX_ARGUMENTS_CHARS else "…"


def _returned_field(getter: MethodDef) -> FieldDef | None:
    """If returning it is all that the getter does."""
    body = None if is_framework(getter.assembly) else read_body(getter.module, getter.row)
    # A Debug build takes the result of a block through a local.
    steps = [each for each in body.instructions() if each.opcode.family not in _DEBUG_PADDING] if body else []
    if [each.opcode.family for each in steps] not in (["ldarg", "ldfld", "ret"], ["ldsfld", "ret"]):
        return None
    field = MemberReference(getter.assembly, steps[-2].operand).definition
    return field if isinstance(field, FieldDef) and field.is_static == getter.is_static else None


def _never_gives_null(method: MethodDef) -> bool:
    """The framework's annotations are trusted. The user's are not, since one of them has just been wrong."""
    declared = method.raw_signature.return_type
    if isinstance(declared, NamedType) and declared.is_value_type:
        return False  # It may be a bool that a branch tests.
    if method.name == "GetEnumerator" and is_framework(method.assembly):
        return True
    if method.can_be_overridden:
        return False
    is_annotated = is_framework(method.assembly) and method.nullable_context != OBLIVIOUS
    is_promised = is_annotated and not (
        isinstance(declared, GenericParameter | ByRefType) or method.result.type.traits.is_nullable
    )
    return is_promised or method.is_async
