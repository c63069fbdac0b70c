using System;
using System.Threading;

namespace ClrScope;

/// <summary>
/// Ends a wait that an expression is in. netcoredbg aborts a call after 5 s, but an abort does not reach a thread that
/// sleeps or waits, and the session is then lost. Its thread is new, since the debugger suspends those that exist.
/// </summary>
internal sealed class Watchdog
{
    private const int PatienceMilliseconds = 4000, PollMilliseconds = 50, MaxPolls = 100;
    private readonly ManualResetEvent _done = new(false);
    private readonly Thread _watched = Thread.CurrentThread, _watcher;

    public Watchdog() => _watcher = new Thread(Watch) { IsBackground = true, Name = "clrscope" };

    /// <summary>Whether it had to interrupt.</summary>
    public bool HasInterrupted { get; private set; }

    public void Start() => _watcher.UnsafeStart();

    /// <summary>Leaves no interrupt behind for the program's own next wait.</summary>
    public void Stop(bool waitsForThread)
    {
        _done.Set();
        while (true)
        {
            try
            {
                if (waitsForThread && _watcher.IsAlive)
                    _watcher.Join();
                if (HasInterrupted)
                    Thread.Sleep(0);
                return;
            }
            catch (ThreadInterruptedException)
            {
            }
        }
    }

    private void Watch()
    {
        for (var poll = 0; poll < MaxPolls && !_done.WaitOne(poll == 0 ? PatienceMilliseconds : PollMilliseconds); poll++)
        {
            if (_watched.ThreadState.HasFlag(ThreadState.WaitSleepJoin))
            {
                HasInterrupted = true;
                _watched.Interrupt();
            }
        }
    }
}
