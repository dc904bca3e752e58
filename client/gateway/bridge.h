/* One caller's connection to the daemon. */
#ifndef GATEWAY_BRIDGE_H
#define GATEWAY_BRIDGE_H

#include "server.h"

#include <stdatomic.h>

/* Set the first two fields, and leave the rest zero. */
typedef struct gateway_bridge {
    const gateway_options *options;
    const atomic_bool *stopping; /* Ends a wait. */
    sl_client *client;           /* NULL while there is no connection. */
    char *token;                 /* That the connection has shown, or NULL. */
    sl_batch *batch;
    uint64_t call_ns; /* Of the last round trip. */
} gateway_bridge;

/* Fails if the request as a whole does. The reply lasts until gateway_bridge_forget. `token` may be
 * NULL. */
sl_status gateway_bridge_call(gateway_bridge *bridge, const sl_wire_request *request,
                              const char *token, sl_wire_reply *reply, sl_error *error);

/* Frees the last request and reply. */
void gateway_bridge_forget(gateway_bridge *bridge);

void gateway_bridge_close(gateway_bridge *bridge);

#endif
