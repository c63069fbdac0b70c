title: Source and decompiled C#
position: 110

kinds:
  source.member: The original or decompiled source of a member's overloads.
  decompile.member: The decompiled C# of a member's overloads.
  decompile.type: The decompiled C# of a type.

errors:
  DecompilerUnavailable:
    fault: missing
    description: ILSpy's engine, or a .NET runtime to load it in, is missing or does not load.
    suggestion: >
      Run `clrscope setup`, or `dotnet tool install -g ilspycmd --version 9.1.0.7988`, or set CLRSCOPE_DECOMPILER to an
      ICSharpCode.Decompiler.dll. get_method_il needs neither the engine nor .NET.
    alternativeTools: [get_method_il]
  DecompilationFailed:
    fault: unusable
    description: ILSpy refused the code, crashed or ran out of time.
    suggestion: Ask for one member at a time, or read the IL with get_method_il.
    alternativeTools: [get_method_il]
  TypeForwarded:
    fault: missing
    description: The assembly only forwards the type, so it has none of its code.
    suggestion: Call again with the assemblyPath in recommendedParams.

argumentSets:
  CodeArguments:
    uses: [TypeArguments, MoreAssembliesArguments, CaseArguments, LineArguments]
    errors: [TypeForwarded, DecompilerUnavailable, DecompilationFailed]

  MemberCodeArguments:
    uses: [CodeArguments, OverloadArguments]
    required: [memberName]
    properties:
      memberName: {type: string, minLength: 1, description: The member's name; .ctor or .cctor for constructors.}
      includeNonPublic: {type: boolean, default: true, description: "Also protected, internal and private ones."}
    errors: [MemberNotFound]

shapes:
  DecompiledOverload:
    properties:
      signature: string

  SourceOverload:
    properties:
      signature: string
      origin: {type: string, enum: [embedded, local, sourcelink, decompiled]}
      document: {type: string, nullable: true, description: The source file's path.}
      url: {type: string, nullable: true, description: Where Source Link got it.}
      lines: SourceLines?

tools:
  get_member_source:
    group: core
    description: >
      Read a member's original source, with comments, through the PDB: embedded, on disk or by Source Link. Falls back
      to decompiled C#. Use it first to see how something is implemented.
    effect: fetches
    input:
      uses: [MemberCodeArguments]
    kind: source.member
    output:
      extends: [TextPage]
      properties:
        typeName: string
        memberName: string
        origin: {type: string, enum: [embedded, local, sourcelink, decompiled, mixed]}
        overloads: SourceOverload[]
        note: {type: string, nullable: true, description: Why an overload is not the original.}
    examples:
      - title: Two overloads from the local file
        needs: decompiling_server
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, memberName: Add}
      - title: A member that the compiler wrote
        needs: decompiling_server
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: OrderRepository, memberName: .ctor}
      - title: A facade
        arguments: {assemblyPath: System.Runtime, typeName: System.String, memberName: Trim}
        error: TypeForwarded

  decompile_member:
    group: core
    requires: [runtime, ilspy]
    description: Decompile a member to C# with ILSpy, to see what the binary really does. Needs no PDB or source.
    effect: fetches
    input:
      uses: [MemberCodeArguments]
    kind: decompile.member
    output:
      extends: [TextPage, Noted]
      properties:
        typeName: string
        memberName: string
        overloads: DecompiledOverload[]
    hints:
      decompile_type: Shows the fields and other members that this one uses.
    examples:
      - title: Two overloads
        needs: decompiling_server
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, memberName: Add}
      - title: No such overload
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, memberName: Add, parameterTypes: Guid}
        error: OverloadNotFound

  decompile_type:
    group: decompile
    requires: [runtime, ilspy]
    description: Decompile a whole type to C# with ILSpy, in pages of lines. For one member, use decompile_member.
    effect: fetches
    input:
      uses: [CodeArguments]
    kind: decompile.type
    output:
      extends: [TextPage, Noted]
      properties:
        typeName: string
    examples:
      - title: The first page
        needs: decompiling_server
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, maxLines: 30}
