title: XML documentation
position: 40

kinds:
  xml.type: The documentation of a type.
  xml.member: The documentation of a member's overloads.

errors:
  XmlNotFound:
    fault: missing
    description: There is no readable XML doc file, or it has no entry for the type or member.
    suggestion: Build with <GenerateDocumentationFile>true</GenerateDocumentationFile>, or read the signatures instead.
    alternativeTools: [get_type_members]

shapes:
  NamedText:
    properties:
      Name: string
      Text: string

  Docs:
    description: Plain text. References become names, code becomes a fenced block, and inheritdoc is resolved.
    properties:
      Summary: string?
      Remarks: string?
      Returns: string?
      Params: NamedText[]
      TypeParams: {type: array, items: NamedText, optional: true}
      Exceptions: {type: array, items: NamedText, optional: true}
      Value: {type: string, optional: true}
      Example: {type: string, optional: true}
      InheritedFrom: {type: string, optional: true, description: The doc id that inheritdoc led to.}

  OverloadDocs:
    extends: [Marked]
    properties:
      signature: string
      docId: string
      docs: {type: Docs, nullable: true, description: Null for an overload with no entry.}

tools:
  get_xml_docs_for_type:
    group: core
    description: Read a type's XML documentation. Use it to learn what a type is for.
    effect: reads
    input:
      uses: [TypeArguments, CaseArguments]
    kind: xml.type
    output:
      extends: [Marked]
      properties:
        type: string
        docId: string
        docs: Docs
    errors: [XmlNotFound]
    examples:
      - title: Remarks with a code sample
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order}
      - title: A type with no comment
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Money}
        error: XmlNotFound

  get_xml_docs_for_member:
    group: core
    description: Read the XML documentation of every overload of a member, with parameters, returns and exceptions.
    effect: reads
    input:
      uses: [TypeArguments, CaseArguments, OverloadArguments, PageArguments]
      required: [memberName]
      properties:
        memberName: {type: string, minLength: 1, description: The member's name; .ctor for constructors.}
    kind: xml.member
    pageSize: 25
    output:
      extends: [Counted]
      properties:
        type: string
        member: string
        docs: {type: Docs, description: Those of the first documented overload.}
        overloads: OverloadDocs[]
    errors: [MemberNotFound, XmlNotFound]
    examples:
      - title: Two overloads
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: Order, memberName: Add}
      - title: Documentation inherited from another assembly
        arguments: {assemblyPath: Shop/bin/Debug/net10.0/Shop.dll, typeName: OrderRepository, memberName: Find}
