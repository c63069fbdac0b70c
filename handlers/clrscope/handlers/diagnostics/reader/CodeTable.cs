using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.Diagnostics.Runtime;

namespace ClrScope.Diagnostics;

/// <param name="PdbId">Tells whether the file is still the build that ran.</param>
record Module(string Path, Guid? PdbId);

/// <summary>An IL offset in a method or, if the token is a type's, a state of that state machine.</summary>
record Frame(int Module, int Token, string Name, int Offset);

/// <summary>Numbers the modules and frames, so that each is printed once.</summary>
sealed class CodeTable
{
    public const int MaxDepth = 2_000;

    readonly Dictionary<Module, int> modules = [];
    readonly Dictionary<Frame, int> frames = [];
    readonly Dictionary<ClrModule, int> loaded = [];

    public IEnumerable<Module> Modules => modules.Keys;
    public List<Frame> Frames { get; } = [];

    public Frame this[int number] => Frames[number];

    public int Number(Module module) => modules.TryGetValue(module, out var number) ? number : modules[module] = modules.Count;

    public int Number(Frame frame)
    {
        if (frames.TryAdd(frame, Frames.Count))
            Frames.Add(frame);
        return frames[frame];
    }

    public int Number(ClrModule module) =>
        loaded.TryGetValue(module, out var number) ? number : loaded[module] = Number(new Module(module.Name ?? "", module.Pdb?.Guid));

    public int Number(ClrMethod method, int offset) =>
        Number(new Frame(Number(method.Type.Module), method.MetadataToken, NameOf(method), offset));

    /// <summary>Innermost first, without the runtime's own markers and stubs.</summary>
    public int[] Stack(IEnumerable<ClrStackFrame> stack) => stack
        .Where(frame => frame.Method is { Name: { } name } && !name.StartsWith("IL_STUB"))
        .Select(frame => Number(frame.Method!, OffsetOf(frame)))
        .ToArray();

    public static string NameOf(ClrMethod method) =>
        $"{Regex.Replace(method.Type.Name ?? "", @"`\d+|\[\[.*\]\]", "")}.{method.Name}";

    // A frame holds the address to return to, which may belong to the next statement.
    static int OffsetOf(ClrStackFrame frame) =>
        frame.Kind == ClrStackFrameKind.ManagedMethod ? frame.Method!.GetILOffset(frame.InstructionPointer - 1) : -1;
}
