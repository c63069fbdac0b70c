"""Gives the frames, types and fields of a reading the names that the user wrote, with file and line."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from clrscope.handlers.analysis.il.awaits import await_offset
from clrscope.handlers.analysis.il.sites import sites_in, sites_of_members
from clrscope.handlers.analysis.traces.methods import written_member
from clrscope.handlers.analysis.traces.methods import written_name as name_of_member
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.diagnostics.facts import Link, LoadedModule, RawFrame, Reading, Step
from clrscope.handlers.diagnostics.report import one_line
from clrscope.handlers.metadata.pdb import SequencePoint
from clrscope.handlers.metadata.schema import TableId, row_of, table_of
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.source.documents import NoSourceError, SourceFiles
from clrscope.handlers.source.original import original_source
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.known import FRAMEWORK_KEYS
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.made_names import written_name
from clrscope.handlers.types.members import Member, MemberKind, MethodDef
from clrscope.handlers.types.references import methods_named

_FRAMES_SHOWN = 8
_HOPS_SHOWN = 7
_ASYNC_MAIN_WRAPPER = ".<Main>"
_FRAMEWORK_FOLDER = re.compile(r"[\\/]shared[\\/]Microsoft\.[\w.]+\.App[\\/]")
_NAMESPACE = re.compile(r"(?<![\w+])(?:\w+\.)+(?=\w)")
_ASYNC_BOX = re.compile(r".*StateMachineBox<(.+)>")
_STORED_NAME = re.compile(r"<(\w+)>(?:k__BackingField|P|5__\d+)")
"""The field behind a property, a primary constructor's parameter or an async method's local."""
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>")
_LOCK_STATEMENT = re.compile(r"[\s{]*lock\s*\(")
_PLUMBING = re.compile(r"System\.(Collections\.|(Multicast)?Delegate$|Threading\.)")


class Place(NamedTuple):
    name: str
    is_user: bool
    where: str = ""
    """`File.cs:12`, if it is known."""
    assembly: Assembly | None = None
    point: SequencePoint | None = None

    def __str__(self) -> str:
        return f"{self.name} ({self.where})" if self.where else self.name


class _Origin(NamedTuple):
    is_user: bool
    assembly: Assembly | None = None
    """Only for the user's code, and only if the file is the build that ran."""
    problem: str | None = None


def type_text(name: str) -> str:
    """Only the outermost type keeps its namespace."""
    if box := _ASYNC_BOX.fullmatch(name):
        return f"pending call of {written_name(box[1].replace('+', '.') + '.MoveNext')}"
    name = re.sub(r"\+<>c(__DisplayClass[\d_]+)?", " (closure)", name)
    head, bracket, arguments = name.partition("<")
    return one_line((head + bracket + _NAMESPACE.sub("", arguments)).replace("+", "."), 160)


def short_type(name: str) -> str:
    return type_text(_NAMESPACE.sub("", name))


class Code:
    def __init__(self, reading: Reading[Any], context: Context) -> None:
        self._reading = reading
        self._context = context
        self._files = SourceFiles(context.services, context.monitor, may_fetch=False)
        self._origins: dict[int, _Origin] = {}
        self._places: dict[int, Place] = {}
        self._source_problems: dict[str, None] = {}

    def notes(self) -> list[str]:
        """Why lines or statements are missing. Ask last."""
        problems = [each.problem for each in self._origins.values() if each.problem]
        return [*problems[:2], *list(self._source_problems)[:1]]

    def is_user(self, module: int) -> bool:
        return module >= 0 and self._origin(module).is_user

    def raw_name(self, frame: int) -> str:
        return self._reading.frames[frame].name

    def identity(self, stack: Sequence[int]) -> tuple[tuple[str, int], ...]:
        """The same in every reading of one process."""
        return tuple((self._reading.frames[each].name, self._reading.frames[each].offset) for each in stack)

    def place(self, frame: int) -> Place:
        if frame not in self._places:
            self._places[frame] = self._find_place(self._reading.frames[frame])
        return self._places[frame]

    def user_place(self, stack: Sequence[int]) -> Place | None:
        """The innermost."""
        return next((each for each in map(self.place, stack) if each.is_user), None)

    def site(self, stack: Sequence[int]) -> str:
        """The innermost frame of the user's or, with none, the one that says most."""
        places = [self.place(each) for each in stack]
        telling = (each for each in places if not each.name.startswith(("System.Threading.", "System.Runtime.")))
        return str(self.user_place(stack) or next(telling, places[-1] if places else "native code"))

    def stack_lines(self, stack: Sequence[int], most: int = _FRAMES_SHOWN, statements: int = 1) -> list[str]:
        """The user's frames, the innermost with its statement and with the library method that it called."""
        places = [self.place(each) for each in stack]
        first = next((index for index, each in enumerate(places) if each.is_user), None)
        if first is None:
            return [f"  {self.site(stack)}"]
        lines = [f"  {places[first - 1].name}"] if first else []
        runs = [(each, len(list(run))) for each, run in itertools.groupby(p for p in places[first:] if p.is_user)]
        for index, (place, repeats) in enumerate(runs[:most]):
            text = self.with_statement(place) if index < statements else str(place)
            lines.append(f"  {f'{repeats} × ' * (repeats > 1)}{text}")
        return lines + [f"  … {len(runs) - most} more"] * (len(runs) > most)

    def with_statement(self, place: Place) -> str:
        lines = self._source_lines(place)
        return f"{place}: {one_line(lines[place.point.line - 1], 140)}" if lines and place.point else str(place)

    def correct_lock_statement(self, stack: Sequence[int]) -> None:
        """The compiler gives a `lock` on a System.Threading.Lock no line, so it would count as the statement before."""
        index = next((index for index, each in enumerate(stack) if self.place(each).is_user), 0)
        if not (index and self.raw_name(stack[index - 1]).startswith("System.Threading.Lock.")):
            return
        frame, place = self._reading.frames[stack[index]], self.place(stack[index])
        if not (place.assembly and (point := place.point) and (lines := self._source_lines(place))):
            return
        if ".Enter" in "".join(lines[point.line - 1 : point.end_line]):
            return
        # Nested ones share that statement, so they are counted.
        sites = sites_in(place.assembly.method_at(row := row_of(frame.token)), [])
        calls = (each for each in sites if each.method_row == row and each.opcode.name in ("call", "callvirt"))
        passed = sum(point.offset <= each.offset < frame.offset and each.member.name == "EnterScope" for each in calls)
        following = [lines[point.end_line - 1][point.end_column - 1 :], *lines[point.end_line :]]
        locks = (point.end_line + number for number, line in enumerate(following) if _LOCK_STATEMENT.match(line))
        if line := next(itertools.islice(locks, passed, None), None):
            where = self._where(point.document.path, line)
            self._places[stack[index]] = place._replace(where=where, point=point._replace(line=line))

    def subscriptions(self, link: Link, module: int) -> list[Place]:
        """If the link is an event, where that module or the event's own adds a handler to it."""
        event = self._member(link, link.name) if link.kind in ("static", "field") else None
        if not event or event.kind != MemberKind.EVENT:
            return []
        places = []
        for assembly in dict.fromkeys(filter(None, (self._origin(module).assembly, event.assembly))):
            with falling_back(ToolError):
                owner = assembly.resolve(event.declaring_type.name)
                adders = methods_named(owner, f"add_{link.name}") if owner else []
                places += [self._place_in(each.method, each.offset) for each in sites_of_members(assembly, adders)]
        return places

    def _source_lines(self, place: Place) -> list[str] | None:
        if not (place.assembly and place.point and (pdb := place.assembly.symbols.pdb)):
            return None
        try:
            lines = self._files.get(pdb, place.point.document, place.assembly.path).text.split("\n")
        except NoSourceError as error:
            self._source_problems[str(error)] = None
            return None
        return lines if place.point.end_line <= len(lines) else None

    def holder(self, steps: Sequence[Step]) -> Link:
        """Of the links on a way from a root, the last that the user would recognise."""
        links = [each.link for each in reversed(steps)]
        own = (each for each in links[:_HOPS_SHOWN] if self.is_user_link(each))
        named = (each for each in links if each.kind == "field" and not _PLUMBING.match(each.owner))
        return next(own, None) or next(named, links[-1])

    def is_user_link(self, link: Link) -> bool:
        return self.place(link.token).is_user if link.kind == "local" else self.is_user(link.module)

    def link_text(self, link: Link, *, located: bool = False) -> str:
        if link.kind == "local":
            return f"a local of {self.place(link.token).name}"
        if link.kind == "handle":
            return f"a root of the runtime ({link.name})"
        if link.kind in ("element", "dependent"):
            return "an element" if link.kind == "element" else "a ConditionalWeakTable"
        stored = _STORED_NAME.fullmatch(link.name)
        name = "this" if link.name == "<>4__this" else stored[1] if stored else link.name
        member = self._member(link, name)
        owner = type_text(link.owner) if self.is_user(link.module) else short_type(link.owner)
        words = ["static"] * (link.kind == "static") + ["event"] * bool(member and member.kind == MemberKind.EVENT)
        text = " ".join([*words, f"{written_name(owner + '.MoveNext').removesuffix('.MoveNext')}.{name}"])
        if member and located:
            with falling_back(NoSourceError):
                cut = original_source(member, self._files)
                naming = (n for n, line in enumerate(cut.text.split("\n")) if name in line and "///" not in line)
                return f"{text} ({self._where(cut.file.path, cut.first_line + next(naming, 0))})"
        return text

    def route_text(self, steps: Sequence[Step]) -> str:
        """A long way loses the libraries' fields in its middle."""
        links = [each.link for each in steps if each.link.kind != "element"]
        ends = {0, *range(len(links) - 3, len(links))}
        is_short = len(links) <= _HOPS_SHOWN
        hops = (
            self.link_text(link) if is_short or index in ends or self.is_user_link(link) else "…"
            for index, link in enumerate(links)
        )
        return " → ".join([*(hop for hop, _ in itertools.groupby(hops)), short_type(steps[-1].type.name)])

    def _member(self, link: Link, name: str) -> Member | None:
        """The event or property that a field stands behind, or the field."""
        if assembly := self._origin(link.module).assembly:
            with falling_back(ToolError):
                field = assembly.member_at(link.token)
                owner = field.declaring_type
                fronts = [*owner.members_called(TableId.Event, name), *owner.members_called(TableId.Property, name)]
                return None if owner.is_compiler_made else next(iter(fronts), field)
        return None

    def _origin(self, module: int) -> _Origin:
        if module not in self._origins:
            self._origins[module] = self._find_origin(self._reading.modules[module])
        return self._origins[module]

    def _find_origin(self, module: LoadedModule) -> _Origin:
        """The user's code is what is not .NET's own, nor a signed library with no PDB beside it."""
        name = PureWindowsPath(module.path).name
        if _FRAMEWORK_FOLDER.search(module.path) or not name.lower().endswith((".dll", ".exe")):
            return _Origin(False)
        for path in self._candidates(module.path, name):
            with falling_back(ToolError, OSError):
                assembly = self._context.services.get(Library).scope(path).primary
                key = assembly.module.identity.public_key_token
                if key in FRAMEWORK_KEYS or (key and not is_file(path.with_suffix(".pdb"))):
                    return _Origin(False)
                pdb = assembly.symbols.pdb
                if pdb is None:
                    return _Origin(True, problem=assembly.symbols.problem)
                if module.pdb_id and module.pdb_id.bytes_le != pdb.id[:16]:
                    problem = f"{name} was rebuilt after the process loaded it, so its frames have no lines."
                    return _Origin(True, problem=f"{problem} Restart the program for those.")
                return _Origin(True, assembly)
        is_user = not name.startswith(("System.", "Microsoft."))
        return _Origin(is_user, problem=f"{module.path} is not here, so its frames have no lines." if is_user else None)

    def _candidates(self, recorded: str, name: str) -> Iterator[Path]:
        """A dump may come from another machine. A network path is never opened."""
        original = [] if re.match(r"[\\/]{2}", recorded) else [Path(recorded)]
        elsewhere = [folder / name for folder in self._context.services.options.search_roots]
        return (path for path in (*original, *elsewhere) if path.is_absolute() and is_file(path))

    def _find_place(self, frame: RawFrame) -> Place:
        origin = self._origin(frame.module)
        is_user = origin.is_user and not frame.name.endswith(_ASYNC_MAIN_WRAPPER)
        if is_user and (assembly := origin.assembly):
            with falling_back(ToolError):
                return self._place_in(*_method_and_offset(assembly, frame))
        return Place(one_line(written_name(_TYPE_ARGUMENTS.sub("", frame.name).replace("+", "."))), is_user)

    def _place_in(self, method: MethodDef, offset: int) -> Place:
        member, part = written_member(method)
        name = name_of_member(member) + (f" [{part}]" if part else "")
        pdb = method.assembly.symbols.pdb
        if pdb and offset >= 0 and (point := pdb.point_at(method.row, offset)):
            return Place(name, True, self._where(point.document.path, point.line), method.assembly, point)
        # In a prologue, or with no map of the native code.
        start = pdb and next((each for each in pdb.sequence_points(method.row) if not each.is_hidden), None)
        return Place(name, True, f"from {self._where(start.document.path, start.line)}" if start else "")

    def _where(self, file: str, line: int) -> str:
        root = self._context.services.options.workspace_root
        return f"{Path(file).relative_to(root).as_posix() if Path(file).is_relative_to(root) else file}:{line}"


def _method_and_offset(assembly: Assembly, frame: RawFrame) -> tuple[MethodDef, int]:
    if table_of(frame.token) == TableId.MethodDef:
        return assembly.method_at(row_of(frame.token)), frame.offset
    methods = assembly.type_at(row_of(frame.token)).methods
    move_next = next((each for each in methods if each.name == "MoveNext"), methods[0])
    offset = await_offset(move_next, frame.offset)
    return move_next, -1 if offset is None else offset
