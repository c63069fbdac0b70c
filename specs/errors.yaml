# Errors that more than one area gives. An area's own errors and kinds are in its file under tools/.
errors:
  InvalidArgument:
    anyTool: true
    fault: arguments
    description: An argument is missing, unknown, of the wrong type or out of range.
    suggestion: Correct the argument and call again.
  InvalidProjection:
    fault: arguments
    description: projection is neither summary nor full.
    suggestion: Use summary or full.
  InvalidFormat:
    fault: arguments
    description: format is neither json nor mermaid.
    suggestion: Use json or mermaid.
  InvalidContinuationToken:
    fault: unusable
    description: The token is malformed, or belongs to another query or another build of the file.
    suggestion: Call again without continuationToken to start from the first page.
  AssemblyNotFound:
    fault: missing
    description: No assembly is at the path, or none matches the search.
    suggestion: Build the project, or locate the file with find_assembly_by_file_name.
    alternativeTools: [find_assembly_by_file_name, find_assembly_by_class_name]
  InvalidAssembly:
    fault: unusable
    description: >
      The file is not a readable .NET assembly. details.reason is empty, truncated, malformed, native, apphost, bundle,
      windowsPdb, portablePdb, archive or notPortableExecutable.
    suggestion: Pass the managed .dll that the build wrote.
  UnknownAssemblyHandle:
    fault: missing
    description: No such handle is stored.
    suggestion: Call open_assembly, or pass assemblyPath instead.
    alternativeTools: [open_assembly]
  StaleAssemblyHandle:
    fault: unusable
    description: A file of the handle was rebuilt or deleted.
    suggestion: Call open_assembly again for a handle to the current build.
    alternativeTools: [open_assembly]
  DependencyResolutionFailed:
    fault: missing
    description: The answer lies in a referenced assembly that was not found.
    suggestion: Put the missing assembly beside this one, or name it in additionalAssemblies of open_assembly.
  TypeNotFound:
    fault: missing
    description: The assembly neither defines nor forwards a type of that name.
    suggestion: Use one of the candidates, or look for the name with search_members.
    alternativeTools: [search_members, get_types_from_assembly]
  AmbiguousTypeName:
    fault: unusable
    description: Several types match the name.
    suggestion: Pass one of the candidates as the type's name.
    ask: {key: typeName, arguments: [typeName, type]}
  MemberNotFound:
    fault: missing
    description: The type has no member of that name.
    suggestion: Use one of the candidates, or list the members with get_type_members.
    alternativeTools: [get_type_members, search_members]
  OverloadNotFound:
    fault: missing
    description: No overload has those parameter types.
    suggestion: Pass the parameter types of one of the listed overloads, or leave parameterTypes out.
  DownloadFailed:
    fault: unusable
    description: A program that the tool needs could not be fetched.
    suggestion: Check the network and CLRSCOPE_OFFLINE, then call again.
  DotnetNotFound:
    fault: missing
    description: The .NET runtime or SDK that the tool needs is not installed.
    suggestion: Install the .NET SDK from https://dot.net, or name its folder in CLRSCOPE_DOTNET_ROOT.
  HostFailed:
    fault: unusable
    description: The small C# program that invoke or launch_watch needs could not be built or started.
    suggestion: Run `clrscope doctor` to check the .NET SDK and the cache folder.
  DebuggerNotFound:
    fault: missing
    description: netcoredbg is not installed, and cannot or may not be downloaded. Inspection does not need it.
    suggestion: Run `clrscope setup`, or put netcoredbg on the PATH, or name its executable in CLRSCOPE_NETCOREDBG.
  AccessDenied:
    anyTool: true
    fault: unusable
    description: The system refused access to a file or folder.
    suggestion: Give this user access, or use a copy in another folder.
  FileChanged:
    anyTool: true
    fault: unusable
    description: A file kept changing while it was read.
    suggestion: Wait for the build to finish and call again.
  LimitExceeded:
    anyTool: true
    fault: unusable
    description: An input is beyond one of the stated limits.
    suggestion: Check that this is the input you meant. docs/limits.md lists the limits.
  ResponseTooLarge:
    anyTool: true
    fault: unusable
    description: The answer cannot be made to fit in a response.
    suggestion: Ask for less, with a filter or the summary projection.
  InternalError:
    anyTool: true
    fault: server
    description: A fault in clrscope.
    suggestion: The server is still running. Report this with the call's arguments and the server's stderr.
