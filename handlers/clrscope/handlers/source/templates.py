"""From generated C# back to the Razor file or other template that `#line` says it was copied from."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PureWindowsPath

from clrscope.handlers.metadata.pdb import Document

_DIRECTIVE = re.compile(r'\s*#\s*line\s+(?:\(\s*)?(?P<line>[0-9]{1,9})?(?:[^"]*"(?P<path>.*)")?')


def template_span(
    generated: str, first: int, last: int, documents: Sequence[Document]
) -> tuple[Document, int, int] | None:
    """The document and lines that those lines of the generated text stand for, if both ends are in one template."""
    lines = generated.split("\n")
    start, end = _mapped(lines, first), _mapped(lines, last)
    if not (start and end) or start[0] != end[0] or end[1] < start[1]:
        return None
    wanted = PureWindowsPath(start[0]).parts[::-1]

    def shared_ending(document: Document) -> int:
        """A PathMap changes the start of the PDB's path, and not the directive's."""
        pairs = zip(wanted, PureWindowsPath(document.path).parts[::-1], strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    best = max(documents, key=shared_ending)
    return (best, start[1], end[1]) if shared_ending(best) else None


def _mapped(lines: list[str], number: int) -> tuple[str, int] | None:
    for above in range(min(number, len(lines)) - 1, 0, -1):
        if directive := _DIRECTIVE.match(lines[above - 1]):
            is_mapped = directive["line"] and directive["path"]
            return (directive["path"], int(directive["line"]) + number - above - 1) if is_mapped else None
    return None
