using System;
using System.Threading;

namespace Sightline
{
    /// <summary>
    /// Carries requests over one socket after another. It has three threads: one connects and reads,
    /// one writes, and one ends the requests that are late.
    /// </summary>
    internal sealed class Connection : IDisposable
    {
        private const int FirstDelayMs = 10;
        private const int MostDoublings = 6;
        private const int GatheredBytes = 64 << 10; // Small requests are written together.

        private readonly Address _address;
        private readonly ClientOptions _options;
        private readonly ulong _clientId = RandomNumber();
        private readonly ViewerSets _viewerSets = new ViewerSets();
        private readonly Alarm _alarm = new Alarm();

        private readonly object _gate = new object(); // It guards the fields below.
        private readonly RequestQueue _queue = new RequestQueue();
        private Link _link;
        private long _socketCount;
        private ulong _sentCount;
        private ulong _answeredCount;
        private int _attemptCount; // Since the last reply.
        private long _nextAttempt;
        private long _giveUpTime;
        private bool _hasBeenAnswered;
        private SightlineException _lastFailure;
        private SightlineException _ending; // Once it is set, every request fails with it.

        /// <param name="options">With every default filled in.</param>
        public Connection(ClientOptions options)
        {
            _address = new Address(options.Address);
            _options = options;
            new Thread(RunReader) { Name = "Sightline reader", IsBackground = true }.Start();
            new Thread(RunWriter) { Name = "Sightline writer", IsBackground = true }.Start();
            new Thread(RunTimer) { Name = "Sightline timer", IsBackground = true }.Start();
        }

        /// <summary>A connection carries one upload at a time.</summary>
        public SemaphoreSlim Uploading { get; } = new SemaphoreSlim(1);

        public long SocketCount => Interlocked.Read(ref _socketCount);

        public Exchange Send(Client client, Batch batch)
        {
            lock (_gate)
            {
                Exchange exchange;
                lock (_viewerSets.Gate)
                {
                    exchange = batch.Prepare(client, _viewerSets);
                }
                if (_ending != null || !_queue.HasRoomFor(exchange.Request))
                {
                    exchange.End(_ending ?? new LimitException(
                        $"{_address} is behind: the changes that timed out unsent have reached their "
                        + $"limit, {RequestQueue.MostAbandonedBytes} bytes"));
                    return exchange;
                }
                if (_queue.IsEmpty)
                {
                    _giveUpTime = Alarm.After(_options.ReconnectTime);
                }
                _queue.Add(exchange);
                _alarm.Set(exchange.Deadline);
                Monitor.PulseAll(_gate);
                return exchange;
            }
        }

        public void Abandon(Exchange exchange, Exception reason)
        {
            lock (_gate)
            {
                _queue.Abandon(exchange, reason);
            }
        }

        public void Dispose()
        {
            Link link;
            lock (_gate)
            {
                link = _link;
                End(new DisconnectedException("the client has been disposed"));
            }
            link?.Dispose();
        }

        private static ulong RandomNumber() => BitConverter.ToUInt64(Guid.NewGuid().ToByteArray(), 8);

        private void End(SightlineException cause)
        {
            _ending = _ending ?? cause;
            _queue.FailAll(cause);
            _alarm.Stop();
            Monitor.PulseAll(_gate);
        }

        private void RunTimer()
        {
            Func<Exchange, Exception> late = exchange => new TimedOutException(
                $"{_address} did not answer within {exchange.Timeout.TotalMilliseconds} ms"
                + (_lastFailure == null ? "" : $"; {_lastFailure.Message}"));
            while (_alarm.Wait())
            {
                lock (_gate)
                {
                    _alarm.Set(_queue.Expire(late));
                }
            }
        }

        private void RunWriter()
        {
            var frames = new Writer();
            for (Link link; (link = GatherFrames(frames)) != null;)
            {
                link.Send(frames.Bytes);
            }
        }

        /// <summary>It copies, so that a batch is free for reuse as soon as it times out.</summary>
        private Link GatherFrames(Writer frames)
        {
            lock (_gate)
            {
                while (_ending == null && (_link == null || !_queue.HasUnsent))
                {
                    Monitor.Wait(_gate);
                }
                frames.Bytes.Count = 0;
                if (_sentCount == 0 && _options.Token != "")
                {
                    new Request { Token = _options.Token }.WriteFrame(frames, ++_sentCount, 0, 0);
                }
                while (_queue.HasUnsent && frames.Bytes.Count < GatheredBytes)
                {
                    Request request = _queue.TakeUnsent(++_sentCount);
                    request.WriteFrame(frames, _sentCount, _clientId, _socketCount - 1);
                }
                return _ending == null ? _link : null;
            }
        }

        private void RunReader()
        {
            var reader = new Reader();
            while (AwaitAttempt())
            {
                try
                {
                    using (var link = new Link(_address, _options.ConnectTimeout, _options.MaxReplyBytes))
                    {
                        ReadReplies(link, reader);
                    }
                }
                catch (DisconnectedException cause)
                {
                    Recover(cause);
                }
            }
        }

        private bool AwaitAttempt()
        {
            lock (_gate)
            {
                while (_ending == null && (_queue.IsEmpty || Alarm.Now < _nextAttempt))
                {
                    Alarm.WaitUntil(_gate, _queue.IsEmpty ? Alarm.Never : _nextAttempt);
                }
                _attemptCount++;
                return _ending == null;
            }
        }

        private void ReadReplies(Link link, Reader reader)
        {
            lock (_gate)
            {
                if (_ending != null)
                {
                    return;
                }
                _link = link;
                Interlocked.Increment(ref _socketCount);
                Monitor.PulseAll(_gate);
            }
            try
            {
                while (true)
                {
                    ArraySegment<byte> reply = link.Receive();
                    reader.Begin(reply);
                    ReplyHead head = ReplyHead.Read(reader);
                    reader.Begin(reply);
                    TakeAnswered(head)?.Answer(head, reader);
                }
            }
            catch (SightlineException cause)
            {
                Recover(cause);
            }
        }

        private Exchange TakeAnswered(ReplyHead head)
        {
            if (head.Closing && head.Error != null)
            {
                throw head.Error;
            }
            lock (_gate)
            {
                if (head.Id != _answeredCount + 1 || head.Id > _sentCount)
                {
                    throw new ProtocolException($"{_address} sent a reply to request {head.Id} out of turn");
                }
                _lastFailure = null;
                Exchange answered = _queue.TakeAnswered(++_answeredCount);
                // A token's reply does not count, or a request that kills a daemon would be tried for ever.
                if (answered != null)
                {
                    _hasBeenAnswered = true;
                    _attemptCount = 0;
                }
                return answered;
            }
        }

        private void Recover(SightlineException cause)
        {
            lock (_gate)
            {
                if (!(cause is DeniedException))
                {
                    _queue.Rewind(cause, _answeredCount + 1);
                }
                _lastFailure = cause;
                _link = null;
                _sentCount = _answeredCount = 0;
                if (_attemptCount == 0)
                {
                    _giveUpTime = Alarm.After(_options.ReconnectTime);
                }
                if (_options.ReconnectTime == TimeSpan.Zero || !_hasBeenAnswered)
                {
                    End(cause);
                }
                else if (cause is DeniedException || _queue.IsEmpty || Alarm.Now >= _giveUpTime)
                {
                    _queue.FailAll(cause);
                    _attemptCount = 0;
                }
                _nextAttempt = Math.Min(Alarm.Now + DelayMs(), _giveUpTime);
            }
        }

        /// <summary>Chance keeps the clients of a daemon from all coming back together.</summary>
        private long DelayMs()
        {
            int longest = _attemptCount == 0 ? 0 : FirstDelayMs << Math.Min(_attemptCount, MostDoublings);
            return longest - (long)(RandomNumber() % (ulong)(longest / 2 + 1));
        }
    }
}
