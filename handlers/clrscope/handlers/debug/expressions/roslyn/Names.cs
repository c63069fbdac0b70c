using System;
using System.Linq;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace ClrScope.Compiler;

/// <summary>C# cannot spell the names that compilers make up, but Roslyn binds any name that a token holds.</summary>
internal static class Names
{
    private const string Prefix = "__name_";

    public static string Escaped(string name) =>
        SyntaxFacts.IsValidIdentifier(name) ? "@" + name : Prefix + Convert.ToHexString(Encoding.UTF8.GetBytes(name));

    public static SyntaxNode Restored(SyntaxNode root) =>
        root.ReplaceTokens(
            root.DescendantTokens().Where(token => token.IsKind(SyntaxKind.IdentifierToken) && token.Text.StartsWith(Prefix)),
            (token, _) => SyntaxFactory.Identifier(token.LeadingTrivia, SyntaxKind.IdentifierToken, token.Text, Plain(token.Text), token.TrailingTrivia));

    private static string Plain(string escaped) => Encoding.UTF8.GetString(Convert.FromHexString(escaped[Prefix.Length..]));

    /// <summary>The local that stands for a variable.</summary>
    public static string Local(string variable) => variable == "this" ? "__this" : Escaped(variable);
}
