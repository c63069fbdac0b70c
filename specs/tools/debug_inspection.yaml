title: Inspecting a stopped program
position: 190

kinds:
  debug.threads: A program's threads.
  debug.stack: A thread's frames.
  debug.scopes: A frame's scopes.
  debug.variables: A page of locals, members or items.
  debug.value: The value of an expression or a variable.

errors:
  StaleReference:
    fault: unusable
    description: The frameId or variablesReference is not from the session's current stop.
    suggestion: Take a fresh one from status.
    alternativeTools: [status]
  EvaluationFailed:
    fault: unusable
    description: The expression does not compile at that line, or cannot run there.
    suggestion: Check the names against the frame's locals, or evaluate a simpler part.
    alternativeTools: [variables]

argumentSets:
  StoppedArguments:
    uses: [SessionArguments]
    errors: [NotStopped, ProgramExited, DebuggerFailed]

  FrameArguments:
    uses: [StoppedArguments]
    properties:
      frameId: {type: integer, description: From a stack of this stop. By default the top user frame.}
    errors: [StaleReference, EvaluationFailed]

shapes:
  DebugThread:
    properties:
      threadId: integer
      name: string
      current: boolean
      location: {type: StopLocation, optional: true, description: "Its top user frame, when the program is stopped."}

  DebugScope:
    properties:
      name: string
      variablesReference: integer

  EvaluatedValue:
    properties:
      expression: string
      type: string
      value: string
      variablesReference: integer

  EvaluationThrow:
    description: "If the expression threw:"
    properties:
      expression: string
      threw: ThrownException

  EvaluationOutcome:
    description: One of value, threw and error.
    properties:
      expression: string
      type: {type: string, optional: true}
      value: {type: string, optional: true}
      variablesReference: {type: integer, optional: true}
      threw: {type: ThrownException, optional: true}
      error: {type: string, optional: true}

  EvaluatedValues:
    description: "For expressions:"
    properties:
      results: EvaluationOutcome[]

tools:
  evaluate:
    group: debug
    requires: [runtime, netcoredbg]
    description: >
      Evaluate any C# expression that would compile at a frame's line, LINQ and private members included. Its code runs.
    effect: runsCode
    async: true
    input:
      uses: [FrameArguments]
      properties:
        expression: {type: string, minLength: 1, maxLength: 4000}
        expressions: {type: array, items: {type: string, minLength: 1, maxLength: 4000}, description: Up to 50 in one call.}
      errors: [UnsupportedExpression, LimitExceeded]
    kind: debug.value
    output: [EvaluatedValue, EvaluationThrow, EvaluatedValues]
    examples:
      - title: Lengths and null checks
        needs: recorded_debugger
        before: &launched
          - tool: launch
            arguments: {program: Till/bin/Debug/net10.0/Till.dll, breakpoints: [{file: Program.cs, line: 35}]}
        arguments: {expression: "greeting != null && greeting.Length > prices.Count"}
      - title: An expression that throws
        needs: recorded_debugger
        before: *launched
        arguments: {expression: "prices[9]"}
      - title: No expression
        arguments: {}
        error: InvalidArgument

  set_variable:
    group: debug
    requires: [runtime, netcoredbg]
    description: Assign to a local, field, property or element of a stopped program.
    effect: runsCode
    async: true
    input:
      uses: [FrameArguments]
      required: [name, value]
      properties:
        name: {type: string, minLength: 1, maxLength: 4000, description: "Such as total, order.Name or items[0]."}
        value:
          anyOf: [{type: string, maxLength: 4000}, boolean, integer, number]
          description: A C# expression, so a string needs its quotes.
      errors: [UnsupportedExpression]
    kind: debug.value
    output: EvaluatedValue
    examples:
      - title: A local
        needs: recorded_debugger
        before: *launched
        arguments: {name: total, value: "prices.Count * 10"}

  variables:
    group: debug
    requires: [runtime, netcoredbg]
    description: List the items or members behind a variablesReference, page by page. By default, the top frame's locals.
    effect: runsCode
    async: true
    input:
      uses: [FrameArguments]
      properties:
        variablesReference: {type: integer, description: From this stop.}
        start: {type: integer, minimum: 0, maximum: 2147483647, default: 0}
        count: {type: integer, minimum: 1, maximum: 1000, default: 50}
        runGetters: {type: boolean, default: false, description: "Also run the page's computed properties, with any side effects."}
    kind: debug.variables
    output:
      properties:
        variables: DebugVariable[]
        total: integer
        nextStart: {type: integer, nullable: true, description: The start of the next page.}
    examples:
      - title: A dictionary's entries
        needs: recorded_debugger
        before: *launched
        arguments: {variablesReference: 4}

  scopes:
    group: debug
    requires: [runtime, netcoredbg]
    description: Get the variablesReference of a frame's locals. variables takes a frameId directly.
    effect: reads
    async: true
    input:
      uses: [FrameArguments]
    kind: debug.scopes
    output:
      properties:
        scopes: DebugScope[]
    examples:
      - title: The top frame
        needs: recorded_debugger
        before: *launched
        arguments: {}

  stack_trace:
    group: debug
    requires: [runtime, netcoredbg]
    description: List a stopped thread's frames, framework frames included.
    effect: reads
    async: true
    input:
      uses: [StoppedArguments]
      properties:
        physical: {type: boolean, default: false, description: "The thread's own frames, not the awaiting callers."}
        threadId: {type: integer, description: By default the thread that stopped.}
        depth: {type: integer, minimum: 0, default: 20, description: How many frames. 0 is as many as fit.}
    kind: debug.stack
    output:
      properties:
        threadId: integer
        frames: DebugFrame[]
        totalFrames: {type: integer, description: Counted up to 1000.}
        note: {type: string, optional: true, description: Why the awaiting callers are missing.}
    examples:
      - title: The stopped thread
        needs: recorded_debugger
        before: *launched
        arguments: {}

  threads:
    group: debug
    requires: [runtime, netcoredbg]
    description: List the program's threads, and where each is in user code when it is stopped.
    effect: reads
    async: true
    input:
      uses: [StoppedArguments]
    kind: debug.threads
    output:
      properties:
        threads: DebugThread[]
        total: integer
    examples:
      - title: At a breakpoint
        needs: recorded_debugger
        before: *launched
        arguments: {}
