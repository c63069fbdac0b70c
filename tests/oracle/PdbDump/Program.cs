// PdbDump FEATURES_DLL ASSEMBLY...: one line per assembly, with its PDB as System.Reflection.Metadata reads it.
// Source Link addresses come from Microsoft's own SourceLinkMap, which Roslyn's Features assembly carries.
using System.IO.Compression;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;

var mapType = Assembly.LoadFrom(args[0]).GetType("Microsoft.SourceLink.Tools.SourceLinkMap", throwOnError: true)!;
foreach (var path in args[1..])
{
    using var image = new PEReader(File.OpenRead(path));
    object? dump = null;
    try
    {
        if (image.TryOpenAssociatedPortablePdb(path, p => File.Exists(p) ? File.OpenRead(p) : null, out var found, out var file))
            dump = Dump(found!.GetMetadataReader(), file is null ? "embedded" : "file");
    }
    catch (BadImageFormatException)
    {
    }
    Console.WriteLine(JsonSerializer.Serialize(dump));
}

object Dump(MetadataReader pdb, string status)
{
    var json = Custom(pdb, EntityHandle.ModuleDefinition, "cc110556-a091-4d38-9fec-25ab9a351a6a");
    var map = json is null ? null : mapType.GetMethod("Parse")!.Invoke(null, [Encoding.UTF8.GetString(json)]);
    return new
    {
        status,
        id = Convert.ToHexStringLower(pdb.DebugMetadataHeader!.Id.AsSpan()),
        documents = pdb.Documents.Select(handle => DumpDocument(pdb, handle, map)),
        methods = pdb.MethodDebugInformation.Select(handle => DumpMethod(pdb, handle)),
    };
}

object DumpDocument(MetadataReader pdb, DocumentHandle handle, object? map)
{
    var document = pdb.GetDocument(handle);
    object?[] lookup = [pdb.GetString(document.Name), null];
    if (map is not null)
        mapType.GetMethod("TryGetUri")!.Invoke(map, lookup);
    var source = Custom(pdb, handle, "0e8a571b-6926-466e-b4ad-8ab04611f5fe");
    return new
    {
        path = lookup[0],
        checksum = Convert.ToHexStringLower(pdb.GetBlobBytes(document.Hash)),
        url = lookup[1],
        sourceSha256 = source is null ? null : Convert.ToHexStringLower(SHA256.HashData(Unpack(source))),
    };
}

static object DumpMethod(MetadataReader pdb, MethodDebugInformationHandle handle)
{
    var method = pdb.GetMethodDebugInformation(handle);
    return new
    {
        kickoff = MetadataTokens.GetRowNumber(method.GetStateMachineKickoffMethod()),
        points = method.GetSequencePoints().Select(p => new object[]
        {
            p.Offset, MetadataTokens.GetRowNumber(p.Document), p.StartLine, p.StartColumn, p.EndLine, p.EndColumn, p.IsHidden,
        }),
        locals =
            from scope in pdb.GetLocalScopes(handle).Select(pdb.GetLocalScope)
            from local in scope.GetLocalVariables().Select(pdb.GetLocalVariable)
            select new object[]
            {
                local.Index, pdb.GetString(local.Name), scope.StartOffset, scope.EndOffset,
                local.Attributes.HasFlag(LocalVariableAttributes.DebuggerHidden),
            },
    };
}

static byte[]? Custom(MetadataReader pdb, EntityHandle owner, string kind) =>
    pdb.GetCustomDebugInformation(owner).Select(pdb.GetCustomDebugInformation)
        .Where(each => pdb.GetGuid(each.Kind) == new Guid(kind))
        .Select(each => pdb.GetBlobBytes(each.Value)).FirstOrDefault();

static byte[] Unpack(byte[] blob)
{
    if (BitConverter.ToInt32(blob) == 0)
        return blob[4..];
    var whole = new MemoryStream();
    new DeflateStream(new MemoryStream(blob[4..]), CompressionMode.Decompress).CopyTo(whole);
    return whole.ToArray();
}
