// Reads projects as JSON, and prints each use of a type or member that Roslyn's semantic model finds in their sources.
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

foreach (var project in JsonSerializer.Deserialize<Project[]>(Console.In.ReadToEnd(), JsonSerializerOptions.Web)!)
{
    var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: project.Defines);
    var trees = project.Sources.Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path)).ToList();
    var references = project.References.Select(path => MetadataReference.CreateFromFile(path));
    var compilation = CSharpCompilation.Create(project.Name, trees, references);
    foreach (var tree in trees)
    {
        var model = compilation.GetSemanticModel(tree);
        foreach (var node in tree.GetRoot().DescendantNodes())
        {
            if (UsedBy(node, model) is not { } symbol)
                continue;
            var declared = ((symbol as IMethodSymbol)?.ReducedFrom ?? symbol).OriginalDefinition;
            Console.WriteLine(JsonSerializer.Serialize(new
            {
                id = declared.GetDocumentationCommentId(),
                home = declared.ContainingAssembly?.Name,
                file = tree.FilePath,
                line = node.GetLocation().GetLineSpan().StartLinePosition.Line + 1,
            }));
        }
    }
}

static ISymbol? UsedBy(SyntaxNode node, SemanticModel model)
{
    if (node.Ancestors().Any(each => each is InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier.Text: "nameof" } }))
        return null;
    var symbol = node switch
    {
        SimpleNameSyntax { IsVar: false } or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax
            => model.GetSymbolInfo(node).Symbol,
        // An initializer writes its field or property.
        EqualsValueClauseSyntax => model.GetDeclaredSymbol(node.Parent!),
        _ => null,
    };
    var isMember = symbol is IPropertySymbol or IFieldSymbol or IEventSymbol or IMethodSymbol { MethodKind: not MethodKind.LocalFunction };
    return isMember || symbol is INamedTypeSymbol ? symbol : null;
}

record Project(string Name, string[] Sources, string[] References, string[] Defines);
