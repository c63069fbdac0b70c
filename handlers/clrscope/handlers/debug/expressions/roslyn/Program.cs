using System;
using System.IO;
using System.Runtime.Loader;
using System.Text.Json;

namespace ClrScope.Compiler;

/// <summary>Keeps the SDK's C# compiler warm. Each line of input is a request, and gets one line in reply.</summary>
internal static class Program
{
    private static void Main(string[] arguments)
    {
        AssemblyLoadContext.Default.Resolving += (context, name) =>
            Path.Combine(arguments[0], name.Name + ".dll") is var path && File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
        System.Globalization.CultureInfo.DefaultThreadCurrentUICulture = System.Globalization.CultureInfo.InvariantCulture;
        var options = new JsonSerializerOptions(JsonSerializerDefaults.Web);
        while (Console.ReadLine() is { } line)
            Console.WriteLine(JsonSerializer.Serialize(Answer(JsonSerializer.Deserialize<Request>(line, options)!), options));
    }

    private static Reply Answer(Request request)
    {
        try
        {
            return ExpressionCompiler.Compile(request);
        }
        catch (RefusalException refusal)
        {
            return new Reply { Errors = [refusal.Message], IsSyntax = refusal.IsSyntax };
        }
        catch (Exception error)
        {
            return new Reply { Errors = [$"The compiler failed: {error.GetType().Name}: {error.Message}"] };
        }
    }
}

/// <summary>Types are C# text. A name that C# cannot spell is written as <see cref="Names.Escaped"/> does.</summary>
/// <param name="Mode">"value", "condition", or "assignment" to <paramref name="Target"/>.</param>
/// <param name="Frame">Null to check only the syntax.</param>
internal sealed record Request(string Expression, string Mode, string? Target, Frame? Frame);

/// <param name="Containers">The type that the code was written in, and then those around it.</param>
/// <param name="Method">The method that the code was written in, whose local functions can be called.</param>
/// <param name="Generics">The type parameters, their constraints, and the arguments that they have now.</param>
internal sealed record Frame(
    string Module, Guid ModuleId, string[] References, string Document, string? LanguageVersion, bool IsChecked,
    string Namespace, string[] OuterUsings, string[] InnerUsings, Container[] Containers, string Method,
    Generics Generics, Variable[] Variables, SourcePlace? Source = null);

/// <summary>The frame's file, its conditional symbols, and where in it the frame stands.</summary>
internal sealed record SourcePlace(string Text, string[] Symbols, int Line, int Column);

internal sealed record Container(string MetadataName, string Type);

internal sealed record Generics(string[] Parameters, string Constraints, string[] Arguments);

/// <summary>A constant, or a value that the program lends, or <paramref name="Path"/> from the variable <paramref name="Holder"/>.</summary>
/// <param name="Problem">Why it cannot be read.</param>
/// <param name="IsAssigned">False if it can be written, but holds nothing yet.</param>
/// <param name="WriteProblem">Why it cannot be changed.</param>
internal sealed record Variable(
    string Name, string Type, string? Constant = null, string? Holder = null, string? Path = null,
    string? Problem = null, bool IsAssigned = true, string? WriteProblem = null);

internal sealed record Input(string Name, bool IsReference);

internal sealed class Reply
{
    public string[] Errors { get; init; } = [];
    public bool IsSyntax { get; init; }
    public string? UnknownName { get; init; }
    public byte[]? Image { get; init; }
    public Input[] Inputs { get; init; } = [];

    /// <summary>Whether it runs code that could change a variable meanwhile.</summary>
    public bool HasCalls { get; init; }

    /// <summary>The expression's type, if its result had to be another: an array for a span, a long for a nint.</summary>
    public string? StandsFor { get; init; }
}

internal sealed class RefusalException(string message, bool isSyntax = false) : Exception(message)
{
    public bool IsSyntax => isSyntax;
}
