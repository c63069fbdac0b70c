using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Diagnostics.Runtime;

namespace ClrScope.Diagnostics;

/// <param name="Depth">0 for the outermost, 1 for its inner ones, and so on.</param>
record Thrown(string Type, string? Message, int Depth, int[] Stack);

/// <summary>Every thread, with the exception that it was throwing.</summary>
sealed class Crash(ClrRuntime runtime, CodeTable code)
{
    const int MaxExceptions = 32;
    const ulong StackMargin = 64 << 10;

    public object Read() => runtime.Threads.Where(each => each.IsAlive).Select(thread =>
    {
        var frames = thread.EnumerateStackTrace().Take(CodeTable.MaxDepth).ToList();
        var end = Math.Min(thread.StackBase, thread.StackLimit);
        return new
        {
            Id = thread.ManagedThreadId,
            Stack = code.Stack(frames),
            IsOutOfStack = frames.Any(each => each.StackPointer + StackMargin - end < 2 * StackMargin),
            Exceptions = WithInner(thread.CurrentException, 0).Take(MaxExceptions).ToList(),
        };
    }).ToList();

    IEnumerable<Thrown> WithInner(ClrException? exception, int depth)
    {
        if (exception is null)
            yield break;
        // The runtime has already moved these addresses back into their calls.
        var stack = exception.StackTrace.Where(frame => frame.Method is not null)
            .Select(frame => code.Number(frame.Method!, frame.Method!.GetILOffset(frame.InstructionPointer)));
        yield return new Thrown(exception.Type.Name ?? "", exception.Message, depth, stack.Take(CodeTable.MaxDepth).ToArray());
        var isAggregate = exception.AsObject().TryReadObjectField("_innerExceptions", out var several) && several.IsValid && several.IsArray;
        var inner = isAggregate ? several.EnumerateReferences().Select(each => each.AsException()) : [exception.Inner];
        foreach (var each in inner.SelectMany(one => WithInner(one, depth + 1)))
            yield return each;
    }
}
