import { ErrorCode } from './generated/types.js';

/** The base of all that follow. One that comes from the daemon has the daemon's message. */
export class SightlineError extends Error {
  override name = this.constructor.name;
}

/** An argument is wrong. */
export class InvalidError extends SightlineError {}

/** The request is well formed, but this version of the daemon cannot serve it. */
export class UnsupportedError extends SightlineError {}

/** A name or index refers to nothing. */
export class NotFoundError extends SightlineError {}

/** A limit was passed. The message names it. */
export class LimitError extends SightlineError {}

/** The daemon ran out of memory. */
export class NoMemoryError extends SightlineError {}

/** The token is missing or wrong, or does not allow the operation. */
export class DeniedError extends SightlineError {}

/** One side could not decode what the other sent. */
export class ProtocolError extends SightlineError {}

/** The daemon cannot be reached, or the connection ended before the reply to a change. */
export class DisconnectedError extends SightlineError {}

/** No reply came in time. A change may still take effect. */
export class TimedOutError extends SightlineError {}

const classes = new Map<number, typeof SightlineError>([
  [ErrorCode.Invalid, InvalidError],
  [ErrorCode.NotFound, NotFoundError],
  [ErrorCode.Limit, LimitError],
  [ErrorCode.NoMemory, NoMemoryError],
  [ErrorCode.Timeout, TimedOutError],
  [ErrorCode.Protocol, ProtocolError],
  [ErrorCode.Denied, DeniedError],
]);

/** @internal */
export function errorFromWire(error: { code: number; message: string }): SightlineError {
  return new (classes.get(error.code) ?? UnsupportedError)(error.message);
}
