resources:
  type:
    description: A type's declaration, bases, attributes and nested types.
    uriTemplate: "sherlock://assembly/{path}/type/{fullName}"
    variables:
      path: {description: The assembly., complete: assembly}
      fullName: {description: The type., complete: type}
    routes:
      - {tool: get_type_info, arguments: {assemblyPath: path, typeName: fullName}}

  docs:
    description: The XML documentation for a doc id, such as T:Ns.Type or M:Ns.Type.Method(System.String).
    uriTemplate: "sherlock://assembly/{path}/docs/{memberId}"
    variables:
      path: {description: The assembly., complete: assembly}
      memberId: {description: The doc id., complete: docId}
    routes:
      - prefixes: {memberId: "T:"}
        tool: get_xml_docs_for_type
        arguments: {assemblyPath: path, typeName: memberId}
      - tool: get_xml_docs_for_member
        arguments: {assemblyPath: path, typeName: memberId, memberName: memberId}

  package:
    description: The assembly of a cached NuGet package.
    uriTemplate: "sherlock://nuget/{packageId}/{version}"
    variables:
      packageId: {description: The package., complete: package}
      version: {description: Its version., complete: version}
    routes:
      - {tool: find_assembly_by_nuget_package, arguments: {packageId: packageId, version: version}}
