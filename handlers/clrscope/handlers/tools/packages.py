"""Handlers of specs/tools/packages.yaml."""

from clrscope.generated.models.packages import FindAssemblyByNugetPackageRequest, FindAssemblyByNugetPackageResult
from clrscope.handlers.calls.call import Call
from clrscope.handlers.projects.feeds.store import receipt_of
from clrscope.handlers.projects.nuget_cache import package_versions
from clrscope.handlers.projects.package_lookup import PackageAssembly, PackageQuery
from clrscope.handlers.resolve.packages import locate_package


def find_assembly_by_nuget_package(
    request: FindAssemblyByNugetPackageRequest, call: Call
) -> FindAssemblyByNugetPackageResult:
    written = PackageQuery.parse(request.package_id) or PackageQuery(request.package_id)
    query = PackageQuery(written.id, request.version or written.version, request.tfm or written.tfm)
    found = locate_package(query, call)
    root, receipt = found.package.folder.parents[1], receipt_of(found.package.folder)
    compiled = found.assets.compile.assemblies if found.assets.compile else []
    return FindAssemblyByNugetPackageResult(
        package_id=query.id,
        requested_version=query.version,
        requested_tfm=query.tfm,
        resolved_version=found.package.version,
        resolved_tfm=found.tfm,
        cache_root=str(root),
        source=receipt.source if receipt else None,
        found_assembly=str(found.path),
        reference_assembly=str(compiled[0]) if compiled and compiled[0] != found.path else None,
        other_assemblies=[path.name for path in found.others] or None,
        available_versions=package_versions(query.id, root),
        available_tfms=found.package.frameworks,
        note=_choice_note(found, query),
    )


def _choice_note(found: PackageAssembly, query: PackageQuery) -> str | None:
    if found.assets.is_fallback:
        tfm = query.tfm or "your framework"
        return f"Nothing is built for {tfm}. A restore falls back to .NET Framework, with warning NU1701."
    if found.assets.to_inspect is not found.assets.runtime:
        return "lib/ has no assembly for this framework, so this is a reference assembly, with no method bodies."
    return None
