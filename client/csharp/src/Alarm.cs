using System;
using System.Diagnostics;
using System.Threading;

namespace Sightline
{
    /// <summary>
    /// Wakes a thread when a time has come. System.Threading.Timer would allocate on Mono, and would
    /// be late while the thread pool is busy.
    /// </summary>
    internal sealed class Alarm
    {
        public const long Never = long.MaxValue;

        private static readonly Stopwatch Clock = Stopwatch.StartNew();

        private readonly object _gate = new object();
        private long _due = Never;
        private bool _isStopped;

        /// <summary>In milliseconds.</summary>
        public static long Now => Clock.ElapsedMilliseconds;

        public static long After(TimeSpan span) =>
            span == Timeout.InfiniteTimeSpan ? Never : Now + (long)span.TotalMilliseconds + 1;

        /// <summary>Waits on a lock that is held, until it is pulsed or the time has come.</summary>
        public static void WaitUntil(object gate, long time) =>
            Monitor.Wait(gate, (int)Math.Max(Math.Min(time - Now, int.MaxValue), 0));

        /// <summary>An earlier time that is already set stays.</summary>
        public void Set(long due)
        {
            lock (_gate)
            {
                if (due < _due)
                {
                    _due = due;
                    Monitor.Pulse(_gate);
                }
            }
        }

        public void Stop()
        {
            lock (_gate)
            {
                _isStopped = true;
                Monitor.Pulse(_gate);
            }
        }

        /// <summary>Blocks until the time has come, and unsets it. False once stopped.</summary>
        public bool Wait()
        {
            lock (_gate)
            {
                while (!_isStopped && Now < _due)
                {
                    WaitUntil(_gate, _due);
                }
                _due = Never;
                return !_isStopped;
            }
        }
    }
}
