"""The assemblies of a debugged program: the user's own, and every module that it has loaded."""

import re
from collections.abc import Iterator
from pathlib import Path

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import is_file
from clrscope.handlers.base.limits import MAX_NESTING
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.metadata.module import Module
from clrscope.handlers.metadata.opening import assemblies_in
from clrscope.handlers.metadata.typesigs import TypeName
from clrscope.handlers.projects.runtime_files import deps_path, read_deps
from clrscope.handlers.types.assembly import Assembly
from clrscope.handlers.types.definitions import TypeDef
from clrscope.handlers.types.library import Library
from clrscope.handlers.types.name_query import TypeQuery, matching_names
from clrscope.handlers.types.scope import Scope

CORE_LIBRARY = "System.Private.CoreLib"
_DISABLE_OPTIMIZATIONS = 0x100
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<((?:<>|[^<>])*)>")


class ProgramCode:
    """Methods that read metadata block, so call them in a thread."""

    def __init__(self, library: Library, main: Path | None) -> None:
        self.main = main
        self.loaded: dict[Path, bool] = {}
        """Whether the debugger found symbols, for each loaded module."""
        self.module_ids: dict[Path, str] = {}
        """The MVID of each loaded module, as the runtime has it."""
        self._library = library
        self._modules: dict[Path, Module] = {}
        self._on_disk: dict[Path, Module] = {}
        # As the runtime will report them, or one file would be read as two.
        self._expected = list(_built_with(main.parent.resolve() / main.name)) if main else []
        self._assemblies: dict[Path, Assembly | None] = {}
        self._types: dict[str, TypeDef] = {}

    def assembly(self, path: Path) -> Assembly | None:
        """As it was when first read, which a rebuild under the running program must not change."""
        if path not in self._assemblies:
            try:
                # Every session needs the core library, so it is worth a place among the recently used.
                is_kept = path.stem == CORE_LIBRARY
                scope = self._library.scope(path) if is_kept else Scope(path, (), self._module)
                self._assemblies[path] = scope.primary
            except ToolError:
                self._assemblies[path] = None
        return self._assemblies[path]

    def _module(self, path: Path) -> Module:
        """One for each file, so that a member is the same whichever assembly leads to it."""
        if path not in self._modules:
            self._modules.setdefault(path, self._library.module(path))
        return self._modules[path]

    def own_scope(self) -> Scope:
        """For a search that follows values from one of `own_assemblies` into another."""
        paths = [each.path for each in self.own_assemblies()]
        if not paths:
            raise ToolError(ErrorCode.TYPE_NOT_FOUND, "No assembly with symbols is loaded yet.")
        return Scope(paths[0], paths[1:], self._module)

    def is_running(self, assembly: Assembly) -> bool:
        """False for a file of another build than the loaded one."""
        return str(assembly.module.mvid) in list(self.module_ids.values())

    def stale_modules(self) -> list[Path]:
        """The program's own modules whose file now holds another build."""
        own = {path.name for path in self.own_paths()}
        stale = []
        for path, module_id in list(self.module_ids.items()):
            # A file that is missing or half written, as during a build, proves nothing yet.
            with falling_back(ToolError, OSError):
                if path.name in own and self._id_on_disk(path) != module_id:
                    stale.append(path)
        return stale

    def _id_on_disk(self, path: Path) -> str:
        self._on_disk[path] = self._library.module(path)  # Held, so that it is read again only when it changes.
        return str(self._on_disk[path].mvid)

    def own_paths(self) -> list[Path]:
        with_symbols = [path for path, has_symbols in list(self.loaded.items()) if has_symbols]
        names = {path.name for path in with_symbols}
        return [*with_symbols, *(path for path in self._expected if path.name not in names)]

    def own_assemblies(self) -> list[Assembly]:
        """Those built with the program, loaded yet or not, and any other that was loaded with symbols."""
        return [assembly for path in self.own_paths() if (assembly := self.assembly(path))]

    def is_own(self, assembly: Assembly) -> bool:
        return assembly.path in self.own_paths()

    def is_plug_in(self, module: str) -> bool:
        """Whether a module of this file name is known not to have been built with the program."""
        return self.main is not None and all(path.name != module for path in self._expected)

    def mentions(self, name: str) -> bool:
        """A quick test, which a longer name with that ending also passes."""
        return any(f"{name}\0".encode() in each.module.heaps.strings for each in self.own_assemblies())

    def is_loaded(self, path: Path) -> bool:
        # By name, since the runtime reports paths with their links resolved.
        return any(each.name == path.name for each in list(self.loaded))

    def has_optimised_main(self) -> bool:
        main = self.assembly(self.main) if self.main else None
        return main is not None and is_optimised(main)

    def _likely_homes(self, name: str) -> Iterator[Assembly]:
        """Every assembly, the likeliest first, so that few are opened. Never a reference assembly."""
        own = self.own_paths()

        def distance(path: Path) -> tuple[bool, int]:
            shared = [part for part, other in zip(path.stem.split("."), name.split("."), strict=False) if part == other]
            return path.stem != CORE_LIBRARY, -len(shared)

        others = sorted((path for path in list(self.loaded) if path not in own), key=distance)
        return filter(None, map(self.assembly, [*own, *others]))

    def type_named(self, printed: str) -> TypeDef | None:
        """For a type's name as netcoredbg prints it, or as reflection does."""
        name = definition_name(printed)
        if name not in self._types:
            for assembly in self._likely_homes(name):
                if row := assembly.module.type_rows_by_dotted_name.get(name):
                    return self._types.setdefault(name, assembly.type_at(row))
        return self._types.get(name)

    def types_like(self, text: str) -> list[TypeName]:
        """For a name that a person typed: the matches in the first assembly that has any."""
        query = TypeQuery.parse(text, case_sensitive=True)
        for assembly in self._likely_homes(text):
            if names := [name for _, name in matching_names(assembly.module, query)]:
                return names
        return []

    def lineage(self, printed: str) -> list[TypeDef]:
        """The type and then its bases, as far as they are found."""
        chain: list[TypeDef] = []
        current = self.type_named(printed)
        while current and len(chain) < MAX_NESTING:
            chain.append(current)
            current = self.type_named(current.base_type.name.full) if current.base_type else None
        return chain


def is_optimised(assembly: Assembly) -> bool:
    attribute = assembly.attribute("System.Diagnostics.DebuggableAttribute")
    values = attribute.values() if attribute else []
    if len(values) == 2:
        return not values[1]
    return not (values and isinstance(values[0], int) and values[0] & _DISABLE_OPTIMIZATIONS)


def definition_name(printed: str) -> str:
    """``Ns.Box`1.Label`` for `Ns.Box<int>.Label`."""
    name, count = re.sub(r"\[,*\]", "", printed).replace("+", "."), 1
    while count:
        name, count = _TYPE_ARGUMENTS.subn(lambda match: f"`{match[1].count(',') + 1}", name)
    return name


def _built_with(main: Path) -> Iterator[Path]:
    """The assembly, and those beside it that have a PDB or come from a project."""
    projects: set[str] = set()
    with falling_back(ToolError):
        projects = {library.name for library in read_deps(deps_path(main)).libraries if library.type == "project"}
    yield main
    for path in assemblies_in(main.parent):
        if path != main and path.suffix == ".dll" and (path.stem in projects or is_file(path.with_suffix(".pdb"))):
            yield path
