using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

namespace ClrScope;

/// <summary>Loads compiled expressions, so that they see the same assemblies as the frame that they are for.</summary>
internal static class Expressions
{
    private static readonly Dictionary<(int, Assembly?), Work> Loaded = new();
    private static readonly Dictionary<int, string> Files = new();
    private static string _folder = "";
    private static int _openings;

    public static string Open()
    {
        Loaded.Clear();
        Files.Clear();
        var home = Path.GetDirectoryName(typeof(Expressions).Assembly.Location)!;
        return _folder = Path.Combine(home, "runs", $"{Environment.ProcessId}-{++_openings}");
    }

    /// <summary>A file's name is the expression's number, then the MVID of the frame's module.</summary>
    public static Work Load(int number)
    {
        if (!Files.TryGetValue(number, out var file))
            file = Files[number] = Directory.GetFiles(_folder, $"{number}.*.dll")[0];
        var owner = Owner(Guid.Parse(Path.GetFileName(file).Split('.')[1]));
        if (!Loaded.TryGetValue((number, owner), out var work))
        {
            var entry = new Beside(owner).LoadFromAssemblyPath(file).GetType("__Entry", throwOnError: true)!;
            var frame = (Type)entry.GetMethod("Frame")!.Invoke(null, null)!;
            var inputs = (Type[])frame.GetMethod("__Inputs")!.Invoke(null, null)!;
            var run = frame.GetMethod("__Run")!.CreateDelegate<Func<object?[], (object?, Type)[]>>();
            work = Loaded[(number, owner)] = new Work(inputs, run, MayWait: true);
        }
        return work;
    }

    /// <summary>Of an assembly that is loaded more than once, the copy that this thread is in.</summary>
    public static Assembly Owner(Guid module)
    {
        var copies = Array.FindAll(AppDomain.CurrentDomain.GetAssemblies(), each => each.ManifestModule.ModuleVersionId == module);
        if (copies.Length == 1)
            return copies[0];
        var running = new HashSet<Assembly>();
        foreach (var frame in new StackTrace().GetFrames())
        {
            if (frame.GetMethod()?.Module.Assembly is { } assembly && Array.IndexOf(copies, assembly) >= 0)
                running.Add(assembly);
        }
        return running.Count == 1
            ? new List<Assembly>(running)[0]
            : throw new InvalidOperationException($"its assembly is loaded {copies.Length} times, and the frame's copy cannot be told.");
    }

    private sealed class Beside(Assembly owner) : AssemblyLoadContext("clrscope", owner.IsCollectible)
    {
        protected override Assembly? Load(AssemblyName name)
        {
            if (name.Name == owner.GetName().Name)
                return owner;
            var context = GetLoadContext(owner)!;
            try
            {
                return context.LoadFromAssemblyName(name);
            }
            catch (IOException)
            {
                var beside = Path.Combine(Path.GetDirectoryName(owner.Location) ?? "", name.Name + ".dll");
                return Array.Find(AppDomain.CurrentDomain.GetAssemblies(), each => each.GetName().Name == name.Name)
                    ?? (File.Exists(beside) ? context.LoadFromAssemblyPath(beside) : null);
            }
        }
    }
}
