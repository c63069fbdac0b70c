using System.Collections.Generic;
using System.Linq;
using Microsoft.Diagnostics.Runtime;

namespace ClrScope.Diagnostics;

/// <summary>What waits for what, among the tasks and async methods of a heap.</summary>
sealed class Tasks(CodeTable code)
{
    // Bits of Task.m_stateFlags.
    const int Started = 0x10000, Invoked = 0x20000, Completed = 0x1600000, WaitingForActivation = 0x2000000;

    // As C#, Visual Basic and F# name them.
    static readonly string[] StateFields = ["<>1__state", "$State", "ResumptionPoint"];
    static readonly string[] AwaiterFields = ["<>u__", "$A", "awaiter"];

    readonly Dictionary<ulong, int> frames = [];
    readonly Dictionary<ulong, List<ClrObject>> awaited = [];
    readonly Dictionary<ulong, ClrObject> waiters = [];
    readonly Dictionary<ulong, ClrObject> sources = [];

    public void AddTask(ClrObject task)
    {
        if ((task.ReadField<int>("m_stateFlags") & Completed) != 0)
            return;
        AddStateMachine(task);
        var continuation = task.ReadObjectField("m_continuationObject");
        var isList = continuation.Type?.Name == "System.Collections.Generic.List<System.Object>";
        foreach (var each in isList ? continuation.ReadObjectField("_items").EnumerateReferences() : [continuation])
        {
            // Such as the task of WhenAll, or the event that a blocked thread waits for.
            if (each.Type?.Name is { } name && !name.Contains("StateMachineBox<") && (IsTask(each.Type) || name.EndsWith("Mres")))
                Connect(each, task);
        }
    }

    public void AddStateMachine(ClrObject box)
    {
        if (box.Type!.GetFieldByName("StateMachine") is not { } field)
            return;
        // A class in a Debug build, and a struct in a Release build.
        var isStruct = field.IsValueType;
        var (address, type) = isStruct
            ? (field.GetAddress(box), field.Type)
            : (field.ReadObject(box, false).Address, field.ReadObject(box, false).Type);
        if (type?.GetFieldByName("<>v__promiseOfValueOrEnd") is not null && !isStruct) // Callers await an iterator itself.
            Connect(field.ReadObject(box, false), box);
        if (type?.Fields.FirstOrDefault(each => StateFields.Contains(each.Name)) is not { } stateField)
            return;
        var state = stateField.Read<int>(address, isStruct);
        var target = type.Fields
            .Where(each => AwaiterFields.Any(prefix => each.Name?.StartsWith(prefix) == true))
            .Select(each => FirstReference(each, address, isStruct))
            .FirstOrDefault(each => each.IsValid);
        if (state < 0 || !target.IsValid)
            return;
        if (target.Type!.Name?.Contains("Awaiter") == true) // Visual Basic and late binding box it.
            target = target.EnumerateReferences().FirstOrDefault(target);
        frames[box] = code.Number(new Frame(code.Number(type.Module), type.MetadataToken, $"{type.Name}.MoveNext", state));
        Connect(box, target);
    }

    public void AddCompletionSource(ClrObject source) => sources[source.ReadObjectField("_task")] = source;

    public void AddSemaphore(ClrObject semaphore)
    {
        var node = semaphore.ReadObjectField("m_asyncHead");
        while (node.IsValid && sources.TryAdd(node, semaphore))
            node = node.ReadObjectField("Next");
    }

    /// <summary>The things that async methods and blocked threads wait for in the end.</summary>
    public IEnumerable<ClrObject> Ends() => awaited.Values.SelectMany(each => each).Where(each => !awaited.ContainsKey(each)).Distinct();

    public ClrObject EndOf(ClrObject waiter)
    {
        var seen = new HashSet<ulong>();
        while (seen.Add(waiter) && awaited.TryGetValue(waiter, out var next))
            waiter = next[0];
        return waiter;
    }

    /// <summary>Async methods that await each other in a ring have no end, so one of each ring stands for it.</summary>
    public IEnumerable<ClrObject> Rings()
    {
        var walkOf = new Dictionary<ulong, ulong>();
        foreach (var (start, targets) in awaited)
        {
            var each = targets[0];
            while (walkOf.TryAdd(each, start) && awaited.TryGetValue(each, out var next))
                each = next[0];
            if (walkOf[each] == start && awaited.ContainsKey(each))
                yield return each;
        }
    }

    /// <summary>The async methods that wait for it, innermost first.</summary>
    public int[] ChainAbove(ClrObject end)
    {
        var chain = new List<int>();
        var seen = new HashSet<ulong>();
        for (var each = end; chain.Count < CodeTable.MaxDepth && waiters.TryGetValue(each, out each) && seen.Add(each);)
        {
            if (frames.TryGetValue(each, out var frame))
                chain.Add(frame);
        }
        return [.. chain];
    }

    /// <summary>The semaphore or TaskCompletionSource that would complete it.</summary>
    public ClrObject SourceOf(ClrObject end) => sources.GetValueOrDefault(end);

    public string KindOf(ClrObject end)
    {
        var name = end.Type?.Name ?? "";
        if (awaited.ContainsKey(end))
            return "ring";
        if (!IsTask(end.Type))
            return "other";
        var flags = end.ReadField<int>("m_stateFlags");
        if ((flags & Completed) != 0)
            return "finished";
        if (name.Contains("+DelayPromise"))
            return end.ReadObjectField("_timer").IsValid ? "delay" : name.EndsWith("Cancellation") ? "cancellation" : "forever";
        if (SourceOf(end) is { IsValid: true } source)
            return source.Type!.Name == "System.Threading.SemaphoreSlim" ? "semaphore" : "source";
        if (name.Contains("StateMachineBox<") || (flags & Invoked) != 0)
            return "running";
        if (end.ReadObjectField("m_action").IsValid)
            return (flags & Started) != 0 ? "queued" : (flags & WaitingForActivation) != 0 ? "other" : "unstarted";
        return name == "System.Threading.Tasks.Task" || name.StartsWith("System.Threading.Tasks.Task<") && name.EndsWith('>') ? "sourceless" : "other";
    }

    public static bool IsTask(ClrType? type) => Derives(type, "System.Threading.Tasks.Task");

    public static bool Derives(ClrType? type, string name) =>
        type is not null && (type.Name?.Split('<')[0] == name && !type.Name.Contains(">+") && !type.IsArray || Derives(type.BaseType, name));

    void Connect(ClrObject waiter, ClrObject target)
    {
        if (!awaited.TryGetValue(waiter, out var targets))
            targets = awaited[waiter] = [];
        targets.Add(target);
        if (!waiters.TryAdd(target, waiter) && frames.ContainsKey(waiter))
            waiters[target] = waiter;
    }

    static ClrObject FirstReference(ClrInstanceField field, ulong owner, bool isInterior)
    {
        if (field.IsObjectReference)
            return field.ReadObject(owner, isInterior);
        var inner = field.ElementType == ClrElementType.Struct ? field.Type?.Fields.FirstOrDefault(IsAwaited) : null;
        return inner is null ? default : FirstReference(inner, field.GetAddress(owner, isInterior), true);

        static bool IsAwaited(ClrInstanceField each) => !each.IsPrimitive && each.Name != "_result";
    }
}
