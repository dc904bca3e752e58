using System;

namespace Sightline
{
    /// <summary>A list for each item. The lists lie end to end in <see cref="Values"/>.</summary>
    public readonly struct Runs<T>
    {
        private readonly Column<uint> _firsts;
        private readonly Column<T> _values;

        internal Runs(Column<uint> firsts, Column<T> values, int width)
        {
            _firsts = firsts;
            _values = values;
            Width = width;
        }

        /// <summary>The number of items.</summary>
        public int Count => Math.Max(_firsts.Count - 1, 0);

        /// <summary>The values in an entry, such as 3 for a point.</summary>
        public int Width { get; }

        /// <summary>Item i has the entries from Firsts[i] up to Firsts[i + 1].</summary>
        public ReadOnlySpan<uint> Firsts => _firsts.Span;

        /// <summary>Those of all items.</summary>
        public ReadOnlySpan<T> Values => _values.Span;

        /// <summary>One item's list. It is no span, so an async method may loop over it.</summary>
        public ArraySegment<T> this[int item]
        {
            get
            {
                if (item < 0 || item >= Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(item), $"there are {Count} items");
                }
                // A column that was not asked for is empty, though its offsets are not.
                int first = Math.Min((int)_firsts.Items[item] * Width, _values.Count);
                int end = Math.Min((int)_firsts.Items[item + 1] * Width, _values.Count);
                return new ArraySegment<T>(_values.Items, first, end - first);
            }
        }
    }
}
