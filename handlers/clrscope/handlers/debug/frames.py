"""Stack frames, under the names that the user wrote."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ARGUMENTS = r"(?:<[^()]*>)?"
_PARAMETERS = re.compile(r"(?<=\S)(?:\[[\w,]+\])?\([^()]*\)$")
"""Empty, except at an exception that async code left unhandled: those frames are parsed from its stack trace."""
_CLOSURE = re.compile(r"\.<>c(?:__DisplayClass[0-9_]+|__[0-9]+)?(?:<[^()]*?>)?(?=\.<)")
_STATE_MACHINE = re.compile(rf"(.*?)\.<(.+)>d(?:__[0-9]+)?{_ARGUMENTS}\.MoveNext")
_LAMBDA = re.compile(rf"(.*?)\.<(.+)>b__[0-9_]+{_ARGUMENTS}")
_LOCAL_FUNCTION = re.compile(rf"(.*?)\.<(.+)>g__(\w+)\|[0-9_]+{_ARGUMENTS}")
_ACCESSOR = re.compile(r"\.(get|set|add|remove)_(\w+)(?=$|[ .])")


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
        return _STATE_MACHINE.fullmatch(self.name.removesuffix("()")) is not None


def written_name(compiled: str) -> str:
    name = _CLOSURE.sub("", _PARAMETERS.sub("", compiled))
    if match := _STATE_MACHINE.fullmatch(name):
        name = f"{match[1]}.{match[2]}"
    if match := _LAMBDA.fullmatch(name):
        name = f"{match[1]}.{match[2]} (lambda)"
    elif match := _LOCAL_FUNCTION.fullmatch(name):
        name = f"{match[1]}.{match[2]}.{match[3]}"
    return _ACCESSOR.sub(r".\2.\1", re.sub(r"\.<Main>\$?", ".Main", name))


def folded(frames: Sequence[Frame]) -> list[tuple[Frame, int]]:
    """Each run of frames without source becomes its first frame and the run's length."""
    runs: list[tuple[Frame, int]] = []
    for frame in frames:
        if runs and frame.document is None and runs[-1][0].document is None:
            runs[-1] = (runs[-1][0], runs[-1][1] + 1)
        else:
            runs.append((frame, 1))
    return runs
