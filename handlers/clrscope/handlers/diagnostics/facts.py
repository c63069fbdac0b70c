"""What the reader in `reader/` prints. Frames and modules are given by their numbers, and stacks innermost first."""

from dataclasses import dataclass
from typing import Generic, Literal, TypeVar
from uuid import UUID

Facts = TypeVar("Facts")
Stack = tuple[int, ...]


@dataclass(frozen=True)
class LoadedModule:
    path: str
    pdb_id: UUID | None


@dataclass(frozen=True)
class RawFrame:
    """An IL offset in a method or, if the token is a type's, a state of that state machine."""

    module: int
    token: int
    name: str
    offset: int


@dataclass(frozen=True)
class Reading(Generic[Facts]):
    facts: Facts
    modules: list[LoadedModule]
    frames: list[RawFrame]
    paused_seconds: float


@dataclass(frozen=True)
class TypeName:
    name: str
    module: int


@dataclass(frozen=True)
class Link:
    """What refers to an object. `token` is a field's, or for a local the number of its frame."""

    kind: Literal["static", "field", "element", "dependent", "local", "handle"]
    owner: str
    name: str
    module: int
    token: int


@dataclass(frozen=True)
class Step:
    link: Link
    type: TypeName


@dataclass(frozen=True)
class Tally:
    count: int
    bytes: int


@dataclass(frozen=True)
class CountedStep:
    step: Step
    now: Tally
    before: Tally


@dataclass(frozen=True)
class CountedType:
    type: TypeName
    now: Tally
    before: Tally
    garbage: int
    routes: list[list[CountedStep]]
    """From a root: first those to most of its bytes, then those to most of its growth."""


@dataclass(frozen=True)
class Heap:
    seconds: float
    now: Tally
    before: Tally
    types: list[CountedType]


@dataclass(frozen=True)
class Wait:
    kind: Literal["lock", "semaphore", "task", "join"]
    target: int
    """The address of the lock, or of what the task waits for in the end."""
    holder: int | None


@dataclass(frozen=True)
class Thread:
    id: int
    system_id: int
    name: str | None
    is_in_managed_code: bool
    stack: Stack
    wait: Wait | None


@dataclass(frozen=True)
class Chain:
    """Async methods that await each other. `kind` and `type` are of what the innermost awaits."""

    kind: str
    type: str
    frames: Stack
    count: int
    ends: tuple[int, ...]
    """The addresses of some of the things awaited, the oldest first."""
    generation: int
    source: int


@dataclass(frozen=True)
class HeldObject:
    type: TypeName
    steps: list[Step]
    """Empty for garbage."""
    is_bounded: bool
    """It is a semaphore with a maximum, so a lock or a throttle rather than a signal."""


@dataclass(frozen=True)
class Threads:
    threads: list[Thread]
    chains: list[Chain]
    unlisted_chains: int
    objects: dict[int, HeldObject]
    queued_work: int
    is_collecting: bool


@dataclass(frozen=True)
class Sample:
    stack: int
    is_managed: bool
    count: int


@dataclass(frozen=True)
class Slice:
    """One thread, for about a tenth of a second."""

    thread: int
    seconds: float
    used: float | None
    samples: list[Sample]


@dataclass(frozen=True)
class Samples:
    seconds: float
    stacks: list[Stack]
    slices: list[Slice]
    threads: int
    used: float
    """Processor seconds of the whole process."""
    collecting: float
    """Seconds for which the garbage collector held every thread."""
    lost_events: int


@dataclass(frozen=True)
class ThrowSite:
    type: str
    stack: Stack
    count: int
    messages: dict[str, int]
    catcher: int | None


@dataclass(frozen=True)
class Throws:
    seconds: float
    sites: list[ThrowSite]
    lost_events: int


@dataclass(frozen=True)
class Thrown:
    type: str
    message: str | None
    depth: int
    stack: Stack


@dataclass(frozen=True)
class ThrowingThread:
    id: int
    stack: Stack
    is_out_of_stack: bool
    exceptions: list[Thrown]
