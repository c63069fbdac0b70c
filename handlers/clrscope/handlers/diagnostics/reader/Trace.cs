using System;
using System.Collections.Generic;
using System.IO;
using System.Text.RegularExpressions;
using Microsoft.Diagnostics.Tracing;
using Microsoft.Diagnostics.Tracing.Etlx;
using Microsoft.Diagnostics.Tracing.Parsers.Clr;

namespace ClrScope.Diagnostics;

/// <summary>A recorded trace, with its stacks as frames.</summary>
sealed class Trace : IDisposable
{
    readonly CodeTable code;
    readonly Dictionary<string, Module> modules = new(StringComparer.OrdinalIgnoreCase);
    readonly Dictionary<CodeAddressIndex, int?> frames = [];
    readonly Dictionary<CallStackIndex, int> stackNumbers = [];

    public Trace(string path, CodeTable code)
    {
        this.code = code;
        // TraceLog keeps a module's path only in lower case.
        using (var source = new EventPipeEventSource(path))
        {
            new ClrRundownTraceEventParser(source).LoaderModuleDCStop += each => modules[Path.GetFileNameWithoutExtension(each.ModuleILPath)] =
                new Module(each.ModuleILPath, each.ManagedPdbSignature == Guid.Empty ? null : each.ManagedPdbSignature);
            source.Process();
        }
        var options = new TraceLogOptions { LocalSymbolsOnly = true, ShouldResolveSymbols = _ => false, ConversionLog = TextWriter.Null };
        Log = new TraceLog(TraceLog.CreateFromEventPipeDataFile(path, Path.ChangeExtension(path, "etlx"), options));
    }

    public TraceLog Log { get; }

    /// <summary>Each is innermost first.</summary>
    public List<List<int>> Stacks { get; } = [];

    public void Dispose() => Log.Dispose();

    /// <summary>Its place in Stacks.</summary>
    public int StackOf(TraceEvent happened)
    {
        var top = happened.CallStackIndex();
        if (stackNumbers.TryGetValue(top, out var number))
            return number;
        var stack = new List<int>();
        for (var each = top; each != CallStackIndex.Invalid; each = Log.CallStacks.Caller(each))
        {
            var address = Log.CallStacks.CodeAddressIndex(each);
            if (!frames.TryGetValue(address, out var frame))
                frame = frames[address] = FrameAt(Log.CodeAddresses[address]);
            if (frame is not null)
                stack.Add(frame.Value);
        }
        Stacks.Add(stack);
        return stackNumbers[top] = Stacks.Count - 1;
    }

    int? FrameAt(TraceCodeAddress address)
    {
        if (address.Method is not { } method || method.FullMethodName.Contains("IL_STUB"))
            return null;
        var module = modules.GetValueOrDefault(address.ModuleName) ?? new Module(address.ModuleFilePath, null);
        var name = Regex.Replace(method.FullMethodName, @"`\d+|\[[^(]*\]|\(.*", "");
        return code.Number(new Frame(code.Number(module), method.MethodToken, name, address.ILOffset));
    }
}
