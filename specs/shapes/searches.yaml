errors:
  MethodNotFound:
    fault: missing
    description: The type, or its method of that name, does not exist.
    suggestion: Use one of the candidates, or look for the name with search_members.
    alternativeTools: [search_members, get_type_members]

argumentSets:
  MethodBodyArguments:
    uses: [TypeArguments, CaseArguments, OverloadArguments]
    required: [methodName]
    properties:
      methodName:
        type: string
        minLength: 1
        description: A method; .ctor or .cctor for constructors; a property or an event for its accessors.
    errors: [MethodNotFound]

  AllCodeArguments:
    properties:
      includeNonPublic: {type: boolean, default: true, description: Also search non-public code.}

shapes:
  ScanPage:
    extends: [Paged]
    properties:
      scope: {type: array, items: string, description: The files that were searched; the first 25 of a longer list.}
      scopeCount: {type: integer, optional: true, description: "How many files were searched, if scope is cut short."}
      projection: string

  LookupPage:
    extends: [ScanPage]
    properties:
      typeName: string

  SourcePosition:
    properties:
      file: {type: string, optional: true, description: As the PDB has it. Absent without a PDB.}
      line: {type: integer, optional: true, description: Where the statement starts.}

  MemberHit:
    extends: [Marked]
    properties:
      declaringType: string
      memberKind: {type: string, description: "type, constructor, method, property, field or event."}
      memberName: string
