using System.Collections;
using System.Runtime.CompilerServices;

namespace ClrScope.InvokeHost;

/// <summary>Calls a method and waits until its work is done, however it defers that work.</summary>
static class Awaiting
{
    public static object? Call(MethodInfo method, object? instance, object?[] values)
    {
        var isAsyncVoid = method.ReturnType == typeof(void) && method.IsDefined(typeof(AsyncStateMachineAttribute));
        var context = isAsyncVoid ? new AsyncVoidContext() : null;
        SynchronizationContext.SetSynchronizationContext(context);
        var value = method.Invoke(instance, BindingFlags.DoNotWrapExceptions, null, values, null);
        context?.RunToEnd();
        return Settle(value, method.ReturnType);
    }

    static object? Settle(object? value, Type declared)
    {
        if (value is null)
            return null;
        if (declared.Namespace == typeof(ValueTask).Namespace && declared.Name.StartsWith(nameof(ValueTask)))
        {
            var asTask = declared.GetMethod(nameof(ValueTask.AsTask))!;
            return Settle(asTask.Invoke(value, null), asTask.ReturnType);
        }
        if (value is Task task)
        {
            task.GetAwaiter().GetResult();
            // By the declared type: the task of a plain async method is secretly a Task<VoidTaskResult>.
            return declared.GetProperty("Result") is { } result ? Settle(result.GetValue(task), result.PropertyType) : null;
        }
        if (value.GetType().GetInterface(typeof(IAsyncEnumerable<>).Name) is { } stream)
        {
            var read = typeof(Awaiting).GetMethod(nameof(Read), BindingFlags.Static | BindingFlags.NonPublic)!;
            value = read.MakeGenericMethod(stream.GenericTypeArguments).Invoke(null, [value])!;
        }
        // An iterator's body runs only now, and what it throws is the method's own failure.
        var isLazy = value is IEnumerator && value is IEnumerable;
        return isLazy ? ((IEnumerable)value).Cast<object?>().Take(ValueWriter.MaxItems + 1).ToList() : value;
    }

    static IEnumerable<T> Read<T>(IAsyncEnumerable<T> stream)
    {
        foreach (var item in stream.ToBlockingEnumerable())
            yield return item;
    }

    /// <summary>An async void method tells only its context when it ends, and throws there.</summary>
    sealed class AsyncVoidContext : SynchronizationContext
    {
        readonly System.Collections.Concurrent.BlockingCollection<Action> work = [];
        int running;

        public override void Post(SendOrPostCallback callback, object? state) => work.Add(() => callback(state));

        public override void OperationStarted() => Interlocked.Increment(ref running);

        public override void OperationCompleted() => work.Add(() => Interlocked.Decrement(ref running));

        public void RunToEnd()
        {
            while (running > 0)
                work.Take()();
        }
    }
}
