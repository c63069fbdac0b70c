using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using Microsoft.Diagnostics.Runtime;

namespace ClrScope.Diagnostics;

/// <summary>What refers to an object: a static, field, element, local or handle.</summary>
/// <param name="Token">Of the field. For a local, the number of its frame.</param>
record Link(string Kind, string Owner = "", string Name = "", int Module = -1, int Token = 0);

record TypeName(string Name, int Module);

record Step(Link Link, TypeName Type);

/// <summary>A way from a root, shared by all objects that are reached through the same fields and types.</summary>
sealed class Route(Route? parent, Step step)
{
    public Route? Parent => parent;
    public Step Step => step;

    public IEnumerable<Route> Upward()
    {
        for (var each = this; each is not null; each = each.Parent)
            yield return each;
    }
}

/// <summary>Walks heaps from their roots. Its routes outlast a dump, so that two dumps can be compared.</summary>
sealed class Routes(CodeTable code)
{
    static readonly Link Element = new("element");
    static readonly Link Dependent = new("dependent");

    readonly Dictionary<(Route?, Step), Route> routes = [];

    /// <summary>Each live object once, by its shortest route. Static fields go first, as they have names.</summary>
    public IEnumerable<(ClrObject Object, Route Route)> Walk(ClrRuntime runtime)
    {
        var marks = new Marks(runtime.Heap);
        var queue = new Queue<(ClrObject Object, Route Route)>();
        var known = new Dictionary<(Route, object, ulong), Route>();
        foreach (var roots in new[] { Statics(runtime), Locals(runtime), Handles(runtime) })
        {
            foreach (var (root, link) in roots.Where(each => each.Object.IsValid && marks.Add(each.Object)))
                queue.Enqueue((root, Extend(null, link, root.Type!)));
            while (queue.TryDequeue(out var holder))
            {
                yield return holder;
                foreach (var reference in holder.Object.EnumerateReferencesWithFields(carefully: true))
                {
                    var held = reference.Object;
                    if (held.Type is null || !marks.Add(held))
                        continue;
                    object via = reference.IsDependentHandle ? Dependent : (object?)reference.Field ?? Element;
                    var key = (holder.Route, via, held.Type.MethodTable);
                    if (!known.TryGetValue(key, out var route))
                        route = known[key] = Extend(holder.Route, via as Link ?? LinkOf("field", (ClrField)via), held.Type);
                    queue.Enqueue((held, route));
                }
            }
        }
    }

    /// <summary>The steps to each of these objects. One that is garbage has none.</summary>
    public Dictionary<ulong, Step[]> To(ClrRuntime runtime, HashSet<ulong> wanted) => Walk(runtime)
        .Where(each => wanted.Contains(each.Object))
        .Take(wanted.Count)
        .ToDictionary(each => each.Object.Address, each => each.Route.Upward().Reverse().Select(route => route.Step).ToArray());

    public TypeName NameOf(ClrType type) => new(type.Name ?? "(unknown type)", code.Number(type.Module));

    /// <summary>A step that repeats leads back to its first time, which folds linked lists and trees.</summary>
    Route Extend(Route? parent, Link link, ClrType type)
    {
        var step = new Step(link, NameOf(type));
        if (!routes.TryGetValue((parent, step), out var route))
        {
            var earlier = parent?.Upward().FirstOrDefault(each => each.Step == step && IsOwn(each, parent));
            route = routes[(parent, step)] = earlier ?? new Route(parent, step);
        }
        return route;
    }

    // Two unrelated lists of objects share their steps too, so the type that holds them must be the same.
    static bool IsOwn(Route earlier, Route parent) => earlier.Parent?.Step.Type == parent.Step.Type;

    Link LinkOf(string kind, ClrField field) =>
        new(kind, field.ContainingType.Name ?? "", field.Name ?? "", code.Number(field.ContainingType.Module), field.Token);

    IEnumerable<(ClrObject Object, Link)> Statics(ClrRuntime runtime) =>
        from module in runtime.EnumerateModules().Reverse() // The program's come after the framework's.
        from entry in module.EnumerateTypeDefToMethodTableMap()
        from field in runtime.GetTypeByMethodTable(entry.MethodTable)?.StaticFields ?? []
        where field.IsObjectReference
        let held = field.ReadObject(module.AppDomain)
        where held.IsValid
        select (held, LinkOf("static", field));

    IEnumerable<(ClrObject Object, Link)> Locals(ClrRuntime runtime) =>
        from thread in runtime.Threads
        where thread.IsAlive
        from root in thread.EnumerateStackRoots()
        let method = root.StackFrame?.Method
        select ((ClrObject)root.Object, method is null ? new Link("handle", Name: "Stack") : new Link("local", Token: code.Number(method, -1)));

    static IEnumerable<(ClrObject Object, Link)> Handles(ClrRuntime runtime) =>
        runtime.Heap.EnumerateRoots().Select(root => (root.Object, new Link("handle", Name: root.RootKind.ToString())));

    /// <summary>One bit for each place where an object could start.</summary>
    sealed class Marks(ClrHeap heap)
    {
        const int Alignment = 8;
        readonly Dictionary<ClrSegment, BitArray> bits = new(ReferenceEqualityComparer.Instance);

        public bool Add(ulong address)
        {
            if (heap.GetSegmentByAddress(address) is not { } segment || !segment.ObjectRange.Contains(address))
                return false;
            if (!bits.TryGetValue(segment, out var marked))
                marked = bits[segment] = new BitArray((int)(segment.ObjectRange.Length / Alignment) + 1);
            var index = (int)((address - segment.ObjectRange.Start) / Alignment);
            return !marked[index] && (marked[index] = true);
        }
    }
}
