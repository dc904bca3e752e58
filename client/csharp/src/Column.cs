using System;

namespace Sightline
{
    internal abstract class Column
    {
        public int Count { get; set; }
    }

    /// <summary>A list that keeps its memory, and that can be seen as a span.</summary>
    internal sealed class Column<T> : Column
    {
        private const int MostItems = 0x7FEFFFFF; // In any array.

        private T[] _items = Array.Empty<T>();

        /// <summary>Only the first <see cref="Column.Count"/> are in use.</summary>
        public T[] Items => _items;

        public ReadOnlySpan<T> Span => new ReadOnlySpan<T>(_items, 0, Count);

        /// <summary>Adds items of any value, and gives the index of the first.</summary>
        public int Extend(int count)
        {
            int start = Count;
            if (start + count > _items.Length)
            {
                // The spare room lets a result that varies from tick to tick settle soon.
                long roomy = (start + count) * 3L / 2 + 16;
                Array.Resize(ref _items, (int)Math.Min(roomy, MostItems));
            }
            Count += count;
            return start;
        }

        public void Add(T item)
        {
            int index = Extend(1);
            _items[index] = item;
        }

        public void Append(ReadOnlySpan<T> items)
        {
            int start = Extend(items.Length);
            items.CopyTo(new Span<T>(_items, start, items.Length));
        }

        public void Assign(ReadOnlySpan<T> items)
        {
            Count = 0;
            Append(items);
        }
    }
}
