using System;
using System.Globalization;
using System.Net;
using System.Net.Sockets;

namespace Sightline
{
    /// <summary>HOST:PORT or unix:PATH.</summary>
    internal sealed class Address
    {
        private const string UnixPrefix = "unix:";

        private readonly string _text;
        private readonly EndPoint _unixSocket;
        private readonly string _host;
        private readonly ushort _port;

        public Address(string text)
        {
            _text = text;
            int colon = text.LastIndexOf(':');
            if (text.StartsWith(UnixPrefix, StringComparison.Ordinal) && text != UnixPrefix)
            {
                _unixSocket = UnixSocket(text.Substring(UnixPrefix.Length));
            }
            else if (colon > 0 && ushort.TryParse(
                text.AsSpan(colon + 1), NumberStyles.None, CultureInfo.InvariantCulture, out _port))
            {
                _host = text.Substring(0, colon).Trim('[', ']');
            }
            else
            {
                throw new InvalidException($"the address must be HOST:PORT or unix:PATH, not '{text}'");
            }
        }

        /// <summary>A host's name is looked up each time, since it may have moved.</summary>
        public EndPoint[] Resolve()
        {
            if (_unixSocket != null)
            {
                return new[] { _unixSocket };
            }
            IPAddress[] hosts = IPAddress.TryParse(_host, out IPAddress literal)
                ? new[] { literal }
                : Dns.GetHostAddresses(_host);
            return Array.ConvertAll(hosts, host => (EndPoint)new IPEndPoint(host, _port));
        }

        public override string ToString() => _text;

        private static UnixDomainSocketEndPoint UnixSocket(string path)
        {
            try
            {
                // An @ stands for Linux's abstract namespace.
                return new UnixDomainSocketEndPoint(path[0] == '@' ? "\0" + path.Substring(1) : path);
            }
            catch (ArgumentOutOfRangeException)
            {
                throw new InvalidException($"the socket's path is too long: {path}");
            }
        }
    }
}
