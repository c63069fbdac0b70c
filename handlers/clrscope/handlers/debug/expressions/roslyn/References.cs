using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Runtime.InteropServices;
using Microsoft.CodeAnalysis;

namespace ClrScope.Compiler;

/// <summary>
/// The program's assemblies as the frame sees them. In a copy of its own assembly, exactly what the frame may use is
/// made public, so that the compiler picks the overloads and names that it would pick at that line.
/// </summary>
internal static class References
{
    public const string OwnAlias = "__own";
    private const int MaxKept = 1500;
    private static readonly Dictionary<string, (DateTime Written, PortableExecutableReference? Reference)> Kept = [];

    /// <summary>The frame's own assembly comes first.</summary>
    public static PortableExecutableReference[] For(Frame frame)
    {
        if (Kept.Count > MaxKept)
            Kept.Clear();
        var containers = frame.Containers.Select(each => each.MetadataName).ToArray();
        var key = $"{frame.ModuleId} {containers.FirstOrDefault()}";
        if (!Kept.TryGetValue(key, out var own))
            own = Kept[key] = (default, Opened(frame.Module, frame.ModuleId, containers));
        return [own.Reference!, .. frame.References.Select(Plain).OfType<PortableExecutableReference>()];
    }

    /// <summary>Null for a native library.</summary>
    private static PortableExecutableReference? Plain(string path)
    {
        var written = File.GetLastWriteTimeUtc(path);
        if (Kept.TryGetValue(path, out var known) && known.Written == written)
            return known.Reference;
        PortableExecutableReference? reference = null;
        try
        {
            // Read and closed, so that no build is blocked.
            using var stream = File.OpenRead(path);
            var module = ModuleMetadata.CreateFromStream(stream, PEStreamOptions.PrefetchMetadata);
            if (module.GetMetadataReader().IsAssembly)
                reference = AssemblyMetadata.Create(module).GetReference(filePath: path);
        }
        catch (Exception error) when (error is BadImageFormatException or IOException or InvalidOperationException or UnauthorizedAccessException)
        {
        }
        return (Kept[path] = (written, reference)).Reference;
    }

    private static PortableExecutableReference Opened(string path, Guid moduleId, string[] containers)
    {
        var image = File.ReadAllBytes(path);
        using (var file = new PEReader(new MemoryStream(image), PEStreamOptions.PrefetchMetadata))
        {
            var reader = file.GetMetadataReader();
            if (reader.GetGuid(reader.GetModuleDefinition().Mvid) != moduleId)
                throw new RefusalException($"{Path.GetFileName(path)} was rebuilt since the program started. Use restart.");
            Open(reader, image, new PEHeaders(new MemoryStream(image)).MetadataStartOffset, containers);
        }
        var metadata = AssemblyMetadata.CreateFromImage(ImmutableCollectionsMarshal.AsImmutableArray(image));
        return metadata.GetReference(aliases: ["global", OwnAlias], filePath: path);
    }

    private static void Open(MetadataReader reader, byte[] image, int start, string[] containers)
    {
        var inside = reader.TypeDefinitions.Where(each => containers.Contains(NameOf(reader, each))).ToHashSet();
        var inherited = inside.SelectMany(each => Bases(reader, each)).ToHashSet();

        // The access is in the lowest three bits of each row's flags.
        void Publish(TableIndex table, EntityHandle row, int column, int access)
        {
            var at = start + reader.GetTableMetadataOffset(table) + (MetadataTokens.GetRowNumber(row) - 1) * reader.GetTableRowSize(table) + column;
            image[at] = (byte)(image[at] & ~7 | access);
        }

        bool Sees(TypeDefinitionHandle owner, MethodAttributes access) => (access & MethodAttributes.MemberAccessMask) switch
        {
            MethodAttributes.Private => inside.Contains(owner),
            MethodAttributes.Family or MethodAttributes.FamANDAssem => inherited.Contains(owner),
            _ => true,
        };

        foreach (var handle in reader.TypeDefinitions.Skip(1))
        {
            var type = reader.GetTypeDefinition(handle);
            var access = (type.Attributes & TypeAttributes.VisibilityMask) switch
            {
                TypeAttributes.NestedPrivate => MethodAttributes.Private,
                TypeAttributes.NestedFamily or TypeAttributes.NestedFamANDAssem => MethodAttributes.Family,
                _ => MethodAttributes.Assembly,
            };
            if (Sees(type.GetDeclaringType(), access))
                Publish(TableIndex.TypeDef, handle, 0, (int)(type.IsNested ? TypeAttributes.NestedPublic : TypeAttributes.Public));
            foreach (var field in type.GetFields().Where(each => Sees(handle, (MethodAttributes)reader.GetFieldDefinition(each).Attributes)))
                Publish(TableIndex.Field, field, 0, (int)FieldAttributes.Public);
            foreach (var method in type.GetMethods().Where(each => Sees(handle, reader.GetMethodDefinition(each).Attributes)))
                Publish(TableIndex.MethodDef, method, 6, (int)MethodAttributes.Public);
        }
    }

    private static string NameOf(MetadataReader reader, TypeDefinitionHandle handle)
    {
        var type = reader.GetTypeDefinition(handle);
        var outer = type.IsNested ? NameOf(reader, type.GetDeclaringType()) + "+" : type.Namespace.IsNil ? "" : reader.GetString(type.Namespace) + ".";
        return outer + reader.GetString(type.Name);
    }

    /// <summary>The type, and its bases in the same assembly.</summary>
    private static IEnumerable<TypeDefinitionHandle> Bases(MetadataReader reader, EntityHandle type)
    {
        while (type is { IsNil: false, Kind: HandleKind.TypeDefinition })
        {
            yield return (TypeDefinitionHandle)type;
            type = reader.GetTypeDefinition((TypeDefinitionHandle)type).BaseType;
            if (type.Kind == HandleKind.TypeSpecification)
            {
                var signature = reader.GetBlobReader(reader.GetTypeSpecification((TypeSpecificationHandle)type).Signature);
                signature.Offset = 2; // Past GENERICINST and CLASS.
                type = signature.ReadTypeHandle();
            }
        }
    }
}
