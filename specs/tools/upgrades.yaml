title: Upgrades
position: 148

kinds:
  answer.upgradePlan: What an upgrade would break or change in the projects.

tools:
  plan_upgrade:
    group: questions
    description: >
      Before an upgrade: what stops compiling, breaks binaries, turns obsolete or changes behaviour, with file, line
      and replacement.
    effect: reads
    input:
      uses: [WithinArguments]
      properties:
        package: {type: string, description: Id (newest) or Id@version.}
        framework: {type: string, description: Or e.g. net10.0.}
        diff: {type: string, description: A changed method to diff.}
    errors: [MemberNotFound, DecompilerUnavailable, DecompilationFailed]
    kind: answer.upgradePlan
    output: Answer
    examples:
      - title: A package
        needs: upgrade_server
        arguments: {package: Mail}
      - title: What changed inside a method
        needs: upgrade_server
        arguments: {package: Mail, diff: Client.Timeout}
