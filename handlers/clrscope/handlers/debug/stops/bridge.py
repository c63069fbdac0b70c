"""Runs code in the stopped program, through the small assembly of `in_program/` that is loaded into it."""

import asyncio
import re
import shutil
import weakref
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.debug.adapter.dap import RefusedError
from clrscope.handlers.debug.adapter.text import unquoted
from clrscope.handlers.debug.program.code import CORE_LIBRARY
from clrscope.handlers.debug.stops.positions import simple_name
from clrscope.handlers.debug.values.objects import ObjectReader, Value
from clrscope.handlers.toolchain.csharp import Compilation, compiled, find_sdk
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.types import known
from clrscope.handlers.types.csharp.literals import quoted
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.members import Member

_SOURCES = Path(__file__).parent / "in_program"
_BRIDGE = "ClrScope.Bridge"
_SOONER = "Evaluate something that ends sooner. While it runs, other threads stand still, so it must not wait for one."
_STUCK = "an expression ran for 10 s and could not be cut off, so this session is no longer usable."
_OBSTACLES = (
    (
        "timed out",
        "it was cut off after 5 s, and other threads ran meanwhile. The session is still usable.",
        _SOONER,
    ),
    (
        "all threads to run",
        "it waits for another thread, and those stand still.",
        "Evaluate something that needs no other thread, or step over the line that does this.",
    ),
    (
        "will not be evaluated|code cannot be run",
        "no code can run on this thread, which is blocked in a wait or stands in native or optimised code.",
        "step_over to reach your own code, or stop at a breakpoint; for optimised code, build with -c Debug. "
        "Variables and their fields can be read now; netcoredbg needs to run code for properties and static fields.",
    ),
    (
        "is optimised",
        "a variable is not available here, because the code is optimised.",
        "Build with -c Debug.",
    ),
)


class Loan(NamedTuple):
    """A variable that is handed to the bridge. The wrong kind would corrupt the program."""

    kind: Literal["Reference", "Value", "Copy"]
    """By its declared type. A copy is for any object or box, but cannot be stored."""
    path: str
    frame_id: int


class Outcome(NamedTuple):
    kind: str
    """`value`, `true`, `false` or `threw`."""
    changed: list[int]
    """The loans that the code assigned to."""
    details: str
    """The results' numbers, or the exception's type and message on a line each."""


class ObstacleError(ToolError):
    """Code could not be run. The message completes "... cannot be evaluated: "."""

    def __init__(self, cause: str, suggestion: str | None = None) -> None:
        super().__init__(ErrorCode.EVALUATION_FAILED, cause, suggestion=suggestion)


def needs_compiling(holder: TypeDef) -> bool:
    """Whether the bridge alone cannot copy a `this` of that type."""
    return holder.is_value_type and (bool(holder.type_parameters) or holder.has_attribute(known.BY_REF_LIKE))


def require_sdk_for_expressions() -> Path:
    if sdk := find_sdk():
        return sdk
    advice = "Install the .NET SDK 8 or later. Without one, only variables, their fields and simple comparisons work."
    raise ObstacleError("it needs the C# compiler, and no .NET SDK was found.", advice)


class Bridge:
    """One for each run."""

    def __init__(self, reader: ObjectReader, services: Services) -> None:
        self._reader = reader
        self._programs = services.get(Programs)
        self._folder: Path | None = None
        self._count = 0
        self._has_old_results = False
        self.breakdown: ObstacleError | None = None
        """Set while the thread is stuck in an expression."""

    def forget_results(self) -> None:
        """At each stop."""
        self._has_old_results, self.breakdown = True, None

    async def add(self, image: bytes, module_id: str, frame_id: int) -> int:
        """Gives the number by which that compiled expression is run."""
        folder = await self.open(frame_id)
        self._count += 1
        (folder / f"{self._count}.{module_id}.dll").write_bytes(image)
        return self._count

    async def run(self, number: int, loans: Sequence[Loan], frame_id: int) -> Outcome:
        try:
            return await self._start(f"Begin({number}", loans, frame_id)
        except (ObstacleError, asyncio.CancelledError):
            await asyncio.shield(self._abandon(frame_id))
            raise

    async def _abandon(self, frame_id: int) -> None:
        """An aborted call skips its own cleaning up."""
        with falling_back(ToolError):
            await self._call(f"{_BRIDGE}.Abandon()", frame_id)

    async def hidden_fields(self, holder: Loan, ways: Sequence[Sequence[Member]]) -> list[Value]:
        """Runs none of the program's code. Each way leads from the holder, through fields, to a value."""
        owner, frame_id = ways[0][0].declaring_type, holder.frame_id
        if holder.kind == "Value" and needs_compiling(owner):
            raise ObstacleError("a generic or ref struct keeps it, so only evaluate can read it.")
        await self.open(frame_id)
        paths = "|".join("/".join(f"{simple_name(each.declaring_type)}:{each.name}" for each in way) for way in ways)
        struct = f'"{owner.module.mvid}", {owner.token if holder.kind == "Value" else 0}'
        outcome = await self._start(f"Fields({quoted(paths)}, {struct}", [holder], frame_id)
        if outcome.kind == "threw":
            raise ObstacleError(f"reading it gave {outcome.details.partition(chr(10))[0]}.")
        return await self.results(outcome, frame_id)

    async def reading_loan(self, value: Value, definition: TypeDef | None) -> Loan:
        """netcoredbg does not tell whether a struct is in a box. It can clone any but one that it has by reference."""
        if not (definition and definition.is_value_type):
            return Loan("Copy", value.path, value.frame)
        if not definition.has_attribute(known.BY_REF_LIKE):
            with falling_back(RefusedError):
                return Loan("Copy", (await self._reader.call(value, "MemberwiseClone()")).path, value.frame)
        return Loan("Value", value.path, value.frame)

    async def results(self, outcome: Outcome, frame_id: int) -> list[Value]:
        numbered = (each.partition(":") for each in outcome.details.split())
        paths = ((f"ClrScope.Results.Items[{number}].Value", kind) for number, _, kind in numbered)
        return [await self._reader.at(path, frame_id, kind) for path, kind in paths]

    async def store(self, index: int, loan: Loan) -> None:
        await self._ask(f"{_BRIDGE}.Store({index}){_lent(loan)}.Finish()", loan.frame_id)

    async def differs(self, index: int, loan: Loan) -> bool:
        """Whether the variable is no longer what was lent."""
        outcome = await self._ask(f"{_BRIDGE}.Compare({index}){_lent(loan)}.Finish()", loan.frame_id)
        return outcome.kind == "differs"

    async def _start(self, call: str, loans: Sequence[Loan], frame_id: int) -> Outcome:
        text = f"{_BRIDGE}.{call}, {str(self._has_old_results).lower()})"
        by_frame = [(each, list(same)) for each, same in groupby(loans, lambda loan: loan.frame_id)] or [(frame_id, [])]
        for position, (lender, lent) in enumerate(by_frame, 1):
            ending = ".Run()" if position == len(by_frame) else ".Finish()"
            outcome = await self._ask(text + "".join(map(_lent, lent)) + ending, lender)
            text, self._has_old_results = f"{_BRIDGE}.More()", False
        return outcome

    async def _ask(self, text: str, frame_id: int) -> Outcome:
        kind, changed, details = (await self._text(text, frame_id)).split("\n", 2)
        if kind == "failed":
            raise ObstacleError(f"the program could not run it: {details}")
        if kind == "waited":
            raise ObstacleError("it was cut off after waiting for 4 s. The session is still usable.", _SOONER)
        return Outcome(kind, [int(each) for each in changed.split()], details)

    async def _text(self, text: str, frame_id: int) -> str:
        answer = await self._call(text, frame_id)
        if not answer.text.startswith('"'):
            raise ObstacleError(f"the debugger's call into the program threw {answer.type}.")
        return unquoted(answer.text)

    async def _call(self, text: str, frame_id: int) -> Value:
        if self.breakdown:
            raise self.breakdown
        try:
            return Value(*await self._reader.adapter.evaluate(text, frame_id))
        except RefusedError as error:
            if "inconsistent state" in error.reason:
                self.breakdown = ObstacleError(_STUCK, "Use restart.")
                raise self.breakdown from None
            for sign, cause, advice in _OBSTACLES:
                if re.search(sign, error.reason):
                    raise ObstacleError(cause, advice) from None
            if "does not exist" in error.reason:
                cause = "netcoredbg cannot read one of its variables here; the code may be optimised."
                raise ObstacleError(cause, "Step once, or build with -c Debug.") from None
            raise ObstacleError(f"netcoredbg could not call into the program: {error.reason}") from None

    async def open(self, frame_id: int) -> Path:
        """Loads it into the program, once. Gives the folder for compiled expressions."""
        if self._folder is None:
            assembly = await asyncio.to_thread(self._assembly)
            loaded = await self._call(f"System.Reflection.Assembly.LoadFrom({quoted(str(assembly))})", frame_id)
            if not loaded.type.endswith("Assembly"):
                advice = "The program must run as this user, and be able to read that file."
                raise ObstacleError(f"the program could not load {assembly}: {loaded.type}.", advice)
            folder = Path(await self._text(f"{_BRIDGE}.Open()", frame_id))
            folder = assembly.parent / "runs" / folder.name
            shutil.rmtree(folder, ignore_errors=True)  # Of an earlier process with the same id.
            folder.mkdir(parents=True, exist_ok=True)
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            self._folder = folder
        return self._folder

    def _assembly(self) -> Path:
        """Built against the program's own runtime. Blocks."""
        require_sdk_for_expressions()
        core = next(path for path in list(self._reader.code.loaded) if path.stem == CORE_LIBRARY)
        references = (CORE_LIBRARY, "System.Runtime", "System.Diagnostics.StackTrace")
        return compiled(Compilation(_BRIDGE, "library", _SOURCES, core.parent, references), self._programs, Monitor())


def _lent(loan: Loan) -> str:
    return f".Lend{loan.kind}({loan.path})"
