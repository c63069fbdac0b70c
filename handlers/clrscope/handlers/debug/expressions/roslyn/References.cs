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
using Microsoft.CodeAnalysis.CSharp;

namespace ClrScope.Compiler;

/// <summary>
/// The program's assemblies as the frame sees them. In copies of its own assembly and of those that call it a friend,
/// exactly what the frame may use is made public, so that the compiler picks the overloads that it would pick at that line.
/// </summary>
internal static class References
{
    public const string OwnAlias = "__own";
    private const int MaxFiles = 1500, MaxPlaces = 12;
    private static readonly Dictionary<string, (DateTime Written, PortableExecutableReference? Reference, string[] Friends)> Files = [];
    private static readonly Dictionary<string, CSharpCompilation> Places = [];

    private static readonly CSharpCompilationOptions Options = BinderFlags.SeeingFileLocalTypes(new(
        OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true, warningLevel: 0, deterministic: true, concurrentBuild: false,
        metadataImportOptions: MetadataImportOptions.All, assemblyIdentityComparer: DesktopAssemblyIdentityComparer.Default));

    /// <summary>With no source yet, and the frame's own assembly first. It is kept, since binding hundreds of references is slow.</summary>
    public static CSharpCompilation For(Frame frame)
    {
        var containers = frame.Containers.Select(each => each.MetadataName).ToArray();
        var stamps = frame.References.Select(each => $"{each} {File.GetLastWriteTimeUtc(each).Ticks}");
        var key = $"{frame.ModuleId} {containers.FirstOrDefault()} {string.Concat(stamps.Order(StringComparer.Ordinal))}";
        if (Places.TryGetValue(key, out var known))
            return known;
        if (Places.Count >= MaxPlaces)
            Places.Clear();
        if (Files.Count > MaxFiles)
            Files.Clear();
        var own = Opened(frame.Module, containers);
        var reader = own.GetModules()[0].GetMetadataReader();
        if (reader.GetGuid(reader.GetModuleDefinition().Mvid) != frame.ModuleId)
            throw new RefusalException($"{Path.GetFileName(frame.Module)} was rebuilt since the program started. Use restart.");
        var name = reader.GetString(reader.GetAssemblyDefinition().Name);
        var others = frame.References.Select(each => SeenFrom(name, each)).OfType<PortableExecutableReference>();
        return Places[key] = CSharpCompilation.Create(
            "ClrScope.Expression", [], [own.GetReference(aliases: ["global", OwnAlias], filePath: frame.Module), .. others], Options.WithOverflowChecks(frame.IsChecked));
    }

    /// <summary>Null for a native library.</summary>
    private static PortableExecutableReference? SeenFrom(string assembly, string path)
    {
        var written = File.GetLastWriteTimeUtc(path);
        if (!Files.TryGetValue(path, out var file) || file.Written != written)
        {
            file = (written, null, []);
            try
            {
                // Read and closed, so that no build is blocked.
                using var stream = File.OpenRead(path);
                var module = ModuleMetadata.CreateFromStream(stream, PEStreamOptions.PrefetchMetadata);
                if (module.GetMetadataReader() is { IsAssembly: true } reader)
                    file = (written, AssemblyMetadata.Create(module).GetReference(filePath: path), [.. Friends(reader)]);
            }
            catch (Exception error) when (error is BadImageFormatException or IOException or InvalidOperationException or UnauthorizedAccessException)
            {
            }
            Files[path] = file;
        }
        return file.Friends.Contains(assembly, StringComparer.OrdinalIgnoreCase) ? Opened(path, []).GetReference(filePath: path) : file.Reference;
    }

    /// <summary>The assemblies that InternalsVisibleTo names.</summary>
    private static IEnumerable<string> Friends(MetadataReader reader)
    {
        foreach (var attribute in reader.GetAssemblyDefinition().GetCustomAttributes().Select(reader.GetCustomAttribute))
        {
            if (attribute.Constructor.Kind == HandleKind.MemberReference
                && reader.GetMemberReference((MemberReferenceHandle)attribute.Constructor).Parent is { Kind: HandleKind.TypeReference } type
                && reader.StringComparer.Equals(reader.GetTypeReference((TypeReferenceHandle)type).Name, "InternalsVisibleToAttribute"))
            {
                var arguments = reader.GetBlobReader(attribute.Value);
                arguments.Offset = 2; // Past the prolog.
                yield return (arguments.ReadSerializedString() ?? "").Split(',')[0].Trim();
            }
        }
    }

    /// <summary>With no containers, only what is internal is made public.</summary>
    private static AssemblyMetadata Opened(string path, string[] containers)
    {
        var image = File.ReadAllBytes(path);
        using (var file = new PEReader(new MemoryStream(image), PEStreamOptions.PrefetchMetadata))
            Open(file.GetMetadataReader(), image, new PEHeaders(new MemoryStream(image)).MetadataStartOffset, containers);
        return AssemblyMetadata.CreateFromImage(ImmutableCollectionsMarshal.AsImmutableArray(image));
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
            foreach (var accessor in inside.Contains(handle) ? FieldEventAccessors(reader, type) : [])
                Publish(TableIndex.MethodDef, accessor, 6, (int)MethodAttributes.Private);
        }
    }

    /// <summary>Inside its type, the name of such an event means the field behind it.</summary>
    private static IEnumerable<MethodDefinitionHandle> FieldEventAccessors(MetadataReader reader, TypeDefinition type)
    {
        var fields = type.GetFields().Select(each => reader.GetString(reader.GetFieldDefinition(each).Name)).ToHashSet();
        return type.GetEvents().Select(reader.GetEventDefinition).Where(each => fields.Contains(reader.GetString(each.Name)))
            .Select(each => each.GetAccessors()).SelectMany(each => new[] { each.Adder, each.Remover });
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
