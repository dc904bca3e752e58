using System;

namespace Sightline
{
    /// <summary>One operation of a batch. It is valid until the batch is cleared.</summary>
    public readonly struct Pending<T> where T : Result
    {
        private readonly int _index;
        private readonly long _generation;

        internal Pending(Batch batch, int index, long generation)
        {
            Batch = batch;
            _index = index;
            _generation = generation;
        }

        /// <summary>The daemon's answer. It throws if the operation or its request failed.</summary>
        public T Result => (T)Step.TakeResult();

        /// <summary>Why the daemon failed this operation alone, or null.</summary>
        public SightlineException Error => Step.Error;

        internal Batch Batch { get; }

        private Step Step =>
            Batch?.AnsweredStep(_index, _generation)
            ?? throw new InvalidOperationException("the operation does not come from a batch");
    }
}
