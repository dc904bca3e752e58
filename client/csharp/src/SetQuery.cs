using System;
using System.Collections.Generic;

namespace Sightline
{
    /// <summary>What one operation of a batch does to its viewers' sets.</summary>
    internal sealed class SetQuery
    {
        private readonly Column<ulong> _ids = new Column<ulong>();
        private readonly Column<ulong> _forgotten = new Column<ulong>();
        private readonly Column<SentViewer> _viewers = new Column<SentViewer>();

        // Working memory. The last three have a column for each of the result's lists.
        private readonly Column<uint> _firstEntered = new Column<uint>();
        private readonly Column<uint> _firstLeft = new Column<uint>();
        private readonly List<Column> _entered = new List<Column>();
        private readonly List<Column> _left = new List<Column>();
        private readonly List<Column> _kept = new List<Column>();

        private ViewerSets _owner;
        private ulong _instanceId;
        private bool _userWantsWhole;
        private bool _isWhole;
        private bool _isUnread;

        /// <summary>Whether some viewer had an unread result when it was sent.</summary>
        public bool IsBehind { get; private set; }

        public void Ask(ReadOnlySpan<ulong> ids, ReadOnlySpan<ulong> forgotten, bool whole)
        {
            _ids.Assign(ids);
            _forgotten.Assign(forgotten);
            _userWantsWhole = whole;
        }

        public void Send(ViewerSets owner, KnownInstance instance, Operation operation)
        {
            _owner = owner;
            _viewers.Count = 0;
            IsBehind = false;
            foreach (ulong id in _forgotten.Span)
            {
                instance.Forget(operation, id);
            }
            foreach (ulong id in _ids.Span)
            {
                KnownViewer known = instance.Find(operation, id);
                bool wasCurrent = known.LastRead == known.LastSent;
                IsBehind |= !wasCurrent;
                _viewers.Add(
                    new SentViewer { Known = known, Number = ++known.LastSent, WasCurrent = wasCurrent });
            }
        }

        public void Answer(ulong instanceId, bool wholeSets)
        {
            _instanceId = instanceId;
            _isWhole = wholeSets || _userWantsWhole;
            _isUnread = true;
        }

        /// <summary>Turns the result into the changes since the user last read one.</summary>
        public void ReadOnce(Result result)
        {
            if (!_isUnread)
            {
                return;
            }
            _isUnread = false;
            lock (_owner.Gate)
            {
                for (int item = 0; item < _viewers.Count; item++)
                {
                    ReadViewer(ref _viewers.Items[item], result.IsValid(item));
                }
                result.ReadSets(this);
            }
        }

        public void ReadList<T>(
            int list, Column<uint> firstEntered, Column<T> entered, Column<uint> firstLeft, Column<T> left)
            where T : struct, IComparable<T>
        {
            Column<T> newEntered = At<T>(_entered, list);
            Column<T> newLeft = At<T>(_left, list);
            newEntered.Count = newLeft.Count = _firstEntered.Count = _firstLeft.Count = 0;
            _firstEntered.Add(0);
            _firstLeft.Add(0);
            for (int item = 0; item < _viewers.Count; item++)
            {
                if (_viewers.Items[item].Counts)
                {
                    Column<T> held = At<T>(_viewers.Items[item].Known.Sets, list);
                    ReadOnlySpan<T> given = new Runs<T>(firstEntered, entered, 1)[item];
                    ReadOnlySpan<T> gone = new Runs<T>(firstLeft, left, 1)[item];
                    if (_isWhole)
                    {
                        AppendDifference(given, held.Span, newEntered);
                        AppendDifference(held.Span, given, newLeft);
                        held.Assign(given);
                    }
                    else if (!given.IsEmpty || !gone.IsEmpty)
                    {
                        newEntered.Append(given);
                        newLeft.Append(gone);
                        Column<T> kept = At<T>(_kept, list);
                        kept.Count = 0;
                        AppendDifference(held.Span, gone, kept);
                        AssignUnion(kept.Span, given, held);
                    }
                }
                _firstEntered.Add((uint)newEntered.Count);
                _firstLeft.Add((uint)newLeft.Count);
            }
            if (!_userWantsWhole)
            {
                firstEntered.Assign(_firstEntered.Span);
                entered.Assign(newEntered.Span);
                firstLeft.Assign(_firstLeft.Span);
                left.Assign(newLeft.Span);
            }
        }

        private static Column<T> At<T>(List<Column> columns, int list)
        {
            if (list == columns.Count)
            {
                columns.Add(new Column<T>());
            }
            return (Column<T>)columns[list];
        }

        private static void AppendDifference<T>(ReadOnlySpan<T> all, ReadOnlySpan<T> except, Column<T> to)
            where T : struct, IComparable<T>
        {
            int next = 0;
            foreach (T id in all)
            {
                while (next < except.Length && id.CompareTo(except[next]) > 0)
                {
                    next++;
                }
                if (next == except.Length || id.CompareTo(except[next]) != 0)
                {
                    to.Add(id);
                }
            }
        }

        private static void AssignUnion<T>(ReadOnlySpan<T> first, ReadOnlySpan<T> second, Column<T> to)
            where T : struct, IComparable<T>
        {
            int next = 0;
            to.Count = 0;
            foreach (T id in first)
            {
                for (; next < second.Length && id.CompareTo(second[next]) >= 0; next++)
                {
                    if (id.CompareTo(second[next]) > 0)
                    {
                        to.Add(second[next]);
                    }
                }
                to.Add(id);
            }
            to.Append(second.Slice(next));
        }

        private void ReadViewer(ref SentViewer viewer, bool isValid)
        {
            KnownViewer known = viewer.Known;
            // If the user has read a later result, that had these changes too.
            bool isNews = viewer.Number > known.LastRead;
            viewer.Counts = isNews && isValid;
            if (isNews && known.InstanceId != _instanceId)
            {
                known.InstanceId = _instanceId;
                known.Sets.Clear();
            }
            if (isNews && (isValid || viewer.WasCurrent))
            {
                known.LastRead = viewer.Number;
            }
        }

        private struct SentViewer
        {
            public KnownViewer Known;
            public long Number;
            public bool WasCurrent; // Every earlier result had been read.
            public bool Counts; // The result's lists for it are to be applied.
        }
    }
}
