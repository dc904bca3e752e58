using System;
using System.Net;
using System.Net.Sockets;
using System.Threading;

namespace Sightline
{
    /// <summary>
    /// One socket: bytes out, and frames in. One thread may send while another receives. Both block,
    /// since Mono's asynchronous sockets allocate for each call.
    /// </summary>
    internal sealed class Link : IDisposable
    {
        private const int LeastReadBytes = 16 << 10;

        private readonly Socket _socket;
        private readonly Address _address;
        private readonly int _maxReplyBytes;
        private readonly Column<byte> _received = new Column<byte>();
        private int _takenCount; // Of the received bytes.

        public Link(Address address, TimeSpan connectTimeout, int maxReplyBytes)
        {
            _address = address;
            _maxReplyBytes = maxReplyBytes;
            string reason = "the host has no address";
            try
            {
                foreach (EndPoint each in address.Resolve())
                {
                    _socket = _socket ?? TryConnect(each, connectTimeout, ref reason);
                }
            }
            catch (Exception cause) when (cause is SocketException || cause is ArgumentException)
            {
                reason = cause.Message;
            }
            if (_socket == null)
            {
                throw new DisconnectedException($"cannot connect to {address}: {reason}");
            }
        }

        /// <summary>A failure is left for Receive to find, as the daemon may have said why.</summary>
        public void Send(Column<byte> bytes)
        {
            try
            {
                for (int sent = 0; sent < bytes.Count;)
                {
                    sent += _socket.Send(bytes.Items, sent, bytes.Count - sent, SocketFlags.None);
                }
            }
            catch (Exception cause) when (IsLoss(cause)) { }
        }

        /// <summary>Gives the next message, which is valid until the next call.</summary>
        public ArraySegment<byte> Receive()
        {
            long size = 0;
            for (int i = 0; ; i++)
            {
                if (i == Writer.LengthBytes)
                {
                    throw new ProtocolException($"{_address} sent something that is not a frame");
                }
                int next = Take(1)[0];
                size |= (next & 127L) << (7 * i);
                if (next < 128)
                {
                    break;
                }
            }
            if (size > _maxReplyBytes)
            {
                throw new LimitException(
                    $"a reply of {size} bytes passes the client's MaxReplyBytes, {_maxReplyBytes}");
            }
            return Take((int)size);
        }

        /// <summary>Any thread may call it, and it ends the calls that block.</summary>
        public void Dispose()
        {
            try
            {
                _socket.Shutdown(SocketShutdown.Both);
            }
            catch (Exception cause) when (IsLoss(cause)) { }
            _socket.Dispose();
        }

        private static bool IsLoss(Exception cause) =>
            cause is SocketException || cause is ObjectDisposedException;

        private static Socket TryConnect(EndPoint endPoint, TimeSpan timeout, ref string reason)
        {
            Socket socket = null;
            long deadline = Alarm.After(timeout);
            try
            {
                socket = new Socket(endPoint.AddressFamily, SocketType.Stream, ProtocolType.Unspecified);
                using (new Timer(state => ((Socket)state).Dispose(), socket, timeout, Timeout.InfiniteTimeSpan))
                {
                    socket.Connect(endPoint);
                }
                if (endPoint is IPEndPoint)
                {
                    socket.NoDelay = true;
                }
                return socket;
            }
            catch (Exception cause) when (IsLoss(cause))
            {
                socket?.Dispose();
                reason = Alarm.Now >= deadline ? "it did not answer in time" : cause.Message;
                return null;
            }
        }

        private ArraySegment<byte> Take(int size)
        {
            if (_received.Count - _takenCount < size)
            {
                _received.Assign(_received.Span.Slice(_takenCount));
                _takenCount = 0;
                int count = _received.Extend(Math.Max(size - _received.Count, LeastReadBytes));
                while (count < size)
                {
                    count += ReadSome(count);
                }
                _received.Count = count;
            }
            _takenCount += size;
            return new ArraySegment<byte>(_received.Items, _takenCount - size, size);
        }

        private int ReadSome(int offset)
        {
            string reason = "the daemon closed it";
            try
            {
                byte[] items = _received.Items;
                int size = _socket.Receive(items, offset, items.Length - offset, SocketFlags.None);
                if (size > 0)
                {
                    return size;
                }
            }
            catch (Exception cause) when (IsLoss(cause))
            {
                reason = cause.Message;
            }
            throw new DisconnectedException($"lost the connection to {_address}: {reason}");
        }
    }
}
