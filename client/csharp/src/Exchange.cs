using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using System.Threading.Tasks.Sources;

namespace Sightline
{
    /// <summary>
    /// A batch's sending, which can be polled, waited for or awaited. Each batch has one and reuses it.
    /// </summary>
    internal sealed class Exchange : IValueTaskSource
    {
        private readonly object _gate = new object();
        private readonly Batch _batch;
        private ManualResetValueTaskSourceCore<bool> _awaiter;
        private CancellationTokenRegistration _registration;
        private CancellationToken _cancellationToken;
        private Client _client;
        private bool _isPending;
        private bool _check;

        public Exchange(Batch batch)
        {
            _batch = batch;
            // The user's code must not hold up the thread that reads the socket.
            _awaiter.RunContinuationsAsynchronously = true;
            Node = new LinkedListNode<Exchange>(this);
        }

        /// <summary>Its place in a connection's queue.</summary>
        public LinkedListNode<Exchange> Node { get; }

        public Request Request { get; private set; }

        /// <summary>On the present socket, or 0 until it is written there.</summary>
        public ulong Id { get; set; }

        /// <summary>By <see cref="Alarm.Now"/>.</summary>
        public long Deadline { get; private set; } = Alarm.Never;

        public TimeSpan Timeout => _client.Timeout;

        /// <summary>It stands in for a change that nobody waits for any more.</summary>
        public bool IsCopy => _batch == null;

        /// <summary>Why the whole request failed, or null.</summary>
        public Exception Failure { get; private set; }

        public bool IsPending
        {
            get
            {
                lock (_gate)
                {
                    return _isPending;
                }
            }
        }

        public void Begin(Client client, Request request)
        {
            lock (_gate)
            {
                _awaiter.Reset();
                _isPending = true;
                _client = client;
                Request = request;
                Id = 0;
                Deadline = Alarm.After(client.Timeout);
                Failure = null;
            }
        }

        public Exchange Copy()
        {
            Request request = Request;
            request.Operations = request.Operations.ToArray();
            return new Exchange(null) { Request = request };
        }

        public void Answer(ReplyHead head, Reader reply)
        {
            SightlineException failure = head.Error;
            try
            {
                if (failure == null)
                {
                    _batch.ReadResults(head, reply, Request.WholeSets);
                    _client.NoteWorldHash(head.WorldHash);
                }
            }
            catch (ProtocolException cause)
            {
                failure = cause;
            }
            End(failure);
        }

        public void End(Exception failure)
        {
            lock (_gate)
            {
                Failure = failure;
                _isPending = false;
                _awaiter.SetResult(true);
                Monitor.PulseAll(_gate);
            }
        }

        public void Wait()
        {
            lock (_gate)
            {
                while (_isPending)
                {
                    Monitor.Wait(_gate);
                }
            }
        }

        public ValueTask WaitAsync(bool check, CancellationToken cancellationToken)
        {
            _check = check;
            _cancellationToken = cancellationToken;
            _registration = cancellationToken.Register(state => ((Exchange)state).Cancel(), this);
            return new ValueTask(this, _awaiter.Version);
        }

        ValueTaskSourceStatus IValueTaskSource.GetStatus(short token)
        {
            ValueTaskSourceStatus status = _awaiter.GetStatus(token);
            // A failure is not stored in the awaiter, but thrown by GetResult.
            return status == ValueTaskSourceStatus.Pending ? status
                : Failure is OperationCanceledException ? ValueTaskSourceStatus.Canceled
                : _batch.FirstFailure(_check) != null ? ValueTaskSourceStatus.Faulted
                : status;
        }

        void IValueTaskSource.OnCompleted(
            Action<object> continuation, object state, short token, ValueTaskSourceOnCompletedFlags flags) =>
            _awaiter.OnCompleted(continuation, state, token, flags);

        void IValueTaskSource.GetResult(short token)
        {
            _awaiter.GetResult(token);
            _registration.Dispose();
            _batch.ThrowIfFailed(_check);
        }

        private void Cancel() =>
            _client.Connection.Abandon(this, new OperationCanceledException(_cancellationToken));
    }
}
