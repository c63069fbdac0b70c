using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace ClrScope.UpgradeChecker;

/// <summary>Finds what the compiler says after an upgrade and does not say before it.</summary>
static class Checker
{
    static readonly string[] ObsoleteWarnings = ["CS0612", "CS0618", "CS0672", "CS1062", "CS1064"];

    public static Verdict Check(Project project)
    {
        var generated = project.Sources.Where(each => each.Text is not null).Select(each => each.Path).ToHashSet();
        bool Matters(Diagnostic each) =>
            each.Location.SourceTree is { } tree
            && KindOf(each) is not null
            // The next build generates that code anew, unless it stands for a Razor file.
            && (!generated.Contains(tree.FilePath) || each.Location.GetMappedLineSpan().HasMappedPath);

        var newTrees = Compilations.Parse(project, project.After);
        var after = Compilations.Create(project, project.After, newTrees).GetDiagnostics().Where(Matters).ToArray();
        if (after.Length == 0)
            return new([], []);

        var parsesAlike = project.Before.LanguageVersion == project.After.LanguageVersion
            && project.Before.Defines.SequenceEqual(project.After.Defines);
        var oldTrees = parsesAlike ? newTrees : Compilations.Parse(project, project.Before);
        var before = Compilations.Create(project, project.Before, oldTrees);
        var counterparts = newTrees.Zip(oldTrees).ToDictionary(pair => pair.First, pair => pair.Second);

        var files = after.GroupBy(each => each.Location.SourceTree!).AsParallel().AsOrdered().Select(file =>
        {
            var model = before.GetSemanticModel(counterparts[file.Key]);
            var present = model.GetDiagnostics().Where(Matters).ToArray();
            var known = present.Select(Identity).ToHashSet();
            return new Verdict(
                [.. file.Where(each => !known.Contains(Identity(each))).Select(each => Describe(each, model))],
                [.. present.Where(IsAlwaysAnError).Select(each => Describe(each, model))]);
        }).ToArray();
        return new([.. files.SelectMany(each => each.New)], [.. files.SelectMany(each => each.PresentErrors)]);
    }

    /// <summary>An obsolete use stays the same one when only its code or its message changes.</summary>
    static object Identity(Diagnostic each) =>
        (each.Location.SourceSpan, KindOf(each) == "obsolete" ? "obsolete" : each.Id);

    static string? KindOf(Diagnostic each) => each.Severity switch
    {
        DiagnosticSeverity.Error => "error",
        DiagnosticSeverity.Warning when IsObsolete(each) => "obsolete",
        _ => null,
    };

    static bool IsAlwaysAnError(Diagnostic each) => each.DefaultSeverity == DiagnosticSeverity.Error;

    static bool IsObsolete(Diagnostic each) =>
        ObsoleteWarnings.Contains(each.Id) || each.Descriptor.CustomTags.Contains(WellKnownDiagnosticTags.CustomObsolete);

    static Finding Describe(Diagnostic diagnostic, SemanticModel before)
    {
        var place = diagnostic.Location.GetMappedLineSpan();
        var node = before.SyntaxTree.GetRoot().FindNode(diagnostic.Location.SourceSpan, getInnermostNodeForTie: true);
        var ids = Meanings(node, before)
            .Where(symbol => symbol is not INamespaceSymbol && symbol.Locations.Any(each => each.IsInMetadata))
            .Select(symbol => ((symbol as IMethodSymbol)?.ReducedFrom ?? symbol).OriginalDefinition)
            .Select(symbol => symbol.GetDocumentationCommentId())
            .OfType<string>();
        var message = diagnostic.GetMessage(CultureInfo.InvariantCulture);
        var line = place.StartLinePosition.Line + 1;
        return new(KindOf(diagnostic)!, diagnostic.Id, message, place.Path, line, [.. ids.Distinct()]);
    }

    /// <summary>What a node names or overrides, then the call that it is an argument of.</summary>
    static IEnumerable<ISymbol> Meanings(SyntaxNode node, SemanticModel model)
    {
        var overridden = model.GetDeclaredSymbol(node) switch
        {
            IMethodSymbol method => method.OverriddenMethod,
            IPropertySymbol property => (ISymbol?)property.OverriddenProperty,
            _ => null,
        };
        var around = node.AncestorsAndSelf()
            .TakeWhile(each => each is not (StatementSyntax or MemberDeclarationSyntax or LambdaExpressionSyntax));
        return around.Select(each => model.GetSymbolInfo(each).Symbol).Prepend(overridden).OfType<ISymbol>();
    }
}
