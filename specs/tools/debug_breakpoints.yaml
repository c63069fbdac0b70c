title: Breakpoints
position: 180

kinds:
  debug.breakpoint: One breakpoint.
  debug.breakpoints: A session's breakpoints.

errors:
  BreakpointNotFound:
    fault: missing
    description: No breakpoint has that id or place.
    suggestion: Pass the id of one of the listed breakpoints.
    alternativeTools: [list_breakpoints]

shapes:
  BreakpointList:
    properties:
      sessionId: {type: string, nullable: true, description: Null for those that wait for the next session.}
      breakpoints: BreakpointState[]
      removedIds: {type: array, items: integer, optional: true}

tools:
  set_breakpoint:
    group: debug
    requires: [runtime, netcoredbg]
    description: >
      Stop at a file and line, a method and its implementations, an HTTP route, the writes to a field, or an exception;
      or log there without stopping. Setting the same target again replaces it.
      With no session, it applies to the next one.
    effect: changesState
    async: true
    input:
      uses: [BreakpointArguments, SessionArguments]
      errors: [DebuggerFailed]
    kind: debug.breakpoint
    output:
      extends: [BreakpointState]
      properties:
        sessionId: {type: string, nullable: true, description: Null if it waits for the next session.}
    examples:
      - title: In an async method
        needs: recorded_debugger
        before: &launched
          - tool: launch
            arguments: {program: Till/bin/Debug/net10.0/Till.dll, breakpoints: [{file: Program.cs, line: 35}]}
        arguments: {symbol: Till.Checkout.PayAsync, condition: amount > 10}
      - title: A misspelt file
        needs: recorded_debugger
        before: *launched
        arguments: {file: Chekout.cs, line: 11}

  remove_breakpoint:
    group: debug
    requires: [runtime, netcoredbg]
    description: Remove a breakpoint by its id, or by its file and line.
    effect: changesState
    async: true
    input:
      uses: [SessionArguments]
      properties:
        id: integer
        file: {type: string, path: true}
        line: integer
      errors: [BreakpointNotFound, DebuggerFailed]
    kind: debug.breakpoints
    output: BreakpointList
    examples:
      - title: By place
        needs: recorded_debugger
        before: *launched
        arguments: {file: Program.cs, line: 35}

  list_breakpoints:
    group: debug
    requires: [runtime, netcoredbg]
    description: List breakpoints with their real lines and hit counts, and why any is not bound.
    effect: reads
    async: true
    input:
      uses: [SessionArguments]
    kind: debug.breakpoints
    output: BreakpointList
    examples:
      - title: One that was hit
        needs: recorded_debugger
        before: *launched
        arguments: {}
