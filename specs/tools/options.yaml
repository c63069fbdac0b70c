title: Runtime options
position: 230

kinds:
  runtime.options: The server's options.

shapes:
  Options:
    extends: [Noted]
    properties:
      searchRoots: {type: array, items: string, description: Where relative paths and bare names are also looked for.}
      defaultMaxItems: integer
      cacheTtlSeconds: integer
      includeNonPublicByDefault: boolean
      maxLoadedAssemblies: integer
      maxCachedResponses: integer
      maxAssemblyHandles: integer
      sourceFetch: {type: string, enum: [off, known-hosts, any]}
      sourceFetchHosts: string[]
      projectEvaluation: {type: string, enum: [auto, off]}

tools:
  get_runtime_options:
    group: config
    description: Read the server's options for paging, caching, search folders, source fetching and project evaluation.
    effect: reads
    kind: runtime.options
    output: Options
    examples:
      - title: The defaults
        needs: default_options_server
        arguments: {}

  update_runtime_options:
    group: config
    description: Change options until the server stops. Numbers below 1 and missing folders are ignored, with a note.
    effect: changesState
    input:
      properties:
        defaultMaxItems: {type: integer, description: Page size when maxItems is not given.}
        cacheTtlSeconds: {type: integer, description: How long a reply stays cached.}
        maxLoadedAssemblies: {type: integer, description: Assemblies kept in memory.}
        maxCachedResponses: {type: integer, description: Replies kept in memory.}
        maxAssemblyHandles: {type: integer, description: Handles kept on disk.}
        includeNonPublicByDefault: {type: boolean, description: The default of includeNonPublic.}
        addSearchRoots:
          type: array
          items: {type: string, path: true}
          description: Folders where relative paths, bare names and find_assembly_by_* also look.
        removeSearchRoots: {type: array, items: {type: string, path: true}, description: Folders to drop.}
        sourceFetch: {type: string, description: "Source Link downloads: off, known-hosts or any."}
        addSourceFetchHosts: {type: array, items: string, description: Hosts for known-hosts. *.example.com works.}
        removeSourceFetchHosts: {type: array, items: string, description: Hosts to drop.}
        projectEvaluation: {type: string, description: auto runs MSBuild; off reads only the XML.}
    kind: runtime.options
    output: Options
    examples:
      - title: Smaller pages, and no MSBuild
        needs: default_options_server
        arguments: {defaultMaxItems: 10, projectEvaluation: xml, maxCachedResponses: 0}
