using System;
using System.IO;
using System.Linq;
using Microsoft.Diagnostics.Runtime;

namespace ClrScope.Diagnostics;

static class Dump
{
    /// <summary>Reads the request's dump, or takes one of its process and deletes it afterwards.</summary>
    public static T Read<T>(Request request, Func<ClrRuntime, T> read)
    {
        var path = request.Dump ?? Target.WriteDump(request);
        try
        {
            using var target = DataTarget.LoadDump(path);
            target.FileLocator = null; // The default one asks a symbol server.
            using var runtime = OpenRuntime(target, request.Runtimes);
            if (runtime.Threads.IsEmpty)
                throw new InvalidDataException("It lists no managed thread.");
            if (request.Dump is null && runtime.Threads.Any(each => each.State.HasFlag(ClrThreadState.TS_DebugSuspendPending)))
                throw new Failure("stopped", "");
            return read(runtime);
        }
        catch (Exception error) when (error is not Failure && request.Dump is not null)
        {
            throw new Failure("damaged", error.Message);
        }
        finally
        {
            if (request.Dump is null)
                File.Delete(path);
        }
    }

    public static void RequireHeap(ClrRuntime runtime)
    {
        var reader = runtime.DataTarget.DataReader;
        var used = runtime.Heap.Segments.Where(each => each.ObjectRange.Length > 0).ToList();
        if (used.Count == 0 || used.Any(each => !reader.Read(each.ObjectRange.End - 1, out byte _)))
            throw new Failure("heapless", "");
    }

    /// <summary>Only the data access library of the very same runtime can read a dump.</summary>
    static ClrRuntime OpenRuntime(DataTarget target, string[] installed)
    {
        var info = target.ClrVersions.FirstOrDefault() ?? throw new InvalidDataException("It holds no .NET runtime.");
        var recorded = info.ModuleInfo.FileName;
        var version = recorded.Split('/', '\\').SkipLast(1).LastOrDefault();
        var library = OperatingSystem.IsWindows() ? "mscordaccore.dll"
            : OperatingSystem.IsMacOS() ? "libmscordaccore.dylib" : "libmscordaccore.so";
        // Merely opening a network path makes Windows offer the user's credentials.
        string[] original = recorded.StartsWith(@"\\") || recorded.StartsWith("//") ? [] : [Path.GetDirectoryName(recorded) ?? ""];
        var found = original.Concat(installed.Where(folder => Path.GetFileName(folder) == version))
            .Select(folder => Path.Combine(folder, library))
            .FirstOrDefault(each => Path.IsPathRooted(each) && File.Exists(each));
        if (found is null || !System.Runtime.InteropServices.RuntimeInformation.IsOSPlatform(target.DataReader.TargetPlatform))
            throw new Failure("runtime", recorded);
        return info.CreateRuntime(found, ignoreMismatch: true);
    }
}
