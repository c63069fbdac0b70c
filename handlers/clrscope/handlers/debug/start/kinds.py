"""The two ways in which a process comes under the debugger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class TestRun:
    name: str
    """As it was asked for."""
    functions: frozenset[str]
    """Where a failure shows: the tests, and their classes' set-up and tear-down. Each is a `method_key`."""
    results: Path | None
    """The TRX file that the runner will write. With None it only prints the results."""
    candidates: Sequence[str] = ()
    """What to offer if nothing runs."""


@dataclass(frozen=True)
class Launch:
    program: Path
    """A .dll, which `dotnet` runs, or an executable."""
    cwd: Path
    args: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    """Added to the server's own."""
    stop_at_entry: bool = False
    assembly: Path | None = None
    """The user's main assembly. Breakpoints are matched to it and its siblings."""
    stdin: str | None = None
    """All of its input. With None the input stays open."""
    is_host: bool = False
    """`assembly` is not the entry assembly, and is loaded only after the debugger has attached."""
    debugged_child: str | None = None
    """The entry assembly of the process to debug, if that is one that `program` starts."""
    test: TestRun | None = None
    notes: Sequence[str] = ()
    """For the first report of the run, and for its last."""


@dataclass(frozen=True)
class Attach:
    process_id: int
    assembly: Path | None = None
    """The main assembly, if known. The session has started only once the debugger has seen it loaded."""
    is_ours: bool = False
    """The session started it by other means, so ending the run ends the process instead of detaching."""


Start = Launch | Attach
