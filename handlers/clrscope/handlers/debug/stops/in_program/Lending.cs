using System;
using System.Runtime.CompilerServices;

namespace ClrScope;

public interface ICall;

/// <summary>A return type that tells netcoredbg which kind of argument a method takes. See <see cref="Lending"/>.</summary>
public interface ITakes<TEnd, TReceiver, TKind>;

/// <summary>
/// Hands a variable of the stopped frame to a <see cref="Call"/>, by reference.
///
/// netcoredbg calls an ordinary method only if each parameter has the exact type of its argument, and never one with a
/// ref parameter. For an extension method it compares only kinds (class, struct, array, int and so on). It also stops
/// reading a return type at a nint, and takes the types that follow for the parameters. So here each return type names
/// the kind to match, and the real parameter is what the runtime needs. If netcoredbg stops doing so, no method matches.
/// </summary>
public static class Lending
{
    // A variable of a reference type. It may hold a box.
    public static ITakes<nint, ICall, Call> LendReference(this IKind<Call> call, ref object? it) => Reference(call, ref it);
    public static ITakes<nint, ICall, Guid> LendReference(this IKind<Guid> call, ref object? it) => Reference(call, ref it);
    public static ITakes<nint, ICall, object> LendReference(this IKind<object> call, ref object? it) => Reference(call, ref it);
    public static ITakes<nint, ICall, string> LendReference(this IKind<string> call, ref object? it) => Reference(call, ref it);
    public static ITakes<nint, ICall, object[]> LendReference(this IKind<object[]> call, ref object? it) => Reference(call, ref it);
    public static ITakes<nint, ICall, object[,]> LendReference(this IKind<object[,]> call, ref object? it) => Reference(call, ref it);

    // A variable of a value type. The runtime passes a struct's own address, and copies a number in and out.
    public static ITakes<nint, ICall, Guid> LendValue(this IKind<Guid> call, ref byte it) => Value(call, ref it);
    public static ITakes<nint, ICall, bool> LendValue(this IKind<bool> call, ref bool it) => Value(call, ref it);
    public static ITakes<nint, ICall, char> LendValue(this IKind<char> call, ref char it) => Value(call, ref it);
    public static ITakes<nint, ICall, sbyte> LendValue(this IKind<sbyte> call, ref sbyte it) => Value(call, ref it);
    public static ITakes<nint, ICall, byte> LendValue(this IKind<byte> call, ref byte it) => Value(call, ref it);
    public static ITakes<nint, ICall, short> LendValue(this IKind<short> call, ref short it) => Value(call, ref it);
    public static ITakes<nint, ICall, ushort> LendValue(this IKind<ushort> call, ref ushort it) => Value(call, ref it);
    public static ITakes<nint, ICall, int> LendValue(this IKind<int> call, ref int it) => Value(call, ref it);
    public static ITakes<nint, ICall, uint> LendValue(this IKind<uint> call, ref uint it) => Value(call, ref it);
    public static ITakes<nint, ICall, long> LendValue(this IKind<long> call, ref long it) => Value(call, ref it);
    public static ITakes<nint, ICall, ulong> LendValue(this IKind<ulong> call, ref ulong it) => Value(call, ref it);
    public static ITakes<nint, ICall, float> LendValue(this IKind<float> call, ref float it) => Value(call, ref it);
    public static ITakes<nint, ICall, double> LendValue(this IKind<double> call, ref double it) => Value(call, ref it);
    public static ITakes<nint, ICall, nint> LendValue(this IKind<nint> call, ref nint it) => Value(call, ref it);
    public static ITakes<nint, ICall, nuint> LendValue(this IKind<nuint> call, ref nuint it) => Value(call, ref it);

    // An object or a box that is only read, wherever it is stored. A struct that is in no box would arrive as null.
    public static ITakes<nint, ICall, Call> LendCopy(this IKind<Call> call, object? it) => Copy(call, it);
    public static ITakes<nint, ICall, Guid> LendCopy(this IKind<Guid> call, ValueType? it) => Copy(call, it);
    public static ITakes<nint, ICall, object> LendCopy(this IKind<object> call, object? it) => Copy(call, it);
    public static ITakes<nint, ICall, string> LendCopy(this IKind<string> call, object? it) => Copy(call, it);
    public static ITakes<nint, ICall, object[]> LendCopy(this IKind<object[]> call, object? it) => Copy(call, it);
    public static ITakes<nint, ICall, object[,]> LendCopy(this IKind<object[,]> call, object? it) => Copy(call, it);

    private static ITakes<nint, ICall, T> Reference<T>(IKind<T> call, ref object? it)
    {
        Call.Current!.Lend(ref it);
        return Unsafe.As<ITakes<nint, ICall, T>>(call);
    }

    private static ITakes<nint, ICall, T> Value<T, TStored>(IKind<T> call, ref TStored it)
    {
        Call.Current!.Lend(ref Unsafe.As<TStored, byte>(ref it));
        return Unsafe.As<ITakes<nint, ICall, T>>(call);
    }

    private static ITakes<nint, ICall, T> Copy<T>(IKind<T> call, object? it) => Reference(call, ref it);

    /// <summary>Stands for the call, and keeps apart overloads that would differ only in their return types.</summary>
    public interface IKind<T>;
}
