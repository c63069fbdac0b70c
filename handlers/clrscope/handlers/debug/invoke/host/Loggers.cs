namespace ClrScope.InvokeHost;

/// <summary>Implements the target's own copy of the logging interfaces, so that the host needs no package.</summary>
static class Loggers
{
    const string Namespace = "Microsoft.Extensions.Logging";

    public static bool IsLogger(Type type) => type is { Namespace: Namespace, Name: "ILogger" or "ILogger`1" or "ILoggerFactory" };

    public static object Create(Type wanted, Type owner)
    {
        if (!wanted.IsGenericType)
            return LoggerProxy.For(wanted, owner.FullName!);
        var factory = LoggerProxy.For(wanted.Assembly.GetType($"{Namespace}.ILoggerFactory")!, "");
        var logger = wanted.Assembly.GetType($"{Namespace}.Logger`1")!.MakeGenericType(wanted.GenericTypeArguments);
        return Activator.CreateInstance(logger, factory)!;
    }
}

public class LoggerProxy : DispatchProxy
{
    string category = "";

    internal static object For(Type contract, string category)
    {
        var proxy = (LoggerProxy)Create(contract, typeof(LoggerProxy));
        proxy.category = category;
        return proxy;
    }

    protected override object? Invoke(MethodInfo? method, object?[]? args)
    {
        switch (method!.Name, args)
        {
            case ("CreateLogger", [string name]):
                return For(method.ReturnType, name);
            case ("IsEnabled", _):
                return true;
            case ("BeginScope", _):
                return Stream.Null; // Any disposable that does nothing.
            case ("Log", [var level, _, var state, var exception, Delegate format]):
                Report.Log($"{level}", category, $"{format.DynamicInvoke(state, exception)}", exception as Exception);
                return null;
            default:
                return null;
        }
    }
}
