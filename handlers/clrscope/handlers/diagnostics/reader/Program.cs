// Takes and reads dumps and traces with Microsoft's libraries. It reports facts; the server judges and words them.
// The argument is a Request as JSON. What it prints is one of the records in facts.py, or a Failure.

using System;
using System.IO;
using System.Linq;
using System.Runtime.Loader;
using System.Text.Json;

namespace ClrScope.Diagnostics;

/// <param name="Folder">Private, and deleted by the server.</param>
/// <param name="Runtimes">The folders of the installed runtimes.</param>
record Request(string Read, int ProcessId, string? Dump, double Seconds, string Folder, string[] Libraries, string[] Runtimes);

/// <param name="kind">A key of _FAILURES in reading.py.</param>
sealed class Failure(string kind, string message) : Exception(message)
{
    public string Kind => kind;
}

static class Program
{
    const int Failed = 3;
    static readonly JsonSerializerOptions Json = new() { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };

    static int Main(string[] arguments)
    {
        var request = JsonSerializer.Deserialize<Request>(arguments[0], Json)!;
        AssemblyLoadContext.Default.Resolving += (context, name) => request.Libraries
            .Append(Path.Combine(Path.GetDirectoryName(request.Libraries[0])!, $"{name.Name}.dll")) // What they need.
            .Where(path => Path.GetFileNameWithoutExtension(path) == name.Name && File.Exists(path))
            .Select(context.LoadFromAssemblyPath)
            .FirstOrDefault();
        try
        {
            var code = new CodeTable();
            var facts = Read(request, code);
            Print(new { facts, code.Modules, code.Frames, PausedSeconds = Target.Paused.TotalSeconds });
            return 0;
        }
        catch (Failure failure)
        {
            Print(new { failure.Kind, failure.Message });
            return Failed;
        }
    }

    static object Read(Request request, CodeTable code) => request.Read switch
    {
        "threads" => Dump.Read(request, runtime => new Threads(runtime, code).Read()),
        "crash" => Dump.Read(request, runtime => new Crash(runtime, code).Read()),
        "heap" => Census.Take(request, code),
        "samples" => Samples.Take(request, code),
        "throws" => Throws.Take(request, code),
        _ => throw new ArgumentException(request.Read),
    };

    static void Print(object value)
    {
        using var output = Console.OpenStandardOutput();
        JsonSerializer.Serialize(output, value, Json);
    }
}
