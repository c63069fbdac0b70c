title: Relationships
position: 60

kinds:
  reverselookup.implementations: A page of the types that implement or derive from a type.
  reverselookup.returning: A page of the methods that return a type.
  reverselookup.extensions: A page of the extension members that apply to a type.
  reverselookup.references: A page of the places that mention a type.

errors:
  InvalidAnalysisDepth:
    fault: arguments
    description: analysisDepth is neither signatures nor il.
    suggestion: Use signatures or il.

argumentSets:
  LookupArguments:
    uses: [AssemblyArguments, MoreAssembliesArguments, PageArguments, ProjectionArguments, CaseArguments, NonPublicArguments]
    required: [typeName]
    properties:
      typeName:
        type: string
        minLength: 1
        description: "A type from any assembly: Order, List<> for every construction, List<Order> for one, or byte[]."

shapes:
  ImplementationSummary:
    extends: [Marked]
    properties:
      typeFullName: string
      kind: {type: string, enum: [interface, baseType]}

  ImplementationDetail:
    extends: [ImplementationSummary]
    properties:
      assemblyPath: string
      declaration: {type: string, description: The declaration in C#.}
      matchedInterfaces: string[]
      baseTypeChain: {type: array, items: string, description: Nearest base first.}

  MethodHit:
    extends: [Marked]
    properties:
      declaringType: string
      methodName: string
      signature: {type: string, description: Without modifiers.}

  ReturningDetail:
    extends: [MethodHit]
    properties:
      assemblyPath: string
      returnType: string
      isStatic: boolean

  ExtensionDetail:
    extends: [MethodHit]
    properties:
      assemblyPath: string
      extendedType: string

  ReferenceSummary:
    extends: [MemberHit]
    properties:
      referenceKind:
        type: string
        description: >
          baseType, interface, genericArg (of a base or an interface), constraint, attribute, attributeArg, return,
          parameter, property, field or event. In IL: ilCall, ilFieldRead, ilFieldWrite, ilFieldAddress, ilTypeOf,
          ilCast, ilCatch, ilGenericArg or ilTypeUse.
      target: {type: string, optional: true, description: "In IL, the member or type that is used."}

  ReferenceDetail:
    extends: [ReferenceSummary, SourcePosition]
    properties:
      assemblyPath: string
      signature: {type: string, description: "The member's. In IL, `Caller -> target`."}
      dedupeKey: {type: string, description: Different for each result.}

tools:
  find_implementations_of:
    group: core
    description: >
      Find the types that implement an interface or derive from a class, however indirectly. Pass an output folder in
      additionalAssemblies to search a whole application.
    effect: reads
    input: {uses: [LookupArguments]}
    kind: reverselookup.implementations
    pageSize: 50
    links: true
    output:
      extends: [LookupPage]
      properties:
        results: {type: array, items: {anyOf: [ImplementationSummary, ImplementationDetail]}}
    hints: &frameworkHints
      find_endpoints: It lists the routes and their handlers.
      find_service_registrations: It lists what is registered for dependency injection.
      find_ef_entities: It lists each DbContext's entities.
      find_handlers: It pairs each message with its handlers.
    examples:
      - title: An open generic interface
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: "IHandler<>"}
      - title: One construction of it, in full
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: "IHandler<Refund>", projection: full}

  find_methods_returning:
    group: core
    description: Find the methods that return a type. Use it to learn how to get an instance, such as from a factory.
    effect: reads
    input: {uses: [LookupArguments]}
    kind: reverselookup.returning
    pageSize: 50
    links: true
    output:
      extends: [LookupPage]
      properties:
        results: {type: array, items: {anyOf: [MethodHit, ReturningDetail]}}
    examples:
      - title: Ways to get a ledger
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Ledger}
      - title: A constructed type
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: "Task<Ledger>", projection: full}

  find_extension_methods_for:
    group: core
    description: >
      Find the extension members that can be used on a type, those of its bases and interfaces included. assemblyPath
      names where the extensions are; the type may be from elsewhere.
    effect: reads
    input: {uses: [LookupArguments]}
    kind: reverselookup.extensions
    links: true
    output:
      extends: [LookupPage]
      properties:
        results:
          type: array
          items: {anyOf: [MethodHit, ExtensionDetail]}
          description: Those on the type itself come first.
    hints: *frameworkHints
    examples:
      - title: Extensions that a list of payments can use
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: "List<Payment>"}

  find_references_to:
    group: core
    description: >
      Find what mentions a type, in declarations and, with analysisDepth=il, in method bodies. Use it before changing a
      type. For the uses of one member, use find_callers.
    effect: reads
    input:
      uses: [LookupArguments]
      properties:
        analysisDepth:
          type: string
          enum: [signatures, il]
          default: signatures
          error: InvalidAnalysisDepth
          description: il adds method bodies.
    kind: reverselookup.references
    pageSize: 25
    links: true
    output:
      extends: [LookupPage]
      properties:
        truncated: {type: boolean, description: "Always false: the pages hold every hit."}
        hardCap: {type: integer, description: "At least `total`, since there is no cap."}
        results: {type: array, items: {anyOf: [ReferenceSummary, ReferenceDetail]}}
    hints: *frameworkHints
    examples:
      - title: Declarations
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Voucher}
      - title: Method bodies too
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Audit, analysisDepth: il}
