title: NuGet packages
position: 120

kinds:
  reflection.findByNugetPackage: The assembly of a package.

errors:
  PackageNotFound:
    fault: missing
    description: Neither the NuGet cache nor a feed has a package with that id.
    suggestion: Check the id, and the feeds in nuget.config.
  VersionNotFound:
    fault: missing
    description: The package exists, but not in that version.
    suggestion: Use one of the candidates, or Id@latest.
  FeedUnavailable:
    fault: unusable
    network: true
    description: A NuGet feed is down, slow, refuses access, sent something damaged, or speaks protocol 2.
    suggestion: Call again later, or restore the package, or pass its .nupkg file.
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
      Find a package's assembly and frameworks. One that is not in the NuGet cache is fetched from the feeds in
      nuget.config. Any assemblyPath also takes Id@version, Id@latest, Id@version/tfm or a .nupkg file directly.
    effect: reads
    input:
      required: [packageId]
      properties:
        packageId: {type: string, minLength: 1, description: "Such as Newtonsoft.Json, in any letter case."}
        version: {type: string, description: "Exact, latest, or a range such as 13.*. The default is the highest cached, else latest."}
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
        source: {type: string, optional: true, description: The feed that it was fetched from. Absent if it was restored.}
        foundAssembly: {type: string, description: "From lib/, which has method bodies; else from ref/."}
        referenceAssembly: {type: string, optional: true, description: "What a project compiles against, if that differs."}
        otherAssemblies: {type: array, items: string, optional: true, description: File names beside foundAssembly.}
        availableVersions: {type: array, items: string, description: "Those in cacheRoot, newest first."}
        availableTfms: {type: array, items: string, description: "Those with assemblies, most modern first."}
    errors: [PackageNotFound, VersionNotFound, FeedUnavailable, InvalidProjectFile, AssemblyNotFound]
    examples:
      - title: The assembly that a .NET Framework project gets
        needs: package_server
        arguments: {packageId: Acme.Text, version: "1.0", tfm: net48}
      - title: A version that is not cached
        needs: package_server
        arguments: {packageId: Acme.Text, version: 3.0.0}
        error: VersionNotFound
