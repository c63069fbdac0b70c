using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Diagnostics;
using System.Diagnostics.Tracing;
using System.Linq;
using Microsoft.Diagnostics.NETCore.Client;
using Microsoft.Diagnostics.Tracing.EventPipe;
using Microsoft.Diagnostics.Tracing.Parsers;
using Microsoft.Diagnostics.Tracing.Parsers.Clr;

namespace ClrScope.Diagnostics;

/// <summary>
/// The runtime samples every thread, running or not. So the samples are cut into short slices, each of one thread and
/// with the processor time that the system charged to it.
/// </summary>
static class Samples
{
    public static object Take(Request request, CodeTable code)
    {
        var times = new List<DateTime>();
        var used = new List<Dictionary<int, double>>();
        EventPipeProvider[] providers =
        [
            new("Microsoft-DotNETCore-SampleProfiler", EventLevel.Informational),
            new(ClrTraceEventParser.ProviderName, EventLevel.Informational, (long)ClrTraceEventParser.Keywords.GC),
        ];
        var (path, seconds) = Target.WriteTrace(request, providers, () =>
        {
            times.Add(DateTime.UtcNow);
            used.Add(ProcessorSeconds(request.ProcessId));
        });

        using var trace = new Trace(path, code);
        var counts = new Dictionary<(int Tick, int Thread, int Stack, bool IsManaged), int>();
        var source = trace.Log.Events.GetSource();
        new SampleProfilerTraceEventParser(source).ThreadSample += sample =>
        {
            var found = times.BinarySearch(sample.TimeStamp.ToUniversalTime());
            var key = (found < 0 ? ~found : found, sample.ThreadID, trace.StackOf(sample), sample.Type == ClrThreadSampleType.Managed);
            counts[key] = counts.GetValueOrDefault(key) + 1;
        };
        var collecting = TimeSpan.Zero;
        var suspensions = new Dictionary<int, (DateTime Start, bool IsForCollection)>();
        source.Clr.GCSuspendEEStart += each => suspensions[each.ThreadID] = (each.TimeStamp, each.Reason != GCSuspendEEReason.SuspendOther);
        source.Clr.GCSuspendEEStop += each => suspensions[each.ThreadID] = suspensions.GetValueOrDefault(each.ThreadID) with { Start = each.TimeStamp };
        source.Clr.GCRestartEEStart += each =>
        {
            if (!suspensions.Remove(each.ThreadID, out var suspension))
                return;
            if (suspension.IsForCollection)
                collecting += each.TimeStamp - suspension.Start;
            else
                Target.Paused += each.TimeStamp - suspension.Start;
        };
        source.Process();

        double UsedIn(int tick, int thread) => Math.Max(used[tick].GetValueOrDefault(thread) - used[tick - 1].GetValueOrDefault(thread), 0);
        var slices = counts.Where(each => each.Key.Tick > 0 && each.Key.Tick < times.Count)
            .GroupBy(each => (each.Key.Tick, each.Key.Thread))
            .Select(slice => new
            {
                slice.Key.Thread,
                Seconds = (times[slice.Key.Tick] - times[slice.Key.Tick - 1]).TotalSeconds,
                // A thread that ended within the slice has no figure, nor has any where the two kinds of id differ.
                Used = used[slice.Key.Tick].ContainsKey(slice.Key.Thread) ? UsedIn(slice.Key.Tick, slice.Key.Thread) : (double?)null,
                Samples = slice.Select(each => new { each.Key.Stack, each.Key.IsManaged, Count = each.Value }),
            })
            .Where(slice => slice.Used != 0);
        return new
        {
            seconds,
            trace.Stacks,
            slices,
            Threads = counts.Keys.Select(each => each.Thread).Distinct().Count(),
            Used = Enumerable.Range(1, times.Count - 1).Sum(tick => used[tick].Keys.Sum(thread => UsedIn(tick, thread))),
            Collecting = collecting.TotalSeconds,
            LostEvents = trace.Log.EventsLost,
        };
    }

    static Dictionary<int, double> ProcessorSeconds(int processId)
    {
        var seconds = new Dictionary<int, double>();
        try
        {
            using var process = Process.GetProcessById(processId);
            foreach (ProcessThread thread in process.Threads)
            {
                try
                {
                    seconds[thread.Id] = thread.TotalProcessorTime.TotalSeconds;
                }
                catch (Exception error) when (error is InvalidOperationException or Win32Exception)
                {
                    // The thread has just ended.
                }
            }
        }
        catch (Exception error) when (error is ArgumentException or InvalidOperationException)
        {
            throw new Failure("refused", error.Message);
        }
        return seconds;
    }
}
