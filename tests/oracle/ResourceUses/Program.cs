// Prints each resource string of the given assemblies, formatted by .NET, with the methods that use it.
// A use is a load of its key or a call of its accessor, outside the generated resource class.
using System.Collections;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Resources;
using System.Text.Json;
using System.Text.RegularExpressions;

object[] arguments = ["Shop.Order", 42, "customer name", "/tmp/a.txt", 7, "x", "y", "z", "u", "v"];
foreach (var path in args)
{
    using var file = new PEReader(File.OpenRead(path));
    if (!file.HasMetadata || file.GetMetadataReader().GetHeapSize(HeapIndex.UserString) <= 4) continue;
    var metadata = file.GetMetadataReader();
    var users = UsersByToken(file, metadata);
    var literals = new Dictionary<string, int>();
    for (var each = MetadataTokens.UserStringHandle(1); !each.IsNil; each = metadata.GetNextHandle(each))
        if (MetadataTokens.GetHeapOffset(each) < metadata.GetHeapSize(HeapIndex.UserString))
            literals[metadata.GetUserString(each)] = MetadataTokens.GetToken(each);

    foreach (var (key, text) in Strings(file, metadata))
    {
        string message;
        try { message = string.Format(text, arguments); }
        catch (FormatException) { message = text; }
        var methods = new HashSet<string>();
        var pending = new Queue<(int Token, int Depth)>(literals.TryGetValue(key, out var token) ? [(token, 0)] : []);
        while (pending.TryDequeue(out var used))
            foreach (var handle in users[used.Token])
            {
                var method = metadata.GetMethodDefinition(handle);
                var owner = metadata.GetString(metadata.GetTypeDefinition(method.GetDeclaringType()).Name);
                var name = $"{owner}.{metadata.GetString(method.Name)}";
                if (!Regex.IsMatch(name, $@"(^SR|Resources?|Strings)\.(get_|Format)?{Regex.Escape(key)}$"))
                    methods.Add(name);
                else if (used.Depth < 3)
                    pending.Enqueue((MetadataTokens.GetToken(handle), used.Depth + 1));
            }
        Console.WriteLine(JsonSerializer.Serialize(new { assembly = Path.GetFileNameWithoutExtension(path), key, message, methods }));
    }
}

static IEnumerable<(string, string)> Strings(PEReader file, MetadataReader metadata)
{
    foreach (var resource in metadata.ManifestResources.Select(metadata.GetManifestResource))
    {
        if (!metadata.GetString(resource.Name).EndsWith(".resources")) continue;
        var start = file.PEHeaders.CorHeader!.ResourcesDirectory.RelativeVirtualAddress + (int)resource.Offset;
        var blob = file.GetSectionData(start).GetReader();
        foreach (DictionaryEntry entry in new ResourceReader(new MemoryStream(blob.ReadBytes(blob.ReadInt32()))))
            if (entry.Value is string text)
                yield return ((string)entry.Key, text);
    }
}

// Looks for the bytes of `ldstr` and `call` with a token, which needs no decoding of instructions.
static ILookup<int, MethodDefinitionHandle> UsersByToken(PEReader file, MetadataReader metadata) => (
    from handle in metadata.MethodDefinitions
    let address = metadata.GetMethodDefinition(handle).RelativeVirtualAddress
    where address != 0
    let code = file.GetMethodBody(address).GetILBytes()!
    from at in Enumerable.Range(0, Math.Max(code.Length - 4, 0))
    where (code[at], code[at + 4]) is (0x72, 0x70) or (0x28, 0x06)
    select (Token: BitConverter.ToInt32(code, at + 1), handle)).ToLookup(use => use.Token, use => use.handle);
