shapes:
  Hint:
    description: A tool that can take the answer further.
    properties:
      tool: string
      reason: string
      group: {type: string, nullable: true, description: The group to load first; null for a core tool.}

  UnreadableFile:
    properties:
      path: string
      problem: string

  Stale:
    description: Paths are relative to the workspace.
    properties:
      changed: {type: array, items: string, optional: true}
      added: {type: array, items: string, optional: true}
      deleted: {type: array, items: string, optional: true}
      notBuilt: {type: array, items: string, optional: true}
      behind: {type: array, items: string, optional: true, description: Built before a reference or package changed.}
      advice: string

  Caveats:
    description: What any answer from assemblies may have to admit. The dispatcher adds these to the payload.
    properties:
      unresolved: {type: array, items: string, optional: true, description: Referenced assemblies that were not found.}
      unreadable: {type: array, items: UnreadableFile, optional: true, description: What a scan had to skip.}
      stale: {type: Stale, optional: true, description: How the sources differ from the build that answered.}
      otherVersions: {type: string, optional: true, description: Projects that see another version of the type.}

  Noted:
    properties:
      note: {type: string, optional: true, description: "Why the answer is empty or partial, when that is known."}

  Marked:
    properties:
      obsolete: &obsolete
        type: string
        optional: true
        description: 'Only if it is obsolete: what the compiler says of a use, such as "error: Use New".'

  Pagination:
    properties:
      hasMore: boolean
      recommendedPageSize: integer
      estimatedTotalChars: integer
      currentPageChars: integer
      paginationAdvised: boolean

  Counted:
    extends: [Noted]
    properties:
      total: integer
      count: integer
      nextToken: {type: string, nullable: true, description: Send as continuationToken; null on the last page.}

  Paged:
    extends: [Counted]
    properties:
      pagination: Pagination

  Attr:
    description: A custom attribute. An enum argument is a number, and a type is {FullName, AssemblyName}.
    properties:
      AttributeType: string
      ConstructorArguments: any[]
      NamedArguments: {type: object, values: any}
      AllowMultiple: {type: boolean, nullable: true, description: Null if the attribute's assembly is missing.}
      ValidOn: {type: integer, nullable: true, description: AttributeTargets bits; null like AllowMultiple.}
      Problem: {type: string, optional: true, description: Why the arguments could not be read.}

  GenParam:
    properties:
      Name: string
      Position: integer
      Constraints: {type: integer, description: GenericParameterAttributes bits.}
      TypeConstraints: string[]
      HasReferenceTypeConstraint: boolean
      HasValueTypeConstraint: boolean
      HasDefaultConstructorConstraint: boolean

  TypeSummary:
    properties:
      FullName: string
      Namespace: string?
      Kind: {type: integer, description: "0 class, 1 interface, 2 enum, 3 struct, 4 delegate, 9 unknown."}
      Obsolete: *obsolete

  TypeInfo:
    extends: [TypeSummary]
    properties:
      Name: string
      Declaration: {type: string, description: The declaration in C#.}
      Accessibility:
        type: integer
        description: 0 public, 1 private, 2 protected, 3 internal, 4 protected internal, 5 private protected.
      IsAbstract: boolean
      IsSealed: boolean
      IsStatic: boolean
      IsGeneric: boolean
      IsNested: boolean
      AssemblyName: string
      BaseType: string?
      Interfaces: {type: array, items: string, description: Inherited ones included.}
      Attributes: Attr[]
      GenericParameters: GenParam[]
      NestedTypes: {type: array, items: TypeInfo, description: Private and compiler-made ones included.}
      NestedTypesOmitted:
        type: integer
        optional: true
        description: How many were left out of NestedTypes for size. get_nested_types pages through them.

  TypeTraits:
    extends: [Marked]
    properties:
      isClass: boolean
      isInterface: boolean
      isEnum: boolean
      isAbstract: boolean
      isSealed: boolean
      isGeneric: boolean
      baseType: string?
      interfaces: string[]

  TypePage:
    extends: [Noted]
    properties:
      totalTypeCount: integer
      returnedTypeCount: integer
      nextToken: {type: string, nullable: true, description: Send as continuationToken; null on the last page.}
