"""One project, from its XML, its restore and its outputs. None of its code runs."""

from pathlib import Path
from typing import NamedTuple

from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.base.lazy import lazy
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.projects.assets import ASSETS_NAME, Assets
from clrscope.handlers.projects.documents import read_text
from clrscope.handlers.projects.libraries import ResolvedLibrary
from clrscope.handlers.projects.monikers import modern_first, nearest_framework
from clrscope.handlers.projects.msbuild.evaluator import framework_of
from clrscope.handlers.projects.msbuild.snapshot import Snapshot, split_list
from clrscope.handlers.projects.msbuild.xml_reader import read_project_xml
from clrscope.handlers.projects.paths import written_path
from clrscope.handlers.projects.workspace.builds import Build, builds_under, newest_of_each_framework, recorded_builds
from clrscope.handlers.projects.workspace.sources import BuiltSources, SourceRules

_TEST_PACKAGES = ("microsoft.net.test.sdk", "xunit", "xunit.v3", "nunit", "mstest", "mstest.testframework", "tunit")
_WEB_SDK = "microsoft.net.sdk.web"


class Restore(NamedTuple):
    """What NuGet chose for one target framework."""

    packages: list[ResolvedLibrary]
    direct: dict[str, str]
    """The range of each that the project itself asks for, by lower-case name."""
    package_folders: list[Path]
    shared_frameworks: list[str]
    errors: list[str]

    def assemblies(self, package: ResolvedLibrary) -> list[Path]:
        """Those with code, where the package also has reference assemblies."""
        by_name = {name.rpartition("/")[2]: name for name in (*package.compile, *package.runtime)}
        return package.files(list(by_name.values()), self.package_folders)


class Project:
    """Out of date once `watch` is. Editing a source file does not make it so."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.stem
        self.watch = Watch()
        self.problem: str | None = None
        """Why its XML cannot be read. Its last build and restore still answer."""
        self._sources: dict[Path, BuiltSources] = {}
        outer = self._evaluate({})
        self.frameworks = split_list(framework_of(outer) or outer.get("TargetFrameworks"))
        self.assets_path = self.watch.add(self._find_assets(outer))
        self.builds = newest_of_each_framework(self._find_builds(outer))
        """The newest for each target framework."""
        self.build = self._choose_build()
        """The one that answers. None if it was never built."""
        built = self.build.framework if self.build else None
        self.framework = built if built in self.frameworks else next(iter(modern_first(self.frameworks)), built)
        is_chosen = outer.get("TargetFramework") or not (self.framework and outer.get("TargetFrameworks"))
        self._snapshot = outer if is_chosen else self._evaluate({"TargetFramework": self.framework or ""})
        self.file_name = self.build.path.name if self.build else self._file_name(self._snapshot)
        linked = {
            written_path(path.parent, each.identity): each.get("ReferenceOutputAssembly").lower() != "false"
            for each in self._snapshot.items_of("ProjectReference")
        }
        self.references = list(linked)
        """Project files."""
        self.build_tools = {file for file, is_library in linked.items() if not is_library}
        """The references whose code it cannot use, such as analyzers and generators."""

    def _evaluate(self, settings: dict[str, str]) -> Snapshot:
        try:
            return read_project_xml(self.path, settings, self.watch)
        except ToolError as error:
            self.problem = error.message
            return Snapshot({}, {})

    def _file_name(self, snapshot: Snapshot) -> str:
        return snapshot.get("TargetFileName") or f"{self.name}.dll"

    def _find_assets(self, snapshot: Snapshot) -> Path:
        declared = written_path(self.path.parent, snapshot.get("ProjectAssetsFile") or f"obj/{ASSETS_NAME}")
        if is_file(self.watch.add(declared)):
            return declared
        return next((each for each in usual_assets_places(self.path) if is_file(self.watch.add(each))), declared)

    def _find_builds(self, snapshot: Snapshot) -> list[Build]:
        folder, name = self.path.parent, self._file_name(snapshot)
        declared = (snapshot.get(each) for each in ("BaseIntermediateOutputPath", "IntermediateOutputPath"))
        places = dict.fromkeys([self.assets_path.parent, *(written_path(folder, each) for each in declared if each)])
        if recorded := [each for obj in places for each in recorded_builds(self.path, obj, name, self.watch)]:
            return recorded
        outputs = dict.fromkeys([folder / "bin", written_path(folder, snapshot.get("TargetDir") or "bin")])
        return [each for output in outputs for each in builds_under(output, name, self.watch)]

    def _choose_build(self) -> Build | None:
        """One `dotnet build` writes every framework. Of those made from the newest sources, the most modern."""
        if len(self.builds) < 2:
            return next(iter(self.builds), None)
        newest = max(self.builds, key=lambda each: each.modified_ns)
        wanted = [each for each in self.builds if each.framework in self.frameworks] or [newest]
        latest = self.sources_of(newest)
        return next((each for each in wanted if each is newest or self.sources_of(each).agrees_with(latest)), newest)

    def build_for(self, framework: str) -> Build | None:
        """The one that a project for that framework would use, unless it is from older sources."""
        by_framework = {
            each.framework: each for each in self.builds if each.framework and each.framework in self.frameworks
        }
        nearest = by_framework.get(nearest_framework(framework, by_framework) or "") if len(by_framework) > 1 else None
        if (
            nearest
            and self.build
            and nearest is not self.build
            and self.sources_of(nearest).agrees_with(self.sources_of(self.build))
        ):
            return nearest
        return self.build

    def sources_of(self, build: Build) -> BuiltSources:
        """`build` may also be a copy in another project's output."""
        known = self._sources.get(build.path)
        if known is None or known.build != build:
            known = self._sources[build.path] = BuiltSources(self.path, build, lambda: self._source_rules)
        return known

    def source_files(self) -> list[Path]:
        """Those that the next build would compile."""
        return list(self._source_rules.files(Watch()))

    def has_conditional_code(self) -> bool:
        for path in self.source_files():
            with falling_back(ToolError):
                if "#if" in read_text(path):
                    return True
        return False

    @lazy
    def _source_rules(self) -> SourceRules:
        return SourceRules(self.path, self._snapshot)

    @property
    def _sdks(self) -> list[str]:
        return [each.identity for each in self._snapshot.items_of("Sdk")]

    @property
    def is_program(self) -> bool:
        return self._snapshot.get("OutputType").lower().endswith("exe") and not self.is_test

    @lazy
    def is_test(self) -> bool:
        is_marked = self._snapshot.get("IsTestProject").lower() == "true" or "mstest.sdk" in self._sdks
        return is_marked or any(name.lower() in _TEST_PACKAGES for name in self.declared_packages)

    @lazy
    def declared_packages(self) -> dict[str, str]:
        """The version that the XML asks for, by name. It may be a range, or empty."""
        central = {each.identity.lower(): each.get("Version") for each in self._snapshot.items_of("PackageVersion")}
        return {
            each.identity: each.get("VersionOverride") or each.get("Version") or central.get(each.identity.lower(), "")
            for each in self._snapshot.items_of("PackageReference")
        }

    @lazy
    def loose_assemblies(self) -> list[Path]:
        """Files that a `<Reference>` names, as those of packages.config are."""
        written = (each.get("HintPath") or each.identity for each in self._snapshot.items_of("Reference"))
        return [written_path(self.path.parent, each) for each in written if each.lower().endswith((".dll", ".exe"))]

    @lazy
    def restore(self) -> Restore | None:
        """None if it was never restored."""
        with falling_back(ToolError):
            assets = Assets(self.assets_path)
            target = (assets.matching(self.framework or "") or assets.targets)[0]
            return Restore(
                [each for each in assets.libraries(target) if each.type == "package"],
                {name.lower(): asked or "" for name, asked in assets.direct_dependencies(target).items()},
                assets.package_folders,
                assets.framework_references(target),
                assets.errors,
            )
        return None

    @lazy
    def shared_frameworks(self) -> list[str]:
        """Such as Microsoft.AspNetCore.App."""
        names = [each.identity for each in self._snapshot.items_of("FrameworkReference")]
        if _WEB_SDK in self._sdks:
            names.append("Microsoft.AspNetCore.App")
        return list(dict.fromkeys([*(self.restore.shared_frameworks if self.restore else ()), *names]))


def usual_assets_places(project: Path) -> list[Path]:
    """For a location that only MSBuild could have computed."""
    artifacts = (folder / "artifacts" / "obj" / project.stem / ASSETS_NAME for folder in project.parents)
    return [project.parent / "obj" / ASSETS_NAME, *artifacts]
