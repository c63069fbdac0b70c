"""Evaluates C# at a stop. The compiler decides what it means, and the program itself computes it."""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError, nearest
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.expressions.compiler import Compiled, CompileError, Compiler
from clrscope.handlers.debug.expressions.context import (
    Context,
    bare_context,
    exception_variable,
    frame_context,
    may_hide_dynamic,
    object_context,
    references,
    source_place,
)
from clrscope.handlers.debug.expressions.direct import Direct, is_simple
from clrscope.handlers.debug.expressions.thrown import ThrownError
from clrscope.handlers.debug.program.code import is_optimised
from clrscope.handlers.debug.stops.bridge import Loan, ObstacleError, Outcome
from clrscope.handlers.debug.stops.frames import Frame
from clrscope.handlers.debug.stops.scope import Variable
from clrscope.handlers.debug.stops.stop import Stop
from clrscope.handlers.debug.stops.variables import EXCEPTION, Scope
from clrscope.handlers.debug.values.objects import Value
from clrscope.handlers.metadata.typesigs import OBJECT
from clrscope.handlers.toolchain.csharp import find_sdk

Mode = Literal["value", "condition", "assignment"]

_MAX_MESSAGE_CHARS = 1000
_MAX_QUOTED_CHARS = 200
_MISSING_MEMBER = re.compile(r"CS1061: .*? definition for '(\w+)'")
_UNUSABLE = "An expression could not be cut off, so this session is no longer usable. Use restart."
_VOID = Value("", "void", "(no value)")


class _Loaded(NamedTuple):
    number: int
    compiled: Compiled


async def evaluate(stop: Stop, frame: Frame, expression: str) -> Value:
    """Raises ThrownError if it throws. A value with a name stands for one of the type of that name."""
    with _explaining(expression, "evaluated"):
        scope = await stop.scope(frame)
        direct = await Direct(stop, frame, scope).value(expression.strip())
        return replace(direct, name="") if direct else await _Evaluation(stop, frame, scope).value(expression)


async def is_true(stop: Stop, frame: Frame, condition: str) -> bool:
    with _explaining(condition, "evaluated"):
        scope = await stop.scope(frame)
        if (truth := await Direct(stop, frame, scope).truth(condition)) is not None:
            return truth
        return (await _Evaluation(stop, frame, scope).run(condition, "condition"))[0].kind == "true"


async def assign(stop: Stop, frame: Frame, target: str, expression: str) -> Value:
    """The value that the target has afterwards."""
    try:
        with _explaining(target, "set"):
            scope, target = await stop.scope(frame), target.strip()
            if await Direct(stop, frame, scope).assign(target, expression.strip()):
                stop.note_assigned(frame, target)
                return await evaluate(stop, frame, target)
            assigned = await _Evaluation(stop, frame, scope).value(expression, "assignment", target)
        # A setter may keep something else than it was given. But a call in the target must not run twice.
        return (
            assigned if any(each in target for each in ("(", "++", "--", "=")) else await evaluate(stop, frame, target)
        )
    except ThrownError as thrown:
        raise ToolError(ErrorCode.EVALUATION_FAILED, f"Setting `{target}` threw {thrown}") from None


async def check_syntax(expression: str, mode: Mode, services: Services) -> None:
    """For one that has no frame yet. With no SDK, a mistake shows when it is first evaluated."""
    if not is_simple(expression) and await asyncio.to_thread(find_sdk) is not None:
        with _explaining(expression, "evaluated"):
            await services.get(Compiler).compile({"expression": expression, "mode": mode})


async def evaluate_on(stop: Stop, owner: Value, expression: str, *, declared: str | None = None) -> Value:
    """With `this` for an object or struct: as inside its own type, or else seen as the `declared` one."""
    lineage = (await stop.reader.type_layout(owner.type)).lineage
    if not (owner.path and owner.is_object and (lineage or declared)):
        raise ObstacleError("its object came from a getter, or has no metadata.", "Evaluate that object first.")
    if declared:
        context = await _context_of_program(stop) | {"variables": [{"name": "this", "type": declared}]}
        context["outerUsings"] = ["global::System.Linq"]
    else:
        context = await asyncio.to_thread(object_context, lineage[0], owner.type)
    loaded = await _load(stop, owner.frame, {"expression": expression, "mode": "value"}, context)
    bridge = stop.variables.bridge
    loans = [await bridge.reading_loan(owner, next(iter(lineage), None)) for _ in loaded.compiled.inputs]
    stop.forget_values()
    outcome = await bridge.run(loaded.number, loans, owner.frame)
    return await _result(stop, _checked(outcome), loaded.compiled, owner.frame)


class _Evaluation:
    def __init__(self, stop: Stop, frame: Frame, scope: Scope) -> None:
        self._stop = stop
        self._frame = frame
        self._scope = scope
        self._variables = {each.holder.name: each.holder for each in scope.variables if each.holder}
        self._variables |= {each.name: each for each in scope.variables}

    async def value(self, expression: str, mode: Mode = "value", target: str | None = None) -> Value:
        outcome, compiled = await self.run(expression, mode, target)
        return await _result(self._stop, outcome, compiled, self._frame.adapter_id)

    async def run(self, expression: str, mode: Mode, target: str | None = None) -> tuple[Outcome, Compiled]:
        bridge, frame_id = self._stop.variables.bridge, self._frame.adapter_id
        request = {"expression": expression, "mode": mode, "target": target}
        try:
            number, compiled = await _load(self._stop, frame_id, request, await self._context(f"{expression}{target}"))
        except CompileError as error:
            raise await self._with_advice(error, f"{target or ''} {expression}") from None
        variables = [self._variables[each.name] for each in compiled.inputs]
        loans = [
            Loan(
                "Reference" if each.is_reference else "Value", it.root, frame_id if it.frame_id is None else it.frame_id
            )
            for each, it in zip(compiled.inputs, variables, strict=True)
        ]
        self._stop.forget_values()
        try:
            outcome = await bridge.run(number, loans, frame_id)
        finally:
            if bridge.breakdown and _UNUSABLE not in self._stop.notes:
                self._stop.notes.append(_UNUSABLE)
        for index, variable in enumerate(variables):
            if variable.is_shared and compiled.has_calls and await bridge.differs(index, loans[index]):
                cause = f"it ran, but a call in it changed `{variable.name}`, of which the rest of it saw a copy."
                raise ObstacleError(cause, f"Evaluate the call and `{variable.name}` separately.")
        await self._store(outcome.changed, variables, loans)
        for each in variables:
            if not each.is_assigned and outcome.kind != "threw":
                self._stop.note_assigned(self._frame, each.name)
        return _checked(outcome), compiled

    async def _store(self, changed: Sequence[int], variables: Sequence[Variable], loans: Sequence[Loan]) -> None:
        for index in changed:
            if problem := variables[index].write_problem:
                raise ObstacleError(f"it ran, but its change to `{variables[index].name}` is lost: {problem}")
            await self._stop.variables.bridge.store(index, loans[index])

    async def _context(self, text: str) -> Context:
        if position := self._scope.position:
            context = await asyncio.to_thread(frame_context, self._frame, position, self._scope.variables)
            if may_hide_dynamic(self._frame, context, text):
                context["source"] = await asyncio.to_thread(source_place, position, self._stop.program.sources)
        elif self._frame.document:
            cause = "its assembly or PDB on disk is not the one that is running, or its method cannot be told."
            raise ObstacleError(cause, "Use restart, or step to another line.")
        else:
            context = await _context_of_program(self._stop)
        thrown = [e for e in await self._stop.locals(self._frame) if e.name == EXCEPTION] if EXCEPTION in text else []
        for each in thrown:
            context["variables"].append(exception_variable(each.type))
            self._variables["__exception"] = Variable(EXCEPTION, OBJECT, EXCEPTION, write_problem="it is no variable.")
        return context

    async def _with_advice(self, error: CompileError, text: str) -> ToolError:
        if (name := error.unknown_name) is None:
            missing = _MISSING_MEMBER.search(error.message)
            cast = missing and await Direct(self._stop, self._frame, self._scope).cast_for(text, missing[1])
            advice = f"The declared type lacks that member, but the object has it: write {cast}." if cast else None
            return ToolError(error.code, error.message, suggestion=advice)
        position, names = self._scope.position, [each.name for each in self._scope.variables if each.is_shown]
        if name == "__exception":
            return ObstacleError("no exception is being thrown or handled on this thread.")
        if position is None:
            cause = f"{self._frame.function} has no symbols, so the name `{name}` cannot be looked up there."
            return ObstacleError(cause, "Pass the frameId of a frame with source.")
        if is_optimised(position.method.assembly):
            cause = f"`{name}` is not available here. The code is optimised, which removes many variables."
            return ObstacleError(cause, "Build with -c Debug.")
        return ToolError(
            error.code, error.message, recommended_params={"candidates": nearest(name, names) or names[:20]}
        )


async def _context_of_program(stop: Stop) -> Context:
    """For code that stands in no method of the user's."""
    code = stop.program.code
    if own := [each for each in await asyncio.to_thread(code.own_assemblies) if code.is_running(each)]:
        return bare_context(own[0])
    raise ObstacleError("no assembly with symbols is loaded.", "Put the program's PDB beside it.")


async def _load(stop: Stop, frame_id: int, request: dict[str, str | None], context: Context) -> _Loaded:
    key = json.dumps([request, context])
    if not isinstance(loaded := stop.variables.compiled.get(key), _Loaded):
        paths = await asyncio.to_thread(references, stop.program.code, Path(context["module"]))
        compiler = stop.variables.services.get(Compiler)
        # The first time, both take a second or more. A mistake in the expression is the more useful error.
        compiled, opened = await asyncio.gather(
            compiler.compile({**request, "frame": context | {"references": paths}}),
            stop.variables.bridge.open(frame_id),
            return_exceptions=True,
        )
        if isinstance(compiled, BaseException):
            raise compiled
        if isinstance(opened, BaseException):
            raise opened
        number = await stop.variables.bridge.add(compiled.image, context["moduleId"], frame_id)
        loaded = stop.variables.compiled[key] = _Loaded(number, compiled._replace(image=b""))
    return loaded


def _checked(outcome: Outcome) -> Outcome:
    if outcome.kind == "threw":
        kind, _, message = outcome.details.partition("\n")
        raise ThrownError(kind, message[:_MAX_MESSAGE_CHARS] or None)
    return outcome


async def _result(stop: Stop, outcome: Outcome, compiled: Compiled, frame_id: int) -> Value:
    value = next(iter(await stop.variables.bridge.results(outcome, frame_id)), _VOID)
    return replace(value, name=compiled.stands_for or "")


@contextmanager
def _explaining(expression: str, verb: str) -> Iterator[None]:
    """Puts the expression before the cause of a failure."""
    start = f"`{expression if len(expression) < _MAX_QUOTED_CHARS else expression[:_MAX_QUOTED_CHARS] + '…'}` cannot be"
    try:
        yield
    except ToolError as error:
        is_named = error.message.startswith((start, f"`{expression}` "))
        message = error.message if is_named else f"{start} {verb}: {error.message}"
        code = error.code if error.code is ErrorCode.UNSUPPORTED_EXPRESSION else ErrorCode.EVALUATION_FAILED
        raise ToolError(
            code, message, suggestion=error.suggestion, recommended_params=error.recommended_params
        ) from None
