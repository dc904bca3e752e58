using System;
using System.Collections.Generic;

namespace Sightline
{
    /// <summary>
    /// The requests that wait for replies, oldest first. The rules are under "Losing the connection" in
    /// docs/connections.md. Its connection's lock guards it.
    /// </summary>
    internal sealed class RequestQueue
    {
        public const int MostAbandonedBytes = 32 << 20;

        private const int OverheadBytes = 512; // Roughly what a copy takes besides its operations.

        private readonly LinkedList<Exchange> _exchanges = new LinkedList<Exchange>();
        private LinkedListNode<Exchange> _firstUnsent;
        private long _abandonedBytes;

        public bool IsEmpty => _exchanges.Count == 0;

        public bool HasUnsent => _firstUnsent != null;

        public bool HasRoomFor(Request request) =>
            request.OnlyReads || _abandonedBytes < MostAbandonedBytes;

        public void Add(Exchange exchange)
        {
            _exchanges.AddLast(exchange.Node);
            _firstUnsent = _firstUnsent ?? exchange.Node;
        }

        public Request TakeUnsent(ulong id)
        {
            Exchange exchange = _firstUnsent.Value;
            _firstUnsent = _firstUnsent.Next;
            exchange.Id = id;
            if (exchange.IsCopy)
            {
                Remove(exchange);
            }
            return exchange.Request;
        }

        /// <summary>Null if nobody waits for that reply.</summary>
        public Exchange TakeAnswered(ulong id)
        {
            Exchange oldest = _exchanges.First?.Value;
            if (oldest?.Id != id)
            {
                return null;
            }
            Remove(oldest);
            return oldest;
        }

        /// <summary>A read that has yet to be sent never is. A change still is, from a copy.</summary>
        public void Abandon(Exchange exchange, Exception reason)
        {
            if (exchange.Node.List != _exchanges)
            {
                return;
            }
            if (exchange.Id == 0 && !exchange.Request.OnlyReads)
            {
                Exchange copy = exchange.Copy();
                _exchanges.AddAfter(exchange.Node, copy.Node);
                _abandonedBytes += BytesOf(copy);
            }
            Fail(exchange, reason);
        }

        /// <summary>Abandons those that are late, and gives the next deadline.</summary>
        public long Expire(Func<Exchange, Exception> reason)
        {
            long now = Alarm.Now;
            long earliest = Alarm.Never;
            for (LinkedListNode<Exchange> node = _exchanges.First, next; node != null; node = next)
            {
                next = node.Next;
                if (node.Value.Deadline <= now)
                {
                    Abandon(node.Value, reason(node.Value));
                }
                else
                {
                    earliest = Math.Min(earliest, node.Value.Deadline);
                }
            }
            return earliest;
        }

        /// <summary>After a socket's loss, keeps what is safe to send again and fails the rest.</summary>
        public void Rewind(SightlineException cause, ulong awaitedId)
        {
            bool isRefusal = !(cause is DisconnectedException || cause is TimedOutException);
            for (LinkedListNode<Exchange> node = _exchanges.First, next; node != _firstUnsent; node = next)
            {
                next = node.Next;
                Exchange exchange = node.Value;
                if (isRefusal && exchange.Id == awaitedId)
                {
                    Fail(exchange, cause); // It would end the next connection too.
                }
                else if (exchange.Request.OnlyReads)
                {
                    exchange.Id = 0;
                }
                else
                {
                    Fail(exchange, new DisconnectedException(
                        $"{cause.Message}; the batch may or may not have taken effect"));
                }
            }
            _firstUnsent = _exchanges.First;
        }

        public void FailAll(Exception cause)
        {
            while (!IsEmpty)
            {
                Fail(_exchanges.First.Value, cause);
            }
        }

        private static long BytesOf(Exchange exchange) =>
            exchange.IsCopy ? OverheadBytes + exchange.Request.Operations.Count : 0;

        private void Fail(Exchange exchange, Exception cause)
        {
            Remove(exchange);
            exchange.End(cause);
        }

        private void Remove(Exchange exchange)
        {
            if (_firstUnsent == exchange.Node)
            {
                _firstUnsent = _firstUnsent.Next;
            }
            _exchanges.Remove(exchange.Node);
            _abandonedBytes -= BytesOf(exchange);
        }
    }
}
