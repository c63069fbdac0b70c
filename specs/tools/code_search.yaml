title: Callers and strings
position: 80

kinds:
  il.callers: A page of the places that use a member.
  search.strings: A page of the strings that hold some text.

shapes:
  CallerSummary:
    extends: [MemberHit, SourcePosition]
    properties:
      kind:
        type: string
        description: >
          call, read, write, address (passed by reference), add, remove, delegate (a method group) or expression (in an
          expression tree).
      ilOffset: {type: integer, description: In the body that holds the instruction.}
      within: {type: string, optional: true, description: "lambda, local function NAME, state machine or closure."}
      via:
        type: string
        optional: true
        description: Set for a call on an interface or a base class, which reaches the member only for some objects.

  CallerDetail:
    extends: [CallerSummary]
    properties:
      assemblyPath: string
      signature: {type: string, description: The caller's.}
      target: {type: string, description: The signature of the overload that is used.}
      ilMethod: {type: string, description: "The method that holds the instruction, which a compiler may have made."}
      opcode: string

  StringSummary:
    extends: [SourcePosition, Marked]
    properties:
      value: {type: string, description: A long one is cut to the part around the match.}
      length: {type: integer, optional: true, description: "Of the whole string, if value was cut."}
      kind: {type: string, enum: [literal, utf8, constant, default, attribute]}
      declaringType: {type: string, description: Empty for an attribute of the assembly.}
      memberKind: {type: string, description: "assembly, type, constructor, method, property, field or event."}
      memberName: string

  StringDetail:
    extends: [StringSummary]
    properties:
      assemblyPath: string
      signature: string?

tools:
  find_callers:
    group: diagnose
    description: >
      Find every call, read or write of one member, with file and line, including calls through an interface or base
      method that it implements. The member may be from a referenced assembly. Pass an output folder in
      additionalAssemblies to search a whole application.
    effect: reads
    input:
      uses:
        [TypeArguments, OverloadArguments, MoreAssembliesArguments, PageArguments, ProjectionArguments, CaseArguments,
         AllCodeArguments]
      required: [memberName]
      properties:
        memberName: {type: string, minLength: 1, description: "A method, property, field or event; .ctor for constructors."}
    kind: il.callers
    links: true
    output:
      extends: [LookupPage]
      properties:
        memberName: string
        results:
          type: array
          items: {anyOf: [CallerSummary, CallerDetail]}
          description: One for each instruction. Those with `via` come last.
    errors: [MemberNotFound]
    examples:
      - title: An override, called directly and through its interface
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Ledger, memberName: Save}
      - title: Reads and writes of a property
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Ledger, memberName: Balance, projection: full}
      - title: One overload of a framework method
        arguments:
          assemblyPath: Calls/bin/Debug/net10.0/Calls.dll
          typeName: Console
          memberName: WriteLine
          parameterTypes: decimal

  search_strings:
    group: diagnose
    description: >
      Find text in string literals, constants, default values and attribute arguments, with the member that holds each.
      Use it to trace a log line, an error message, a route or a setting's key to its code.
    effect: reads
    input:
      uses: [AssemblyArguments, MoreAssembliesArguments, PageArguments, ProjectionArguments, CaseArguments, AllCodeArguments]
      required: [textContains]
      properties:
        textContains: {type: string, minLength: 1, description: Plain text. Leave out the parts that vary at run time.}
    kind: search.strings
    links: true
    output:
      extends: [ScanPage]
      properties:
        textContains: string
        results: {type: array, items: {anyOf: [StringSummary, StringDetail]}}
    examples:
      - title: Every kind of string
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, textContains: eur}
