using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Security.Cryptography;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace ClrScope.Compiler;

/// <summary>Within one assembly, anonymous objects with the same members have the same type, and only they can be equal.</summary>
/// <param name="assembly">The frame's. Null to give the expression types of its own.</param>
internal sealed class AnonymousTypes(IAssemblySymbol? assembly)
{
    public const string Prefix = "<>f__AnonymousType";
    public static readonly string Room = "__" + new string('x', 1000);

    /// <summary>The methods that <see cref="Shared"/> calls.</summary>
    public List<string> Factories { get; } = [];

    /// <summary>Makes the object with the assembly's type for those members. Empty if it has none.</summary>
    public List<TextChange> Shared(AnonymousObjectCreationExpressionSyntax creation)
    {
        var members = creation.Initializers.Select(each => (each.NameEquals?.Name ?? LastName(each.Expression))?.Identifier.ValueText).ToList();
        var type = assembly?.GlobalNamespace.GetTypeMembers().FirstOrDefault(each =>
            each.Name.StartsWith(Prefix) && each.InstanceConstructors[0].Parameters.Select(parameter => parameter.Name).SequenceEqual(members));
        if (type is null || members.Count == 0)
            return [];

        string Each(string pattern) => string.Join(", ", members.Select((_, index) => string.Format(pattern, index)));

        var factory = $"__New{Factories.Count}";
        Factories.Add($"static {References.OwnAlias}::{Names.Escaped(type.Name)}<{Each("__T{0}")}> {factory}<{Each("__T{0}")}>({Each("__T{0} a{0}")}) => new({Each("a{0}")});");
        return
        [
            new(TextSpan.FromBounds(creation.SpanStart, creation.OpenBraceToken.Span.End), $"{factory}("),
            .. creation.Initializers.Where(each => each.NameEquals is not null).Select(each => new TextChange(each.NameEquals!.Span, "")),
            new(TextSpan.FromBounds(creation.Initializers[^1].Span.End, creation.Span.End), ")"),
        ];
    }

    /// <summary>
    /// `with` takes only a type that the compiler knows to be anonymous, so on one of the assembly's it becomes a call of the
    /// constructor, whose parameters are named after the members. Null if the expression has no such `with`.
    /// </summary>
    public static string? WithoutWith(ExpressionSyntax expression, SemanticModel model)
    {
        var all = expression.DescendantNodesAndSelf().OfType<WithExpressionSyntax>().ToList();
        foreach (var with in all.Where(each => each.Initializer.Expressions.All(part => part is AssignmentExpressionSyntax { Left: IdentifierNameSyntax })))
        {
            if (model.GetTypeInfo(with.Expression).Type is not INamedTypeSymbol type || !type.Name.StartsWith(Prefix))
                continue;
            var given = with.Initializer.Expressions.Cast<AssignmentExpressionSyntax>().Select(each => (((IdentifierNameSyntax)each.Left).Identifier, each.Right)).ToList();
            var original = $"__with{all.Count}";
            var kept = type.InstanceConstructors[0].Parameters.Select(each => each.Name).Except(given.Select(each => each.Identifier.ValueText));
            var arguments = given.Select(each => $"{each.Identifier}: {each.Right}").Concat(kept.Select(each => $"@{each}: {original}.@{each}"));
            var call = $"(({with.Expression}) switch {{ var {original} => true ? new({string.Join(", ", arguments)}) : {original} }})";
            return expression.ToString().Remove(with.SpanStart - expression.SpanStart, with.Span.Length).Insert(with.SpanStart - expression.SpanStart, call);
        }
        return null;
    }

    private static SimpleNameSyntax? LastName(ExpressionSyntax expression) => expression switch
    {
        MemberAccessExpressionSyntax access => access.Name,
        MemberBindingExpressionSyntax binding => binding.Name,
        ConditionalAccessExpressionSyntax conditional => LastName(conditional.WhenNotNull),
        _ => expression as SimpleNameSyntax,
    };

    /// <summary>
    /// netcoredbg tells a value's type only by name, and every assembly numbers its anonymous types from 0. So those that an
    /// expression adds get names of their own, which are written over the long name of an unused class.
    /// </summary>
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
