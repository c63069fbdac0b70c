title: Questions about names, code and errors
position: 1

kinds:
  answer.symbols: The types and members that match a name or some words.
  answer.api: The declarations and docs of a type, a member or a namespace.
  answer.source: Code, or the text of an embedded resource.
  answer.error: The code behind a stack trace, a load failure or a message.

tools:
  find_symbol:
    group: questions
    description: >
      Where is it, and what do I import? Finds types, members and extension methods in the projects, their packages and
      the framework, with namespace and package. Plain words search the docs.
    effect: reads
    input:
      uses: [WithinArguments]
      required: [query]
      properties:
        query: {type: string, minLength: 1, maxLength: 500, description: 'A name, part of one, or words such as "gzip compress".'}
        feeds: {type: boolean, default: false, description: Search the NuGet feeds for a package instead.}
    kind: answer.symbols
    output: Answer
    examples:
      - title: An extension method
        arguments: {query: Escalate, within: Desk}

  show_api:
    group: questions
    description: >
      How do I use it? C# declarations with one-line docs and obsolete marks, inherited and extension members included.
      For one member, all overloads and the whole doc.
    effect: reads
    input:
      uses: [WithinArguments]
      required: [symbol]
      properties:
        symbol: {type: string, minLength: 1, maxLength: 2000, description: "HttpClient, Order.Add, Order.Add(string, int) or a namespace."}
    kind: answer.api
    output: Answer
    errors: [TypeNotFound, AmbiguousTypeName, MemberNotFound, OverloadNotFound, DependencyResolutionFailed, DotnetNotFound]
    examples:
      - title: A class
        arguments: {symbol: Ticket, within: Desk}
      - title: A method
        arguments: {symbol: Ticket.Add, within: Desk}
      - title: A slip
        arguments: {symbol: Ticket.Asign, within: Desk}
        error: MemberNotFound

  show_source:
    group: questions
    description: >
      What does it do? The original, generated or decompiled code of a member or type, in packages and the framework
      too, or the text of an embedded resource.
    effect: fetches
    input:
      uses: [WithinArguments]
      required: [symbol]
      properties:
        symbol: {type: string, minLength: 1, maxLength: 2000, description: "As for show_api, or a resource's file name."}
        skip: {type: integer, default: 0, minimum: 0, description: Lines to skip.}
    kind: answer.source
    output: Answer
    errors: [TypeNotFound, AmbiguousTypeName, MemberNotFound, OverloadNotFound, DependencyResolutionFailed, DotnetNotFound,
             DecompilerUnavailable, DecompilationFailed, DownloadFailed]
    examples:
      - title: One overload
        arguments: {symbol: "Ticket.Add(string, int)", within: Desk}
      - title: An embedded resource
        arguments: {symbol: Templates/Welcome.txt, within: Desk}

  explain_error:
    group: questions
    description: >
      Why did it fail? Takes a stack trace as logged, a load failure, or only a message, and shows the code that throws
      it and who reaches that, in the projects, packages or framework.
    effect: fetches
    input:
      uses: [WithinArguments]
      required: [text]
      properties:
        text: {type: string, minLength: 1, description: Pasted as it is.}
    kind: answer.error
    output: Answer
    errors: [DotnetNotFound, InvalidProjectFile]
    examples:
      - title: An interpolated message, thrown by a helper
        arguments: {text: Ticket 7 has too many lines, within: Desk}
      - title: A trace
        arguments:
          within: Desk
          text: |
            System.ArgumentException: A line cannot be empty. (Parameter 'text')
               at Desk.Ticket.Add(String text, Int32 times) in /src/Desk/Tickets.cs:line 41
               at Desk.Ticket.Add(String text) in /src/Desk/Tickets.cs:line 35
