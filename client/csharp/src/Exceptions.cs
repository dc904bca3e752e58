using System;

namespace Sightline
{
    /// <summary>
    /// The base of this library's exceptions. One that comes from the daemon has its message.
    /// </summary>
    public abstract class SightlineException : Exception
    {
        private protected SightlineException(string message) : base(message) { }

        internal static SightlineException FromWire(ErrorCode code, string message)
        {
            switch (code)
            {
                case ErrorCode.Invalid: return new InvalidException(message);
                case ErrorCode.NotFound: return new NotFoundException(message);
                case ErrorCode.Limit: return new LimitException(message);
                case ErrorCode.NoMemory: return new NoMemoryException(message);
                case ErrorCode.Timeout: return new TimedOutException(message);
                case ErrorCode.Protocol: return new ProtocolException(message);
                case ErrorCode.Denied: return new DeniedException(message);
                default: return new UnsupportedException(message);
            }
        }
    }

    /// <summary>An argument is wrong.</summary>
    public sealed class InvalidException : SightlineException
    {
        internal InvalidException(string message) : base(message) { }
    }

    /// <summary>The request is well formed, but this daemon's version cannot serve it.</summary>
    public sealed class UnsupportedException : SightlineException
    {
        internal UnsupportedException(string message) : base(message) { }
    }

    /// <summary>A name or index refers to nothing.</summary>
    public sealed class NotFoundException : SightlineException
    {
        internal NotFoundException(string message) : base(message) { }
    }

    /// <summary>A limit was passed. The message names it.</summary>
    public sealed class LimitException : SightlineException
    {
        internal LimitException(string message) : base(message) { }
    }

    /// <summary>The daemon ran out of memory.</summary>
    public sealed class NoMemoryException : SightlineException
    {
        internal NoMemoryException(string message) : base(message) { }
    }

    /// <summary>The token is missing or wrong, or does not allow the operation.</summary>
    public sealed class DeniedException : SightlineException
    {
        internal DeniedException(string message) : base(message) { }
    }

    /// <summary>One side could not decode what the other sent.</summary>
    public sealed class ProtocolException : SightlineException
    {
        internal ProtocolException(string message) : base(message) { }
    }

    /// <summary>The daemon cannot be reached, or the connection ended before the reply.</summary>
    public sealed class DisconnectedException : SightlineException
    {
        internal DisconnectedException(string message) : base(message) { }
    }

    /// <summary>No reply came in time. A change may still take effect.</summary>
    public sealed class TimedOutException : SightlineException
    {
        internal TimedOutException(string message) : base(message) { }
    }
}
