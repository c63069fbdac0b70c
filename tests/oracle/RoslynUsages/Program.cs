// Reads projects as JSON, and prints each use of a member that Roslyn's semantic model finds in their sources.
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

foreach (var project in JsonSerializer.Deserialize<Project[]>(Console.In.ReadToEnd(), JsonSerializerOptions.Web)!)
{
    var trees = project.Sources.Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), path: path)).ToList();
    var references = project.References.Select(path => MetadataReference.CreateFromFile(path));
    var compilation = CSharpCompilation.Create(project.Name, trees, references);
    foreach (var tree in trees)
    {
        var model = compilation.GetSemanticModel(tree);
        foreach (var node in tree.GetRoot().DescendantNodes())
        {
            if (node is not (SimpleNameSyntax or BaseObjectCreationExpressionSyntax))
                continue;
            var symbol = model.GetSymbolInfo(node).Symbol;
            if (symbol is not (IMethodSymbol or IPropertySymbol or IFieldSymbol))
                continue;
            var declared = ((symbol as IMethodSymbol)?.ReducedFrom ?? symbol).OriginalDefinition;
            Console.WriteLine(JsonSerializer.Serialize(new
            {
                id = declared.GetDocumentationCommentId(),
                isConstant = declared is IFieldSymbol { IsConst: true },
                file = tree.FilePath,
                line = node.GetLocation().GetLineSpan().StartLinePosition.Line + 1,
            }));
        }
    }
}

record Project(string Name, string[] Sources, string[] References);
