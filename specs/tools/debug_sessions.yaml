title: Debugging sessions
position: 170

kinds:
  debug.sessions: The open debugging sessions.
  debug.output: The last lines that a program printed.

errors:
  ProcessNotFound:
    fault: missing
    description: No .NET process, or more than one, fits. recommendedParams.processes lists the candidates.
    suggestion: Pass the processId of one of the listed processes.
  TestNotFound:
    fault: missing
    description: No test has that name, or the runner ran none. recommendedParams.candidates lists the nearest.
    suggestion: Pass one of the candidates as test.
  AmbiguousTest:
    fault: arguments
    description: The name fits tests in several classes or projects.
    suggestion: Pass one of the candidates as test.

argumentSets:
  ResumeArguments:
    uses: [SessionArguments, WaitArguments]
    properties:
      threadId: {type: integer, description: By default the thread that stopped.}
    errors: [NotStopped, ProgramExited, DebuggerFailed]

  BriefArguments:
    properties:
      brief: {type: boolean, default: false, description: Omit an unchanged stack and locals.}

  StepArguments:
    uses: [ResumeArguments, BriefArguments]
    properties:
      count: {type: integer, minimum: 1, maximum: 200, default: 1, description: "Steps to take, with a trail of changes."}

shapes:
  SessionSummary:
    properties:
      sessionId: string
      mode: {type: string, description: The tool that started it.}
      program: string
      state: {type: string, enum: [running, stopped, exited]}
      processId: integer?
      breakpointCount: integer
      selected: boolean

  SessionList:
    properties:
      sessions: SessionSummary[]

tools:
  launch:
    group: debug
    requires: [runtime, netcoredbg]
    description: >
      Build and debug a .NET program or test, and wait for its first stop: location, source, stack and locals. Pass
      breakpoints here. With none, a test stops where it fails.
    effect: runsCode
    async: true
    input:
      uses: [NewSessionArguments]
      properties:
        program: {type: string, path: true, minLength: 1, description: "A project, .dll, apphost or app.cs."}
        test: {type: string, minLength: 1, maxLength: 1000, description: "Method, Class.Method, Class or Method(1, 2). Needs no program."}
        args: {type: array, items: string, commandLine: true, description: Replaces those of the launch profile.}
        cwd: {type: string, path: true, description: By default the folder of program.}
        stopAtEntry: {type: boolean, default: false}
        env: {type: object, values: {anyOf: [string, boolean, integer, number]}, description: Added to the environment.}
        launchProfile: {type: string, description: A profile of Properties/launchSettings.json.}
        stdin: {type: string, description: "All its input. Else, feed it with continue."}
    kind: debug.stop
    output: StopReport
    errors: [ProgramNotFound, InvalidProgram, InvalidAssembly, BuildFailed, LaunchProfileNotFound, TestNotFound, AmbiguousTest,
             DotnetNotFound, HostFailed]
    examples:
      - title: Break at a line and read the locals
        needs: recorded_debugger
        arguments: &at_add
          program: Till/bin/Debug/net10.0/Till.dll
          breakpoints: [{file: Program.cs, line: 34}]
      - title: An unhandled exception
        needs: recorded_debugger
        arguments: {program: Till/bin/Debug/net10.0/Till.dll, args: [crash], timeoutMs: 60000}
      - title: Log each pass, and stop on a condition
        needs: recorded_debugger
        arguments:
          program: Till/bin/Debug/net10.0/Till.dll
          args: [loop]
          breakpoints:
            - {file: Program.cs, line: 50, logMessage: "total={total}"}
            - {file: Program.cs, line: 51, condition: label == null}
      - title: Collections, records and dates
        needs: recorded_debugger
        arguments: {program: Till/bin/Debug/net10.0/Till.dll, args: [values], breakpoints: [{file: Samples.cs, line: 78}]}
      - title: A library
        arguments: {program: Shop/bin/Debug/net10.0/Shop.dll}
        error: InvalidProgram
      - title: What was null in an async method
        needs: recorded_debugger
        arguments: {program: Depot/bin/Debug/net10.0/Depot.dll, args: [crash-async], timeoutMs: 60000}
      - title: Trace every write to a field
        needs: recorded_debugger
        arguments:
          program: Depot/bin/Debug/net10.0/Depot.dll
          args: [writes]
          breakpoints: [{writesTo: Depot.Shelf.Count, logMessage: Count is written}]
          timeoutMs: 60000

  attach:
    group: debug
    requires: [runtime, netcoredbg]
    description: Debug a running .NET process, by id or name. It keeps running, and terminate only detaches from it.
    effect: runsCode
    async: true
    input:
      uses: [NewSessionArguments]
      properties:
        processId: {type: integer, minimum: 1, maximum: 2147483647}
        processName: {type: string, minLength: 1, description: "The main assembly's name, such as Shop.Api."}
    kind: debug.stop
    output: StopReport
    errors: [ProcessNotFound]
    examples:
      - title: By name, with a breakpoint
        needs: recorded_debugger_and_ticker
        arguments: {processName: Ticker, breakpoints: [{file: Program.cs, line: 61}]}

  restart:
    group: debug
    requires: [runtime, netcoredbg]
    description: Run a session's program again from the start, with the same breakpoints.
    effect: runsCode
    async: true
    input:
      uses: [SessionArguments, WaitArguments]
      properties:
        rebuild: {type: boolean, default: false, description: Build its project first.}
    kind: debug.stop
    output: StopReport
    errors: [DebuggerFailed, DebuggerNotFound, ProgramNotFound, InvalidProgram, InvalidAssembly, BuildFailed, LaunchProfileNotFound,
             TestNotFound, AmbiguousTest, UnsupportedExpression]
    examples:
      - title: Back to the same breakpoint
        needs: recorded_debugger
        before: &launched [{tool: launch, arguments: *at_add}]
        arguments: {}

  continue:
    group: debug
    requires: [runtime, netcoredbg]
    description: Run on until the next stop or the exit, and report it. If the program is already running, only wait.
    effect: runsCode
    async: true
    input:
      uses: [ResumeArguments, BriefArguments]
      properties:
        line: {type: integer, minimum: 1, maximum: 16000000, description: Run to this line.}
        file: {type: string, path: true, minLength: 1, maxLength: 1000, description: Of line; by default the current one.}
        input: {type: string, description: A line for its stdin.}
        endInput: {type: boolean, default: false}
    kind: debug.stop
    output: StopReport
    examples:
      - title: To the end
        needs: recorded_debugger
        before: *launched
        arguments: {timeoutMs: 60000}

  pause:
    group: debug
    requires: [runtime, netcoredbg]
    description: Stop a running program where it is, and report a thread that is in user code.
    effect: changesState
    async: true
    input:
      urgent: true
      uses: [ResumeArguments]
    kind: debug.stop
    output: StopReport
    examples:
      - title: A program in a loop
        needs: recorded_debugger
        before:
          - tool: launch
            arguments: {program: Till/bin/Debug/net10.0/Till.dll, args: [tick], breakpoints: [{file: Program.cs, line: 61}]}
          - {tool: remove_breakpoint, arguments: {id: 1}}
          - {tool: continue, arguments: {timeoutMs: 20}}
        arguments: {}

  step_over:
    group: debug
    requires: [runtime, netcoredbg]
    description: Run the current line, calls and awaits included, and report the locals and which of them changed.
    effect: runsCode
    async: true
    input:
      uses: [StepArguments]
    kind: debug.stop
    output: StopReport
    examples:
      - title: One line
        needs: recorded_debugger
        before: *launched
        arguments: {}
      - title: Over an await
        needs: recorded_debugger
        before:
          - tool: launch
            arguments: {program: Till/bin/Debug/net10.0/Till.dll, args: [async], breakpoints: [{file: Checkout.cs, line: 12}]}
        arguments: {}

  step_into:
    group: debug
    requires: [runtime, netcoredbg]
    description: Step into the call on the current line, and report where it stops.
    effect: runsCode
    async: true
    input:
      uses: [StepArguments]
    kind: debug.stop
    output: StopReport
    examples:
      - title: Into a method
        needs: recorded_debugger
        before:
          - tool: launch
            arguments: {program: Till/bin/Debug/net10.0/Till.dll, breakpoints: [{file: Program.cs, line: 36}]}
        arguments: {}

  step_out:
    group: debug
    requires: [runtime, netcoredbg]
    description: Run until the current method returns, and report its caller.
    effect: runsCode
    async: true
    input:
      uses: [StepArguments]
    kind: debug.stop
    output: StopReport
    examples:
      - title: Back to the caller
        needs: recorded_debugger
        before:
          - tool: launch
            arguments: {program: Till/bin/Debug/net10.0/Till.dll, breakpoints: [{symbol: Program.Twice}]}
        arguments: {}

  status:
    group: debug
    requires: [runtime, netcoredbg]
    description: Report where a session stands. With timeoutMs, wait for a stop first, such as after sending a request to a server.
    effect: reads
    async: true
    input:
      urgent: true
      uses: [SessionArguments]
      properties:
        timeoutMs: {type: integer, minimum: 0, maximum: 600000, default: 0, description: How long to wait for a stop or an exit.}
    kind: debug.stop
    output: StopReport
    errors: [BuildFailed, InvalidProgram, TestNotFound, AmbiguousTest, DebuggerFailed, UnsupportedExpression]
    examples:
      - title: At a breakpoint
        needs: recorded_debugger
        before: *launched
        arguments: {}

  output:
    group: debug
    requires: [runtime, netcoredbg]
    description: Read the last lines that the program and its log breakpoints printed.
    effect: reads
    async: true
    input:
      uses: [SessionArguments]
      properties:
        lines: {type: integer, minimum: 1, maximum: 10000, default: 20}
        before: {type: integer, minimum: 1, description: "To page back, the last reply's firstLine."}
        breakpointId: {type: integer, description: Only this compiled breakpoint's log.}
      errors: [BreakpointNotFound]
    kind: debug.output
    output:
      properties:
        sessionId: string
        lines: string[]
        firstLine: {type: integer, description: "The number of the first of them, from 1."}
        totalLines: {type: integer, description: Printed so far.}
        droppedLines: {type: integer, description: "The oldest lines, which are no longer kept."}
        omittedLines: {type: integer, description: "Asked for, but dropped or too long for one reply."}
    examples:
      - title: After the program has ended
        needs: recorded_debugger
        before: [{tool: launch, arguments: {program: Till/bin/Debug/net10.0/Till.dll, args: [loop], timeoutMs: 60000}}]
        arguments: {}

  terminate:
    group: debug
    requires: [runtime, netcoredbg]
    description: End the selected session. A launched program ends with its children; an attached one runs on.
    effect: runsCode
    async: true
    input:
      urgent: true
      uses: [SessionArguments]
    kind: debug.ended
    output: EndedSession
    examples:
      - title: A launched program
        needs: recorded_debugger
        before: *launched
        arguments: {}

  terminate_session:
    group: debug
    requires: [runtime, netcoredbg]
    description: End a session by its id. A launched program ends with its children; an attached one runs on.
    effect: runsCode
    async: true
    input:
      urgent: true
      required: [sessionId]
      properties:
        sessionId: string
      errors: [SessionNotFound]
    kind: debug.ended
    output: EndedSession
    examples:
      - title: By id
        needs: recorded_debugger
        before: *launched
        arguments: {sessionId: till}

  list_sessions:
    group: debug
    requires: [runtime, netcoredbg]
    description: List the debugging sessions and their states.
    effect: reads
    async: true
    input:
      queued: true
      properties: {}
    kind: debug.sessions
    output: SessionList
    examples:
      - title: One session
        needs: recorded_debugger
        before: *launched
        arguments: {}

  select_session:
    group: debug
    requires: [runtime, netcoredbg]
    description: Choose the session that calls without a sessionId go to.
    effect: changesState
    async: true
    input:
      selects: true
      required: [sessionId]
      properties:
        sessionId: string
      errors: [SessionNotFound]
    kind: debug.sessions
    output: SessionList
    examples:
      - title: The first of two
        needs: recorded_debugger
        before: [{tool: launch, arguments: *at_add}, {tool: launch, arguments: *at_add}]
        arguments: {sessionId: till}
