"""The exceptions. One that comes from the daemon has the daemon's message as its text."""


class Error(Exception):
    """The base of all that follow."""


class InvalidError(Error, ValueError):
    """An argument is wrong."""


class UnsupportedError(Error):
    """The request is well formed, but this version of the daemon cannot serve it."""


class NotFoundError(Error, LookupError):
    """A name or index refers to nothing."""


class LimitError(Error):
    """A limit was passed. The message names it."""


class NoMemoryError(Error):
    """The daemon ran out of memory."""


class DeniedError(Error):
    """The token is missing or wrong, or does not allow the operation."""


class ProtocolError(Error):
    """One side could not decode what the other sent. The connection has ended."""


class DisconnectedError(Error, ConnectionError):
    """The daemon cannot be reached, or the connection ended before the reply."""


class TimedOutError(Error, TimeoutError):
    """No reply came in time. The request may still take effect."""
