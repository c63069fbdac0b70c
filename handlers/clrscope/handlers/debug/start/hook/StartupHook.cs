// The runtime calls this before Main, in a started program and in every .NET process below it. holding.py sets the
// variables. Compiled against .NET Standard 2.0, and frugal with assemblies, since each one slows the debugger's attach.
using System;
using System.Diagnostics;
using System.IO;
using System.Reflection;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

static class StartupHook
{
    const string FolderVariable = "CLRSCOPE_HOOK_FOLDER";
    const string AppVariable = "CLRSCOPE_HOOK_APP";
    const string HoldVariable = "CLRSCOPE_HOOK_HOLD";
    const string HooksVariable = "DOTNET_STARTUP_HOOKS";

    public static void Initialize()
    {
        var folder = Environment.GetEnvironmentVariable(FolderVariable);
        if (folder is null)
            return;
        var app = Environment.GetEnvironmentVariable(AppVariable);
        var name = Assembly.GetEntryAssembly()?.GetName().Name;
        if (app is null || name == app)
            Prepare(folder, ownsInput: app is null);
        // SDK 10's watcher prints nothing of its own when an edit ends its wait.
        else if (name == "dotnet" && IsRunByWatcher())
            Announce(folder, "building");
    }

    static bool IsRunByWatcher()
    {
        var args = Environment.GetCommandLineArgs();
        return Environment.GetEnvironmentVariable("DOTNET_WATCH") == "1" && args.Length > 1 && args[1] == "run";
    }

    static void Prepare(string folder, bool ownsInput)
    {
        var isHeld = Environment.GetEnvironmentVariable(HoldVariable) is not null;
        var signal = Path.Combine(folder, $"{ProcessId()}.held");
        if (isHeld)
        {
            File.Create(signal).Dispose();
            Announce(folder, $"started {ProcessId()}");
        }
        // The rest is done while the debugger attaches.
        HideFromChildren();
        UseUtf8();
        if (ownsInput)
            Console.SetIn(new StreamReader(new AnnouncedInput(folder), new UTF8Encoding(false), false));
        // Makes the runtime list the tasks that are under way, from which async stacks are read.
        typeof(Task).GetField("s_asyncDebuggingEnabled", BindingFlags.NonPublic | BindingFlags.Static)?.SetValue(null, true);
        while (isHeld && File.Exists(signal))
            Thread.Sleep(2);
    }

    static void HideFromChildren()
    {
        foreach (var variable in new[] { FolderVariable, AppVariable, HoldVariable })
            Environment.SetEnvironmentVariable(variable, null);
        var hooks = (Environment.GetEnvironmentVariable(HooksVariable) ?? "").Split(new[] { Path.PathSeparator }, 2);
        Environment.SetEnvironmentVariable(HooksVariable, hooks.Length > 1 ? hooks[1] : null);
    }

    /// <summary>Otherwise it is the console's code page on Windows, and the locale's elsewhere.</summary>
    static void UseUtf8()
    {
        try
        {
            Console.OutputEncoding = Console.InputEncoding = new UTF8Encoding(false);
        }
        catch (IOException)
        {
            // A Windows process with no console.
        }
    }

    static object ProcessId() => typeof(Environment).GetProperty("ProcessId")?.GetValue(null) ?? ProcessIdBeforeNet5();

    static int ProcessIdBeforeNet5() => Process.GetCurrentProcess().Id;

    /// <summary>In the output, to keep its order there. Not through Console.Out, which the program may replace.</summary>
    internal static void Announce(string folder, string text)
    {
        var line = Encoding.UTF8.GetBytes($"{Path.GetFileName(folder)}: {text}\n");
        using var output = Console.OpenStandardOutput();
        output.Write(line, 0, line.Length);
    }
}
