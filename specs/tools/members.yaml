title: Members
position: 30

kinds:
  member.members: A page of a type's members.
  search.members: A page of members and types whose names match.
  reflection.method: The overloads of a method.

shapes:
  OfKind:
    properties:
      kind: {type: string, enum: [constructor, property, field, event, method]}

  MemberSummary: {extends: [OfKind, MemberHead]}
  ConstructorItem: {extends: [OfKind, Constructor]}
  PropertyItem: {extends: [OfKind, Property]}
  FieldItem: {extends: [OfKind, FieldMember]}
  EventItem: {extends: [OfKind, Event]}
  MethodItem: {extends: [OfKind, Method]}

  SearchHit:
    extends: [Marked]
    properties:
      declaringType: {type: string, description: The namespace for a top-level type.}
      memberKind: {type: string, description: "method, property, field, event or type."}
      name: string
      signature: {type: string, description: Without modifiers.}
      assembly: {type: string, optional: true, description: When several were searched.}

  OverloadParameter:
    properties:
      name: string
      type: {type: string, description: "The full name; & marks ref, out and in."}
      position: integer
      hasDefaultValue: boolean
      defaultValue: {type: string, nullable: true, description: C# text.}
      isIn: boolean
      isOut: boolean
      isParams: boolean

  OverloadAttribute:
    properties:
      type: string
      toString: {type: string, description: The attribute as C#.}

  Overload:
    extends: [Marked]
    properties:
      signature: {type: string, description: As reflection writes it.}
      declaration: {type: string, description: As C#.}
      declaringType: string
      isStatic: boolean
      isAbstract: boolean
      isVirtual: {type: boolean, description: "Can be overridden: virtual, abstract, or an override that is not sealed."}
      isGeneric: boolean
      returnType: string
      parameters: OverloadParameter[]
      attributes: OverloadAttribute[]

tools:
  get_type_members:
    group: core
    description: >
      List a type's members as exact C# signatures. Use it before calling an API you are not sure of. Narrow with kinds
      or nameContains; includeInherited adds the base types' members.
    effect: reads
    input:
      uses: [MemberFilterArguments, ProjectionArguments]
      properties:
        kinds: {type: string, commaList: true, description: "Any of constructor, property, field, event, method."}
    kind: member.members
    output:
      extends: [MemberPage, Paged]
      properties:
        projection: string
        kinds: string[]
        countsByKind: {type: object, values: integer, description: Over all pages.}
        members:
          type: array
          items: {anyOf: [MemberSummary, ConstructorItem, PropertyItem, FieldItem, EventItem, MethodItem]}
    examples:
      - title: A class at a glance
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order}
      - title: Inherited methods, with type arguments filled in
        arguments:
          assemblyPath: Shop/bin/Debug/net10.0/Shop.dll
          typeName: CachedOrderRepository
          kinds: method
          includeInherited: true
      - title: Obsolete members in full
        arguments:
          assemblyPath: Shop/bin/Debug/net10.0/Shop.dll
          typeName: Order
          kinds: method
          hasAttributeContains: Obsolete
          projection: full

  search_members:
    group: core
    description: Search for members and types by part of their name. Use it when you do not know the type.
    effect: reads
    input:
      uses: [AssemblyArguments, MoreAssembliesArguments, PageArguments, CaseArguments, NonPublicArguments]
      required: [nameContains]
      properties:
        nameContains: {type: string, minLength: 1, description: Part of the name.}
        memberKinds: {type: string, commaList: true, description: "Any of method, property, field, event, type."}
    kind: search.members
    links: true
    output:
      extends: [Paged]
      properties:
        assemblyPath: string
        nameContains: string
        results: {type: array, items: SearchHit, description: "Exact names first, then by type and name."}
    examples:
      - title: Everything named like "parse"
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, nameContains: parse}
      - title: Only non-public members match
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, nameContains: lines}

  analyze_method:
    group: core
    description: Read every public overload of one method, inherited ones included, with full type names and attributes.
    effect: reads
    input:
      uses: [TypeArguments, NonPublicArguments, PageArguments]
      required: [methodName]
      properties:
        methodName: {type: string, minLength: 1, description: The exact name; .ctor for constructors.}
    kind: reflection.method
    pageSize: 1000
    output:
      extends: [Counted]
      properties:
        typeName: string
        methodName: string
        overloads: Overload[]
    errors: [MemberNotFound]
    examples:
      - title: Two overloads
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, methodName: Add}
      - title: A wrong name
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, methodName: Addd}
        error: MemberNotFound
