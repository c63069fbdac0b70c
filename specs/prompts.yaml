prompts:
  explore_package:
    description: Summarise the main types and entry points of a cached NuGet package.
    profile: core
    arguments:
      packageId: {description: The package., complete: package}
      version: {description: "The version; by default the highest cached.", complete: version, optional: true}
    lines:
      - Give me a tour of the NuGet package {packageId}.
      - Use version {version}.
      - 1. Get its assembly with `find_assembly_by_nuget_package`.
      - 2. Read `get_assembly_info` and `get_types_from_assembly`, and pick the types that a new user would start from.
      - 3. For those, read `get_xml_docs_for_type` and `get_type_members`.
      - Then say what the package is for, list its entry points, and write one short example from the real signatures.

  explain_type:
    description: Explain one type from its hierarchy, members, docs and uses.
    profile: core
    arguments:
      assemblyPath: {description: The assembly., complete: assembly}
      typeName: {description: The type., complete: type}
    lines:
      - Explain the type {typeName} in the assembly {assemblyPath}.
      - 1. Read `get_type_info`, `get_type_hierarchy` and `get_xml_docs_for_type`.
      - 2. List its API with `get_type_members`.
      - 3. See how it is obtained and used with `find_methods_returning`, `find_extension_methods_for` and `find_references_to`.
      - Then say what it is for, how to get an instance, and which members matter most. Quote signatures exactly.

  who_calls:
    description: Find every use of one member, with files and lines.
    profile: core
    loads: [diagnose]
    arguments:
      assemblyPath: {description: The assembly., complete: assembly}
      typeName: {description: The type., complete: type}
      memberName: {description: The member., complete: member}
      additionalAssemblies:
        description: More assemblies or folders to search, separated by commas.
        complete: assemblyList
        optional: true
    lines:
      - Who uses the member {memberName} of the type {typeName}, in the assembly {assemblyPath}?
      - Pass {additionalAssemblies} as additionalAssemblies.
      - 1. If `load_tools` is among your tools, load the group diagnose with it.
      - 2. Call `find_callers`, and follow nextToken to the last page.
      - 3. Where a caller's purpose is unclear, read it with `get_member_source`.
      - Then list the callers by type, with file and line, and say which go through an interface or a base method.

  debug_failure:
    description: Find the cause of a failure by running the program under the debugger.
    profile: core
    loads: [debug, diagnose]
    arguments:
      program: {description: "The project, DLL or executable.", complete: program}
      symptom: {description: "What goes wrong, or the stack trace.", complete: nothing, optional: true}
    lines:
      - Find out why the program {program} fails. Observe it; do not guess, and do not add print statements.
      - "This is what was seen: {symptom}"
      - 1. If `load_tools` is among your tools, load the groups debug and diagnose with it.
      - 2. If there is a stack trace, read it with `explain_stack_trace`. For a missing method, type or assembly, run `find_missing_references`.
      - 3. Call `launch` with breakpoints where you suspect the fault. An unhandled exception stops it without one.
      - 4. Read the stop report, and test your idea with `evaluate`, `step_over` and `continue`.
      - 5. End the session with `terminate`.
      - Then name the faulty line, the values that prove it, and the smallest fix.
