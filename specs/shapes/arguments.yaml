# A tool switches a behaviour on by using its argument set.
argumentSets:
  CacheArguments:
    description: Switches the response cache on.
    properties:
      noCache: {type: boolean, default: false, description: Read the files again instead of using the cache.}

  AssemblyArguments:
    uses: [CacheArguments]
    properties:
      assemblyPath:
        type: string
        path: true
        description: A .dll or .exe, a framework assembly's name, or a cached Package@version. Or give assemblyHandle.
      assemblyHandle: {type: string, description: From open_assembly.}
    errors: [AssemblyNotFound, InvalidAssembly, UnknownAssemblyHandle, StaleAssemblyHandle, PackageNotFound, VersionNotFound]
    adds:
      unresolved: {type: array, items: string, description: Referenced assemblies that were not found.}
      unreadable: {type: array, items: UnreadableFile, description: What a scan had to skip.}

  MoreAssembliesArguments:
    properties:
      additionalAssemblies:
        type: array
        items: {type: string, path: true}
        description: More assemblies, or folders of them, to search and to resolve references from.
    errors: [AssemblyNotFound, PackageNotFound, VersionNotFound]

  TypeArguments:
    uses: [AssemblyArguments]
    required: [typeName]
    properties:
      typeName: {type: string, minLength: 1, description: "Full or simple name, such as Ns.Order, List<T> or Outer.Inner."}
    errors: [TypeNotFound, AmbiguousTypeName, DependencyResolutionFailed]

  TokenArguments:
    properties:
      maxItems: {type: integer, description: Items per page.}
      continuationToken: {type: string, description: The nextToken of the previous page.}
    errors: [InvalidContinuationToken]

  PageArguments:
    uses: [TokenArguments]
    properties:
      skip: {type: integer, description: Items to skip.}

  ProjectionArguments:
    properties:
      projection:
        type: string
        enum: [summary, full]
        default: summary
        error: InvalidProjection
        description: full adds structured detail and is much larger.

  CaseArguments:
    properties:
      caseSensitive: {type: boolean, default: false, description: Match names in their exact case.}

  NonPublicArguments:
    properties:
      includeNonPublic: {type: boolean, default: false, description: "Also protected, internal and private ones."}

  GraphArguments:
    properties:
      format:
        type: string
        enum: [json, mermaid]
        default: json
        error: InvalidFormat
        description: mermaid gives a diagram.
      maxNodes: {type: integer, default: 50, description: "Most nodes in the diagram, up to 200."}

  OverloadArguments:
    properties:
      parameterTypes:
        type: string
        commaList: true
        description: Picks one overload, such as "string,int". "" picks the one with no parameters.
    errors: [OverloadNotFound]
