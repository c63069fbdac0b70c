// The runtime calls this before Main in every .NET process below `dotnet watch`. It speaks to watcher.py through
// standard output, so that its lines keep their order among the watcher's own. Compiled against .NET Standard 2.0.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text;
using System.Threading;

static class StartupHook
{
    const string AppVariable = "CLRSCOPE_WATCH_APP";
    const string FolderVariable = "CLRSCOPE_WATCH_FOLDER";
    const string HooksVariable = "DOTNET_STARTUP_HOOKS";

    public static void Initialize()
    {
        var folder = Environment.GetEnvironmentVariable(FolderVariable);
        if (folder is null || Environment.GetEnvironmentVariable("DOTNET_WATCH") != "1")
            return;
        var name = Assembly.GetEntryAssembly()?.GetName().Name;
        if (name == Environment.GetEnvironmentVariable(AppVariable))
            WaitForDebugger(folder);
        // SDK 10 prints nothing of its own when an edit ends its wait.
        else if (name == "dotnet" && Environment.GetCommandLineArgs().ElementAtOrDefault(1) == "run")
            Announce(folder, "building");
    }

    static void WaitForDebugger(string folder)
    {
        // The app's own children run as they would without a debugger.
        Environment.SetEnvironmentVariable(FolderVariable, null);
        var others = (Environment.GetEnvironmentVariable(HooksVariable) ?? "").Split(Path.PathSeparator).Skip(1);
        Environment.SetEnvironmentVariable(HooksVariable, string.Join(Path.PathSeparator.ToString(), others));

        var id = Process.GetCurrentProcess().Id;
        var go = Path.Combine(folder, id.ToString());
        Announce(folder, $"started {id}");
        for (var clock = Stopwatch.StartNew(); !File.Exists(go); Thread.Sleep(10))
        {
            if (!Directory.Exists(folder) || clock.Elapsed.TotalMinutes > 5)
                Environment.Exit(1); // The server has gone.
        }
        File.Delete(go);
    }

    /// <summary>Not through Console.Out, which would fix its encoding before the app can choose one.</summary>
    static void Announce(string folder, string text)
    {
        var line = Encoding.UTF8.GetBytes($"{Path.GetFileName(folder)}: {text}\n");
        using var output = Console.OpenStandardOutput();
        output.Write(line, 0, line.Length);
    }
}
