using System.Collections.Generic;
using System.Diagnostics.Tracing;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.Diagnostics.NETCore.Client;
using Microsoft.Diagnostics.Tracing.Parsers;

namespace ClrScope.Diagnostics;

/// <summary>The exceptions that a process throws, each counted once however many awaits throw it again.</summary>
static class Throws
{
    const int MaxMessages = 20;

    sealed class Throw(string type, string message, int stack)
    {
        public string Type => type;
        public string Message => message;
        public int Stack => stack;
        public int? Catcher { get; set; }
    }

    public static object Take(Request request, CodeTable code)
    {
        var keyword = (long)ClrTraceEventParser.Keywords.Exception;
        var provider = new EventPipeProvider(ClrTraceEventParser.ProviderName, EventLevel.Informational, keyword);
        var (path, seconds) = Target.WriteTrace(request, [provider], () => { });

        using var trace = new Trace(path, code);
        var throws = new List<Throw>();
        var latest = new Dictionary<(string, string), Throw>();
        var inFlight = new Dictionary<int, (Throw Throw, int Stack)>();
        var source = trace.Log.Events.GetSource();
        source.Clr.ExceptionStart += thrown =>
        {
            var (key, stack) = ((thrown.ExceptionType, thrown.ExceptionMessage), trace.StackOf(thrown));
            var isAgain = thrown.ExceptionFlags.HasFlag(Microsoft.Diagnostics.Tracing.Parsers.Clr.ExceptionThrownFlags.ReThrown)
                || trace.Stacks[stack].Take(4).Any(frame => code[frame].Name.EndsWith("ExceptionDispatchInfo.Throw"));
            if (!isAgain || !latest.ContainsKey(key))
                throws.Add(latest[key] = new Throw(key.ExceptionType, key.ExceptionMessage, stack));
            inFlight[thrown.ThreadID] = (latest[key], stack);
        };
        source.Clr.ExceptionCatchStart += caught =>
        {
            if (!inFlight.Remove(caught.ThreadID, out var flying))
                return;
            // Such as `instance void [Shop] Shop.Order::Add(int32)`. The method is on the stack of the throw.
            var match = Regex.Match(caught.MethodName, @"(\w+)(?:`\d+)?(?:\[.*\])?::([^(\[]+)");
            var ending = $"{match.Groups[1]}.{match.Groups[2]}";
            flying.Throw.Catcher = trace.Stacks[flying.Stack].Where(frame => code[frame].Name.EndsWith(ending)).Cast<int?>().FirstOrDefault();
        };
        source.Process();

        var sites = throws.GroupBy(each => (each.Type, each.Stack)).Select(site => new
        {
            site.Key.Type,
            Stack = trace.Stacks[site.Key.Stack],
            Count = site.Count(),
            Messages = site.GroupBy(each => each.Message).OrderByDescending(same => same.Count()).Take(MaxMessages)
                .ToDictionary(same => same.Key, same => same.Count()),
            Catcher = site.GroupBy(each => each.Catcher).MaxBy(same => same.Count())!.Key,
        });
        return new { seconds, sites, LostEvents = trace.Log.EventsLost };
    }
}
