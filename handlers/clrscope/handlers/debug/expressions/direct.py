"""The few forms whose value can be read with no compiler and no code of the program's. None means: compile it."""

import asyncio
import operator
import re
from dataclasses import replace

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.expressions.lookup import called, static_field
from clrscope.handlers.debug.expressions.thrown import ThrownError
from clrscope.handlers.debug.stops.bridge import ObstacleError, needs_compiling
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.positions import Position
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.variables import EXCEPTION, Scope
from clrscope.handlers.debug.values.objects import Value
from clrscope.handlers.metadata.typesigs import INT32, OBJECT, ArrayType, NamedType, TypeSig, substitute
from clrscope.handlers.types.csharp.type_text import identifier, type_text
from clrscope.handlers.types.members import FieldDef, PropertyDef

_NAME = r"[^\W\d]\w*"
_PATH = rf"{_NAME}(?:\.{_NAME}|\[[0-9]{{1,9}}\])*"
_STEP = re.compile(rf"{_NAME}|[0-9]+")
_NUMBER = r"-?[0-9]{1,9}"
_COMPARISON = re.compile(rf'({_PATH}) *(==|!=|<=|>=|<|>) *({_NUMBER}|{_PATH}|"[ !#-\[\]-~]*")')
_SIGNS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
_INTEGERS = ("sbyte", "byte", "short", "ushort", "int", "uint", "long")
_INT32, _LIST = "int", "System.Collections.Generic.List`1"
_PRINTED_LIST = "System.Collections.Generic.List<"


def is_simple(condition: str) -> bool:
    parts = (each.strip() for each in condition.split("&&"))
    return all(_COMPARISON.fullmatch(each) or re.fullmatch(f"!?{_PATH}", each) for each in parts)


class Direct:
    def __init__(self, stop: Stop, frame: Frame, scope: Scope) -> None:
        self._stop = stop
        self._reader = stop.reader
        self._frame = frame
        self._scope = scope

    async def value(self, expression: str) -> Value | None:
        """A variable, then fields, auto-properties and array elements; or a comparison of those."""
        if expression == EXCEPTION or (self._scope.position is None and re.fullmatch(_NAME, expression)):
            return next((each for each in await self._stop.locals(self._frame) if each.name == expression), None)
        if found := await self._path(expression):
            return found[0]
        truth = await self.truth(expression) if _COMPARISON.search(expression) else None
        return None if truth is None else Value("", "bool", str(truth).lower())

    async def truth(self, condition: str) -> bool | None:
        if not is_simple(condition):
            return None
        for part in condition.split("&&"):
            if (truth := await self._simple_truth(part.strip())) is not True:
                return truth
        return True

    async def assign(self, name: str, literal: str) -> bool:
        """A number or a truth value to a plain variable, which works on a blocked thread too."""
        variable = self._scope.named(name)
        if not (variable and variable.root) or variable.problem or variable.write_problem:
            return False
        kind = type_text(variable.type)
        if not (literal in ("true", "false") if kind == "bool" else kind == _INT32 and re.fullmatch(_NUMBER, literal)):
            return False
        frame_id = self._frame.adapter_id if variable.frame_id is None else variable.frame_id
        self._stop.forget_values()
        with falling_back(RefusedError):
            await self._stop.adapter.set_expression(variable.root, literal, frame_id)
            return True
        return False

    async def cast_for(self, text: str, member: str) -> str | None:
        """How to reach a member that the object before it in the text has, though its declared type does not."""
        match = re.search(rf"(?<![\w.])({_PATH})\??\.{member}\b", text)
        with falling_back(ToolError, ThrownError):
            if match and (found := await self._path(match[1])):
                lineage = (await self._reader.type_layout(found[0].type)).lineage
                if await asyncio.to_thread(lambda: called(lineage, member) or called(lineage, f"<{member}>P")):
                    return f"(({found[0].type}){match[1]}).{member}"
        return None

    async def _simple_truth(self, text: str) -> bool | None:
        match = _COMPARISON.fullmatch(text)
        left = await self._path(match[1] if match else text.removeprefix("!"))
        if left is None:
            return None
        value, declared = left[0], type_text(left[1])
        if match is None:
            return (value.text == "true") != text.startswith("!") if declared == "bool" else None
        sign, other = match[2], match[3]
        if declared in _INTEGERS:
            right = None if re.fullmatch(_NUMBER, other) else await self._path(other)
            other = right[0].text if right and type_text(right[1]) in _INTEGERS else other
            are_numbers = all(re.fullmatch("-?[0-9]+", each) for each in (value.text, other))
            return bool(_SIGNS[sign](int(value.text), int(other))) if are_numbers else None
        if declared.removesuffix("?") == "string" and sign in ("==", "!=") and (other == "null" or other[0] == '"'):
            # netcoredbg cuts a string at a NUL, so equal text proves nothing unless it was measured.
            may_be_cut = value.text == other != "null" and value.length is None
            is_open = may_be_cut or not (value.is_null or value.text.startswith('"'))
            return None if is_open else (value.text == other) == (sign == "==")
        return None

    async def _path(self, text: str) -> tuple[Value, TypeSig] | None:
        if not re.fullmatch(_PATH, text) or self._scope.position is None:
            return None
        steps: list[str] = _STEP.findall(text)
        if (start := await self._start(steps, self._scope.position)) is None:
            return None
        value, declared, taken = start
        for name in steps[taken:]:
            found = await self._step(value, declared, name)
            if found is None:
                return None
            value, declared = found
        return None if value.text == "<error>" or await self._reader.is_opaque(value) else (value, declared)

    async def _start(self, names: list[str], position: Position) -> tuple[Value, TypeSig, int] | None:
        """Where a path begins, and how many of its names that took."""
        variable, taken = self._scope.named(names[0]), 1
        if variable is None:
            if found := await asyncio.to_thread(static_field, names, position, self._stop.program):
                return await self._static(*found)
            variable, taken = self._scope.named("this"), 0
        if variable and taken and variable.problem:
            raise ObstacleError(f"`{variable.name}` cannot be read: {variable.problem}")
        if variable and taken and not variable.is_assigned:
            raise ObstacleError(f"`{variable.name}` is not assigned yet at this line.", "Step past its assignment.")
        if variable is None or variable.problem or any(needs_compiling(e.declaring_type) for e in variable.fields[:1]):
            return None
        value = self._stop.read.get(self._frame, {}).get(variable.name)
        return value or await self._stop.variables.value(variable, self._frame), variable.type, taken

    async def _static(self, field: FieldDef, taken: int) -> tuple[Value, TypeSig, int] | None:
        path = f"{field.declaring_type.name.full.replace('+', '.')}.{identifier(field.name)}"
        if self._scope.named(path.partition(".")[0]) is None:
            with falling_back(RefusedError):
                return await self._reader.at(path, self._frame.adapter_id, type_text(field.type)), field.type, taken
        return None

    async def _step(self, owner: Value, declared: TypeSig, name: str) -> tuple[Value, TypeSig] | None:
        if isinstance(declared, ArrayType) and not declared.rank and owner.is_array:
            if name.isdigit() and int(name) >= owner.size:
                raise ThrownError("System.IndexOutOfRangeException", f"The array has length {owner.size}.")
            if name.isdigit():
                return (await self._reader.elements(owner, int(name), 1))[0], declared.element
            return (Value("", _INT32, str(owner.size)), INT32) if name == "Length" else None
        if not isinstance(declared, NamedType) or not self._scope.position or declared == OBJECT:
            return None
        if name in declared.traits.tuple_names[:7]:
            name = f"Item{declared.traits.tuple_names.index(name) + 1}"
        # The framework's own code: these getters only read fields.
        if declared.name.full == _LIST and name.isdigit():
            return await self._list_item(owner, declared, name)
        name = "_size" if (declared.name.full, name) == (_LIST, "Count") else name
        lineage = (await self._reader.type_layout(declared.name.full)).lineage
        member = await asyncio.to_thread(called, lineage, name)
        if not isinstance(member, FieldDef | PropertyDef) or member.is_static:
            return None
        slot = next((each for each in (await self._reader.layout(owner)).stored if each.name == name), None)
        # What the object stores must be the declared type's member, not one that overrides or hides it.
        if slot is None or slot.member.declaring_type.name != member.declaring_type.name:
            return None
        (value,) = await self._reader.read(owner, [slot])
        is_own = member.declaring_type.name == declared.name
        return replace(value, name=""), substitute(member.type, declared.arguments if is_own else ())

    async def _list_item(self, owner: Value, declared: NamedType, index: str) -> tuple[Value, TypeSig] | None:
        fields = await self._reader.fields(owner, "_items", "_size") if owner.type.startswith(_PRINTED_LIST) else {}
        if len(fields) < 2 or not fields["_size"].text.isdigit() or int(index) >= int(fields["_size"].text):
            return None
        return (await self._reader.elements(fields["_items"], int(index), 1))[0], declared.arguments[0]
