title: Solutions and projects
position: 130

kinds:
  project.solution: The projects of a solution.
  project.project: A project's frameworks, references and output folders.
  project.outputs: The folders that a project builds into.
  project.packages: A project's packages and their assemblies.
  project.packageGraph: Every package that a restore resolved.
  project.deps: The libraries in a built program's deps.json.

errors:
  ProjectNotFound:
    fault: missing
    description: No solution or project file is at the path.
    suggestion: Pass the path of an existing file. analyze_solution lists the projects of a solution.
  FileNotFound:
    fault: missing
    description: A file that the tool reads is not there.
    suggestion: Check the path, or build the project if a build writes the file.
  AssetsFileNotFound:
    fault: missing
    description: No project.assets.json was found.
    suggestion: Run dotnet restore, or pass the path of project.assets.json as projectPath.
  AmbiguousTargetFramework:
    fault: unusable
    description: The project has several target frameworks, and none was named.
    suggestion: Pass one of the candidates as targetFramework.
    ask: {key: tfm, arguments: [targetFramework]}
  TargetFrameworkNotFound:
    fault: missing
    description: The project was not restored or built for that framework or runtime.
    suggestion: Use one of the candidates.

argumentSets:
  ProjectFileArguments:
    properties:
      projectFilePath: {type: string, path: true, description: "A .csproj, .fsproj or .vbproj, or a folder with one. Default the main project."}
    errors: [InvalidProjectFile]

shapes:
  ProjectEvaluation:
    properties:
      Mode: {type: string, enum: [msbuild, xml]}
      Reason: {type: string, nullable: true, description: Why MSBuild was not used; disabled if it is switched off.}
      Skipped: {type: array, items: string, optional: true, description: What the XML reader could not evaluate.}

  ProjectLink:
    properties:
      Name: string
      RelativePath: string
      FullPath: string
      IsMissing: {type: boolean, optional: true, description: Nothing is at that path.}

  ProjectReference:
    extends: [ProjectLink]
    properties:
      Kind:
        type: string
        enum: [analyzer, analyzerAndLibrary, buildOrder]
        optional: true
        description: Absent for a plain library. An analyzer or source generator runs in the compiler.

  AssemblyReference:
    properties:
      Name: string
      HintPath: {type: string, optional: true}
      FullPath: {type: string, optional: true, description: Absent for an assembly of the framework.}
      IsMissing: {type: boolean, optional: true, description: Nothing is at that path.}

  SolutionProject:
    extends: [ProjectLink]
    properties:
      ProjectGuid: string
      ProjectTypeGuid: string

  ProjectPackage:
    properties:
      Name: string
      Version: {type: string, description: As the project or Directory.Packages.props asks for it.}
      ResolvedVersion: {type: string, optional: true, description: If it differs from Version.}
      AssemblyPaths: {type: array, items: string, description: What the project compiles against.}
      IsResolved: {type: boolean, description: The package is on this machine. It may still have no assemblies.}
      TargetFrameworks: {type: array, items: string, optional: true, description: If only some use it.}
      Kind: {type: string, enum: [analyzer, analyzerAndLibrary], optional: true, description: If it holds analyzers.}

  ProjectOutput:
    properties:
      configuration: string
      targetFramework: string
      assemblyPath: string
      isBuilt: boolean

  DirectDependency:
    properties:
      id: string
      requested: {type: string, nullable: true, description: The version range; null for a project.}

  GraphPackage:
    properties:
      id: string
      version: string
      type: {type: string, description: package or project.}
      direct: boolean
      dependencyCount: integer
      path: {type: string, optional: true, description: The package's folder or the project's file.}
      dependencies: {type: object, values: string, optional: true}
      requiredBy: {type: array, items: string, optional: true, description: The packages that depend on it.}
      compileAssemblies: {type: array, items: string, optional: true}

  DepsLibrary:
    properties:
      Name: string
      Version: string
      Type: {type: string, description: "package, project, reference or runtimepack."}
      AssemblyPath: {type: string, nullable: true, description: Null if it has no assembly on this machine.}
      Dependencies: string[]

  ContinuedList:
    extends: [Noted]
    properties:
      nextToken: {type: string, nullable: true, description: Send as continuationToken; null on the last page.}

tools:
  analyze_solution:
    group: project
    description: List the projects of a .sln, .slnx or .slnf file.
    effect: reads
    input:
      uses: [CacheArguments, TokenArguments]
      properties:
        solutionFilePath: {type: string, path: true, description: "The file, or a folder with one. Default the workspace's."}
    kind: project.solution
    pageSize: 1000
    output:
      extends: [ContinuedList]
      properties:
        solutionFilePath: string
        projectCount: integer
        projects: SolutionProject[]
    errors: [ProjectNotFound, InvalidProjectFile]
    examples:
      - title: The projects of a solution
        needs: project_server
        arguments: {solutionFilePath: central/All.slnx}

  analyze_project:
    group: project
    description: >
      Read a project's frameworks, references of every kind and output folders. MSBuild evaluates it, which runs
      the repository's props and targets but builds nothing; projectEvaluation=off reads only the XML.
    effect: runsCode
    input:
      uses: [ProjectFileArguments, CacheArguments]
    kind: project.project
    output:
      extends: [Noted]
      properties:
        ProjectName: string
        TargetFramework: {type: string, description: The first of TargetFrameworks.}
        TargetFrameworks: string[]
        OutputType: string
        AssemblyName: string
        RootNamespace: string
        ProjectReferences: ProjectReference[]
        PackageReferences: ProjectPackage[]
        References: {type: array, items: AssemblyReference, optional: true, description: Its Reference items.}
        FrameworkReferences: {type: array, items: string, optional: true, description: Besides those that its SDK implies.}
        Analyzers: {type: array, items: AssemblyReference, optional: true, description: "Its Analyzer items. Kind marks the others."}
        OutputPaths: string[]
        Evaluation: ProjectEvaluation
    errors: [ProjectNotFound]
    examples:
      - title: A project with central package versions
        needs: project_server
        arguments: {projectFilePath: central/App/App.csproj}

  get_project_output_paths:
    group: core
    description: >
      Find the folders and assemblies that a project builds, and which exist. Use it instead of guessing bin/ paths.
      MSBuild evaluates the project, which runs the repository's props and targets but builds nothing.
    effect: runsCode
    input:
      uses: [ProjectFileArguments, CacheArguments]
      properties:
        configuration: {type: string, description: Such as Release. The default is all of them.}
    kind: project.outputs
    output:
      properties:
        projectFilePath: string
        configuration: string?
        outputPaths: {type: array, items: string, description: Folders.}
        outputs: ProjectOutput[]
        evaluation: ProjectEvaluation
    hints:
      analyze_project: Lists the project's frameworks and references.
      get_package_graph: Lists every restored package with its exact version.
    errors: [ProjectNotFound]
    examples:
      - title: Where a project builds
        arguments: {projectFilePath: Shop/Shop.csproj, configuration: Debug}

  resolve_package_references:
    group: project
    description: >
      Map a project's own package references to their assemblies; get_package_graph adds the transitive ones.
      MSBuild evaluates the project, which runs the repository's props and targets but builds nothing.
    effect: runsCode
    input:
      uses: [ProjectFileArguments, TokenArguments]
      properties:
        packageName: {type: string, description: Only the package with this id.}
    kind: project.packages
    pageSize: 1000
    output:
      extends: [ContinuedList]
      properties:
        projectFilePath: string
        packageName: string?
        packages: ProjectPackage[]
        evaluation: ProjectEvaluation
    errors: [ProjectNotFound]
    examples:
      - title: The assemblies of one package
        needs: project_server
        arguments: {projectFilePath: central/App/App.csproj, packageName: acme.split}

  get_package_graph:
    group: project
    description: >
      List every package that a restore resolved, direct and transitive, with exact versions. projection=full shows
      what requires each. Give projectPath, or an assembly in the project's output.
    effect: reads
    input:
      uses: [AssemblyArguments, ProjectionArguments, TokenArguments]
      properties:
        projectPath: {type: string, path: true, description: "A project file, its folder, or project.assets.json."}
        targetFramework: {type: string, description: Needed if the project has several.}
        runtimeIdentifier: {type: string, description: "Such as linux-x64, if it was restored for one."}
        packageIdContains: {type: string, description: Part of the id.}
    kind: project.packageGraph
    output:
      extends: [Paged]
      properties:
        assetsPath: string
        projectName: string?
        projectPath: string?
        targetFramework: string
        runtimeIdentifier: string?
        availableTargets: string[]
        projection: string
        packageIdContains: string?
        directDependencies: DirectDependency[]
        packages: GraphPackage[]
    errors:
      - ProjectNotFound
      - InvalidProjectFile
      - AssetsFileNotFound
      - InvalidAssetsFile
      - AmbiguousTargetFramework
      - TargetFrameworkNotFound
    examples:
      - title: Why a package is there
        needs: project_server
        arguments: {projectPath: central/App, packageIdContains: text, projection: full}
      - title: Several frameworks
        needs: project_server
        arguments: {projectPath: central/Lib}
        error: AmbiguousTargetFramework

  find_deps_json_dependencies:
    group: project
    description: >
      List what a built project loads at run time, from its deps.json. projectFilePath may also be that file or the
      built .dll. For a project, MSBuild finds the output, which runs the repository's props and targets.
    effect: runsCode
    input:
      uses: [ProjectFileArguments, CacheArguments, TokenArguments]
      properties:
        configuration: {type: string, default: Debug, description: The configuration that was built.}
        targetFramework: {type: string, description: The default is the first that was built.}
    kind: project.deps
    pageSize: 1000
    output:
      extends: [ContinuedList]
      properties:
        projectFilePath: string
        configuration: string
        depsPath: string
        runtimeTarget: string
        dependencies: DepsLibrary[]
    errors: [FileNotFound, TargetFrameworkNotFound]
    examples:
      - title: What a build loads
        arguments: {projectFilePath: Shop/Shop.csproj}
      - title: A configuration that was never built
        arguments: {projectFilePath: Shop/Shop.csproj, configuration: Staging}
        error: FileNotFound
