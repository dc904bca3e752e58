export { Batch, type Pending } from './batch.js';
export {
  type CallOptions,
  Client,
  type ClientOptions,
  type SendOptions,
  type Target,
} from './client.js';
export { type Column, type Ids, type Numbers, Runs } from './columns.js';
export * from './errors.js';
export * from './generated/types.js';
