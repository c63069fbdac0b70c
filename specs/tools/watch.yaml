title: Debugging while editing
position: 200

tools:
  launch_watch:
    group: debug
    requires: [runtime, sdk, netcoredbg]
    description: >
      Debug a project under dotnet watch. Each saved edit rebuilds and restarts it, with the debugger attached before
      Main and the breakpoints following their lines. After an edit, call status with timeoutMs for the new app or the build errors.
    effect: runsCode
    async: true
    input:
      uses: [NewSessionArguments]
      required: [projectPath]
      properties:
        projectPath: {type: string, path: true, minLength: 1, description: An application's project file or its folder.}
        launchProfile: {type: string, description: A profile of Properties/launchSettings.json; by default the first.}
        args: {type: array, items: string, commandLine: true, description: For dotnet watch run. Those after -- go to the app.}
        noHotReload: {type: boolean, default: false, description: Has no effect. An edit always restarts the app.}
    kind: debug.stop
    output: StopReport
    errors: [ProgramNotFound, InvalidProgram, BuildFailed, LaunchProfileNotFound, DotnetNotFound, HostFailed]
    examples:
      - title: Stop on the first line of Main
        needs: recorded_debugger_for_watch
        arguments: &watched
          projectPath: Watched/Watched.csproj
          args: [--, serve, "0"]
          breakpoints: [{file: Program.cs, line: 4}]
          timeoutMs: 300000

  stop_watch:
    group: debug
    requires: [runtime, netcoredbg]
    description: End a session from launch_watch, with its app and dotnet watch.
    effect: runsCode
    async: true
    input:
      uses: [SessionArguments]
    kind: debug.ended
    output: EndedSession
    examples:
      - title: The selected session
        needs: recorded_debugger_for_watch
        before: [{tool: launch_watch, arguments: *watched}]
        arguments: {}
