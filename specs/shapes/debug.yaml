# What the debugging tools share.
kinds:
  debug.ended: A session that has been ended.
  debug.stop: A stop report, which says where a program is and what it holds.

errors:
  SessionNotFound:
    fault: missing
    description: No debugging session has that id, or none is open.
    suggestion: Start one with launch or attach, or see list_sessions.
    alternativeTools: [launch, attach, list_sessions]
  NotStopped:
    fault: unusable
    description: The tool needs a stopped program, and this one is running.
    suggestion: Call pause, or wait for a breakpoint with status and timeoutMs.
    alternativeTools: [pause, status]
  ProgramExited:
    fault: unusable
    description: The session's program has ended.
    suggestion: Read its output, or run it again with restart.
    alternativeTools: [output, restart]
  DebuggerFailed:
    fault: unusable
    description: netcoredbg could not start the program, refused a request, did not answer in time, or ended.
    suggestion: Call status to see where the session stands, and restart if it is stuck.
  ProgramNotFound:
    fault: missing
    description: No program or project is at the path.
    suggestion: Pass the built .dll, or the project file to have it built.
  InvalidProgram:
    fault: unusable
    description: The file is not a .NET application that can be debugged.
    suggestion: Pass an application's .dll or apphost, or its project file.
  BuildFailed:
    fault: unusable
    description: The project did not build. details.errors has the compiler's errors.
    suggestion: Correct the errors and call again.
  LaunchProfileNotFound:
    fault: missing
    description: launchSettings.json is missing or unreadable, or has no such profile.
    suggestion: Use one of the candidates, or leave launchProfile out.
  UnsupportedExpression:
    fault: arguments
    description: The expression is not valid C#.
    suggestion: Write one C# expression, not a statement.

argumentSets:
  SessionArguments:
    queued: true
    properties:
      sessionId: {type: string, description: By default the selected session.}
    errors: [SessionNotFound]

  WaitArguments:
    properties:
      timeoutMs:
        type: integer
        minimum: 0
        maximum: 600000
        description: How long to wait for a stop or an exit. By default 10 s if something could stop it, else 1 s.

  NewSessionArguments:
    opens: true
    uses: [WaitArguments]
    properties:
      sessionId: {type: string, minLength: 1, maxLength: 100, description: "The new session's id, else from the name."}
      breakpoints: {type: array, items: BreakpointRequest, description: Set before the program runs on.}
    errors: [DebuggerNotFound, DownloadFailed, DebuggerFailed, UnsupportedExpression, SessionNotFound]

  BreakpointArguments:
    properties: &breakpoint
      file:
        {type: string, optional: true, path: true, minLength: 1, maxLength: 1000, description: "Absolute, relative or a bare name."}
      line: {type: integer, optional: true, minimum: 1, maximum: 16000000}
      symbol:
        type: string
        optional: true
        minLength: 1
        maxLength: 1000
        description: "A method and its implementations: Ns.Type.Method, IType.Method(int), Type.Property.set."
      route:
        type: string
        optional: true
        minLength: 1
        maxLength: 1000
        description: "An endpoint's handler, by template or by URL: GET /orders/{id}, /orders/7."
      writesTo:
        type: string
        optional: true
        minLength: 1
        maxLength: 1000
        description: "Each statement that stores to this field or auto-property: Ns.Type.Member."
      exception:
        type: string
        optional: true
        minLength: 1
        maxLength: 1000
        description: "Stop where it is thrown: a type (with its subtypes), all, or user-unhandled."
      condition: {type: string, optional: true, maxLength: 1000, description: Stop only if this C# expression is true.}
      hitCount: {type: integer, optional: true, minimum: 1, description: Stop from this pass on.}
      logMessage:
        {type: string, optional: true, maxLength: 1000, description: "Print this and run on, such as total={total}."}
      compiled: {type: boolean, optional: true, description: "Build those three into a temporary copy, for hot code."}
    errors: [UnsupportedExpression]

shapes:
  BreakpointRequest:
    description: One target (file and line, symbol, route, writesTo, or exception) and when to stop there.
    properties: *breakpoint

  SourceLine:
    properties:
      file: string
      line: integer

  BreakpointState:
    properties:
      id: integer
      verified: {type: boolean, description: Whether it is bound to code.}
      file: {type: string, optional: true}
      line: {type: integer, optional: true, description: The line that it really stops on.}
      requestedLine: {type: integer, optional: true, description: Present if it slid.}
      locations: {type: array, items: SourceLine, optional: true, description: Present if it has several.}
      locationCount: {type: integer, optional: true, description: Present if locations lists only the first.}
      symbol: {type: string, optional: true}
      route: {type: string, optional: true}
      writesTo: {type: string, optional: true}
      exception: {type: string, optional: true}
      condition: {type: string, optional: true}
      hitCount: {type: integer, optional: true}
      logMessage: {type: string, optional: true}
      compiled: {type: boolean, optional: true}
      passes: {type: integer, optional: true, description: "With a condition, how often it was reached in this run."}
      hits: {type: integer, description: Passes in this run on which the condition held.}
      message: {type: string, optional: true, description: "Why it is not bound, or a warning."}

  StopLocation:
    extends: [SourceLine]
    properties:
      function: string

  DebugFrame:
    properties:
      frameId: integer
      function: string
      file: string?
      line: integer?
      awaiting: {type: boolean, optional: true, description: "It is on no thread, and line is that of its await."}
      folded: {type: integer, optional: true, description: How many frames without source this one stands for.}

  DebugVariable:
    properties:
      name: string
      type: string
      value: string
      variablesReference: {type: integer, description: "For variables, until the program runs. 0 if it has no parts."}

  ThrownException:
    properties:
      type: string
      message: string?
      stackTrace: {type: array, items: string, optional: true}

  StopException:
    extends: [ThrownException]
    properties:
      stage: {type: string, enum: [thrown, user-unhandled, unhandled]}
      innerExceptions: {type: array, items: ThrownException, description: Outermost first.}
      nullExpression: {type: string, optional: true, description: "For a NullReferenceException, what was null."}
      nullCandidates: {type: array, items: string, optional: true, description: "Instead, if several may have been."}
      nullNote: {type: string, optional: true, description: Why no single expression is named.}

  EndedSession:
    properties:
      sessionId: string
      outcome: {type: string, enum: [terminated, detached, alreadyExited]}
      output: {type: string, description: What the program printed since the last report.}
      selectedSessionId: {type: string, nullable: true, description: The session that calls now go to by default.}

  WatchState:
    properties:
      phase: {type: string, enum: [building, attached, buildFailed, waitingForEdit, ended]}
      reconnecting: {type: boolean, description: The next app is being built or attached to.}
      watcherProcessId: integer?
      appProcessId: integer?
      starts: {type: integer, description: How many times the app has started.}
      buildErrors: {type: array, items: string, optional: true}
      problem: {type: string, optional: true}

  TestOutcome:
    properties:
      name: string
      outcome: {type: string, enum: [passed, failed, skipped]}
      message: {type: string, optional: true}
      at: {type: array, items: string, optional: true, description: "Where it failed, innermost first."}
      output: {type: string, optional: true, description: The end of what it printed.}

  TestResults:
    properties:
      passed: integer
      failed: integer
      skipped: integer
      results: {type: array, items: TestOutcome, description: "Failures first, as many as fit."}

  StopReport:
    description: The keys from reason to exception are present only when the program is stopped. A stack overflow, which ends it, leaves location and exception.
    properties:
      sessionId: string
      state: {type: string, enum: [running, stopped, exited, building]}
      processId: integer?
      reason: {type: string, optional: true, enum: [breakpoint, step, entry, pause, exception]}
      threadId: {type: integer, optional: true}
      hitBreakpointIds: {type: array, items: integer, optional: true}
      trail: {type: array, items: string, optional: true, description: "With count, each line that ran, and after => what it changed."}
      location: {type: StopLocation, optional: true, description: The top user frame.}
      source: {type: array, items: string, optional: true, description: Numbered lines around it.}
      stack: {type: array, items: DebugFrame, optional: true}
      locals: {type: array, items: DebugVariable, optional: true}
      changed: {type: array, items: string, optional: true, description: Locals that differ from the last stop here.}
      exception: {type: StopException, optional: true}
      output: {type: string, description: What the program printed since the last report.}
      outputOmittedLines: {type: integer, optional: true, description: Earlier lines that output leaves out.}
      waitingForInput: {type: boolean, optional: true, description: It is reading Console.In and has had all that was sent.}
      exitCode: {type: integer, nullable: true, description: Null when it is not known.}
      breakpoints:
        type: array
        items: BreakpointState
        optional: true
        description: "Those that need attention: unbound, moved to another line, or with a warning."
      staleModules: {type: array, items: string, optional: true, description: Files rebuilt since they were loaded.}
      notes: {type: array, items: string, optional: true}
      tests: {type: TestResults, optional: true, description: Once the tests of a launch have ended.}
      watch: {type: WatchState, optional: true, description: In a session from launch_watch.}
