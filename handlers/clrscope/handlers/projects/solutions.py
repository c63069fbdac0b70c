"""The projects of a .sln, .slnx or .slnf file."""

import re
from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.projects.documents import malformed, object_at, read_json, read_text, read_xml, text_at
from clrscope.handlers.projects.paths import written_path

SOLUTION_SUFFIXES = (".sln", ".slnx", ".slnf")

_HEADER = "microsoft visual studio solution file"
_PROJECT_LINE = re.compile(r'project\s*\(\s*"([^"]*)"\s*\)\s*=\s*"([^"]*)"\s*,\s*"([^"]*)"\s*,\s*"([^"]*)"', re.I)
_GUID = re.compile(r"[0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12}")
_SOLUTION_FOLDER = "2150E333-8FDC-42A3-9474-1A3956D46DE8"
_TYPE_BY_SUFFIX = {
    ".csproj": "FAE04EC0-301F-11D3-BF4B-00C04F79EFBC",
    ".vbproj": "F184B08F-C81C-45F6-A57F-5ABD9991F28F",
    ".fsproj": "F2A71F9B-5D33-465A-A702-920D77279786",
    ".vcxproj": "8BC9CEB8-8B4A-11D0-8D11-00A0C91BC942",
    ".shproj": "D954291E-2A0B-460D-934E-DC6B0785DB48",
}


class SolutionEntry(NamedTuple):
    name: str
    relative_path: str
    """As the solution spells it."""
    path: Path
    guid: str
    """Empty if a .slnx gives none."""
    type_guid: str


def read_solution(path: Path, watch: Watch) -> list[SolutionEntry]:
    """In the file's order, without solution folders."""
    suffix = watch.add(path).suffix.lower()
    if suffix == ".slnf":
        return _read_filter(path, watch)
    return _read_slnx(path) if suffix == ".slnx" else _read_sln(path)


def _guid(text: str) -> str:
    match = _GUID.search(text.upper())
    return match[0] if match else ""


def _read_sln(path: Path) -> list[SolutionEntry]:
    lines = [(number, line.strip()) for number, line in enumerate(read_text(path).split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if not lines or not lines[0][1].lower().startswith(_HEADER):
        raise malformed(
            path, lines[0][0] if lines else 1, "the 'Microsoft Visual Studio Solution File' header is missing"
        )
    entries, opened_at = [], None
    for number, line in lines:
        if line.startswith(("<<<<<<<", ">>>>>>>")):
            raise malformed(path, number, "a merge conflict is unresolved")
        if line.lower() == "endproject":
            opened_at = None
        elif re.match(r"project\s*\(", line, re.I):
            # MSBuild, too, forgives a missing EndProject when another project follows.
            match, opened_at = _PROJECT_LINE.match(line), number
            if not match:
                raise malformed(path, number, 'expected Project("{type}") = "name", "path", "{id}"')
            kind, name, relative, guid = match.groups()
            if _guid(kind) != _SOLUTION_FOLDER:
                entries.append(
                    SolutionEntry(name, relative, written_path(path.parent, relative), _guid(guid), _guid(kind))
                )
    if opened_at:
        raise malformed(path, opened_at, "the file ends before this project's EndProject")
    return entries


def _read_slnx(path: Path) -> list[SolutionEntry]:
    entries = []
    for element in read_xml(path, "Solution").descendants("Project"):
        if not (relative := element.get("Path")):
            raise malformed(path, element.line, "<Project> has no Path")
        project = written_path(path.parent, relative)
        kind = _guid(element.get("Type")) or _TYPE_BY_SUFFIX.get(project.suffix.lower(), "")
        name = element.get("DisplayName") or project.stem
        entries.append(SolutionEntry(name, relative, project, _guid(element.get("Id")), kind))
    return entries


def _read_filter(path: Path, watch: Watch) -> list[SolutionEntry]:
    section = object_at({key.lower(): value for key, value in read_json(path).items()}, "solution")
    section = {key.lower(): value for key, value in section.items()}
    relative, listed = text_at(section, "path"), section.get("projects")
    if not relative or not isinstance(listed, list):
        raise malformed(path, 1, 'expected {"solution": {"path": ..., "projects": [...]}}')
    solution = written_path(path.parent, relative)
    if solution.suffix.lower() == ".slnf" or not is_file(solution):
        raise malformed(path, _line_of(path, relative), f"there is no .sln or .slnx at {solution}")
    entries = {str(entry.path).lower(): entry for entry in read_solution(solution, watch)}
    wanted = {str(written_path(solution.parent, str(each))).lower(): str(each) for each in listed}
    for key, written in wanted.items():
        if key not in entries:
            raise malformed(path, _line_of(path, written), f"{written} is not in {solution.name}")
    return [entry for key, entry in entries.items() if key in wanted]


def _line_of(path: Path, value: str) -> int | None:
    spelling = '"' + value.replace("\\", "\\\\") + '"'
    return next((number for number, line in enumerate(read_text(path).split("\n"), 1) if spelling in line), None)
