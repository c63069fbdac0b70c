using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace ClrScope.Compiler;

/// <summary>What a debugger allows and C# does not. Each is tried only on an expression that did not compile.</summary>
internal static class Relaxations
{
    /// <summary>Reads a missing member as a parameter of that object's primary constructor. Null if none is missing.</summary>
    public static ExpressionSyntax? WithPrimaryParameters(ExpressionSyntax expression, IEnumerable<Diagnostic> errors)
    {
        var missing = errors.Where(each => each.Id == "CS1061").Select(each => each.GetMessage().Split('\'')[3]).ToHashSet();
        var names = expression.DescendantNodes().OfType<IdentifierNameSyntax>()
            .Where(each => missing.Contains(each.Identifier.ValueText) && IsMemberName(each)).ToList();
        return names.Count == 0 ? null : Parsed(expression.ReplaceNodes(names, (name, _) => Field($"<{name.Identifier.ValueText}>P")).ToString());
    }

    /// <summary>Assigns to a readonly field, or to the field behind an auto-property with no setter. Null for other errors.</summary>
    public static ExpressionSyntax? PastReadOnly(ExpressionSyntax expression, IEnumerable<Diagnostic> errors)
    {
        if (expression is not AssignmentExpressionSyntax assignment)
            return null;
        var place = (errors.First().Id, assignment.Left) switch
        {
            ("CS0191" or "CS1648", var field) => field,
            ("CS0200" or "CS8852", IdentifierNameSyntax name) => Parsed($"this.{Backing(name)}"),
            ("CS0200" or "CS8852", MemberAccessExpressionSyntax access) => access.WithName(Backing(access.Name)),
            _ => null,
        };
        return place is null ? null : Parsed($"global::System.Runtime.CompilerServices.Unsafe.AsRef(in {place}) = {assignment.Right}");
    }

    private static bool IsMemberName(SimpleNameSyntax name) =>
        name.Parent is MemberBindingExpressionSyntax || (name.Parent is MemberAccessExpressionSyntax access && access.Name == name);

    private static IdentifierNameSyntax Backing(SimpleNameSyntax property) => Field($"<{property.Identifier.ValueText}>k__BackingField");

    private static IdentifierNameSyntax Field(string name) => SyntaxFactory.IdentifierName(Names.Escaped(name) + " ");

    private static ExpressionSyntax Parsed(string text) => SyntaxFactory.ParseExpression(text, options: ExpressionCompiler.Lenient);
}
