title: Stack traces
position: 160

kinds:
  diagnose.stackTrace: A trace's exceptions, and its frames with their source.

errors:
  NoStackTrace:
    fault: unusable
    description: The text holds no .NET stack frame.
    suggestion: Paste the exception's whole text, with its lines that start with "at". Log it with ToString(), not Message.

shapes:
  TraceException:
    properties:
      index: integer
      type: {type: string, nullable: true, description: Null for frames with no heading.}
      message: string?
      innerOf: {type: integer, nullable: true, description: The index of the exception that wraps this one.}

  FrameSource:
    properties:
      origin: {type: string, enum: [embedded, local, sourcelink, decompiled]}
      startLine: {type: integer, nullable: true, description: The file's line that text starts at; null if decompiled.}
      text: string
      truncated: {type: boolean, description: get_member_source has the rest.}

  TraceFrame:
    properties:
      exception: {type: integer, description: The index of its exception.}
      text: {type: string, description: The method as the trace prints it.}
      isUserCode: {type: boolean, description: It is in the given assemblies or their folder.}
      repeats: {type: integer, optional: true, description: How often it recurs.}
      name: {type: string, optional: true, description: The member as the user wrote it.}
      part: {type: string, optional: true, description: "Such as lambda, local function Name or get accessor."}
      signature: {type: string, optional: true, description: The overload.}
      candidates: {type: array, items: string, optional: true, description: "The overloads, if none can be singled out."}
      typeName: {type: string, optional: true}
      memberName: {type: string, optional: true}
      assemblyPath: {type: string, optional: true}
      file: {type: string, optional: true}
      line: {type: integer, optional: true}
      statement: {type: string, optional: true, description: The text of that line.}
      callLines:
        type: array
        items: integer
        optional: true
        description: With no line in the trace, the lines that call a method named like the frame above.
      lines: {type: SourceLines, optional: true, description: "The whole member's, or those around a field's initialiser."}
      source: {type: FrameSource, optional: true}
      note: {type: string, optional: true}

tools:
  explain_stack_trace:
    group: diagnose
    description: >
      Turn a .NET stack trace, pasted as it is from a log, into code: for each frame of the program, the member as
      written, its overload, file, line and source. Use it first on any crash. assemblyPath may be the output folder.
    effect: fetches
    input:
      uses: [AssemblyArguments, MoreAssembliesArguments, PageArguments]
      required: [stackTrace]
      properties:
        stackTrace: {type: string, minLength: 1, description: "Prefixes, JSON escapes and other log lines may stay."}
        maxLines: {type: integer, default: 15, minimum: 1, maximum: 80, perPage: true, description: Lines of source per frame.}
    kind: diagnose.stackTrace
    pageSize: 30
    output:
      extends: [Counted]
      properties:
        exceptions: TraceException[]
        frames: {type: array, items: TraceFrame, description: "In the trace's order: the innermost throw comes first."}
    errors: [NoStackTrace]
    examples:
      - title: An async lambda, from a log with timestamps
        needs: decompiling_server
        arguments:
          assemblyPath: Crashes/bin/Debug/net10.0
          stackTrace: |
            09:14:02 web | System.InvalidOperationException: No order 5.
            09:14:02 web |    at Crashes.Orders.LoadAsync(Int32 id) in C:\src\Crashes\Orders.cs:line 22
            09:14:02 web |    at Crashes.Orders.<>c__DisplayClass0_0.<<LoadAsync>b__0>d.MoveNext()
            09:14:03 web |    at System.Threading.ThreadPoolWorkQueue.Dispatch()
      - title: A message alone
        arguments: {assemblyPath: Crashes/bin/Debug/net10.0/Crashes.dll, stackTrace: "System.TimeoutException: Too slow."}
        error: NoStackTrace
