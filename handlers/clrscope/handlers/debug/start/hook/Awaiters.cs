// Finds who awaits the code that a thread is running, for stops/awaiters.py. It runs inside the program because
// netcoredbg hides the fields that link state machines. It only reads fields, so none of the program's code runs.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace ClrScope;

public static class Awaiters
{
    const int MaxLinks = 1000;
    const int MaxCandidates = 16;
    const BindingFlags Own = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly;
    const BindingFlags Shared = BindingFlags.NonPublic | BindingFlags.Static;

    /// <summary>State machines, and copies of their variables, under the numbers that replies give them.</summary>
    public static object?[] Held = new object?[0];
    static int count;

    /// <summary>From now on the runtime lists each async method that has awaited. False if it did not before.</summary>
    public static bool Track()
    {
        var flag = typeof(Task).GetField("s_asyncDebuggingEnabled", Shared)!;
        var wasTracking = (bool)flag.GetValue(null)!;
        flag.SetValue(null, true);
        return wasTracking;
    }

    /// <summary>
    /// A line for each running instance of that state machine, or for the thread's task if the name is empty.
    /// It holds the instance's number, after a + if it has this thread's context, and then its links, between tabs.
    /// </summary>
    public static string Find(string machineName, bool isNewStop)
    {
        if (isNewStop)
            (Held, count) = (new object?[64], 0);
        Track();
        var starts = machineName == "" ? CurrentTask() : Running(machineName);
        return string.Join("\n", starts.Select(start =>
            $"{(HasThisContext(start) ? "+" : "")}{Hold(MachineOf(start))}\t{string.Join("\t", Links(start))}"));
    }

    /// <summary>A line for each field: the number of a box with its value, and its name. Closures are opened.</summary>
    public static string Variables(int machine) => string.Join("\n", Fields(Held[machine]!, ""));

    static IEnumerable<string> Fields(object owner, string prefix)
    {
        foreach (var field in owner.GetType().GetFields(Own).Where(each => !each.FieldType.IsPointer))
        {
            var value = field.GetValue(owner);
            if (field.Name.StartsWith("<>8__") || field.Name.StartsWith("CS$<>8__") || IsClosure(field))
            {
                foreach (var line in value is null ? Enumerable.Empty<string>() : Fields(value, $"{prefix}{field.Name}/"))
                    yield return line;
                continue;
            }
            var box = (IStrongBox)Activator.CreateInstance(typeof(StrongBox<>).MakeGenericType(field.FieldType))!;
            box.Value = value;
            yield return $"{Hold(box)} {prefix}{field.Name}";
        }
    }

    static bool IsClosure(FieldInfo field) => field.Name == "<>4__this" && field.FieldType.Name.StartsWith("<>c");

    static List<object> CurrentTask()
    {
        var task = typeof(Task).GetField("t_currentTask", Shared)!.GetValue(null);
        return task is null ? new() : new() { task };
    }

    static List<object> Running(string machineName)
    {
        // Not locked: every other thread is suspended, perhaps with the lock.
        var active = (IDictionary?)typeof(Task).GetField("s_currentActiveTasks", Shared)!.GetValue(null);
        var listed = active?.Values.Cast<object>().ToList() ?? new();
        var running = listed.Where(IsRunning).ToList();
        if (running.Count == 0)
            running = listed.SelectMany(task => Awaited(task, active!)).Where(IsRunning).Distinct().ToList();
        // An AsyncLocal that was set since the last await changes the context, so it only orders the candidates.
        return running.OrderByDescending(HasThisContext).Take(MaxCandidates).ToList();

        bool IsRunning(object task) =>
            MachineOf(task) is { } machine && MayBeRunning(machine) && NameOf(machine.GetType()) == machineName && !((Task)task).IsCompleted;
    }

    /// <summary>The unlisted tasks that this one awaits. The runtime lists none whose first await a debugger has stepped over.</summary>
    static IEnumerable<object> Awaited(object task, IDictionary active)
    {
        for (var length = 0; length < MaxLinks && MachineOf(task) is { } machine; length++)
        {
            var awaiters = machine.GetType().GetFields(Own).Where(each => each.Name.StartsWith("<>u__")).Select(each => each.GetValue(machine));
            var tasks = awaiters.Select(each => Field(each, "m_task") ?? Field(Field(each, "_value"), "_obj"));
            if (tasks.FirstOrDefault(each => MachineOf(each) is not null) is not Task next || active.Contains(next.Id))
                yield break;
            yield return task = next;
        }
    }

    /// <summary>F# leaves the state at the last await.</summary>
    static bool MayBeRunning(object machine) => StateOf(machine) is -1 or -2 || Field(machine, "ResumptionPoint") is not null;

    static bool HasThisContext(object box) => (Field(box, "Context") ?? Field(box, "m_stateObject")) == ExecutionContext.Capture();

    /// <summary>Each state machine that waits in turn, `aside` where a failure is not passed on, and `blocked` for a thread that waits.</summary>
    static IEnumerable<string> Links(object start)
    {
        var next = ContinuationOf(start);
        for (var length = 0; next is not null && length < MaxLinks; length++, next = ContinuationOf(next))
        {
            if (MachineOf(next) is { } machine)
            {
                var type = machine.GetType();
                yield return $"{Hold(machine)} {type.Module.ModuleVersionId} {type.MetadataToken} {StateOf(machine)} {NameOf(type)}";
            }
            else if (next is ManualResetEventSlim)
                yield return "blocked";
            else if (next is Task && !PassesFailureOn(next.GetType().Name))
                yield return "aside";
        }
    }

    static bool PassesFailureOn(string task) =>
        new[] { "WhenAllPromise", "UnwrapPromise", "CancellationPromise", "ValueTaskSourceAsTask" }.Any(task.StartsWith);

    static object? ContinuationOf(object link)
    {
        // An async iterator, or a pooled ValueTask, has a source of its own that its caller waits on.
        var source = Field(MachineOf(link), "<>v__promiseOfValueOrEnd") ?? Field(link, "_valueTaskSource");
        if (source is not null)
            return Field(source, "_continuationState");
        return link switch
        {
            Task => Field(link, "m_continuationObject") ?? LoopOf(MachineOf(link)),
            List<object?> several => several.FirstOrDefault(each => MachineOf(each) is not null) ?? several.FirstOrDefault(each => each is not null),
            Delegate action => action.Target,
            _ when link.GetType().Assembly != typeof(Task).Assembly => null,
            _ => Field(link, "m_action") ?? Field(link, "_continuation") ?? Field(link, "m_task"),
        };
    }

    /// <summary>Nothing awaits a worker of Parallel.ForEachAsync. It completes the task of its loop's state.</summary>
    static object? LoopOf(object? machine) =>
        machine?.GetType().Namespace == typeof(Task).Namespace ? Field(Field(Field(machine, "o"), "_task"), "m_continuationObject") : null;

    static object? MachineOf(object? box) => box?.GetType().Assembly == typeof(Task).Assembly ? Field(box, "StateMachine") : null;

    /// <summary>As C#, Visual Basic and F# name it.</summary>
    static int StateOf(object machine) =>
        (Field(machine, "<>1__state") ?? Field(machine, "$State") ?? Field(machine, "ResumptionPoint")) as int? ?? 0;

    static string NameOf(Type type)
    {
        var outer = type.DeclaringType is null ? type.Namespace : NameOf(type.DeclaringType);
        var name = type.Name.Split('`')[0];
        return outer is null ? name : $"{outer}.{name}";
    }

    static object? Field(object? owner, string name)
    {
        for (var type = owner?.GetType(); type is not null; type = type.BaseType)
        {
            if (type.GetField(name, Own) is { } field)
                return field.GetValue(owner);
        }
        return null;
    }

    static int Hold(object? thing)
    {
        if (count == Held.Length)
            Array.Resize(ref Held, 2 * count + 1);
        Held[count] = thing;
        return count++;
    }
}
