using System;
using System.Collections.Generic;

namespace Sightline
{
    /// <summary>
    /// Several operations in one request. They take effect in order, and no other request changes the
    /// instance between them. A batch copies its arguments. Keep it and clear it each tick, and it
    /// stops allocating. It is for one thread at a time.
    /// </summary>
    public sealed partial class Batch
    {
        private const int OperationsField = 4; // Of Request.
        private const int ResultsField = 3; // Of Reply.

        private readonly Writer _writer = new Writer();
        private readonly List<Step> _steps = new List<Step>();
        private readonly Dictionary<Operation, Stack<Step>> _spareSteps =
            new Dictionary<Operation, Stack<Step>>();
        private readonly Exchange _exchange;
        private long _generation;
        private int _byteCount; // Of whole operations. More are left by one that was refused.
        private int _operationStart;
        private int _queryStart;
        private bool _hasBeenSent;

        /// <summary>Makes an empty batch.</summary>
        public Batch()
        {
            _exchange = new Exchange(this);
        }

        /// <summary>The number of operations.</summary>
        public int Count => _steps.Count;

        /// <summary>Whether it has been sent, and has neither been answered nor failed.</summary>
        public bool IsPending => _exchange.IsPending;

        /// <summary>Of the world that answered, or 0. When it changes, so may indices.</summary>
        public ulong WorldHash { get; private set; }

        /// <summary>Of the instance that answered, or 0. It is new for each instance.</summary>
        public ulong InstanceId { get; private set; }

        /// <summary>Removes the operations and their results, and keeps the memory.</summary>
        public void Clear()
        {
            RequireIdle();
            // In reverse, so that the same tick again gets the same steps, with their sizes.
            for (int i = _steps.Count - 1; i >= 0; i--)
            {
                _spareSteps[_steps[i].Operation].Push(_steps[i]);
            }
            _steps.Clear();
            _generation++;
            _byteCount = 0;
            ForgetReply();
        }

        /// <summary>Blocks while the batch is pending, and throws if it has failed.</summary>
        /// <param name="check">Also throw the first error among the operations.</param>
        public void Wait(bool check = true)
        {
            _exchange.Wait();
            ThrowIfFailed(check);
        }

        internal void ThrowIfFailed(bool check)
        {
            if (!_hasBeenSent || IsPending)
            {
                throw new InvalidOperationException("the batch has not been answered");
            }
            Exception failure = FirstFailure(check);
            if (failure != null)
            {
                throw failure;
            }
        }

        internal Exception FirstFailure(bool check)
        {
            Exception failure = _exchange.Failure;
            for (int i = 0; check && failure == null && i < _steps.Count; i++)
            {
                failure = _steps[i].Error;
            }
            return failure;
        }

        internal Step AnsweredStep(int index, long generation)
        {
            if (generation != _generation)
            {
                throw new InvalidOperationException("the operation's batch has been cleared");
            }
            ThrowIfFailed(check: false);
            return _steps[index];
        }

        /// <summary>Makes the request. Call it under the sets' lock, in the order of sending.</summary>
        internal Exchange Prepare(Client client, ViewerSets sets)
        {
            RequireIdle();
            ForgetReply();
            var request = new Request
            {
                Operations = new ArraySegment<byte>(_writer.Bytes.Items, 0, _byteCount),
                OnlyReads = true,
            };
            foreach (Step step in _steps)
            {
                sets.Send(client.Instance ?? "", step);
                request.OnlyReads &= step.Operation.OnlyReads;
                request.HasViewers |= step.Sets != null;
                request.WholeSets |= step.Sets?.IsBehind ?? false;
                // Naming a world that is not there would fail the operations about the daemon.
                if (!step.Operation.IsAboutTheDaemon)
                {
                    request.World = client.World;
                    request.Instance = client.Instance;
                }
            }
            _hasBeenSent = true;
            _exchange.Begin(client, request);
            return _exchange;
        }

        internal void ReadResults(ReplyHead head, Reader reader, bool wholeSets)
        {
            if (head.ResultCount != _steps.Count)
            {
                throw new ProtocolException(
                    $"{_steps.Count} operations got {head.ResultCount} results");
            }
            for (int index = 0; reader.Next();)
            {
                if (reader.Number == ResultsField)
                {
                    _steps[index].Sets?.Answer(head.InstanceId, wholeSets);
                    _steps[index++].Read(reader);
                }
                else
                {
                    reader.Skip();
                }
            }
            WorldHash = head.WorldHash;
            InstanceId = head.InstanceId;
        }

        private void RequireIdle()
        {
            if (IsPending)
            {
                throw new InvalidOperationException("the batch is pending");
            }
        }

        private void ForgetReply()
        {
            _hasBeenSent = false;
            WorldHash = InstanceId = 0;
        }

        // Each generated method writes its query's fields between these two.

        private void Begin(Operation operation)
        {
            RequireIdle();
            _writer.Bytes.Count = _byteCount;
            _operationStart = _writer.Open(OperationsField);
            _queryStart = _writer.Open(operation.Number);
        }

        private Pending<T> End<T>(
            Operation operation,
            ReadOnlySpan<ulong> viewers = default,
            ReadOnlySpan<ulong> forgotten = default,
            bool whole = false) where T : Result, new()
        {
            _writer.Close(_queryStart);
            _writer.Close(_operationStart);
            _byteCount = _writer.Bytes.Count;
            if (!_spareSteps.TryGetValue(operation, out Stack<Step> spare))
            {
                _spareSteps[operation] = spare = new Stack<Step>();
            }
            Step step = spare.Count > 0 ? spare.Pop() : new Step(operation, new T());
            step.Sets?.Ask(viewers, forgotten, whole);
            _steps.Add(step);
            ForgetReply();
            return new Pending<T>(this, _steps.Count - 1, _generation);
        }
    }
}
