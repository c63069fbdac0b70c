title: Hangs, slowness, leaks and crash dumps
position: 165

kinds:
  diagnose.process: What is wrong with a process, and the evidence.

errors:
  ProcessUnavailable:
    fault: unusable
    description: The process has diagnostics off, belongs to another user, is stopped, or exited while it was read.
    suggestion: Check that it runs as this user and is not stopped, then call again.
  InvalidDump:
    fault: unusable
    description: The dump is missing or damaged, is not of a .NET process, or lacks what the question needs.
    suggestion: Pass a dump with the heap, as DOTNET_DbgEnableMiniDump=1 or `dotnet-dump collect` writes it.

tools:
  diagnose_process:
    group: debug
    description: >
      Why is it hung, slow or leaking? Names the cause and line in a running .NET process or a dump, with no debugger.
      exceptions includes swallowed ones; crash needs dump.
    effect: changesState
    async: true
    requires: [sdk, diagnostics]
    input:
      required: [question]
      properties:
        question: {type: string, enum: [hang, cpu, memory, exceptions, crash]}
        processId: {type: integer, minimum: 1}
        processName: {type: string, description: Its main assembly.}
        sessionId: string
        dump: {type: string, path: true}
        seconds: {type: integer, minimum: 1, maximum: 120, description: "To watch. Default 5, for hang 1."}
        diagram: {type: boolean, default: false, description: Draw a deadlock.}
        maxChars: {type: integer, default: 6000, minimum: 2000}
    kind: diagnose.process
    output:
      properties:
        finding: {type: string, description: "The cause in a sentence, or that nothing stands out."}
        standsOut: {type: boolean, description: False if no cause was found.}
        lines: {type: array, items: string, description: "The evidence, the most useful first."}
        omitted: {type: string, optional: true, description: "What did not fit, and how to get it."}
        diagram: {type: string, optional: true, description: Mermaid text.}
        speedscope: {type: string, optional: true, description: The path of the profile.}
        flameGraph: {type: string, optional: true, description: The path of an SVG file.}
        pausedMs: {type: integer, optional: true, description: How long dumps or the sampler held a live process in all.}
        note: {type: string, optional: true}
    errors: [ProcessNotFound, ProcessUnavailable, SessionNotFound, ProgramExited, InvalidDump, DotnetNotFound, DownloadFailed, HostFailed]
    examples:
      - title: The dump of a crash
        needs: server_with_crash_dump
        arguments: {question: crash, dump: clinic.dmp}
      - title: A question that needs a running process
        needs: server_with_crash_dump
        arguments: {question: cpu, dump: clinic.dmp}
        error: InvalidArgument
