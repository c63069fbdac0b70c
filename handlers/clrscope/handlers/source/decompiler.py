"""Decompiles types and members, and remembers the text so that later pages cost nothing."""

import itertools
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.base.settings import number_variable
from clrscope.handlers.metadata.blobs import MalformedError
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.source.ilspy.process import Worker, WorkerStoppedError
from clrscope.handlers.source.ownership import with_nested
from clrscope.handlers.toolchain.ilspy import fetch_engine, require_runtime
from clrscope.handlers.toolchain.processes import Programs
from clrscope.handlers.types.csharp.type_text import full_name
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.extension_blocks import block_of, implementation_of, owner_of
from clrscope.handlers.types.members import AccessorOwner, Member, MethodDef
from clrscope.handlers.types.scope import Scope
from clrscope.handlers.types.surface import is_listed

_START_SECONDS = 60
_DEFAULT_SECONDS = 120
_MAX_CHARS_KEPT = 16_000_000


class _View(NamedTuple):
    """What the worker needs to know of a scope. A scope is replaced when one of its files changes."""

    number: int
    references: dict[str, str]


class Decompiler:
    def __init__(self, services: Services) -> None:
        self._programs = services.get(Programs)
        self._worker: Worker | None = None
        self._turn = threading.Lock()
        self._views: WeakKeyDictionary[Scope, _View] = WeakKeyDictionary()
        self._view_numbers = itertools.count()
        self._texts: LRUCache[tuple[int, Path, int], str] = LRUCache(
            _MAX_CHARS_KEPT, getsizeof=lambda text: min(len(text), _MAX_CHARS_KEPT)
        )

    def decompile(self, target: TypeDef | Member, monitor: Monitor) -> str:
        """Blocks, and fetches the engine if this is its first use."""
        if isinstance(target, MethodDef):
            target = target.accessor_of or target  # Alone, an accessor comes out with no head.
        while not self._turn.acquire(timeout=0.05):
            monitor.check()
        try:
            view = self._view(target.assembly.scope)
            key = (view.number, target.assembly.path, target.token)
            text = self._texts[key] = self._texts.get(key) or self._run(target, view, monitor)
            return text
        finally:
            self._turn.release()

    def close(self) -> None:
        if self._worker:
            self._worker.end()

    def _view(self, scope: Scope) -> _View:
        if scope not in self._views:
            in_folders = (path for folder in scope.search_folders for path in assemblies_in(folder))
            references: dict[str, str] = {}
            for path in (*scope.paths, *in_folders):
                references.setdefault(path.stem.lower(), str(path))
            self._views[scope] = _View(next(self._view_numbers), references)
        return self._views[scope]

    def _run(self, target: TypeDef | Member, view: _View, monitor: Monitor) -> str:
        assembly, name = target.assembly, _name(target)
        request = {
            "view": view.number,
            "path": str(assembly.path),
            "mvid": str(assembly.module.mvid),
            "references": view.references,
            "tokens": _tokens(target),
            "initialisers": _initialisers(target),
            "local_names": dict(_local_names(target)),
        }
        worker = self._running_worker(monitor)
        worker.send(request)
        monitor.report(0, None, f"Decompiling {name}")
        try:
            answer = worker.receive(number_variable("DECOMPILER_TIMEOUT", _DEFAULT_SECONDS), monitor)
        except WorkerStoppedError as error:
            raise ToolError(
                ErrorCode.DECOMPILATION_FAILED,
                f"The decompiler {error}, while it worked on {name}.",
                suggestion="The next call starts a new one. If it happens again, ask for one member or read its IL.",
            ) from None
        if answer.get("changed"):
            raise ToolError(ErrorCode.FILE_CHANGED, f"{assembly.path} was rebuilt during the call.")
        if "error" in answer:
            raise ToolError(ErrorCode.DECOMPILATION_FAILED, f"ILSpy could not decompile {name}. {answer['error']}")
        for path in answer["read"]:
            assembly.scope.watch.add(Path(path))
        return str(answer["text"]).replace("\r\n", "\n").strip("\n")

    def _running_worker(self, monitor: Monitor) -> Worker:
        if self._worker and self._worker.is_running:
            return self._worker
        self.close()
        runtime = require_runtime()
        engine = fetch_engine(self._programs, monitor)
        greeting: dict[str, Any]
        try:
            worker = self._worker = Worker(engine.path, runtime)
            greeting = worker.receive(_START_SECONDS, monitor)
        except (WorkerStoppedError, OSError) as error:
            greeting = {"error": f"The worker failed: {error}."}
        if "error" in greeting:
            self.close()
            message = f"{engine.path} did not load as ILSpy's engine in .NET {runtime.name}. {greeting['error']}"
            raise ToolError(ErrorCode.DECOMPILER_UNAVAILABLE, message)
        return worker


def _name(target: TypeDef | Member) -> str:
    if isinstance(target, TypeDef):
        return full_name(target.signature)
    return f"{full_name(owner_of(target).signature)}.{target.name}"


def _tokens(target: TypeDef | Member) -> list[int]:
    """A member of an extension block is a stub. Static methods of the enclosing class hold its code."""
    if isinstance(target, AccessorOwner) and block_of(target):
        return [implementation_of(accessor).token for accessor in target.accessors.values()]
    return [implementation_of(target).token if isinstance(target, MethodDef) else target.token]


def _initialisers(target: TypeDef | Member) -> list[int]:
    """To show one initial value, ILSpy needs the constructors and every other member that they initialise."""
    if isinstance(target, TypeDef | MethodDef):
        return []
    owner = target.declaring_type
    fields = {field.name for field in owner.fields if field.is_static == target.is_static and not field.constant}
    members: list[Member] = [*owner.fields, *owner.properties, *owner.events]
    stored = [each for each in members if is_listed(each) and {each.name, f"<{each.name}>k__BackingField"} & fields]
    constructors = [method for method in owner.methods if method.name == (".cctor" if target.is_static else ".ctor")]
    return [each.token for each in (*stored, *constructors) if each != target] if target in stored else []


def _local_names(target: TypeDef | Member) -> Iterator[tuple[int, dict[int, str]]]:
    pdb = target.assembly.symbols.pdb
    if pdb is None:
        return
    with falling_back(MalformedError):  # ILSpy makes up the names that are missing.
        for definition in with_nested(target if isinstance(target, TypeDef) else owner_of(target)):
            for method in definition.methods:
                if names := {each.slot: each.name for each in pdb.local_variables(method.row) if not each.is_hidden}:
                    yield method.row, names
