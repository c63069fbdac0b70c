using System;
using System.Threading;

namespace ClrScope;

/// <summary>
/// Ends a wait that an expression is in. netcoredbg aborts a call after 5 s, but an abort does not reach a thread that
/// sleeps or waits, and the session is then lost. Its thread is new, since the debugger suspends those that exist.
/// </summary>
internal sealed class Watchdog
{
    private const int PatienceMilliseconds = 4000, PollMilliseconds = 50;
    private readonly ManualResetEvent _done = new(false);
    private readonly Thread _watched = Thread.CurrentThread, _watcher;

    public Watchdog() => (_watcher = new Thread(Watch) { IsBackground = true, Name = "clrscope" }).UnsafeStart();

    /// <summary>Whether it had to interrupt.</summary>
    public bool HasInterrupted { get; private set; }

    /// <summary>Leaves no interrupt behind for the program's own next wait.</summary>
    public void Stop()
    {
        _done.Set();
        while (true)
        {
            try
            {
                _watcher.Join();
                if (HasInterrupted)
                    Thread.Sleep(0);
                _done.Dispose();
                return;
            }
            catch (ThreadInterruptedException)
            {
            }
        }
    }

    private void Watch()
    {
        for (var wait = PatienceMilliseconds; !_done.WaitOne(wait); wait = PollMilliseconds)
        {
            if (_watched.ThreadState.HasFlag(ThreadState.WaitSleepJoin))
            {
                HasInterrupted = true;
                _watched.Interrupt();
            }
        }
    }
}
