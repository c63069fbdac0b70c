using System;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Diagnostics.Runtime;

namespace ClrScope.Diagnostics;

/// <param name="Target">The address of the lock, or of what a task waits for in the end.</param>
/// <param name="Holder">The managed id of the thread that could end the wait.</param>
record Wait(string Kind, ulong Target, int? Holder = null);

/// <summary>Every thread with what it waits for, and every pending await.</summary>
sealed class Threads(ClrRuntime runtime, CodeTable code)
{
    const int MaxChains = 500;
    const int EndsPerChain = 20;
    const string Threading = "System.Threading.";

    readonly Tasks tasks = new(code);
    readonly Dictionary<int, string?> names = [];
    readonly Dictionary<ulong, int> runners = [];
    readonly Dictionary<ulong, SyncBlock> monitors = runtime.Heap.EnumerateSyncBlocks()
        .Where(each => each.IsMonitorHeld && each.Object != 0).DistinctBy(each => each.Object).ToDictionary(each => each.Object);
    long queued;

    public object Read()
    {
        Dump.RequireHeap(runtime);
        ScanHeap();
        var stacks = runtime.Threads.Where(each => each.IsAlive)
            .Select(each => (Thread: each, Frames: each.EnumerateStackTrace().Take(CodeTable.MaxDepth).ToList(), Roots: each.EnumerateStackRoots().ToList()))
            .ToList();
        foreach (var (thread, _, roots) in stacks)
        {
            foreach (var root in roots.Where(each => each.StackFrame?.Method?.Name == "ExecuteWithThreadLocal" && Tasks.IsTask(each.Object.Type)))
                runners[root.Object] = thread.ManagedThreadId;
        }
        var threads = stacks.Select(each => new
        {
            Id = each.Thread.ManagedThreadId,
            SystemId = each.Thread.OSThreadId,
            Name = names.GetValueOrDefault(each.Thread.ManagedThreadId),
            IsInManagedCode = each.Thread.GCMode == GCMode.Cooperative,
            Stack = code.Stack(each.Frames),
            Wait = WaitOf(each.Thread, each.Frames, each.Roots),
        }).ToList();

        var waits = threads.Select(each => each.Wait).OfType<Wait>().ToList();
        var blocking = waits.Select(each => each.Target).ToHashSet();
        var chains = tasks.Ends().Concat(tasks.Rings())
            .Select(end => (End: end, Kind: tasks.KindOf(end), Frames: tasks.ChainAbove(end)))
            .Where(each => each.Frames.Length > 0 || blocking.Contains(each.End))
            .GroupBy(each => (each.Kind, each.End.Type?.Name, string.Join(' ', each.Frames)))
            .OrderByDescending(group => group.Count())
            .Select(group => group.OrderByDescending(each => GenerationOf(each.End)).ToList())
            .ToList();
        var listed = chains.Where((chain, index) => index < MaxChains || chain.Any(each => blocking.Contains(each.End))).ToList();
        var locks = waits.Where(each => each.Kind is "lock" or "semaphore").Select(each => runtime.Heap.GetObject(each.Target));
        var named = locks.Concat(listed.Select(chain => tasks.SourceOf(chain[0].End))).Where(each => each.IsValid).Distinct().ToList();
        var routes = new Routes(code);
        var steps = routes.To(runtime, named.Select(each => each.Address).ToHashSet());
        return new
        {
            threads,
            Chains = listed.Select(chain => new
            {
                chain[0].Kind,
                chain[0].Frames,
                Type = chain[0].End.Type?.Name ?? "",
                chain.Count,
                Ends = chain.Where((each, index) => index < EndsPerChain || blocking.Contains(each.End)).Select(each => each.End.Address),
                Generation = GenerationOf(chain[0].End),
                Source = tasks.SourceOf(chain[0].End).Address,
            }).ToList(),
            UnlistedChains = chains.Count - listed.Count,
            Objects = named.ToDictionary(each => each.Address, each => new
            {
                Type = routes.NameOf(each.Type!),
                Steps = steps.GetValueOrDefault(each, []),
                IsBounded = each.TryReadField("m_maxCount", out int most) && most != int.MaxValue,
            }),
            QueuedWork = queued,
            IsCollecting = !runtime.Heap.CanWalkHeap,
        };
    }

    int GenerationOf(ClrObject each) => (int)(runtime.Heap.GetSegmentByAddress(each)?.GetGeneration(each) ?? 0);

    void ScanHeap()
    {
        var readers = new Dictionary<ClrType, Action<ClrObject>?>(ReferenceEqualityComparer.Instance);
        foreach (var each in runtime.Heap.EnumerateObjects().Where(each => each.Type is not null))
        {
            if (!readers.TryGetValue(each.Type!, out var read))
                read = readers[each.Type!] = ReaderOf(each.Type!);
            read?.Invoke(each);
        }
    }

    Action<ClrObject>? ReaderOf(ClrType type) => type.Name switch
    {
        _ when type.IsArray => null,
        Threading + "Thread" => each => names[each.ReadField<int>("_managedThreadId")] = each.ReadStringField("_name", 100),
        Threading + "SemaphoreSlim" => tasks.AddSemaphore,
        Threading + "ThreadPoolWorkQueue" => CountSharedWork,
        Threading + "ThreadPoolWorkQueue+WorkStealingQueue" => each => queued += CountItems(each, "m_array"),
        _ when Tasks.IsTask(type) => tasks.AddTask,
        _ when Tasks.Derives(type, Threading + "Tasks.TaskCompletionSource") => tasks.AddCompletionSource,
        { } name when name.StartsWith("System.Runtime.CompilerServices.PoolingAsyncValueTaskMethodBuilder<") => tasks.AddStateMachine,
        _ => null,
    };

    void CountSharedWork(ClrObject pool)
    {
        var queues = pool.EnumerateReferences().SelectMany(each => each.IsArray ? each.EnumerateReferences() : [each]);
        foreach (var queue in queues.Where(each => each.Type?.Name?.Contains("ConcurrentQueue<") == true).Distinct())
        {
            for (var segment = queue.ReadObjectField("_head"); segment.IsValid; segment = segment.ReadObjectField("_nextSegment"))
                queued += CountItems(segment, "_slots");
        }
    }

    static int CountItems(ClrObject owner, string array) => owner.ReadObjectField(array).EnumerateReferenceAddresses().Count();

    Wait? WaitOf(ClrThread thread, List<ClrStackFrame> frames, List<ClrStackRoot> roots)
    {
        var calls = frames.Select(each => each.Method).OfType<ClrMethod>().Select(CodeTable.NameOf)
            .TakeWhile(name => name.StartsWith(Threading) || name.StartsWith("Interop") || name.Contains("IL_STUB")).ToList();
        var held = roots.OrderBy(each => each.StackFrame?.StackPointer ?? 0).Select(each => each.Object).Where(each => each.IsValid).ToList();
        bool IsIn(string method) => calls.Any(name => name.StartsWith(Threading + method));
        ClrObject? Nearest(string type) => held.Where(each => each.Type!.Name!.StartsWith(Threading + type)).Cast<ClrObject?>().FirstOrDefault();

        if (IsIn("Tasks.Task.") && IsIn("ManualResetEventSlim.Wait") && Nearest("Tasks.Task+SetOn") is { } signal)
        {
            var end = tasks.EndOf(signal);
            return new Wait("task", end, runners.TryGetValue(end, out var runner) ? runner : null);
        }
        if (IsIn("Lock.") && Nearest("Lock") is { } gate && gate.Type!.Name == Threading + "Lock")
            return new Wait("lock", gate, OwnerIn(gate, "_owningThreadId"));
        if (IsIn("ReaderWriterLockSlim.") && Nearest("ReaderWriterLockSlim") is { } shared)
            return new Wait("lock", shared, OwnerIn(shared, "_writeLockOwnerId") ?? OwnerIn(shared, "_upgradeLockOwnerId"));
        if (IsIn("SemaphoreSlim.Wait") && Nearest("SemaphoreSlim") is { } semaphore)
            return new Wait("semaphore", semaphore);
        if (IsIn("Thread.Join") && held.FirstOrDefault(each => IsOtherThread(each, thread)) is { IsValid: true } joined)
            return new Wait("join", joined, joined.ReadField<int>("_managedThreadId"));
        // Before .NET 9 the runtime enters a monitor in native code, which leaves a frame with no method.
        var isEntering = calls.Count > 0 ? calls[0].StartsWith(Threading + "Monitor.") && calls[0].Contains("Enter")
            : frames.FirstOrDefault()?.FrameName?.StartsWith("HelperMethodFrame") == true;
        var monitor = held.Select(each => monitors.GetValueOrDefault(each))
            .FirstOrDefault(each => each is { WaitingThreadCount: > 0 } && each.HoldingThreadAddress != thread.Address);
        if (!isEntering || monitor is null)
            return null;
        var holder = runtime.Threads.FirstOrDefault(each => each.Address == monitor.HoldingThreadAddress);
        return new Wait("lock", monitor.Object, holder?.ManagedThreadId ?? 0);
    }

    static bool IsOtherThread(ClrObject each, ClrThread thread) =>
        each.Type!.Name == Threading + "Thread" && each.ReadField<int>("_managedThreadId") != thread.ManagedThreadId;

    /// <summary>Lock keeps the system's id of the thread in some versions, and the managed one in others.</summary>
    int? OwnerIn(ClrObject gate, string field) => gate.TryReadField(field, out int id) && id > 0
        ? runtime.Threads.FirstOrDefault(each => each.OSThreadId == id && field == "_owningThreadId")?.ManagedThreadId ?? id
        : null;
}
