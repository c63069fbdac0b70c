title: Assemblies
position: 10

kinds:
  assembly.handle: A handle to one build of an assembly.
  reflection.findByClassName: The assemblies that declare a type.
  reflection.findByFileName: The assemblies whose file name matches.
  reflection.assemblyInfo: An assembly's identity, framework and references.
  reflection.assembly: A page of public types with their traits.

argumentSets:
  SearchFolderArguments:
    caveats: true
    properties:
      workingDirectory: {type: string, path: true, description: The folder to search. Default the workspace.}
    errors: [AssemblyNotFound]

shapes:
  FoundAssembly:
    properties:
      searchTerm: string
      workingDirectory: string
      foundAssembly: {type: string, description: "The best match: under bin, then newest, then shortest."}
      candidateCount: integer
      candidates: {type: array, items: string, nullable: true, description: Up to ten; null for a single match.}

  FrameworkPack:
    properties:
      name: string
      version: string
      path: string

  FrameworkResolution:
    description: Where framework types come from.
    properties:
      kind: {type: string, enum: [referencePack, appLocal, hostRuntime, none]}
      targetFramework: string?
      coreAssembly: string?
      packs: FrameworkPack[]
      missingFrameworks: {type: array, items: string, description: Those with no reference pack installed.}

  AssemblyType:
    extends: [TypeTraits]
    properties:
      name: string
      fullName: string
      namespace_: string?
      memberCount: {type: integer, description: Declared public members.}

tools:
  find_assembly_by_class_name:
    group: core
    description: Find the built assembly that declares a type. Use it when you know a type but not its DLL.
    effect: reads
    input:
      uses: [SearchFolderArguments]
      required: [className]
      properties:
        className: {type: string, minLength: 1, description: "Simple, full or nested name."}
    kind: reflection.findByClassName
    output: FoundAssembly
    examples:
      - title: Find where a class is built
        arguments: {className: OrderRepository, workingDirectory: Shop}
      - title: No assembly has it
        arguments: {className: Invoice, workingDirectory: Shop}
        error: AssemblyNotFound

  find_assembly_by_file_name:
    group: core
    description: Find built assemblies by file name. Use it instead of guessing a bin/ path.
    effect: reads
    input:
      uses: [SearchFolderArguments]
      required: [assemblyFileName]
      properties:
        assemblyFileName: {type: string, minLength: 1, description: "Such as Shop.dll. * and ? are wildcards."}
    kind: reflection.findByFileName
    output: FoundAssembly
    examples:
      - title: Match a pattern
        arguments: {assemblyFileName: "*.core.dll", workingDirectory: Shop}

  open_assembly:
    group: core
    description: >
      Get a short handle to pass as assemblyHandle instead of repeating paths. It carries additionalAssemblies,
      survives a restart, and goes stale on a rebuild. Optional: every tool also takes assemblyPath.
    effect: changesState
    input:
      uses: [MoreAssembliesArguments]
      properties:
        assemblyPath: {type: string, path: true, description: "A .dll or .exe, a framework assembly's name, or a project. Default the workspace."}
    kind: assembly.handle
    output:
      extends: [Noted]
      properties:
        handle: string
        name: string
        version: string
        targetFramework: string?
        assemblyPath: string
        additionalAssemblies: string[]
    errors: [InvalidAssembly]
    examples:
      - title: Open an assembly with its dependency
        arguments:
          assemblyPath: Shop/bin/Debug/net10.0/Shop.dll
          additionalAssemblies: [Shop/bin/Debug/net10.0/Shop.Core.dll]

  get_assembly_info:
    group: core
    description: Read an assembly's name, version, target framework and references. projection=full adds its attributes.
    effect: reads
    input:
      uses: [AssemblyArguments, ProjectionArguments, ContinuationArguments]
      properties:
        continuationToken: {type: string, perPage: true, description: "The nextToken of the previous reply, for more attributes."}
    kind: reflection.assemblyInfo
    pageSize: 1000
    output:
      properties:
        projection: string
        name: string
        version: string
        fullName: string
        location: string
        targetFramework: string?
        architecture: {type: string, description: "AnyCPU, x86, x64, arm, arm64 and so on."}
        isReadyToRun: boolean
        isReferenceAssembly: boolean
        frameworkResolution: FrameworkResolution
        referencedAssemblies: {type: array, items: string, description: "Name@Version, sorted."}
        attributes: {type: array, items: Attr, optional: true}
        nextToken: {type: string, optional: true, description: Only when the attributes do not fit one reply.}
    examples:
      - title: Identify an assembly
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll}
      - title: A misspelt file
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shopp.dll}
        error: AssemblyNotFound
      - title: A PDB instead of the assembly
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.pdb}
        error: InvalidAssembly

  analyze_assembly:
    group: metadata
    description: List public types with their bases, interfaces and member counts. get_types_from_assembly is leaner.
    effect: reads
    input:
      uses: [AssemblyArguments, PageArguments]
    kind: reflection.assembly
    pageSize: 50
    output:
      extends: [TypePage]
      properties:
        assemblyName: string
        location: string
        types: AssemblyType[]
    examples:
      - title: The first two types
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, maxItems: 2}
