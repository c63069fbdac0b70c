using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using Microsoft.Diagnostics.Runtime;

namespace ClrScope.Diagnostics;

sealed class Tally
{
    public long Count { get; set; }
    public long Bytes { get; set; }
}

/// <summary>The live objects of one dump, by route and by type.</summary>
sealed class Census
{
    const int MaxTypes = 200;
    const int RoutesPerType = 3;
    static readonly Tally None = new();

    readonly Dictionary<Route, Tally> byRoute = [];
    readonly Dictionary<TypeName, Tally> byType;
    readonly Dictionary<TypeName, long> withGarbage;

    Census(ClrRuntime runtime, Routes routes)
    {
        Dump.RequireHeap(runtime);
        if (!runtime.Heap.CanWalkHeap)
            throw new Failure("collecting", "");
        foreach (var (live, route) in routes.Walk(runtime))
        {
            if (!byRoute.TryGetValue(route, out var tally))
                tally = byRoute[route] = new Tally();
            tally.Count++;
            tally.Bytes += (long)live.Size;
        }
        byType = byRoute.GroupBy(each => each.Key.Step.Type, each => each.Value).ToDictionary(group => group.Key, Sum);
        var counts = new Dictionary<ClrType, long>(ReferenceEqualityComparer.Instance);
        foreach (var each in runtime.Heap.EnumerateObjects().Where(each => each.Type is not null))
            counts[each.Type!] = counts.GetValueOrDefault(each.Type!) + 1;
        withGarbage = counts.GroupBy(each => routes.NameOf(each.Key)).ToDictionary(group => group.Key, group => group.Sum(each => each.Value));
    }

    public static object Take(Request request, CodeTable code)
    {
        var routes = new Routes(code);
        var clock = new Stopwatch();
        var before = Read(clock.Restart);
        if (request.Dump is not null)
            return before.Since(before, 0);
        Thread.Sleep(TimeSpan.FromSeconds(Math.Max(request.Seconds - clock.Elapsed.TotalSeconds, 0)));
        var seconds = clock.Elapsed.TotalSeconds;
        return Read(() => { }).Since(before, seconds);

        // A busy program is often caught in a collection, when its heap cannot be read.
        Census Read(Action onTaken, int attempts = 4)
        {
            try
            {
                return Dump.Read(request, runtime =>
                {
                    onTaken();
                    return new Census(runtime, routes);
                });
            }
            catch (Failure failure) when (failure.Kind == "collecting" && request.Dump is null && attempts > 1)
            {
                return Read(onTaken, attempts - 1);
            }
        }
    }

    object Since(Census before, double seconds)
    {
        long Growth(TypeName type) => byType[type].Bytes - before.byType.GetValueOrDefault(type, None).Bytes;
        long GrowthOn(Route route) => byRoute[route].Bytes - before.byRoute.GetValueOrDefault(route, None).Bytes;

        var routesOf = byRoute.Keys.ToLookup(route => route.Step.Type);
        var largest = byType.Keys.OrderByDescending(type => byType[type].Bytes).Take(MaxTypes);
        var grown = byType.Keys.Where(type => Growth(type) > 0).OrderByDescending(Growth).Take(MaxTypes);
        var types = largest.Union(grown).Select(type => new
        {
            type,
            Now = byType[type],
            Before = before.byType.GetValueOrDefault(type, None),
            Garbage = Math.Max(withGarbage.GetValueOrDefault(type) - byType[type].Count, 0),
            Routes = routesOf[type].OrderByDescending(route => byRoute[route].Bytes).Take(RoutesPerType)
                .Union(routesOf[type].Where(route => GrowthOn(route) > 0).OrderByDescending(GrowthOn).Take(RoutesPerType))
                .Select(route => route.Upward().Reverse().Select(each => new
                {
                    each.Step,
                    Now = byRoute[each],
                    Before = before.byRoute.GetValueOrDefault(each, None),
                })),
        });
        return new { seconds, Now = Sum(byType.Values), Before = Sum(before.byType.Values), types };
    }

    static Tally Sum(IEnumerable<Tally> tallies) =>
        new() { Count = tallies.Sum(each => each.Count), Bytes = tallies.Sum(each => each.Bytes) };
}
