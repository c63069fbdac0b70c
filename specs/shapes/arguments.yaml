# A tool switches a behaviour on by using its argument set.
argumentSets:
  CacheArguments:
    cached: true
    properties:
      noCache: {type: boolean, default: false, perPage: true, description: Read the files again instead of using the cache.}

  AssemblyArguments:
    uses: [CacheArguments]
    properties:
      assemblyPath:
        type: string
        path: true
        perPage: true  # A token is tied to the file itself, however it is named.
        description: A .dll, solution, project, folder, assembly name, Package@version or net8.0. Default the workspace.
      assemblyHandle: {type: string, perPage: true, description: From open_assembly.}
    errors: [AssemblyNotFound, InvalidAssembly, UnknownAssemblyHandle, StaleAssemblyHandle, DotnetNotFound, PackageNotFound, VersionNotFound, FeedUnavailable, InvalidProjectFile]
    caveats: true

  MoreAssembliesArguments:
    properties:
      additionalAssemblies:
        type: array
        items: {type: string, path: true}
        description: More to search, in the forms of assemblyPath.
    errors: [AssemblyNotFound, PackageNotFound, VersionNotFound, FeedUnavailable, InvalidProjectFile]

  TypeArguments:
    uses: [AssemblyArguments]
    required: [typeName]
    properties:
      typeName: {type: string, minLength: 1, description: "Full or simple name, such as Ns.Order, List<T> or Outer.Inner."}
    errors: [TypeNotFound, AmbiguousTypeName, DependencyResolutionFailed]

  ContinuationArguments:
    paged: true
    properties:
      continuationToken: {type: string, perPage: true, description: The nextToken of the previous page.}
    errors: [InvalidContinuationToken]

  TokenArguments:
    uses: [ContinuationArguments]
    properties:
      maxItems: {type: integer, perPage: true, description: Items per page.}

  PageArguments:
    uses: [TokenArguments]
    properties:
      skip: {type: integer, perPage: true, description: Items to skip.}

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
      includeNonPublic:
        type: boolean
        default: false
        defaultOption: include_non_public_by_default
        description: Also protected, internal and private ones.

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
