title: NuGet packages
position: 120

kinds:
  reflection.findByNugetPackage: The assembly of a package in the NuGet cache.

errors:
  PackageNotFound:
    fault: missing
    description: The NuGet cache has no package with that id.
    suggestion: Run dotnet restore on a project that references the package. Nothing is downloaded here.
  VersionNotFound:
    fault: missing
    description: The package is cached, but not in that version.
    suggestion: Use one of the cached versions, or restore a project that references the one you want.
  InvalidProjectFile:
    fault: unusable
    description: A solution, project or deps.json file is malformed. details has its path and the line.
    suggestion: Correct the file at that line, or rebuild if a build wrote it.
  InvalidAssetsFile:
    fault: unusable
    description: project.assets.json is malformed.
    suggestion: Run dotnet restore --force to write it again.

tools:
  find_assembly_by_nuget_package:
    group: core
    description: >
      Find a package's assembly in the local NuGet cache, with its cached versions and frameworks. Nothing is
      downloaded. Any assemblyPath also takes Id@version or Id@version/tfm directly.
    effect: reads
    input:
      required: [packageId]
      properties:
        packageId: {type: string, minLength: 1, description: "Such as Newtonsoft.Json, in any letter case."}
        version: {type: string, description: "Exact, or a range such as 13.*. The default is the highest cached."}
        tfm: {type: string, description: "Your project's framework, such as net8.0. The nearest usable one is taken."}
    kind: reflection.findByNugetPackage
    output:
      extends: [Noted]
      properties:
        packageId: string
        requestedVersion: string?
        requestedTfm: string?
        resolvedVersion: string
        resolvedTfm: string
        cacheRoot: string
        foundAssembly: {type: string, description: "From lib/, which has method bodies; else from ref/."}
        referenceAssembly: {type: string, optional: true, description: "What a project compiles against, if that differs."}
        otherAssemblies: {type: array, items: string, optional: true, description: File names beside foundAssembly.}
        availableVersions: {type: array, items: string, description: Newest first.}
        availableTfms: {type: array, items: string, description: "Those with assemblies, most modern first."}
    errors: [PackageNotFound, VersionNotFound, AssemblyNotFound]
    examples:
      - title: The assembly that a .NET Framework project gets
        needs: package_server
        arguments: {packageId: Acme.Text, version: "1.0", tfm: net48}
      - title: A version that is not cached
        needs: package_server
        arguments: {packageId: Acme.Text, version: 3.0.0}
        error: VersionNotFound
