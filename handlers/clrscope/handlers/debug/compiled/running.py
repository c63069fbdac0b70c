"""The probes of one run: which are on, what they have counted, and the stops that are theirs."""

import shutil
from collections.abc import Sequence
from dataclasses import replace

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.debug.adapter.netcoredbg import Resume
from clrscope.handlers.debug.breakpoints.bindings import BoundPlace, Breakpoint, BreakpointStatus
from clrscope.handlers.debug.compiled.board import KEPT_LINES, Board, Entry, Header
from clrscope.handlers.debug.compiled.builds import ProbedProgram
from clrscope.handlers.debug.compiled.halts import HALT_DEPTH, halt_in
from clrscope.handlers.debug.compiled.logs import Logs
from clrscope.handlers.debug.program.output import OutputBuffer
from clrscope.handlers.debug.program.places import method_key
from clrscope.handlers.debug.start.holding import Command
from clrscope.handlers.debug.stops.stop import Stop


class RunProbes:
    def __init__(self, probed: ProbedProgram, output: OutputBuffer) -> None:
        self.probed = probed
        self._placements = probed.plan.placements
        self._output = output
        self._board = Board(probed.folder, [spec.log_message is not None for spec in self._placements])
        logging = (each for spec, each in self._placements.items() if spec.log_message is not None and each.probes)
        self._logs = Logs(self._board, {each.slot: each.probes[0].where for each in logging})
        self._breakpoints: dict[int, Breakpoint] = {}
        """Those that are on, by slot."""

    def with_variables(self, command: Command) -> Command:
        own = {"CLRSCOPE_PROBE_BOARD": str(self._board.path), "CLRSCOPE_PROBE_PREFIX": command.hold.folder.name}
        return replace(command, env={**command.env, **own})

    def interleave_with(self, process_id: int) -> None:
        """That process's output comes straight to us, so it can mark the place of each logged line."""
        self._board.tell(Header.ANNOUNCING_PROCESS, process_id)

    def switch_on(self, breakpoints: Sequence[Breakpoint]) -> None:
        """And the others off."""
        self._breakpoints = {self._placements[e.spec].slot: e for e in breakpoints if e.spec in self._placements}
        for slot in range(len(self._placements)):
            self._board.set(slot, Entry.IS_ON, slot in self._breakpoints)

    def set_paused(self, is_paused: bool) -> None:
        """Code that runs during a stop is an evaluation, which is no pass of the program's."""
        self._board.tell(Header.IS_PAUSED, is_paused)

    def pass_on_logs(self, until: int | None = None) -> None:
        self._logs.pass_on(self._output, until)

    def log_of(self, breakpoint: Breakpoint) -> OutputBuffer | None:
        placement = self._placements.get(breakpoint.spec)
        has_log = placement and placement.probes and breakpoint.spec.log_message is not None
        return self._logs.whole(placement.slot) if placement and has_log else None

    def status(self, breakpoint: Breakpoint) -> BreakpointStatus | None:
        """None if it is not in this build."""
        if (placement := self._placements.get(breakpoint.spec)) is None:
            return None
        passes, hits, failures, lines = (
            self._board.get(placement.slot, each) for each in (Entry.PASSES, Entry.HITS, Entry.FAILURES, Entry.LINES)
        )
        breakpoint.passes, breakpoint.hits = passes, hits
        told = [placement.message]
        if failures:
            first = self._board.first_failure(placement.slot)
            told.append(f"Its condition threw on {failures:,} of its passes, which count as false. First: {first}")
        if lines > 2 * KEPT_LINES:
            told.append(
                f"It logged {lines:,} lines. The first and last {KEPT_LINES:,} are kept; "
                f"page them with output and breakpointId {breakpoint.id}."
            )
        places = list(dict.fromkeys(BoundPlace(str(each.file.path), each.line) for each in placement.probes))
        return BreakpointStatus(breakpoint, bool(places), places, " ".join(filter(None, told)) or None)

    async def claims(self, stop: Stop) -> bool:
        """Whether a probe has made this stop, which then becomes its breakpoint's."""
        if stop.reason != "pause":
            return False
        with falling_back(ToolError):  # The thread of a real pause may have no stack.
            if halt := halt_in(await stop.adapter.stack_trace(stop.thread_id, HALT_DEPTH)):
                held = self._breakpoints.get(list(self.probed.plan.probes())[halt.number].slot)
                stop.reason, stop.is_mid_statement = "breakpoint", False
                stop.breakpoint_ids = [held.id] if held else []
                return True
        return False

    def is_inside(self, stop: Stop) -> bool:
        """Whether the thread is running a probe, or code that a probe has called."""
        return stop.reason != "pause" and self._board.is_in_probe(stop.thread_id)

    async def way_out(self, stop: Stop) -> Resume:
        """The next step from inside a probe towards the statement that follows it."""
        probed_methods = {each.method for each in self.probed.statements.values()}
        top = await stop.adapter.stack_trace(stop.thread_id, 1)
        if not top:
            raise ToolError(ErrorCode.DEBUGGER_FAILED, f"Thread {stop.thread_id} has no managed frame.")
        return "next" if method_key(top[0].name) in probed_methods else "stepOut"

    def close(self, *, keeps_program: bool) -> None:
        """Call once the process has ended. Blocks."""
        self._board.close()
        if not keeps_program:
            shutil.rmtree(self.probed.folder, ignore_errors=True)
