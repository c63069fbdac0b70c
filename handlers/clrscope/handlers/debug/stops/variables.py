"""Reads the variables of a frame, under the names that the source has for them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.stops.bridge import Bridge, Loan, ObstacleError
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.positions import Position, position_of
from clrscope.handlers.debug.stops.scope import Variable, variables_at
from clrscope.handlers.debug.stops.stores import Stores
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.typesigs import GenericParameter, TypeSig
from clrscope.handlers.types.csharp.type_text import KEYWORDS, full_name, type_text
from clrscope.handlers.types.members import FieldDef

UNASSIGNED = "<unassigned>"
EXCEPTION = "$exception"
_NO_CALLER = "the frame of the method that declares it is not on this thread's stack."

Guards = dict[str, Value | None]
"""What `ObjectReader.guarded` gave for a frame's variables, at this stop or at an earlier one."""


class Scope(NamedTuple):
    position: Position | None
    """None if nothing is known of the frame's code."""
    variables: list[Variable]
    stores: Stores | None = None

    def named(self, name: str) -> Variable | None:
        return next((each for each in self.variables if each.name == name), None)


class VariableReader:
    """One for each run."""

    def __init__(self, reader: ObjectReader, services: Services) -> None:
        self.services = services
        self.bridge = Bridge(reader, services)
        self.compiled: dict[str, object] = {}
        """The expressions that the program has been given, so that a condition is compiled once."""
        self.reader = reader
        self._scopes: dict[object, Scope] = {}
        self._stores: dict[object, Stores] = {}

    async def scope(self, frame: Frame, callers: Sequence[Frame], *, is_mid_statement: bool) -> Scope:
        own = await self._own_scope(frame, is_mid_statement)
        return own._replace(variables=[await self._placed(each, frame, callers) for each in own.variables])

    async def prepare(self, frame: Frame) -> None:
        """For a place at which the program may soon stop."""
        await self._own_scope(frame, False)

    async def _own_scope(self, frame: Frame, is_mid_statement: bool) -> Scope:
        key = (frame.name, frame.module_id, frame.document, frame.line, frame.column, is_mid_statement)
        if key not in self._scopes:
            self._scopes[key] = await asyncio.to_thread(self._read_scope, frame, is_mid_statement)
        return self._scopes[key]

    def _read_scope(self, frame: Frame, is_mid_statement: bool) -> Scope:
        with falling_back(ToolError, MalformedError):
            if position := position_of(frame, self.reader.code):
                key = (frame.module_id, position.method.row)
                stores = self._stores[key] = self._stores.get(key) or Stores(position)
                return Scope(position, variables_at(position, stores, is_mid_statement=is_mid_statement), stores)
        return Scope(None, [])

    async def _placed(self, variable: Variable, frame: Frame, callers: Sequence[Frame]) -> Variable:
        """A local function gets its closure through a parameter with no name, which netcoredbg skips."""
        if variable.root or variable.holder or variable.problem or not variable.closure:
            return variable
        for caller in (each for each in callers if each.module_id == frame.module_id):
            found = (await self._own_scope(caller, True)).named(variable.name)
            if found and found.closure == variable.closure and (found.root or found.problem):
                return replace(found, type=variable.type, frame_id=caller.adapter_id, place=None)
        return replace(variable, problem=_NO_CALLER)

    async def values(self, scope: Scope, frame: Frame, guards: Guards) -> list[Value]:
        """One that cannot be read has the reason for its text."""
        shown = [each for each in scope.variables if each.is_shown]
        listed = await self._listed(scope, frame, guards)
        if scope.position is None:
            return list(listed.values())
        hidden = await self._hidden([each for each in shown if _is_hidden(each)], frame)
        values = [listed[EXCEPTION]] if EXCEPTION in listed else []
        for each in shown:
            try:
                value = hidden.get(each.name) or await self.value(each, frame, listed)
                values.append(replace(value, name=each.name))
            except ObstacleError as error:
                values.append(unread(each.name, each.type, error.message))
        return values

    async def value(self, variable: Variable, frame: Frame, listed: dict[str, Value] | None = None) -> Value:
        """Raises ObstacleError."""
        if variable.problem:
            raise ObstacleError(variable.problem)
        if not variable.is_assigned:
            return Value(variable.name, type_text(variable.type), UNASSIGNED)
        if variable.constant:
            kind, number = _printed_type(variable.type), variable.constant.value
            # The literal is how the digits that netcoredbg's text lacks are found.
            literal = f"{number!r}{kind[0]}" if isinstance(number, float) else ""
            return Value(variable.name, kind, variable.constant_text, expression=literal, frame=frame.adapter_id)
        if _is_hidden(variable):
            return (await self._read_hidden([variable], frame))[0]
        try:
            if variable.holder:
                holder = (listed or await self._listed(Scope(None, []), frame, {}))[variable.holder.root]
                return await self.reader.field(holder, *(each.name for each in variable.fields))
            if listed and variable.frame_id is None and (value := listed.get(variable.root.removeprefix("@"))):
                return replace(value, expression=variable.root)
            frame_id = frame.adapter_id if variable.frame_id is None else variable.frame_id
            return await self.reader.at(variable.root, frame_id, _declared(variable))
        except (RefusedError, KeyError):
            cause = "the debugger cannot reach it at this point; the code may be optimised."
            raise self.bridge.breakdown or ObstacleError(cause, "Step once, or build with -c Debug.") from None

    async def _listed(self, scope: Scope, frame: Frame, guards: Guards) -> dict[str, Value]:
        """What netcoredbg lists, by name. Less if that would print a value that it cannot print quickly or at all."""
        guarded = {}
        for each in scope.variables:
            if each.root and each.frame_id is None:
                if each.name not in guards:
                    guards[each.name] = await self.reader.guarded(each.root, frame.adapter_id, _declared(each))
                if value := guards[each.name]:
                    guarded[each.root.removeprefix("@")] = value
        if not any(each.is_withheld for each in guarded.values()):
            try:
                reference = await self.reader.adapter.locals_reference(frame.adapter_id)
                values = await self.reader.children(reference, frame.adapter_id) if reference else []
                return {each.name: each for each in (reversed(values) if scope.position else values)} | guarded
            except RefusedError:  # One variable that is optimised away fails the whole list.
                if scope.position is None:
                    raise
        for name in (EXCEPTION, "this"):
            with falling_back(RefusedError):
                guarded[name] = replace(await self.reader.at(name, frame.adapter_id, ""), name=name)
        return guarded

    async def _hidden(self, variables: list[Variable], frame: Frame) -> dict[str, Value]:
        try:
            values = await self._read_hidden(variables, frame) if variables else []
        except ToolError as error:
            values = [unread(each.name, each.type, error.message) for each in variables]
        return {variable.name: value for variable, value in zip(variables, values, strict=True)}

    async def _read_hidden(self, variables: list[Variable], frame: Frame) -> list[Value]:
        """All that netcoredbg hides is behind what it calls `this`."""
        ways = [each.fields for each in variables]
        this = Loan("Value" if ways[0][0].declaring_type.is_value_type else "Copy", "this", frame.adapter_id)
        return await self.bridge.hidden_fields(this, ways)


def _is_hidden(variable: Variable) -> bool:
    return any(isinstance(each, FieldDef) and each.name.startswith(("<", "CS$<")) for each in variable.fields)


def _declared(variable: Variable) -> str:
    return "object" if isinstance(variable.type, GenericParameter) else type_text(variable.type)


def _printed_type(declared: TypeSig) -> str:
    """As netcoredbg names the type of a constant."""
    return KEYWORDS.get(name := full_name(declared), name.replace("+", "."))


def unread(name: str, declared: TypeSig, cause: str) -> Value:
    return Value(name, type_text(declared), f"<unavailable: {cause}>")
