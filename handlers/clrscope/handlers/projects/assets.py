"""project.assets.json: what a restore resolved, for each target framework and runtime."""

from pathlib import Path
from typing import Any, NamedTuple

from clrscope.handlers.base.errors import ErrorCode, ToolError
from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.projects.documents import malformed, object_at, read_json, text_at
from clrscope.handlers.projects.libraries import ResolvedLibrary, read_libraries
from clrscope.handlers.projects.monikers import Moniker, parse_moniker

ASSETS_NAME = "project.assets.json"


class Target(NamedTuple):
    key: str
    """As in the file, such as `.NETFramework,Version=v4.8/win-x64`."""
    framework: str
    """As the project spells it."""
    moniker: Moniker | None
    runtime: str | None

    @property
    def name(self) -> str:
        return f"{self.framework}/{self.runtime}" if self.runtime else self.framework


class Assets:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._document = read_json(path, ErrorCode.INVALID_ASSETS_FILE)
            if not object_at(self._document, "targets"):
                raise malformed(
                    path, None, "it lists no targets, so no restore completed", ErrorCode.INVALID_ASSETS_FILE
                )
        except ToolError as error:
            error.details = {"assetsPath": str(path), **(error.details or {})}
            raise
        restore = object_at(self._document, "project", "restore")
        self.project_name = text_at(restore, "projectName")
        self.project_path = text_at(restore, "projectPath")
        self.package_folders = [Path(folder) for folder in object_at(self._document, "packageFolders")]
        self.targets = [self._target(key) for key in object_at(self._document, "targets")]

    def _target(self, key: str) -> Target:
        name, _, runtime = key.partition("/")
        declared = self._declared(name)
        moniker = parse_moniker(text_at(declared, "framework") or name)
        framework = text_at(declared, "targetAlias") or (moniker.short_name if moniker else name)
        return Target(key, framework, moniker, runtime or None)

    def _declared(self, name: str) -> dict[str, Any]:
        """The project's own section for a framework, which may be spelled another way there."""
        frameworks, moniker = object_at(self._document, "project", "frameworks"), parse_moniker(name)
        same = (each for each in frameworks if moniker and parse_moniker(each) == moniker)
        return object_at(frameworks, name if name in frameworks else next(same, name))

    def matching(self, framework: str) -> list[Target]:
        """The targets of that framework, those with no runtime first. `net8.0` finds `net8.0-windows` if it must."""
        wanted = parse_moniker(framework)
        found = [each for each in self.targets if each.framework.lower() == framework.strip().lower()]
        for compared in (len(Moniker._fields), 3, 2):
            if wanted and not found and (compared > 2 or not wanted.platform):
                found = [each for each in self.targets if each.moniker and each.moniker[:compared] == wanted[:compared]]
        return sorted(found, key=lambda target: target.runtime is not None)

    def libraries(self, target: Target) -> list[ResolvedLibrary]:
        return read_libraries(self._document, target.key)

    def direct_dependencies(self, target: Target) -> dict[str, str | None]:
        """Packages with the range that was asked for, then referenced projects with none."""
        name = target.key.partition("/")[0]
        packages = object_at(self._declared(name), "dependencies")
        direct = {package: text_at(entry, "version") for package, entry in packages.items()}
        seen = {package.lower() for package in direct}
        for group, entries in object_at(self._document, "projectFileDependencyGroups").items():
            if group == name and isinstance(entries, list):
                names = (str(entry).partition(" >= ")[0] for entry in entries)
                direct |= {each: None for each in names if each.partition(" ")[0].lower() not in seen}
        return direct

    def own_packages(self, target: Target) -> set[str]:
        """The lower-case ids that the project asks for, without those that the SDK adds."""
        packages = object_at(self._declared(target.key.partition("/")[0]), "dependencies")
        return {name.lower() for name, entry in packages.items() if not object_at(entry).get("autoReferenced")}

    def framework_references(self, target: Target) -> list[str]:
        return list(object_at(self._declared(target.key.partition("/")[0]), "frameworkReferences"))

    @property
    def errors(self) -> list[str]:
        """Why the restore failed, if it did. The file then lacks some packages."""
        logs = self._document.get("logs")
        failures = (each for each in (logs if isinstance(logs, list) else ()) if text_at(each, "level") == "Error")
        return list(dict.fromkeys(f"{text_at(each, 'code')}: {text_at(each, 'message')}" for each in failures))


def find_assets_file(assembly: Path, watch: Watch) -> Path | None:
    """The restore output of the project whose bin/ or obj/ folder holds the assembly."""
    for child, folder in zip((assembly, *assembly.parents), assembly.parents, strict=False):
        if folder.name.lower() in ("bin", "obj"):
            # The second place is that of the artifacts layout: artifacts/obj/<project>/.
            for place in (folder.parent / "obj", folder.parent / "obj" / child.name):
                if is_file(watch.add(place / ASSETS_NAME)):
                    return place / ASSETS_NAME
    return None
