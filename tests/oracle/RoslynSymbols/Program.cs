// Reads a JSON list of {assembly, folders} on stdin. Writes one JSON line per assembly, with Roslyn's view of
// every type and member that another assembly can see.
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

var web = new JsonSerializerOptions(JsonSerializerDefaults.Web);
var loaded = new Dictionary<string, MetadataReference>();
foreach (var job in JsonSerializer.Deserialize<Job[]>(Console.OpenStandardInput(), web)!)
{
    var paths = job.Folders.Where(Directory.Exists).SelectMany(folder => Directory.GetFiles(folder, "*.dll"))
        .Prepend(job.Assembly).DistinctBy(Path.GetFileNameWithoutExtension);
    var references = paths.Select(Reference).ToList();
    var options = new CSharpCompilationOptions(
        OutputKind.DynamicallyLinkedLibrary, metadataImportOptions: MetadataImportOptions.All);
    var compilation = CSharpCompilation.Create("oracle", references: references, options: options);
    var assembly = (IAssemblySymbol)compilation.GetAssemblyOrModuleSymbol(references[0])!;
    var types = Types(assembly.GlobalNamespace).Select(type => new
    {
        id = type.GetDocumentationCommentId(),
        isPublic = IsPublic(type),
        declaration = Display.Type(type),
        members = type.GetMembers().Where(IsListed).Select(member => new
        {
            id = member.GetDocumentationCommentId(),
            signature = Display.Member(member),
        }),
    });
    Console.WriteLine(JsonSerializer.Serialize(types));
}

MetadataReference Reference(string path) =>
    loaded.TryGetValue(path, out var known) ? known : loaded[path] = MetadataReference.CreateFromFile(path);

static bool IsVisible(ISymbol symbol) =>
    symbol.DeclaredAccessibility is Accessibility.Public or Accessibility.Protected or Accessibility.ProtectedOrInternal;

static bool IsPublic(INamedTypeSymbol? type) =>
    type is null || (type.DeclaredAccessibility == Accessibility.Public && IsPublic(type.ContainingType));

static IEnumerable<INamedTypeSymbol> Types(INamespaceOrTypeSymbol parent) =>
    parent.GetMembers().SelectMany(member => member switch
    {
        INamespaceSymbol inner => Types(inner),
        INamedTypeSymbol type when IsVisible(type) && !type.IsExtension => Types(type).Prepend(type),
        _ => [],
    });

static bool IsListed(ISymbol member) => IsVisible(member) && member switch
{
    INamedTypeSymbol => false,
    // Roslyn makes up a struct's default constructor, and a tuple's fields beyond those in metadata.
    _ when member.MetadataToken == 0 => false,
    IMethodSymbol method => method.AssociatedSymbol is null && method.Name != "<Clone>$",
    _ => true,
};

record Job(string Assembly, string[] Folders);
