"""Stack frames, under the names that the user wrote."""

from collections.abc import Sequence
from typing import NamedTuple

from clrscope.handlers.types.made_names import is_state_machine_step, written_name
from clrscope.handlers.types.members import MethodDef

_FRAMEWORK = ("System", "Microsoft", "Interop", "Internal")


class Awaiter(NamedTuple):
    """An async method that waits, and is on no thread."""

    number: int
    """Its state machine's, in the program."""
    move_next: MethodDef | None
    offset: int | None


class Frame(NamedTuple):
    adapter_id: int
    name: str
    """As the compiler named it."""
    document: str | None
    """The PDB's path. None for code without symbols."""
    line: int
    column: int
    module_id: str
    awaiter: Awaiter | None = None
    """If set, `adapter_id` is that of a live frame, whose variables are not this one's."""
    library_document: str | None = None
    """For a library that has symbols. It is shown, but the frame counts as one without source."""

    def as_library(self) -> "Frame":
        return self._replace(document=None, library_document=self.document)

    @property
    def function(self) -> str:
        return written_name(self.name)

    @property
    def is_state_machine(self) -> bool:
        return is_state_machine_step(self.name)


def folded(frames: Sequence[Frame]) -> list[tuple[Frame, int]]:
    """Each run of one library's frames without source becomes its first frame and the run's length."""
    runs: list[tuple[Frame, int]] = []
    for frame in frames:
        if runs and frame.document is None and _origin(runs[-1][0]) == _origin(frame):
            runs[-1] = (runs[-1][0], runs[-1][1] + 1)
        else:
            runs.append((frame, 1))
    return runs


def _origin(frame: Frame) -> tuple[object, ...]:
    return frame.document, frame.awaiter is None, library_of(frame.name)


def library_of(method: str) -> str | None:
    """The first part of its namespace. None for the framework."""
    root = method.partition(".")[0]
    return root if root.isidentifier() and root not in _FRAMEWORK else None
