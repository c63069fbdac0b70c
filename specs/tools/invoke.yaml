title: Calling one method
position: 210

kinds:
  debug.invoke: What a method returned, printed and logged; or, with debug, where it stopped.

shapes:
  InvokeLog:
    properties:
      level: string
      category: string
      message: string
      exception: {type: string, optional: true}

  InvokeThrow:
    properties:
      type: string
      message: string
      stackTrace: string[]

  InvokeOverload:
    properties:
      name: string
      params: string[]
      returnType: {type: string, optional: true}
      isStatic: boolean

  InvokeFailure:
    properties:
      type: string
      reason: string
      methods: {type: array, items: InvokeOverload, optional: true, description: The nearest first.}
      constructors: {type: array, items: InvokeOverload, optional: true}
      exception: {type: InvokeThrow, optional: true}
      innerExceptions: {type: array, items: InvokeThrow, optional: true}
      exitCode: {type: integer, optional: true, description: If the process ended before the method returned.}

  InvokeOutcome:
    properties:
      success: {type: boolean, description: False if the call could not be made or did not return.}
      method: string
      signature: {type: string, optional: true, description: The overload that ran.}
      args: {type: array, items: {type: any, nullable: true}, optional: true, description: Left out when long.}
      returnType: {type: string, optional: true}
      returnValue: {type: any, nullable: true, description: Awaited. Numbers that JSON would round are strings.}
      outArgs: {type: object, values: {type: any, nullable: true}, optional: true, description: ref and out parameters.}
      durationMs: {type: number, optional: true, description: Of the method alone.}
      logs: InvokeLog[]
      stdout: string
      stderr: {type: string, optional: true}
      truncated: {type: array, items: string, optional: true, description: The keys whose values were cut short.}
      error: {type: string, optional: true}
      errorDetails: {type: InvokeFailure, optional: true}
      note: {type: string, optional: true, description: If sources have changed since the assembly was built.}

tools:
  invoke:
    group: debug
    requires: [runtime, sdk]
    description: >
      Run one method with JSON arguments, without starting the application, and get its result,
      logs and console output. Private methods and properties work too. Tasks are awaited, and ILogger,
      CancellationToken and out parameters are supplied: leave them out. A wrong call lists the real overloads.
      Without debug, the method is ended after timeoutMs, by default 30 s.
    effect: runsCode
    async: true
    input:
      uses: [NewSessionArguments]
      required: [assembly, type, method]
      properties:
        assembly: {type: string, minLength: 1, path: true, description: "The .dll that holds the type, or its project, which is built first."}
        type: {type: string, minLength: 1, description: 'A full or simple name; Box<int> for a generic type.'}
        method: {type: string, minLength: 1, description: 'A method or a property; Max<int> for a generic method.'}
        args: {type: array, items: {type: any, nullable: true}, description: One JSON value for each parameter.}
        ctorArgs: {type: array, items: {type: any, nullable: true}, description: For the constructor of an instance.}
        parameterTypes: {type: string, commaList: true, description: 'Picks an overload, as in "int, string".'}
        cwd: {type: string, path: true, description: The working folder; by default the assembly's.}
        debug: {type: boolean, default: false, description: Start a debugging session. The result comes in its output.}
        stopAtEntry: {type: boolean, description: Break on the method's first line; by default if no breakpoint is set.}
    kind: debug.invoke
    output: [InvokeOutcome, StopReport]
    errors: [AssemblyNotFound, InvalidAssembly, TypeNotFound, AmbiguousTypeName, DependencyResolutionFailed,
             DotnetNotFound, HostFailed, BuildFailed, InvalidProgram, PackageNotFound, VersionNotFound, FeedUnavailable,
             InvalidProjectFile]
    examples:
      - title: A static method
        arguments: {assembly: Callee/bin/Debug/net10.0/Callee.dll, type: Callee.Text, method: FormatName, args: [John, Doe]}
      - title: An async method with an object argument and an injected logger
        arguments:
          assembly: Callee/bin/Debug/net10.0/Callee.dll
          type: Billing
          method: ChargeAsync
          ctorArgs: [0.25]
          args: [{customer: Zoë, amounts: [10, 30]}]
      - title: A wrong name
        arguments: {assembly: Callee/bin/Debug/net10.0/Callee.dll, type: Calculator, method: Ad}
