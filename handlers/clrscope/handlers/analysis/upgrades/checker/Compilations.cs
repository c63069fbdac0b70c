using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Text;

namespace ClrScope.UpgradeChecker;

/// <summary>Sets up a project's compilation. No analyzer or generator is loaded, and nothing is written.</summary>
static class Compilations
{
    // Projects share most references, and each is read once.
    static readonly Dictionary<string, MetadataReference> References = [];

    public static SyntaxTree[] Parse(Project project, Side side)
    {
        var version = LanguageVersionFacts.TryParse(side.LanguageVersion, out var known) ? known : LanguageVersion.Latest;
        var options = Arguments(project).ParseOptions.WithLanguageVersion(version).WithPreprocessorSymbols(side.Defines);
        return project.Sources.AsParallel().AsOrdered()
            .Select(source => CSharpSyntaxTree.ParseText(Text(source), options, source.Path))
            .ToArray();
    }

    public static CSharpCompilation Create(Project project, Side side, SyntaxTree[] trees)
    {
        var identity = System.Reflection.AssemblyName.GetAssemblyName(project.Assembly);
        var options = Arguments(project).CompilationOptions
            .WithOutputKind(Enum.Parse<OutputKind>(project.OutputKind))
            .WithWarningLevel(side.WarningLevel)
            .WithSyntaxTreeOptionsProvider(new ConfiguredSeverities(project))
            // InternalsVisibleTo names a signed assembly by its key.
            .WithCryptoPublicKey(ImmutableArray.Create(identity.GetPublicKey()))
            .WithAssemblyIdentityComparer(DesktopAssemblyIdentityComparer.Default);
        return CSharpCompilation.Create(identity.Name, trees, side.References.Select(Reference), options);
    }

    static CSharpCommandLineArguments Arguments(Project project) =>
        CSharpCommandLineParser.Default.Parse(project.Switches, Path.GetDirectoryName(project.Assembly), null);

    static SourceText Text(Source source)
    {
        if (source.Text is not null)
            return SourceText.From(source.Text);
        using var file = File.OpenRead(source.Path);
        return SourceText.From(file);
    }

    static MetadataReference Reference(string path)
    {
        if (!References.TryGetValue(path, out var reference))
            References[path] = reference = MetadataReference.CreateFromFile(path);
        return reference;
    }
}
