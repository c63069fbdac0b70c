title: Binary breaks
position: 150

kinds:
  diagnose.upgradeImpact: A page of the breaking changes that some code depends on.
  diagnose.missingReferences: A page of the references in a program that would not bind.

shapes:
  BreakSite:
    properties:
      assembly: string
      type: {type: string, nullable: true, description: Null for an attribute of the assembly.}
      member: {type: string, nullable: true, description: The declaration that the user wrote; null for the type itself.}
      usage:
        type: string
        description: >
          call, new, delegate, read, write, address, catch, type, constant, derives, implements, overrides, signature
          or attribute.
      file: {type: string, nullable: true, description: Null without a PDB.}
      line: {type: integer, nullable: true, description: "For a declaration, that of its first statement."}
      exception: {type: string, optional: true, description: What is thrown here without a rebuild.}
      recompiles: {type: boolean, optional: true, description: "A rebuild is enough, with no edit."}

  ApiReplacement:
    properties:
      type: string
      signature: string

  UsedChange:
    extends: [ApiChange]
    properties:
      replacement:
        type: ApiReplacement
        nullable: true
        description: The new form of the declaration, or its successor. Never an obsolete one.
      siteCount: integer
      sites: {type: array, items: BreakSite, description: At most 20.}

  UpgradeImpact:
    extends: [UsedChange]
    properties:
      effect:
        type: string
        enum: [throws, needsEdit, possible]
        description: >
          throws fails at run time without a rebuild. needsEdit still binds, but no longer compiles or overrides.
          possible means that IL cannot show whether the code relies on what changed.

  NeedingAssembly:
    properties:
      assembly: string
      wantsVersion: {type: string, nullable: true, description: Null if it gets there through a forwarder.}

  PresentAssembly:
    properties:
      version: string
      path: string

  MissingReference:
    properties:
      problem:
        type: string
        enum: [missingFramework, missingAssembly, versionTooLow, unreadableAssembly, missingType, missingMethod,
               missingField, inaccessible, kindChanged, invalidBase, invalidOverride, notImplemented, abstractUse,
               constraintViolated]
      certainty: {type: string, enum: [certain, possible, platformSpecific, optional]}
      exception: string?
      reference: {type: string, description: "The framework, assembly, type or member that is needed."}
      assembly: {type: string, description: The assembly that should supply it.}
      present: {type: PresentAssembly, nullable: true, description: The file of that assembly that would load.}
      reason: string
      neededBy: {type: array, items: NeedingAssembly, description: At most 20.}
      sites: {type: array, items: BreakSite, description: "At most 20; 3 where it is optional or platform-specific."}
      hasMoreSites: boolean

  ProgramFramework:
    properties:
      name: string
      requested: string
      checkedAgainst: {type: string, nullable: true, description: The installed version; null if there is none.}

  MissingReferenceCounts:
    properties:
      certain: integer
      possible: integer
      platformSpecific: integer
      optional: integer

tools:
  check_upgrade_impact:
    group: diagnose
    description: >
      Before upgrading a library, list only the breaking changes that your compiled code depends on, each with its
      file and line and the nearest replacement. assemblyPath is your code, built against left.
    effect: reads
    input:
      uses: [AssemblyArguments, MoreAssembliesArguments, VersionPairArguments, TokenArguments]
    kind: diagnose.upgradeImpact
    pageSize: 50
    output:
      extends: [Paged]
      properties:
        scope: {type: array, items: string, description: The names of the given assemblies that reference the library.}
        left: ApiSide
        right: ApiSide
        breakingChanges: {type: integer, description: "How many the library has, used or not."}
        warnings: string[]
        impacts: {type: array, items: UpgradeImpact, description: The gravest first.}
        obsolete: {type: array, items: UsedChange, description: Newly obsolete and in use. Paged after the impacts.}
    examples:
      - title: What an upgrade breaks
        arguments:
          assemblyPath: Upgrade/App/bin/Debug/net10.0/App.dll
          left: Upgrade/Old/bin/Debug/net10.0/Library.dll
          right: Upgrade/New/bin/Debug/net10.0/Library.dll
          maxItems: 4

  find_missing_references:
    group: diagnose
    description: >
      Predict MissingMethodException, MissingFieldException, TypeLoadException and missing assemblies in a built
      program without running it. Checks every reference against what deps.json and the shared framework would load.
      Of a solution, it checks the main program.
    effect: reads
    input:
      uses: [TokenArguments, AssemblyArguments]
    kind: diagnose.missingReferences
    pageSize: 50
    output:
      extends: [Paged]
      properties:
        entryAssembly: string
        resolvedBy:
          type: string
          enum: [depsJson, folder, unhosted]
          description: "unhosted means that there is no runtimeconfig.json, as for a library."
        frameworks: ProgramFramework[]
        assembliesChecked: integer
        counts: MissingReferenceCounts
        problems: {type: array, items: MissingReference, description: The most certain first.}
    examples:
      - title: A program whose library was replaced
        arguments: {assemblyPath: Upgrade/Swapped, maxItems: 4}
      - title: A healthy program
        arguments: {assemblyPath: Upgrade/App/bin/Debug/net10.0/App.dll}
