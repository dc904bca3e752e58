/* Passes the page's questions to the daemon, one operation at a time. It changes nothing there. */
#ifndef VIEWER_BRIDGE_H
#define VIEWER_BRIDGE_H

#include "arena.h"
#include "buffer.h"

#include <sightline/client.h>

enum {
    VIEWER_QUESTION_BYTES = 1 << 20
};

/* Set the first two fields, and leave the rest zero. */
typedef struct viewer_bridge {
    sl_client_options daemon;
    int timeout_ms;
    sl_client *client; /* NULL while there is no connection. */
    sl_batch *batch;
    sl_arena arena;
} viewer_bridge;

/* The question is JSON: {"world", "instance", "operation", "query"}, where the first two may be
 * left out. The answer is the result's columns, then JSON from `json_offset` on: {"result", "hash",
 * "microseconds"}. json.h has the form of both messages. */
sl_status viewer_bridge_ask(viewer_bridge *bridge, const sl_buffer *question, sl_buffer *answer,
                            size_t *json_offset, sl_error *error);

void viewer_bridge_free(viewer_bridge *bridge);

#endif
