// Reads {files, references, symbols} on stdin. Writes one JSON line for each member that the files declare:
// its doc id, and the span of its declaration from the doc comment on.
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

var job = JsonSerializer.Deserialize<Job>(Console.OpenStandardInput(), JsonSerializerOptions.Web)!;
var options = new CSharpParseOptions(preprocessorSymbols: job.Symbols);
var compilation = CSharpCompilation.Create(
    "oracle",
    job.Files.Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path)),
    job.References.Select(path => MetadataReference.CreateFromFile(path)));

foreach (var declared in Members(compilation.Assembly.GlobalNamespace))
{
    var member = Implementation(declared);
    if (SpanOf(member) is not var (tree, span))
        continue;
    var lines = tree.GetLineSpan(span);
    Console.WriteLine(JsonSerializer.Serialize(new
    {
        id = member.GetDocumentationCommentId(),
        file = tree.FilePath,
        start = lines.StartLinePosition.Line + 1,
        end = lines.EndLinePosition.Line + 1,
        text = tree.GetText().ToString(span),
    }));
}

static IEnumerable<ISymbol> Members(INamespaceOrTypeSymbol parent) =>
    parent.GetMembers().SelectMany(member => member is INamespaceOrTypeSymbol inner ? Members(inner) : [member]);

static ISymbol Implementation(ISymbol member) => member switch
{
    IMethodSymbol { PartialImplementationPart: { } part } => part,
    IPropertySymbol { PartialImplementationPart: { } part } => part,
    _ => member,
};

static (SyntaxTree, TextSpan)? SpanOf(ISymbol member)
{
    var isInvoke = member is IMethodSymbol { MethodKind: MethodKind.DelegateInvoke };
    var isUnwritten = member is IMethodSymbol { AssociatedSymbol: not null } or IMethodSymbol
    {
        IsPartialDefinition: true,
    };
    if (isUnwritten || (member.IsImplicitlyDeclared && !isInvoke))
        return null;
    var node = (isInvoke ? member.ContainingType : member).DeclaringSyntaxReferences.FirstOrDefault()?.GetSyntax();
    if (node is VariableDeclaratorSyntax)
        node = node.Parent!.Parent;
    if (node is null)
        return null;
    if (node is CompilationUnitSyntax unit)
    {
        var statements = unit.Members.OfType<GlobalStatementSyntax>().ToList();
        return (node.SyntaxTree, TextSpan.FromBounds(statements[0].SpanStart, statements[^1].Span.End));
    }
    // A primary constructor's declaration is its type's, of which only the header is wanted.
    var last = node is TypeDeclarationSyntax type ? type.BaseList ?? (SyntaxNode)type.ParameterList! : node;
    var comments = node.GetLeadingTrivia().Where(each => each.GetStructure() is DocumentationCommentTriviaSyntax);
    var start = comments.Select(each => each.FullSpan.Start).DefaultIfEmpty(node.SpanStart).First();
    return (node.SyntaxTree, TextSpan.FromBounds(start, last.Span.End));
}

record Job(string[] Files, string[] References, string[] Symbols);
