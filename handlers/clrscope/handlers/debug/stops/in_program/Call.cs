using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace ClrScope;

/// <summary>Code that turns the values of some variables into results, each with its declared type.</summary>
internal sealed record Work(Type[] Inputs, Func<object?[], (object? Value, Type Type)[]> Run, bool MayWait = false);

internal enum Direction { Take, Store, Compare }

/// <summary>One run of an expression: its variables are lent one by one, it runs, and those it changed are stored.</summary>
public sealed class Call : ICall
{
    internal static Call? Current;

    private Work? _work;
    private Exception? _failure;
    private object?[] _before = [], _after = [];
    private Direction _direction;
    private int _input;
    private bool _differs;

    internal Watchdog? Watchdog { get; private set; }

    internal static Call Start(bool isNewStop, Func<Work> find)
    {
        if (isNewStop)
            Results.Clear();
        var call = Current = new Call();
        try
        {
            call._work = find();
            call._before = new object?[call._work.Inputs.Length];
            call._after = new object?[call._work.Inputs.Length];
        }
        catch (Exception error)
        {
            call._failure = error.GetBaseException();
        }
        return call;
    }

    internal Call Turn(Direction direction, int input)
    {
        (_direction, _input) = (direction, input);
        return this;
    }

    /// <summary>One line each: the outcome, the inputs that changed, and the results' numbers or what was thrown.</summary>
    public string Run()
    {
        if (_failure is not null)
            return Finish();
        string outcome, details = "";
        var watchdog = Watchdog = _work!.MayWait ? new Watchdog() : null;
        try
        {
            watchdog?.Start();
            var results = _work.Run(_after);
            outcome = results is [(bool truth, _)] ? (truth ? "true" : "false") : "value";
            details = string.Join(' ', Array.ConvertAll(results, each => Results.Add(each.Value, each.Type)));
        }
        catch (Exception error)
        {
            (outcome, details) = ("threw", $"{error.GetType().FullName}\n{error.Message.Replace('\0', ' ')}");
        }
        watchdog?.Stop(waitsForThread: true);
        if (watchdog is { HasInterrupted: true })
            return "waited\n\n";
        var changed = new List<int>();
        for (var input = 0; input < _before.Length; input++)
        {
            if (!IsSame(input, _after[input]))
                changed.Add(input);
        }
        return $"{outcome}\n{string.Join(' ', changed)}\n{details}";
    }

    public string Finish() => _failure is not null ? $"failed\n\n{_failure.Message}" : _differs ? "differs\n\n" : "done\n\n";

    internal void Lend(ref object? variable)
    {
        if (_failure is not null)
            return;
        if (_direction != Direction.Store)
            See(variable);
        else if (TryAge(_after[_input]))
            variable = _after[_input];
        else
            _failure = new InvalidOperationException("the garbage collector kept the new object in a young generation.");
    }

    internal void Lend(ref byte variable)
    {
        if (_failure is not null)
            return;
        var type = _work!.Inputs[_input];
        if (!type.IsValueType)
            _failure = new InvalidOperationException("a struct that is passed by reference cannot be seen as an interface.");
        else if (type.IsByRefLike) // It cannot be boxed, but it lives on the stack and so stays where it is.
            See(Unsafe.ByteOffset(ref Unsafe.NullRef<byte>(), ref variable));
        else if (_direction == Direction.Store)
            Bytes.Of(type).Write(ref variable, _after[_input]);
        else
            See(Bytes.Of(type).Read(ref variable));
    }

    private void See(object? value)
    {
        if (_direction == Direction.Compare)
        {
            _differs = !IsSame(_input, value);
            return;
        }
        _before[_input] = _after[_input] = value;
        _input++;
    }

    private bool IsSame(int input, object? value) =>
        ReferenceEquals(_before[input], value)
        || (_work!.Inputs[input] is { IsValueType: true } type && Bytes.Of(type).AreSame(_before[input], value));

    /// <summary>
    /// The runtime copies a reference back into a variable with no write barrier. Were the variable in an older object
    /// than its value, the collector would free that value. So the value is made as old as can be.
    /// </summary>
    private static bool TryAge(object? value)
    {
        for (var tries = 0; value is not null && GC.GetGeneration(value) < GC.MaxGeneration; tries++)
        {
            if (tries == 6)
                return false;
            GC.Collect(GC.GetGeneration(value) + tries / 3);
        }
        return true;
    }
}

/// <summary>Copies a value type from and to the place where the program has it.</summary>
internal abstract class Bytes
{
    public static Bytes Of(Type type) => (Bytes)Activator.CreateInstance(typeof(Bytes<>).MakeGenericType(type))!;

    public abstract object? Read(ref byte variable);

    public abstract void Write(ref byte variable, object? value);

    /// <summary>Bit by bit, since Equals is the program's code.</summary>
    public abstract bool AreSame(object? one, object? other);
}

internal sealed class Bytes<T> : Bytes
{
    public override object? Read(ref byte variable) => Unsafe.As<byte, T>(ref variable);

    public override void Write(ref byte variable, object? value) => Unsafe.As<byte, T>(ref variable) = (T)value!;

    public override bool AreSame(object? one, object? other)
    {
        T left = (T)one!, right = (T)other!;
        return View(ref left).SequenceEqual(View(ref right));
    }

    private static Span<byte> View(ref T value) => MemoryMarshal.CreateSpan(ref Unsafe.As<T, byte>(ref value), Unsafe.SizeOf<T>());
}
