title: Questions about the workspace
position: 2

kinds:
  answer.usages: The code that uses a type or a member, and what a change to it would reach.
  answer.workspace: The workspace's projects, or one topic across them.

tools:
  find_usages:
    group: questions
    description: >
      Who uses it, and what would a change reach? Callers, references and implementers in all projects, with file and
      line.
    effect: reads
    input:
      uses: [WithinArguments]
      required: [symbol]
      properties:
        symbol: {type: string, minLength: 1, maxLength: 2000, description: As for show_api.}
        depth:
          type: integer
          default: 1
          minimum: 1
          maximum: 50
          description: Levels of callers to follow. Marks the endpoints, handlers, entry points and tests reached.
    kind: answer.usages
    output: Answer
    errors: [TypeNotFound, AmbiguousTypeName, MemberNotFound, OverloadNotFound, DependencyResolutionFailed, DotnetNotFound]
    examples:
      - title: A method's callers
        arguments: {symbol: Order.Add, within: Shop}
      - title: An interface
        arguments: {symbol: IClock, within: WebShop}

  describe_workspace:
    group: questions
    description: The projects with their frameworks, references and build state, or one topic across them.
    effect: reads
    input:
      uses: [WithinArguments]
      properties:
        topic:
          type: string
          enum: [projects, packages, outdated, endpoints, services, entities, handlers, tests, unused]
          default: projects
          description: outdated asks the feeds for newer packages.
        contains: {type: string, maxLength: 500, description: Only lines with this text.}
        format: {type: string, enum: [text, mermaid], default: text, description: mermaid draws the projects.}
    kind: answer.workspace
    output: Answer
    errors: [ProjectNotFound, DotnetNotFound]
    examples:
      - title: The projects
        arguments: {within: WebShop}
      - title: Some endpoints
        arguments: {within: WebShop, topic: endpoints, contains: orders}
