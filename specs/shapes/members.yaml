argumentSets:
  VisibilityArguments:
    uses: [NonPublicArguments]
    properties:
      includePublic: {type: boolean, default: true, description: Public members.}
      includeStatic: {type: boolean, default: true, description: Static members.}
      includeInstance: {type: boolean, default: true, description: Instance members.}

  MemberFilterArguments:
    uses: [TypeArguments, VisibilityArguments, CaseArguments, PageArguments]
    properties:
      nameContains: {type: string, description: Only members whose name holds this.}
      hasAttributeContains: {type: string, description: Only members with an attribute whose name holds this.}
      includeInherited: {type: boolean, default: false, description: Also members of the base types.}
      take: {type: integer, perPage: true, description: Same as maxItems.}
      sortBy: {type: string, default: name, description: name or access.}
      sortOrder: {type: string, default: asc, description: asc or desc.}

shapes:
  Param:
    properties:
      name: string
      typeName: {type: string, description: "C#, without ref, out or in."}
      defaultValue: {type: string, nullable: true, description: C# text.}
      isOptional: boolean
      isOut: boolean
      isRef: {type: boolean, description: ref or ref readonly.}
      isIn: boolean
      isParams: boolean
      attributes: Attr[]

  MemberHead:
    extends: [Marked]
    properties:
      name: string
      signature: string
      declaringType: {type: string, optional: true, description: Only on an inherited member.}

  MemberCommon:
    extends: [MemberHead]
    properties:
      accessModifier: string
      isStatic: boolean
      attributes: Attr[]

  OverridableMember:
    description: The four flags mean what the C# keywords mean.
    extends: [MemberCommon]
    properties:
      isVirtual: boolean
      isAbstract: boolean
      isSealed: boolean
      isOverride: boolean

  Method:
    extends: [OverridableMember]
    properties:
      returnType: string
      isOperator: boolean
      isExtensionMethod: boolean
      genericTypeParameters: string[]
      parameters: Param[]

  Property:
    extends: [OverridableMember]
    properties:
      typeName: string
      canRead: boolean
      canWrite: {type: boolean, description: True for init too.}
      isIndexer: boolean
      getterAccessModifier: string?
      setterAccessModifier: string?
      indexerParameters: Param[]

  FieldMember:
    extends: [MemberCommon]
    properties:
      typeName: string
      isReadOnly: boolean
      isConst: boolean
      isVolatile: boolean
      isInitOnly: boolean
      constantValue:
        type: any
        description: NaN, the infinities and a decimal that a double cannot hold are strings.

  Event:
    extends: [OverridableMember]
    properties:
      eventHandlerTypeName: string
      addMethodAccessModifier: string?
      removeMethodAccessModifier: string?

  Constructor:
    extends: [MemberCommon]
    properties:
      parameters: Param[]

  MemberPage:
    extends: [Counted, Marked]
    properties:
      typeName: string
      assemblyPath: string
