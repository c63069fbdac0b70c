server:
  name: clrscope
  envelopeVersion: 1.0.0
  instructions: |
    clrscope gives exact facts about .NET code. Use it instead of guessing at an API.

    Leave assemblyPath out: tools then answer from the workspace, which is the repository's projects, their packages and
    their own framework. assemblyPath narrows that to a solution, project, DLL, Id@version or framework such as net8.0.

    1. Start with one question: find_symbol, show_api, show_source, find_usages, describe_workspace or explain_error.
    2. For structured pages, use search_members, get_type_members, analyze_method and get_xml_docs_for_member.
       Signatures are real C#, so projection=full is rarely needed.
    3. Read code with get_member_source. Follow it with find_callers, find_implementations_of, find_references_to and
       get_method_calls.

    Answers come from the last build. The key "stale" names the files that have changed since, and how to build.

    To find a bug, observe instead of adding print statements. Give a logged trace to explain_stack_trace. Call launch
    with breakpoints: it returns when the program stops, with the line, stack and locals, as do continue and step_over.
    invoke runs a single method. End with terminate. For a hang, slowness or a leak, ask diagnose_process.

    If a tool named here is not listed, load_tools adds it.

    Send nextToken back as continuationToken for the next page. A rebuild is noticed by itself. The key "unresolved" names
    references that were not found; pass their files in additionalAssemblies. Errors say what to do next.
  profileInstructions:
    lean: |
      clrscope gives exact facts about this repository's .NET code, its NuGet packages and its own framework version.
      Ask by name, with no path. One call answers one question, so prefer it to grep and to guessing at an API.

      - Where is it, and what do I import? find_symbol. Plain words search the docs, and feeds=true finds a package.
      - How do I use it? show_api, before you write a call that you are not sure of.
      - What does it do? show_source, also for packages, generated code and embedded resources.
      - Who uses it? find_usages. With depth, the endpoints and tests that a change would reach.
      - What is here? describe_workspace: projects, packages, outdated ones, endpoints, services, tests or unused code.
      - Why did it fail? explain_error, with the trace or only the message.
      - What would a newer package or framework break? plan_upgrade, before you edit a project file.

      within narrows or widens a question: a project, a DLL, a framework such as net8.0, or Package@version and
      Package@latest, which need not be installed.

      Answers come from the last build. If a reply has "stale", build as it says before you trust it. "omitted" says
      what did not fit and how to get it.

      To find a bug, observe instead of adding print statements. Call launch with breakpoints, or with the name of a
      failing test. It returns when the program stops, with the line, stack and locals, as do continue and the steps.
      evaluate takes C#. End with terminate. For a hang, slowness or a leak, ask diagnose_process.

      load_tools adds the other tools, such as those for IL, attaching, invoking one method and comparing versions.
  install:
    title: Exact facts about .NET code, its packages and its framework, and a debugger for it
    owner: The clrscope authors
    registryNamespace: com.example  # A placeholder, until a maintainer names one that they own.
    profile: lean
    skill: >
      Answers questions about C#, F# and VB code from its compiled form, and debugs it. Use it in a .NET repository
      before you guess at an API of a NuGet package or the framework, to find callers, to explain an exception, to plan
      an upgrade, and instead of adding print statements.
    snippet: |
      Use the clrscope MCP tools for .NET code. They take names, not paths.

      - Before you call an API that you are not sure of, ask `find_symbol` or `show_api`.
      - To read a package's or the framework's code, use `show_source`.
      - Before you change a member, ask `find_usages`. Before you change a version, ask `plan_upgrade`.
      - Give an exception or its message to `explain_error`. To see values, `launch` with breakpoints; add no prints.
  listTtlSeconds: 3600
  preload: [types, members]
  profiles:
    full: [questions, core, frameworks, project, metadata, decompile, config, legacy, debug, diagnose]
    core: [core, loaders]
    debug: [core, loaders, debug]
    lean:  # A test holds it to 24 tools and 20,000 characters.
      - questions
      - loaders
      - launch
      - restart
      - set_breakpoint
      - remove_breakpoint
      - continue
      - step_over
      - step_into
      - step_out
      - status
      - evaluate
      - variables
      - stack_trace
      - output
      - terminate
      - diagnose_process
  groups:
    questions: One call for each question about the workspace, its packages and its framework.
    core: Find assemblies, and read their types, members, docs, source and relationships.
    loaders: Add the other groups to a small profile.
    frameworks: ASP.NET Core endpoints, service registrations, Entity Framework entities and MediatR handlers.
    project: Solutions, projects and the package graph.
    metadata: Attributes, generics and nested types.
    decompile: Decompile a whole type.
    config: Read and change the server's options.
    legacy: Older views of get_type_members.
    debug: Run, stop, step and inspect .NET programs.
    diagnose: Callers, IL, strings, and the causes of failures.
