title: Tool groups
position: 220

kinds:
  toolgroups.list: The groups that can be loaded.
  toolgroups.load: The tools that were loaded.

errors:
  ToolNotFound:
    fault: missing
    description: No tool has that name.
    suggestion: Use one of the candidates. load_tools with no arguments lists every group's tools.
  ToolNotLoaded:
    fault: unusable
    description: The tool's group is not loaded.
    suggestion: Call load_tools with the recommended groups, then call the tool again.
    alternativeTools: [load_tools]

shapes:
  ToolGroup:
    properties:
      name: string
      summary: string
      tools: string[]
      loaded: boolean

  ToolGroupList:
    description: "With no `groups`:"
    properties:
      profile: string
      groups: ToolGroup[]

  LoadedTool:
    properties:
      name: string
      description: string
      inputSchema: object

  LoadedTools:
    description: "With `groups`:"
    properties:
      loaded: LoadedTool[]
      alreadyLoaded: {type: array, items: string, description: Group names.}
      note: string

  ForwardedCall:
    description: Never sent. The dispatcher makes this call and returns its reply.
    properties:
      name: string
      arguments: {type: object, values: any}

tools:
  load_tools:
    group: loaders
    description: >
      Add more tools to this server, by group. frameworks: endpoints, DI, EF, MediatR. project: solutions and packages.
      metadata: attributes and generics. decompile: whole types. debug: run and step programs. diagnose: callers, IL,
      stack traces, upgrade impact. Also questions, core, config and legacy. With no arguments it lists the groups.
    effect: reads
    input:
      properties:
        groups: {type: array, items: string, description: The groups to load.}
    kind: [toolgroups.list, toolgroups.load]
    output: [ToolGroupList, LoadedTools]
    examples:
      - title: Load a group
        needs: core_server
        arguments: {groups: [config]}

  invoke_tool:
    group: loaders
    description: Call a tool that load_tools added. Use it if your client has not refreshed its tool list.
    effect: runsCode
    input:
      required: [name]
      properties:
        name: {type: string, description: The tool's name.}
        arguments: {type: object, description: The tool's arguments.}
    output: ForwardedCall
    errors: [ToolNotFound, ToolNotLoaded]
    examples:
      - title: Call a loaded tool
        needs: core_server
        before: [{tool: load_tools, arguments: {groups: [metadata]}}]
        arguments:
          name: get_generic_type_info
          arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: "Box<>"}
      - title: Its group is not loaded
        needs: core_server
        arguments: {name: get_nested_types}
        error: ToolNotLoaded
