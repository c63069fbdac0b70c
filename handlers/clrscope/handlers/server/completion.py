"""Values for the variables of prompts and resource templates."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import is_folder, list_folder
from clrscope.handlers.base.monitor import Monitor
from clrscope.handlers.base.services import Services
from clrscope.handlers.calls.catalogue import Variable
from clrscope.handlers.metadata.opening import ASSEMBLY_SUFFIXES
from clrscope.handlers.projects.nuget_cache import package_ids, package_versions
from clrscope.handlers.resolve.assemblies import locate_assembly
from clrscope.handlers.resolve.context import Context
from clrscope.handlers.resolve.projects import PROJECT_SUFFIXES
from clrscope.handlers.resolve.types import find_type
from clrscope.handlers.server.arguments import normalise
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.docs.files import doc_files
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.surface import declared_members

_PATH = {"type": "string", "path": True}


def complete(
    services: Services, variables: Mapping[str, Variable], name: str, typed: str, others: Mapping[str, str]
) -> list[str]:
    """Best first. Empty when the other variables do not yet name anything real."""
    given = {variable["complete"]: others[key] for key, variable in variables.items() if others.get(key)}
    try:
        return _Completer(services, given).values(variables[name]["complete"], typed)
    except (ToolError, OSError):
        return []


def _matching(values: Iterable[str], typed: str) -> list[str]:
    """Those that start with the text, then those where a dotted part does, then those that hold it."""
    text = typed.lower()
    holding = [value for value in dict.fromkeys(values) if text in value.lower()]
    return sorted(holding, key=lambda value: (not value.lower().startswith(text), f".{text}" not in value.lower()))


class _Completer:
    def __init__(self, services: Services, given: Mapping[str, str]) -> None:
        self._services = services
        self._given = given
        """The values of the other variables, by what they complete as."""

    def values(self, kind: str, typed: str) -> list[str]:
        if kind == "assemblyList":
            done, comma, last = typed.rpartition(",")
            return [done + comma + path for path in self.values("assembly", last.strip())]
        if kind in ("assembly", "program"):
            return self._paths(typed, ASSEMBLY_SUFFIXES + (PROJECT_SUFFIXES if kind == "program" else ()))
        sources: dict[str, Callable[[], Iterable[str]]] = {
            "type": self._types,
            "member": self._members,
            "docId": lambda: (key for file in doc_files(self._assembly()) for key in file.entries),
            "package": package_ids,
            "version": lambda: package_versions(self._given.get("package", "")),
            "nothing": list,
        }
        return _matching(sources[kind](), typed)

    def _paths(self, typed: str, suffixes: tuple[str, ...]) -> list[str]:
        recent = _matching(map(str, self._services.get(Library).recent_paths()), typed)
        start = typed.replace("\\", "/").rpartition("/")[2]
        folder = typed.removesuffix(start)
        entries = [
            path for path in list_folder(Path(normalise(folder, _PATH))) if path.name.lower().startswith(start.lower())
        ]
        files = [folder + path.name for path in entries if path.name.lower().endswith(suffixes) and not is_folder(path)]
        folders = [
            folder + path.name + os.sep for path in entries if is_folder(path) and (start or path.name[0] != ".")
        ]
        return list(dict.fromkeys([*recent, *files, *folders]))

    def _assembly(self) -> Assembly:
        path = locate_assembly(normalise(self._given.get("assembly", ""), _PATH), Context(self._services, Monitor()))
        return self._services.get(Library).scope(path).primary

    def _types(self) -> list[str]:
        assembly = self._assembly()
        return sorted([*(each.name.full for each in assembly.public_types), *assembly.module.forwarders])

    def _members(self) -> list[str]:
        definition = find_type(self._assembly(), self._given.get("type", ""))
        return [
            each.name for each in sorted(declared_members(definition), key=lambda each: (each.access.rank, each.name))
        ]
