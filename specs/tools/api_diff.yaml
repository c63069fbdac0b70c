title: API comparison
position: 140

kinds:
  api.compare: A page of the changes between two versions of a public API.

shapes:
  ApiChangeCounts:
    description: Of all changes in the namespace. Members of an added or removed type are not counted.
    properties:
      typesAdded: integer
      typesRemoved: integer
      typesChanged: {type: integer, description: Types whose own declaration changed.}
      membersAdded: integer
      membersRemoved: integer
      membersChanged: integer
      breaking: integer

  ApiChangeReason:
    properties:
      rule: {type: string, description: "A stable name, such as madeSealed. docs/api-diff.md lists them."}
      description: string
      breaking: boolean

  FullApiChange:
    extends: [ApiChange]
    properties:
      leftSignature: string?
      rightSignature: string?
      reasons: ApiChangeReason[]

tools:
  compare_api_surface:
    group: core
    description: >
      Compare the public API of two versions of an assembly or cached NuGet package. The summary lists the breaking
      changes; projection=full lists all.
    effect: reads
    input:
      uses: [VersionPairArguments, ProjectionArguments, TokenArguments, CacheArguments]
      properties:
        namespaceFilter: {type: string, description: Only this namespace and those below it.}
        breakingOnly: {type: boolean, default: false, description: Leave compatible changes out of the full projection.}
    kind: api.compare
    pageSize: 100
    output:
      extends: [Paged]
      properties:
        left: ApiSide
        right: ApiSide
        projection: string
        breakingOnly: boolean
        namespaceFilter: string?
        counts: ApiChangeCounts
        warnings: string[]
        changes: {type: array, items: {anyOf: [ApiChange, FullApiChange]}}
    examples:
      - title: Breaking changes
        arguments:
          left: ApiRules/Old/bin/Debug/net10.0/Rules.dll
          right: ApiRules/New/bin/Debug/net10.0/Rules.dll
          namespaceFilter: Rules.Accessors
      - title: Every change, with both signatures
        arguments:
          left: ApiRules/Old/bin/Debug/net10.0/Rules.dll
          right: ApiRules/New/bin/Debug/net10.0/Rules.dll
          namespaceFilter: Rules.Moves
          projection: full
          maxItems: 4
      - title: A file that is not there
        arguments: {left: ApiRules/Old/bin/Debug/net10.0/Rules.dll, right: ApiRules/New/bin/Debug/net10.0/Rule.dll}
        error: AssemblyNotFound
