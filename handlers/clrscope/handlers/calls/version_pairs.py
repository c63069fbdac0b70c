"""The two assemblies that `left` and `right` name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from clrscope.generated.models.shared import ApiSide, VersionPairArguments
from clrscope.handlers.base.errors import ToolError
from clrscope.handlers.base.files import Watch, is_file
from clrscope.handlers.base.log import falling_back
from clrscope.handlers.calls.call import Call
from clrscope.handlers.projects.monikers import modern_first
from clrscope.handlers.projects.nuget_cache import package_versions, packages_folder
from clrscope.handlers.projects.package_lookup import PackageAssembly, PackageQuery, find_package, package_assembly
from clrscope.handlers.projects.packages import Package
from clrscope.handlers.resolve.assemblies import locate_assembly, open_scope
from clrscope.handlers.resolve.handles import HandleStore
from clrscope.handlers.resolve.packages import is_package_file, workspace_feeds, workspace_frameworks
from clrscope.handlers.resolve.paths import locate
from clrscope.handlers.types.assembly import Assembly

_HANDLE = re.compile(r"asm_[0-9a-zA-Z]+")


class Side(NamedTuple):
    source: Literal["path", "handle", "nuget"]
    assembly: Assembly
    packaged: PackageAssembly | None = None

    @property
    def key(self) -> tuple[Path, ...]:
        return tuple(self.assembly.scope.paths)

    def shape(self) -> ApiSide:
        package = self.packaged.package if self.packaged else None
        return ApiSide(
            source=self.source,
            assembly_path=str(self.assembly.path),
            assembly_name=self.assembly.name,
            assembly_version=self.assembly.module.identity.version_text,
            package_id=package.declared_id if package else None,
            package_version=package.version if package else None,
            tfm=self.packaged.tfm if self.packaged else None,
        )


class VersionPair(NamedTuple):
    left: Side
    right: Side
    warnings: list[str]


def open_versions(request: VersionPairArguments, call: Call, consumer_tfm: str | None = None) -> VersionPair:
    """`consumer_tfm` is the framework of code that uses the package, which then decides between its folders."""
    texts = {"left": request.left.strip(), "right": request.right.strip()}
    sides: dict[str, Side] = {}
    packages: dict[str, tuple[PackageQuery, Package]] = {}
    for name, text in texts.items():
        with _blaming(name):
            found = _find(text, call)
        if isinstance(found, Side):
            sides[name] = found
        else:
            packages[name] = found
    warnings: list[str] = []
    files = [side.assembly.scope.target for side in sides.values()]
    compared = [package for _, package in packages.values()]
    # Different folders would show changes that come from the framework alone.
    used = workspace_frameworks(call) if compared else []
    alike = (each for each in used if len({_folder(it, each) for it in compared}) == 1)
    preferred = [consumer_tfm, *(target.moniker for target in files if target), *alike]
    tfm = request.tfm or _shared_framework(compared, preferred)
    for name, (query, package) in packages.items():
        with _blaming(name):
            packaged = package_assembly(package, PackageQuery(query.id, package.version, query.tfm or tfm))
            sides[name] = Side("nuget", open_scope(call, packaged.path).primary, packaged)
        if packaged.others:
            others = ", ".join(path.name for path in packaged.others[:10])
            warnings.append(f"Of the {name} package, only {packaged.path.name} was compared. It also has {others}.")
    pair = VersionPair(sides["left"], sides["right"], warnings)
    warnings += _warnings(pair, is_shared=tfm is not None or any(query.tfm for query, _ in packages.values()))
    if request.tfm and not packages:
        warnings.append("tfm was ignored, because neither side is a package.")
    return pair


@contextmanager
def _blaming(side: str) -> Iterator[None]:
    try:
        yield
    except ToolError as error:
        is_lookup = error.details and "packageId" in error.details
        error.details = {"side": side, **({"lookup": error.details} if is_lookup else error.details or {})}
        error.message = f"{side}: {error.message}"
        raise


def _find(text: str, call: Call) -> Side | tuple[PackageQuery, Package]:
    if _HANDLE.fullmatch(text):
        primary, *pinned = call.services.get(HandleStore).paths(text)
        return Side("handle", open_scope(call, primary, pinned).primary)
    query, path = PackageQuery.parse(text), locate(text, call)
    if path and is_package_file(path):
        package = workspace_feeds(call).open_file(path)
        return PackageQuery(package.id, package.version), package
    if query is None or (path and is_file(path)) or text.lower().endswith((".dll", ".exe", ".winmd")):
        return Side("path", open_scope(call, locate_assembly(text, call)).primary)
    feeds = workspace_feeds(call)
    if not (query.version or package_versions(query.id, packages_folder(feeds.near))):
        with falling_back(ToolError):  # A bare name that is no cached package may be a framework assembly's.
            return Side("path", open_scope(call, locate_assembly(text, call)).primary)
    return query, find_package(query, feeds, Watch())


def _shared_framework(packages: list[Package], preferred: list[str | None]) -> str | None:
    """A preferred one that every package can serve, else one that each has a folder for, else any that all serve."""
    offered = modern_first(tfm for package in packages for tfm in package.frameworks)
    common = [tfm for tfm in offered if all(tfm in package.frameworks for package in packages)]
    candidates = (*filter(None, preferred), *common, *offered)
    return next((tfm for tfm in candidates if all(_serves(package, tfm) for package in packages)), None)


def _folder(package: Package, tfm: str) -> str | None:
    group = package.assets(tfm).to_inspect
    return group.tfm if group else None


def _serves(package: Package, tfm: str) -> bool:
    assets = package.assets(tfm)
    return assets.to_inspect is not None and not assets.is_fallback


def _warnings(pair: VersionPair, *, is_shared: bool) -> Iterator[str]:
    left, right = pair.left.packaged, pair.right.packaged
    if left and right and left.tfm != right.tfm:
        cause = "The packages' folders differ" if is_shared else "The packages share no target framework"
        yield f"{cause}: {left.tfm} was compared with {right.tfm}, so some changes may come from the framework."
    if pair.left.assembly.path == pair.right.assembly.path:
        yield "left and right are the same file."
