title: Types
position: 20

kinds:
  type.list: A page of an assembly's public types.
  type.info: One type.
  type.hierarchy: A type's bases, interfaces and derived types.
  type.generic: A type's generic parameters.
  type.nested: A page of a type's nested types.

shapes:
  ForwardedType:
    description: A type that a facade forwards.
    extends: [TypeSummary]
    properties:
      ForwardedTo: string

  DerivedType:
    properties:
      TypeFullName: string
      AssemblyPath: string
      Kind: {type: string, enum: [interface, baseType]}
      Obsolete: {type: string, optional: true, description: As in TypeSummary.}

  Hierarchy:
    description: "With `format=json`:"
    properties:
      TypeName: string
      InheritanceChain: {type: array, items: string, description: Nearest base first.}
      AllInterfaces: string[]
      BaseTypes: {type: array, items: TypeInfo, description: The definitions of the bases that were found.}
      DerivedTypes: {type: array, items: DerivedType, nullable: true, description: Null without additionalAssemblies.}
      Note: string?

  HierarchyDiagram:
    description: "With `format=mermaid`:"
    properties:
      typeName: string
      format: string
      diagram: string
      nodeCount: integer
      edgeCount: integer
      truncated: boolean
      note: string?

tools:
  get_types_from_assembly:
    group: core
    description: List an assembly's public types. Start here in a library you do not know; for a name, use search_members.
    effect: reads
    input:
      uses: [AssemblyArguments, MoreAssembliesArguments, PageArguments, ProjectionArguments]
    kind: type.list
    pageSize: 50
    links: true
    output:
      extends: [TypePage]
      properties:
        assemblyPath: string
        projection: string
        types:
          type: array
          description: In metadata order. For a facade, the types that it forwards.
          items: {anyOf: [TypeSummary, TypeInfo, ForwardedType]}
        forwardedTypeCount: {type: integer, optional: true}
    examples:
      - title: The first page
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, maxItems: 5}
      - title: A token from somewhere else
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, continuationToken: NTowMTIzNDU2Nzg5YWJjZGVm}
        error: InvalidContinuationToken

  get_type_info:
    group: core
    description: Read a type's C# declaration, base, interfaces, attributes and nested types. For members, use get_type_members.
    effect: reads
    input:
      uses: [TypeArguments]
    kind: type.info
    output: TypeInfo
    hints:
      get_nested_types: The type has nested types.
      get_generic_type_info: The type is generic.
      find_endpoints: The type is a controller; this lists its routes.
      find_ef_entities: The type is a DbContext; this lists its entities.
      find_handlers: The type is a message handler; this lists the handlers with their messages.
      find_service_registrations: This lists what is registered with the service collection.
    examples:
      - title: A generic interface
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: "IConverter<,>"}
      - title: A name that two namespaces use
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Options}
        error: AmbiguousTypeName
      - title: A misspelt name
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Ordr}
        error: TypeNotFound

  get_type_hierarchy:
    group: core
    description: >
      Show a type's base types and interfaces, as JSON or a Mermaid diagram. With additionalAssemblies it also lists
      public derived types.
    effect: reads
    input:
      uses: [TypeArguments, MoreAssembliesArguments, GraphArguments]
    kind: type.hierarchy
    output: [Hierarchy, HierarchyDiagram]
    examples:
      - title: An interface and what implements it
        arguments:
          assemblyPath: Shop/bin/Debug/net10.0/Shop.Core.dll
          typeName: IEntity
          additionalAssemblies: [Shop/bin/Debug/net10.0/Shop.dll]
      - title: A diagram
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: CachedOrderRepository, format: mermaid}

  get_generic_type_info:
    group: metadata
    description: Read a generic type's parameters, with their constraints and variance.
    effect: reads
    input:
      uses: [TypeArguments]
    kind: type.generic
    output:
      extends: [Noted]
      properties:
        TypeName: string
        IsGenericTypeDefinition: boolean
        IsConstructedGenericType: {type: boolean, description: "False: a name with type arguments finds the definition."}
        GenericParameters: GenParam[]
        GenericArguments: string[]
        ParameterVariances: {type: array, items: integer, description: "0 none, 1 covariant, 2 contravariant."}
    examples:
      - title: Variance and constraints
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: IConverter}

  get_nested_types:
    group: metadata
    description: List the types declared inside a type, private and compiler-made ones included.
    effect: reads
    input:
      uses: [TypeArguments, PageArguments]
    kind: type.nested
    pageSize: 1000
    output:
      properties:
        typeName: string
        nestedTypeCount: integer
        nested: TypeInfo[]
        nextToken: string?
    examples:
      - title: A nested generic type
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: "Box<T>"}
