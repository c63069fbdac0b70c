using System;
using System.Buffers.Binary;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Security.Cryptography;
using System.Text;

namespace ClrScope.Compiler;

/// <summary>
/// netcoredbg tells a value's type only by name, and every assembly numbers its anonymous types from 0. So those of an
/// expression get names of their own, which are written over the long name of an unused class.
/// </summary>
internal static class AnonymousTypes
{
    public const string Prefix = "<>f__AnonymousType";
    public static readonly string Room = "__" + new string('x', 1000);

    public static byte[] Renamed(byte[] image, string source)
    {
        using var file = new PEReader(new MemoryStream(image), PEStreamOptions.PrefetchMetadata);
        var reader = file.GetMetadataReader();
        var start = new PEHeaders(new MemoryStream(image)).MetadataStartOffset;
        var types = reader.TypeDefinitions.Select(each => (Row: MetadataTokens.GetRowNumber(each), reader.GetTypeDefinition(each).Name)).ToList();
        var free = MetadataTokens.GetHeapOffset(types.Single(each => reader.StringComparer.Equals(each.Name, Room)).Name) + 3;
        var tag = Convert.ToHexString(SHA256.HashData(Encoding.UTF8.GetBytes(source)), 0, 4);
        foreach (var (row, name) in types.Where(each => reader.StringComparer.StartsWith(each.Name, Prefix)).Take(25))
        {
            var renamed = Encoding.UTF8.GetBytes($"\0{Prefix}{tag}_{reader.GetString(name)[Prefix.Length..]}\0");
            renamed.CopyTo(image, start + reader.GetHeapMetadataOffset(HeapIndex.String) + free);
            var nameColumn = start + reader.GetTableMetadataOffset(TableIndex.TypeDef) + (row - 1) * reader.GetTableRowSize(TableIndex.TypeDef) + 4;
            BinaryPrimitives.WriteUInt16LittleEndian(image.AsSpan(nameColumn), (ushort)(free + 1));
            free += renamed.Length - 1;
        }
        return image;
    }
}
