using System;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Text.Json;

namespace ClrScope.UpgradeChecker;

/// <summary>What differs between a project's compilation before an upgrade and after it.</summary>
record Side(string[] References, string[] Defines, string LanguageVersion, int WarningLevel);

/// <summary>A file on disk has no <c>Text</c>. A generator's output has it from the PDB.</summary>
record Source(string Path, string? Text);

/// <summary><c>Switches</c> are as on the compiler's command line.</summary>
record Project(
    string Assembly, Source[] Sources, string OutputKind, string[] Switches, string[] Configs, Side Before, Side After);

/// <summary><c>Symbols</c> are the doc ids of what the place meant before, the innermost first.</summary>
record Finding(string Kind, string Code, string Message, string File, int Line, string[] Symbols);

record Verdict(Finding[] New, Finding[] PresentErrors);

/// <summary>Takes the folder of the SDK's compiler and a file of projects. Prints a verdict for each.</summary>
static class Program
{
    static void Main(string[] args)
    {
        AssemblyLoadContext.Default.Resolving += (context, name) =>
            Path.Combine(args[0], $"{name.Name}.dll") is var path && File.Exists(path)
                ? context.LoadFromAssemblyPath(path)
                : null;
        Run(args[1]);
    }

    // Apart from Main, so that the compiler's assemblies are not needed before they can be found.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Run(string request)
    {
        var projects = JsonSerializer.Deserialize<Project[]>(File.ReadAllBytes(request))!;
        Console.WriteLine(JsonSerializer.Serialize(projects.Select(Checker.Check)));
    }
}
