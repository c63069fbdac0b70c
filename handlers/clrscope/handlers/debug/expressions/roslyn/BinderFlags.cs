using System;
using System.Reflection;
using Microsoft.CodeAnalysis.CSharp;

namespace ClrScope.Compiler;

/// <summary>Options that Roslyn's own debugger sets, and which are not public.</summary>
internal static class BinderFlags
{
    private const string InDebugger = "InEEMethodBinder";

    public static CSharpCompilationOptions SeeingFileLocalTypes(CSharpCompilationOptions options) => With(options, InDebugger);

    public static CSharpCompilationOptions IgnoringAccess(CSharpCompilationOptions options) => With(options, $"{InDebugger}, IgnoreAccessibility");

    private static CSharpCompilationOptions With(CSharpCompilationOptions options, string names) =>
        typeof(CSharpCompilationOptions).GetMethod("WithTopLevelBinderFlags", BindingFlags.Instance | BindingFlags.NonPublic) is { } with
        && Enum.TryParse(with.GetParameters()[0].ParameterType, names, out var flags)
            ? (CSharpCompilationOptions)with.Invoke(options, [flags])!
            : options;
}
