title: Older member views
position: 240

kinds:
  member.methods: A page of a type's methods.
  member.properties: A page of a type's properties.
  member.fields: A page of a type's fields.
  member.events: A page of a type's events.
  member.constructors: A page of a type's constructors.
  member.all: A type's members, grouped by kind.
  reflection.type: A type's traits and a page of its public members.

shapes:
  BriefMember:
    extends: [Marked]
    properties:
      signature: string
      accessModifier: string
      isStatic: boolean
      attributes: Attr[]

  BriefMethod:
    extends: [BriefMember]
    properties: {name: string, returnType: string, parameterCount: integer}

  BriefProperty:
    extends: [BriefMember]
    properties: {name: string, typeName: string, canRead: boolean, canWrite: boolean, isIndexer: boolean}

  BriefField:
    extends: [BriefMember]
    properties: {name: string, typeName: string, isConst: boolean, isReadOnly: boolean, constantValue: any}

  BriefEvent:
    extends: [BriefMember]
    properties: {name: string, eventHandlerTypeName: string}

  BriefParameter:
    properties:
      Name: string
      TypeName: string
      IsOptional: boolean
      DefaultValue: string?
      attributes: Attr[]

  BriefConstructor:
    extends: [BriefMember]
    properties:
      parameterCount: integer
      parameters: BriefParameter[]

  MemberCounts:
    properties:
      {methods: integer, properties: integer, fields: integer, events: integer, constructors: integer, total: integer}

  TypedName:
    properties: {name: string, type: string}

  ReflectedParameter:
    extends: [TypedName]
    properties:
      hasDefaultValue: boolean
      defaultValue: string?

  ReflectedMember:
    extends: [Marked]
    properties: {memberType: string, name: string}

  ReflectedConstructor:
    extends: [ReflectedMember]
    properties:
      parameters: ReflectedParameter[]

  ReflectedMethod:
    extends: [ReflectedConstructor]
    properties: {isStatic: boolean, isAbstract: boolean, isVirtual: boolean, returnType: string}

  ReflectedProperty:
    extends: [ReflectedMember]
    properties:
      propertyType: string
      canRead: boolean
      canWrite: boolean
      isStatic: boolean
      isIndexer: boolean
      indexParameters: TypedName[]

  ReflectedField:
    extends: [ReflectedMember]
    properties: {fieldType: string, isStatic: boolean, isReadOnly: boolean, isConstant: boolean, constantValue: any}

tools:
  get_type_methods:
    group: legacy
    description: List a type's methods. Prefer get_type_members with kinds=method.
    effect: reads
    input:
      uses: [MemberFilterArguments, ProjectionArguments]
    kind: member.methods
    pageSize: 25
    output:
      extends: [MemberPage, Paged]
      properties:
        projection: string
        methods: {type: array, items: {anyOf: [MemberHead, Method]}}
    examples:
      - title: The methods of a struct
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Money}

  get_type_properties:
    group: legacy
    description: List a type's properties. Prefer get_type_members with kinds=property.
    effect: reads
    input:
      uses: [MemberFilterArguments]
    kind: member.properties
    pageSize: 40
    output:
      extends: [MemberPage]
      properties:
        properties: Property[]
    examples:
      - title: The properties of a class
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order}

  get_type_fields:
    group: legacy
    description: List a type's fields. Prefer get_type_members with kinds=field.
    effect: reads
    input:
      uses: [MemberFilterArguments]
    kind: member.fields
    pageSize: 75
    output:
      extends: [MemberPage]
      properties:
        fields: FieldMember[]
    examples:
      - title: The fields of a class
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Signatures}

  get_type_events:
    group: legacy
    description: List a type's events. Prefer get_type_members with kinds=event.
    effect: reads
    input:
      uses: [MemberFilterArguments]
    kind: member.events
    output:
      extends: [MemberPage]
      properties:
        events: Event[]
    examples:
      - title: The events of a class
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order}

  get_type_constructors:
    group: legacy
    description: List a type's constructors. Prefer get_type_members with kinds=constructor.
    effect: reads
    input:
      uses: [MemberFilterArguments]
    kind: member.constructors
    pageSize: 30
    output:
      extends: [MemberPage]
      properties:
        constructors: Constructor[]
    examples:
      - title: The constructors of a struct
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Money}

  get_all_type_members:
    group: legacy
    description: List a type's members grouped by kind. Prefer get_type_members.
    effect: reads
    input:
      uses: [TypeArguments, VisibilityArguments, PageArguments]
    kind: member.all
    pageSize: 1000
    output:
      extends: [Noted, Marked]
      properties:
        typeName: string
        assemblyPath: string
        memberCounts: {type: MemberCounts, description: Over all pages.}
        methods: BriefMethod[]
        properties: BriefProperty[]
        fields: BriefField[]
        events: BriefEvent[]
        constructors: BriefConstructor[]
        nextToken: {type: string, nullable: true, description: Null unless the members do not fit one response.}
    examples:
      - title: A whole class
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order}

  analyze_type:
    group: legacy
    description: Read a type's traits and public members together. Prefer get_type_info and get_type_members.
    effect: reads
    input:
      uses: [TypeArguments, PageArguments]
      properties:
        includeConstructors: {type: boolean, default: true, description: List constructors.}
        includeMethods: {type: boolean, default: true, description: List methods.}
        includeProperties: {type: boolean, default: true, description: List properties.}
        includeFields: {type: boolean, default: true, description: List fields.}
    kind: reflection.type
    pageSize: 25
    output:
      extends: [TypeTraits]
      properties:
        typeName: string
        namespace_: string?
        assemblyName: string
        totalConstructors: integer
        totalMethods: integer
        totalProperties: integer
        totalFields: integer
        nextToken: {type: string, nullable: true, description: The four arrays are paged as one list.}
        constructors: ReflectedConstructor[]
        methods: ReflectedMethod[]
        properties: ReflectedProperty[]
        fields: ReflectedField[]
    examples:
      - title: A whole class
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order}
