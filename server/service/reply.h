/* Writing a reply in parts, since each result must be encoded before the next query reuses its
 * memory. All that the daemon sends passes through here, and leaves as valid UTF-8. */
#ifndef SL_REPLY_H
#define SL_REPLY_H

#include "message.h"

typedef struct sl_reply {
    sl_buffer *output;
    size_t size_before;
    size_t limit_bytes;
} sl_reply;

/* Those that return bool fail only when memory ran out. The reply must then be abandoned. An
 * arena is for sanitized text. */

bool sl_reply_begin(sl_reply *reply, sl_buffer *output, size_t limit_bytes);

/* Adds the result of an operation of that kind, or nothing if it would pass the limit. */
sl_status sl_reply_add_result(sl_reply *reply, unsigned kind, ProtobufCMessage *result,
                              sl_arena *arena, sl_error *error);

/* The failure of a result that passes the limit. */
sl_status sl_reply_refuse_size(size_t limit_bytes, sl_error *error);

/* Adds an operation's failure, even past the limit: messages are short and operations counted. */
bool sl_reply_add_failure(sl_reply *reply, const sl_error *cause, sl_arena *arena);

/* Adds its own fields and completes the frame. `cause` is NULL, or why it has no results. */
bool sl_reply_end(sl_reply *reply, sl_wire_reply fields, const sl_error *cause, sl_arena *arena);

/* Moves the unfinished reply to an empty buffer, so that what came before it can be sent. If this
 * fails, the reply is as it was. */
bool sl_reply_move(sl_reply *reply, sl_buffer *store);

size_t sl_reply_bytes(const sl_reply *reply);

/* Takes its results away. */
void sl_reply_restart(sl_reply *reply);

void sl_reply_abandon(sl_reply *reply);

#endif
