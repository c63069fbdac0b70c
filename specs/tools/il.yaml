title: IL
position: 90

kinds:
  il.listing: The IL of a method.

tools:
  get_method_il:
    group: diagnose
    description: >
      Read a method's IL, with resolved tokens, locals, exception regions and source lines, followed by its state
      machine and lambdas. Use it to see what the compiler really made; for C#, use get_member_source.
    effect: reads
    input:
      uses: [MethodBodyArguments, MoreAssembliesArguments, AllCodeArguments, LineArguments]
    kind: il.listing
    output:
      extends: [Noted, TextPage]
      properties:
        typeName: string
        methodName: string
        overloads: {type: array, items: string, description: Their signatures.}
    examples:
      - title: A switch and two catch clauses
        arguments: {assemblyPath: Calls/bin/Debug/net10.0/Calls.dll, typeName: Authors, methodName: Guarded}
      - title: One overload, with its lambda
        arguments:
          assemblyPath: Calls/bin/Debug/net10.0/Calls.dll
          typeName: Authors
          methodName: Lambda
          parameterTypes: int
