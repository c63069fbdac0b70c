title: Attributes
position: 50

kinds:
  type.attributes: The attributes of a type.
  member.attributes: The attributes of a member.
  parameter.attributes: The attributes of a parameter.

shapes:
  AttributeList:
    properties:
      typeName: string
      attributeCount: integer
      attributes: Attr[]

  OverloadAttributeList:
    extends: [AttributeList, Noted]
    properties:
      assemblyPath: string
      signature: {type: string, description: The overload that was read.}

tools:
  get_type_attributes:
    group: metadata
    description: Read the attributes on a type, with their arguments.
    effect: reads
    input:
      uses: [TypeArguments]
    kind: type.attributes
    output: AttributeList
    examples:
      - title: Enum, array and typeof arguments
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order}

  get_member_attributes:
    group: metadata
    description: Read the attributes on one member, with their arguments.
    effect: reads
    input:
      uses: [TypeArguments, CaseArguments, OverloadArguments]
      required: [memberKind, memberName]
      properties:
        memberKind: {type: string, description: "method, property, field, event or constructor."}
        memberName: {type: string, description: The member's name.}
    kind: member.attributes
    output:
      extends: [OverloadAttributeList]
      properties:
        memberKind: string
        memberName: string
    errors: [MemberNotFound]
    examples:
      - title: One overload
        arguments:
          assemblyPath: Shop/bin/Debug/net10.0/Shop.dll
          typeName: Order
          memberKind: method
          memberName: Add
          parameterTypes: string,int

  get_parameter_attributes:
    group: metadata
    description: Read the attributes on one parameter of a method or constructor.
    effect: reads
    input:
      uses: [TypeArguments, CaseArguments, OverloadArguments]
      required: [methodName, parameterIndex]
      properties:
        methodName: {type: string, description: The method's name; .ctor for a constructor.}
        parameterIndex: {type: integer, minimum: 0, description: From 0.}
    kind: parameter.attributes
    output:
      extends: [OverloadAttributeList]
      properties:
        methodName: string
        parameterIndex: integer
    errors: [MemberNotFound]
    examples:
      - title: The second parameter
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, methodName: Add, parameterIndex: 1}
