// Runs one method for the invoke tool. Compiled as C# 12 against the runtime that it will run on (.NET 8 or later).
global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using System.Reflection;
global using System.Text.Json;
global using System.Text.Json.Nodes;
global using System.Threading;
global using System.Threading.Tasks;
using System.Diagnostics;

namespace ClrScope.InvokeHost;

/// <summary>What plan.py decided. Methods and constructors are those that take this many arguments.</summary>
sealed record Request(
    string Assembly,
    string Type,
    string[] TypeArguments,
    string[] MethodTypeArguments,
    string[] Methods,
    string[] Constructors,
    JsonElement[] Args,
    JsonElement[] CtorArgs);

/// <summary>The call could not be made. <paramref name="error"/> is a heading, as in the tool's reply.</summary>
sealed class Refusal(string error, string reason) : Exception(reason)
{
    public string Error => error;
}

static class Program
{
    /// <summary>Arguments: the request's file and, unless a debugger is in charge, the file to report to.</summary>
    static void Main(string[] args)
    {
        var request = JsonSerializer.Deserialize<Request>(
            File.ReadAllBytes(args[0]), new JsonSerializerOptions { PropertyNameCaseInsensitive = true, MaxDepth = 1_000 })!;
        Report.Open(args.ElementAtOrDefault(1));
        var outcome = new JsonObject();
        var clock = new Stopwatch();
        var heading = "Could not load";
        try
        {
            var type = Loader.LoadType(request);
            var call = Overloads.ChooseMethod(type, request);
            var method = (MethodInfo)call.Target;
            Report.Chosen(call.Key);
            heading = "Constructor threw";
            var instance = method.IsStatic ? null : Construct(type, request);
            heading = "Method threw";
            clock.Start();
            var value = Awaiting.Call(method, instance, call.Values);
            clock.Stop();
            Describe(call, value, outcome);
        }
        catch (Refusal refusal)
        {
            outcome = new() { ["error"] = refusal.Error, ["reason"] = refusal.Message };
        }
        catch (Exception exception)
        {
            outcome = new() { ["error"] = heading, ["exceptions"] = Thrown.Describe(exception) };
        }
        outcome["durationMs"] = Math.Round(clock.Elapsed.TotalMilliseconds, 2);
        Report.Outcome(outcome);
        // Threads that the method started must not keep the process alive.
        Environment.Exit(outcome.ContainsKey("error") ? 1 : 0);
    }

    static object? Construct(Type type, Request request)
    {
        if (request.Constructors.Length == 0)
            return Activator.CreateInstance(type); // A struct's implicit constructor.
        var call = Overloads.ChooseConstructor(type, request);
        return ((ConstructorInfo)call.Target).Invoke(BindingFlags.DoNotWrapExceptions, null, call.Values, null);
    }

    static void Describe(BoundCall call, object? value, JsonObject outcome)
    {
        var writer = new ValueWriter();
        outcome["returnValue"] = writer.Write(value);
        var written = call.Target.GetParameters().Where(each => each.ParameterType.IsByRef && !each.IsIn).ToArray();
        if (written.Length > 0)
            outcome["outArgs"] = new JsonObject(
                written.Select(each => KeyValuePair.Create(each.Name!, writer.Write(call.Values[each.Position]))));
        if (writer.WasCut)
            outcome["truncated"] = true;
    }
}
