"""Searches the text of sources, for what no build holds."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.projects.documents import read_text
from clrscope.handlers.projects.workspace.project import Project
from clrscope.handlers.resolve.freshness import staleness_of
from clrscope.handlers.resolve.member_text import MemberQuery
from clrscope.handlers.resolve.workspace import shown_path
from clrscope.handlers.types.scope import Scope

_TYPE_KEYWORDS = "class|struct|interface|enum|record"
_BEFORE_A_USE = "new|return|await|throw|else|in|is|as|not|and|or|when|case|using|namespace|where|select"


class SourceLine(NamedTuple):
    path: str
    """As a reply shows it."""
    number: int
    text: str


def matching_lines(
    paths: Iterable[Path], pattern: str, call: Call, split: Callable[[str], Iterable[str]] | None = None
) -> Iterator[SourceLine]:
    """Comments and directives are left out. `split` gives a file's lines, with those to pass over made empty."""
    wanted = re.compile(pattern)
    for path in dict.fromkeys(paths):
        call.monitor.check()
        with falling_back(ToolError):
            if wanted.search(text := read_text(path)):
                for number, line in enumerate(map(str.strip, split(text) if split else text.split("\n")), 1):
                    if wanted.search(line) and not line.startswith(("//", "#")):
                        yield SourceLine(shown_path(path, call), number, line)


def unbuilt_files(scope: Scope, call: Call, projects: Collection[Project] | None = None) -> list[Path]:
    """Those that were edited since the build, and those of projects that were never built."""
    if not call.caveats.stale:
        return []
    stale = staleness_of(scope, call)
    edits = (changes for made, changes in stale.changes.items() if projects is None or made.project in projects)
    never_built = (each for each in stale.not_built if projects is None or each in projects)
    paths = [path for each in edits for path in (*each.added, *each.changed)]
    return paths + [path for each in never_built for path in each.source_files()]


def unbuilt_declarations(symbol: str, scope: Scope, call: Call) -> list[SourceLine]:
    """The lines of C# that look as if they declare that type or member, in files that declare its owner."""
    query = MemberQuery.parse(symbol)
    if not query.name.isidentifier():
        return []
    owner = re.findall(r"\w+", re.sub("<.*>", "", query.owner or ""))[-1:]
    homes = [re.compile(rf"\b(?:{_TYPE_KEYWORDS}|namespace [\w.]*?) ?\b{each}\b") for each in owner]
    as_member = rf"^(?:\[.*\] *)?(?=[\w(])(?:[\w.<>\[\](),?]+ +){{1,12}}{query.name} *(?:[(<{{=;]|$)"
    declaration = re.compile(rf"\b(?:{_TYPE_KEYWORDS}) +{query.name}\b|{as_member}")
    use = re.compile(rf"(?:\b(?:var|{_BEFORE_A_USE})|[,(]) +{query.name}\b")

    def split(text: str) -> list[str]:
        return text.split("\n") if all(each.search(text) for each in homes) else []

    found = matching_lines(unbuilt_files(scope, call), rf"\b{query.name}\b", call, split)
    return [each for each in found if declaration.search(each.text) and not use.search(each.text)]
