using System;

namespace ClrScope;

/// <summary>
/// Where the debugger's calls into the program start. It has no static field, because netcoredbg would run two more
/// calls at each stop to reach one.
/// </summary>
public static class Bridge
{
    /// <summary>Once for each debugger that attaches. Gives the folder for its compiled expressions.</summary>
    public static string Open() => Expressions.Open();

    public static Call Begin(int expression, bool isNewStop) =>
        Call.Start(isNewStop, () => Expressions.Load(expression));

    /// <summary>Reads fields that netcoredbg hides. Paths are split by '|', and their steps by '/'.</summary>
    public static Call Fields(string paths, string module, int holder, bool isNewStop) =>
        Call.Start(isNewStop, () => HiddenFields.Of(paths, module, holder));

    /// <summary>After the debugger has aborted a call, which runs no finally block.</summary>
    public static void Abandon() => Call.Current?.Watchdog?.Stop(waitsForThread: false);

    /// <summary>Goes on lending, in another frame.</summary>
    public static Call More() => Call.Current!;

    /// <summary>The next variable that is lent gets what the expression left in this input.</summary>
    public static Call Store(int input) => Call.Current!.Turn(Direction.Store, input);

    /// <summary>The next variable that is lent is compared with what this input was at first.</summary>
    public static Call Compare(int input) => Call.Current!.Turn(Direction.Compare, input);
}

/// <summary>Holds a value in a field of its own type, since netcoredbg shows a box as a bare type name.</summary>
public sealed class Result<T>
{
    public readonly T Value;

    public Result(object? value) => Value = (T)value!;
}

/// <summary>The results of this stop, where netcoredbg can read them again by a plain path.</summary>
public static class Results
{
    public static object[] Items = new object[16];
    private static int _count;

    internal static void Clear() => Array.Clear(Items, _count = 0, Items.Length);

    /// <summary>Gives its number, and as much of its type as tells whether netcoredbg can safely print it.</summary>
    internal static string Add(object? value, Type declared)
    {
        var type = value is null || declared.IsValueType ? declared : value is ValueType ? value.GetType() : declared;
        if (_count == Items.Length)
            Array.Resize(ref Items, 2 * _count);
        Items[_count] = Activator.CreateInstance(typeof(Result<>).MakeGenericType(type), new[] { value })!;
        var kind = value switch { Array => "object", string => "string", char => type == typeof(char) ? "char" : "char?", _ => "" };
        return $"{_count++}:{kind}";
    }
}
