argumentSets:
  VersionPairArguments:
    required: [left, right]
    properties:
      left:
        type: string
        minLength: 1
        path: true
        description: "The old version: a path, a handle, or a package as Id@version, Id@latest or Id (the highest cached)."
      right: {type: string, minLength: 1, path: true, description: "The new version, in the same forms."}
      tfm: {type: string, description: "For packages, such as net8.0. By default, one that both sides support."}
    errors: [AssemblyNotFound, InvalidAssembly, UnknownAssemblyHandle, StaleAssemblyHandle, PackageNotFound, VersionNotFound,
             FeedUnavailable, InvalidProjectFile]

shapes:
  ApiSide:
    properties:
      source: {type: string, enum: [path, handle, nuget]}
      assemblyPath: string
      assemblyName: string
      assemblyVersion: string
      packageId: string?
      packageVersion: string?
      tfm: {type: string, nullable: true, description: The package's folder; null for a path or a handle.}

  ApiChange:
    properties:
      change: {type: string, enum: [added, removed, changed]}
      scope: {type: string, enum: [type, member]}
      type: string
      memberKind: {type: string, nullable: true, description: "constructor, method, property, field or event."}
      member: string?
      breaking: boolean
      signature: {type: string, description: "The old declaration in C#; for an addition, the new one."}
      reason: string
