// While a conversation is replayed, the tape says what the program prints and when it exits. So it must not run.
using System;
using System.IO;
using System.Threading;

static class StartupHook
{
    public static void Initialize()
    {
        var id = typeof(Environment).GetProperty("ProcessId")!.GetValue(null);
        var file = Path.Combine(Environment.GetEnvironmentVariable("TAPE_FOLDER")!, $"{id}.exit");
        if (!File.Exists(file))
            return; // No stand-in has attached to this process.
        int code;
        while (!int.TryParse(File.ReadAllText(file), out code))
            Thread.Sleep(10);
        Environment.Exit(code);
    }
}
