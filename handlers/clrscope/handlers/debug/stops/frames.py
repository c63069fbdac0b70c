"""Stack frames, under the names that the user wrote."""

from collections.abc import Sequence
from typing import NamedTuple

from clrscope.handlers.types.made_names import is_state_machine_step, written_name


class Frame(NamedTuple):
    adapter_id: int
    name: str
    """As the compiler named it."""
    document: str | None
    """The PDB's path. None for code without symbols."""
    line: int
    column: int
    module_id: str

    @property
    def function(self) -> str:
        return written_name(self.name)

    @property
    def is_state_machine(self) -> bool:
        return is_state_machine_step(self.name)


def folded(frames: Sequence[Frame]) -> list[tuple[Frame, int]]:
    """Each run of frames without source becomes its first frame and the run's length."""
    runs: list[tuple[Frame, int]] = []
    for frame in frames:
        if runs and frame.document is None and runs[-1][0].document is None:
            runs[-1] = (runs[-1][0], runs[-1][1] + 1)
        else:
            runs.append((frame, 1))
    return runs
