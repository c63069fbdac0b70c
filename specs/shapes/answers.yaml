# What the tools of the group `questions` share. present/compact.py builds the reply.
argumentSets:
  WithinArguments:
    cached: true
    caveats: true
    properties:
      within:
        type: string
        path: true
        description: A solution, project, folder, DLL, Package@version or framework (net8.0). Default the workspace.
      maxChars: {type: integer, default: 4000, minimum: 1000, description: Size of the reply.}
    errors: [AssemblyNotFound, InvalidAssembly, PackageNotFound, VersionNotFound, FeedUnavailable, InvalidProjectFile]

shapes:
  Answer:
    extends: [Noted]
    properties:
      lines: {type: array, items: string, optional: true, description: "The answer, the most useful first."}
      omitted: {type: string, optional: true, description: "What did not fit, and how to get it."}
