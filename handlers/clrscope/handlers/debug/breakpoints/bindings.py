"""The breakpoints that a user has set, and their binding in one run of a program."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from clrscope.handlers.base.files import absolute
from clrscope.handlers.debug.adapter.netcoredbg import Adapter, ExceptionFilters, RawBreakpoint
from clrscope.handlers.debug.breakpoints.targets import BreakpointSpec, resolve
from clrscope.handlers.debug.program.first_throws import NULL_REFERENCE
from clrscope.handlers.debug.program.places import Place, Program, Resolution, method_key
from clrscope.handlers.debug.program.sources import segments
from clrscope.handlers.debug.program.state_machines import can_crash_in_async_code, has_async_code

_BY_NAME = ""
"""Stands for the document of function breakpoints."""
_MISSED = (
    "{} had been loaded again before this was bound, and netcoredbg cannot stop in that copy. It stops in the first "
    "one, and in any that is loaded later. Have the program load it once more, or restart."
)
_IN_MEMORY = (
    "{} is loaded from memory more than once, and netcoredbg stops only in the first copy. "
    "Load it from a file to stop in each."
)


@dataclass
class Breakpoint:
    id: int
    spec: BreakpointSpec
    hits: int = 0
    """Passes in this run on which the condition held."""
    passes: int = 0
    resolution: Resolution = field(default_factory=Resolution)
    awaits_start: bool = False
    """It was set after the program had exited, so a new session takes it over as a restart would."""
    is_known_slow: bool = False
    """A report has advised compiling it."""
    reported: object = None
    """What a stop report last said about its binding."""

    @property
    def is_unsettled(self) -> bool:
        """Whether a module that is loaded later, such as a plug-in, could give it places."""
        return bool(self.resolution.problem) or (self.spec.is_query and not self.spec.compiled)


class BoundPlace(NamedTuple):
    file: str
    line: int


class BreakpointStatus(NamedTuple):
    breakpoint: Breakpoint
    is_verified: bool
    places: list[BoundPlace]
    message: str | None

    def is_at(self, file: str, line: int) -> bool:
        """By the line that was asked for or the one it slid to, and by any ending of the path."""
        spec = self.breakpoint.spec
        if spec.file is None:
            return False
        asked = segments(file.lower())
        paths = [segments(each.lower()) for each in (spec.file, *(place.file for place in self.places))]
        is_same_file = any(path[-len(asked) :] == asked for path in paths) or absolute(file) == absolute(spec.file)
        return is_same_file and line in (spec.line, *(place.line for place in self.places))


class Bindings:
    """Keeps the adapter's breakpoints equal to a session's. It is sent no condition: `hits.py` decides."""

    def __init__(self, adapter: Adapter, program: Program, breakpoints: list[Breakpoint]) -> None:
        self.breakpoints = breakpoints
        self.landings: list[Place] = []
        """Our own breakpoints, which run to a line or stand in for a step that netcoredbg cannot make."""
        self.foresees = False
        """Whether each throw is judged, because async code may leave it unhandled."""
        self._foreseen_with: object = None
        self._is_watching_throws = True
        self._adapter = adapter
        self._program = program
        self._lock = asyncio.Lock()
        self._sent: dict[str, dict[int | str, int]] = {}
        """The adapter's ids, by document and then by line or method."""
        self._answers: dict[int, RawBreakpoint] = {}
        self._filters = ExceptionFilters()
        self._module_count = self._own_count = 0
        self._load_state = program.loads.state
        self._missed_copies: dict[int, Counter[str]] = {}
        """By the adapter's id: the copies that had been loaded before it was given that breakpoint."""

    def note(self, answer: RawBreakpoint) -> None:
        """An event can overtake the response that it updates, so a bound breakpoint stays bound."""
        if answer.is_verified or answer.id not in self._answers:
            self._answers[answer.id] = answer

    async def refresh(self) -> None:
        """Resolves again if modules were loaded that could change the outcome."""
        code = self._program.code
        unsettled = any(each.resolution.problem or each.spec.exception for each in self.breakpoints)
        may_grow = any(each.spec.is_query for each in self.breakpoints) and self._own_count != len(code.own_paths())
        has_copies = self._load_state != self._program.loads.state
        if may_grow or has_copies or (unsettled and self._module_count != len(code.loaded)):
            await self.synchronise()

    async def catch_up(self) -> None:
        """A new copy may reach the start of a method before it is known to need following."""
        if self._lock.locked() or self._load_state != self._program.loads.state:
            await self.synchronise()

    async def synchronise(self) -> None:
        async with self._lock:
            self._module_count, self._own_count = len(self._program.code.loaded), len(self._program.code.own_paths())
            self._load_state = self._program.loads.state
            wanted: dict[str, dict[int | str, None]] = defaultdict(dict)
            for each in list(self.breakpoints):
                each.resolution = await asyncio.to_thread(resolve, each.spec, self._program)
            for document, key in (address for place in self._places() for address in _addresses(place)):
                wanted[document][key] = None
            for document in dict.fromkeys([*wanted, *self._sent]):
                if list(wanted[document]) != list(self._sent.get(document, ())):
                    await self._send(document, list(wanted[document]))
            await self._send_filters()

    def _places(self) -> list[Place]:
        return [*(place for each in self.breakpoints for place in each.resolution.places), *self.landings]

    @property
    def follows_any(self) -> bool:
        return any(place.column for place in self._places())

    def is_followed(self, function: str) -> bool:
        """Whether this method is stepped through, since a line of it cannot be bound in every copy."""
        return any(place.column and place.method == method_key(function) for place in self._places())

    def is_followed_to(self, function: str, line: int, column: int) -> bool:
        return any((e.method, e.line, e.column) == (method_key(function), line, column) for e in self._places())

    def is_namesake(self, function: str) -> bool:
        """A function breakpoint also stops in each overload, and in any method whose name ends the same way."""
        key = f".{method_key(function)}"
        return any((each.entry or each.function) and key.endswith(f".{each.method}") for each in self._places())

    async def watch_throws(self, is_wanted: bool | None = None) -> None:
        """Whether to be told of throws that no breakpoint asks for. With None, only applies what has been muted."""
        async with self._lock:
            self._is_watching_throws = self._is_watching_throws if is_wanted is None else is_wanted
            await self._send_filters()

    async def _send_filters(self) -> None:
        kinds = {each.spec.exception for each in self.breakpoints if each.spec.exception}
        names = tuple(sorted({kind if kind == "user-unhandled" else "all" for kind in kinds}))
        wanted, throws = ExceptionFilters(names), self._program.first_throws
        is_async = has_async_code if "user-unhandled" in names else can_crash_in_async_code
        if self._foreseen_with != (grounds := (is_async, len(self._program.code.loaded))):
            self.foresees = self._program.just_my_code and await asyncio.to_thread(is_async, self._program.code)
            self._foreseen_with = grounds
        if self._is_watching_throws and self._program.just_my_code and "all" not in names:
            if self.foresees:
                wanted = ExceptionFilters(names, f"!{' '.join(sorted(throws.muted))}")
            elif throws.is_watching:
                wanted = ExceptionFilters(names, NULL_REFERENCE)
        if wanted != self._filters:
            await self._adapter.set_exception_filters(wanted)
            self._filters = wanted

    async def set_landings(self, places: list[Place]) -> None:
        self.landings = places
        await self.synchronise()

    async def _send(self, document: str, keys: list[int | str]) -> None:
        if document == _BY_NAME:
            answers = await self._adapter.set_function_breakpoints([str(key) for key in keys])
        else:
            answers = await self._adapter.set_line_breakpoints(document, [int(key) for key in keys])
        # Answers match by position, since a line may have slid.
        self._sent[document] = {key: answer.id for key, answer in zip(keys, answers, strict=False)}
        for answer in answers:
            self.note(answer)
            self._missed_copies.setdefault(answer.id, self._program.loads.repeats)

    def is_landing(self, document: str | None, line: int) -> bool:
        return any((document, line) == real[1:] for real in self._bound_among(self.landings))

    def _bound(self, breakpoint: Breakpoint) -> Iterator[tuple[Place, str, int]]:
        return self._bound_among(breakpoint.resolution.places)

    def _bound_among(self, places: list[Place]) -> Iterator[tuple[Place, str, int]]:
        """Each place that is bound, with the document and line that it really has."""
        for place in places:
            answers = (self._answers.get(self._sent.get(part, {}).get(key, -1)) for part, key in _addresses(place))
            if answer := next((each for each in answers if each and each.is_verified), None):
                yield place, answer.document or place.document, answer.line or place.line

    def at(self, document: str | None, line: int, function: str) -> list[Breakpoint] | None:
        """netcoredbg does not say which breakpoint it hit. None if we have nothing on that line."""
        here = [
            (each, place)
            for each in self.breakpoints
            for place, real_document, real_line in self._bound(each)
            if (real_document, real_line) == (document, line)
        ]
        counted = {each.id: each for each, place in here if place.method in (None, method_key(function))}
        return list(counted.values()) if here else None

    def status(self, breakpoint: Breakpoint) -> BreakpointStatus:
        resolution = breakpoint.resolution
        bound = list(dict.fromkeys(BoundPlace(place.file, line) for place, _, line in self._bound(breakpoint)))
        is_verified = bool(bound) or (breakpoint.spec.exception is not None and not resolution.problem)
        problem = self._unbound_part(breakpoint) if is_verified else resolution.problem or self._why_pending(resolution)
        if missed := self._missed_by(breakpoint):
            module, count = missed.most_common(1)[0]
            problem = _MISSED.format(module)
            is_verified &= self._program.loads.repeats[module] > count  # It is in the newest copy.
        elif bound and not resolution.places[0].assembly and (modules := self._program.loads.repeated_in_memory):
            is_verified, problem = False, _IN_MEMORY.format(modules[0])
        return BreakpointStatus(
            breakpoint, is_verified, bound, " ".join(filter(None, (problem, resolution.warning))) or None
        )

    def _missed_by(self, breakpoint: Breakpoint) -> Counter[str]:
        missed: Counter[str] = Counter()
        for place in breakpoint.resolution.places:
            sent = self._sent.get(_BY_NAME, {}).get(place.entry or place.function or "", -1)
            if place.assembly and (count := self._missed_copies.get(sent, Counter())[place.assembly.name]):
                missed |= Counter({place.assembly.name: count})
        return missed

    def _unbound_part(self, breakpoint: Breakpoint) -> str | None:
        """A group that binds in part must not look complete."""
        if not breakpoint.spec.is_query:
            return None
        bound, code = {place for place, _, _ in self._bound(breakpoint)}, self._program.code
        missing = [
            f"{segments(place.file)[-1]}:{place.line}"
            for place in breakpoint.resolution.places
            if place not in bound and place.assembly and code.is_loaded(place.assembly)
        ]
        return f"The debugger could not bind {', '.join(missing[:5])}." if missing else None

    def _why_pending(self, resolution: Resolution) -> str:
        if not resolution.places:
            return "It binds when the program starts again."
        for place in resolution.places:
            if place.assembly and not self._program.code.is_loaded(place.assembly):
                return f"{place.assembly.name} is not loaded yet. The breakpoint binds when it is."
        return "The debugger found no code to stop at there."


def _addresses(place: Place) -> Iterator[tuple[str, int | str]]:
    yield (_BY_NAME, place.function) if place.function else (place.document, place.line)
    if place.entry:
        yield _BY_NAME, place.entry
