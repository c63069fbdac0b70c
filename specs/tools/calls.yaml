title: Calls that a method makes
position: 70

kinds:
  il.methodCalls: What a method calls and the fields that it touches.

shapes:
  CalledMethod:
    extends: [SourcePosition]
    properties:
      target: string
      kind: {type: string, description: "call, callvirt, newobj, ldftn, ldvirtftn or jmp."}
      sourceMethod: {type: string, description: The overload that makes the call.}

  AccessedField:
    extends: [SourcePosition]
    properties:
      target: string
      access: {type: string, description: "read, write, or address, through which it may do either."}
      sourceMethod: string

  MethodCallsHead:
    properties:
      declaringType: string
      methodName: string
      matchedOverloads: integer
      anyBodyless: boolean
      format: string

  MethodCalls:
    description: "With `format=json`:"
    extends: [MethodCallsHead, Noted]
    properties:
      projection: string
      calls: {type: array, items: {anyOf: [string, CalledMethod]}}
      fieldAccesses: {type: array, items: {anyOf: [string, AccessedField]}}
      truncated: {type: boolean, optional: true, description: The lists were cut to fit in a reply.}

  CallDiagram:
    description: "With `format=mermaid`:"
    extends: [MethodCallsHead]
    properties:
      depth: integer
      diagram: string
      nodeCount: integer
      edgeCount: integer
      truncated: boolean
      note: string?

tools:
  get_method_calls:
    group: core
    description: >
      List what a method calls and the fields it reads and writes, its async code, iterators and lambdas included.
      format=mermaid draws a call graph, to a depth of 5.
    effect: reads
    input:
      uses: [MethodBodyArguments, NonPublicArguments, ProjectionArguments, GraphArguments]
      properties:
        depth: {type: integer, default: 1, minimum: 1, maximum: 5, description: Levels of calls; above 1 needs mermaid.}
    kind: il.methodCalls
    output: [MethodCalls, CallDiagram]
    examples:
      - title: An async lambda with a local function
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Authors, methodName: Nested}
      - title: Reads and writes, with their lines
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Ledger, methodName: Save, projection: full}
      - title: A call graph
        arguments:
          assemblyPath: Calls/bin/Debug/net10.0/Calls.dll
          typeName: Authors
          methodName: Guarded
          format: mermaid
          depth: 2
      - title: A wrong name
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Authors, methodName: Nestd}
        error: MethodNotFound
