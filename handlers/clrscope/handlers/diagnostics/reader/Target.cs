using System;
using System.Diagnostics;
using System.IO;
using System.Threading.Tasks;
using Microsoft.Diagnostics.NETCore.Client;

namespace ClrScope.Diagnostics;

/// <summary>The live process, through its diagnostics port.</summary>
static class Target
{
    static readonly TimeSpan Patience = TimeSpan.FromSeconds(15);
    static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(100);
    const long MaxTraceBytes = 64 << 20;

    public static TimeSpan Paused { get; set; }

    public static string WriteDump(Request request)
    {
        var path = Path.Combine(request.Folder, "process.dmp");
        var client = new DiagnosticsClient(request.ProcessId);
        var clock = Stopwatch.StartNew();
        // The runtime reads % as the start of a placeholder.
        var writing = Task.Run(() => client.WriteDump(DumpType.WithHeap, path.Replace("%", "%%")));
        Await(writing, () => SizeOf(path));
        Paused += clock.Elapsed;
        return path;
    }

    /// <summary>Calls onTick at the start and then ten times a second. Stops early if the file gets too large.</summary>
    public static (string Path, double Seconds) WriteTrace(Request request, EventPipeProvider[] providers, Action onTick)
    {
        var path = Path.Combine(request.Folder, "process.nettrace");
        var client = new DiagnosticsClient(request.ProcessId);
        var starting = Task.Run(() => client.StartEventPipeSession(providers, requestRundown: true, circularBufferMB: 64));
        Await(starting, () => 0);
        using var session = starting.Result;
        using var file = new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read, bufferSize: 0);
        var copying = Task.Run(() => session.EventStream.CopyTo(file));
        var clock = Stopwatch.StartNew();
        onTick();
        while (clock.Elapsed.TotalSeconds < request.Seconds && file.Length < MaxTraceBytes)
        {
            if (Task.WaitAny([copying], Tick) == 0)
                throw new Failure("refused", "The trace ended early.");
            onTick();
        }
        var seconds = clock.Elapsed.TotalSeconds;
        Await(Task.WhenAll(Task.Run(session.Stop), copying), () => file.Length);
        return (path, seconds);
    }

    static long SizeOf(string path) => File.Exists(path) ? new FileInfo(path).Length : 0;

    /// <summary>Waits for as long as the progress keeps changing.</summary>
    static void Await(Task work, Func<long> progress)
    {
        for (var last = progress(); Task.WaitAny([work], Patience) < 0; last = progress())
        {
            if (progress() == last)
                throw new Failure("silent", $"It did not answer for {Patience.TotalSeconds} s.");
        }
        if (work.Exception?.InnerException is { } error)
            throw new Failure(error is ServerNotAvailableException or TimeoutException ? "closed" : "refused", error.Message);
    }
}
