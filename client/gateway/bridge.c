#include "bridge.h"

#include "batch.h"
#include "clock.h"
#include "fail.h"
#include "socket.h"

#include <stdlib.h>
#include <string.h>

enum {
    STOP_CHECK_MS = 100
};

static void disconnect(gateway_bridge *self) {
    sl_client_destroy(self->client);
    free(self->token);
    self->client = NULL;
    self->token = NULL;
}

/* A proxy may send several callers' requests over one connection, so the token is compared each
 * time. */
static sl_status connect_with(gateway_bridge *self, const char *token, sl_error *error) {
    if (self->client && strcmp(self->token, token) == 0 &&
        sl_client_advance(self->client, NULL) == SL_OK) {
        return SL_OK;
    }
    disconnect(self);
    self->token = strdup(token);
    if (!self->token) {
        return SL_FAIL_MEMORY(error);
    }
    sl_client_options options = self->options->daemon;
    options.token = *token ? token : NULL;
    options.reconnect_ms = -1; /* The caller learns at once that the daemon is gone. */
    return sl_client_connect(&options, &self->client, error);
}

static sl_status await_reply(gateway_bridge *self, sl_error *error) {
    int timeout_ms = self->options->timeout_ms;
    sl_deadline deadline = sl_deadline_after(timeout_ms);
    while (sl_batch_pending(self->batch)) {
        int left_ms = sl_deadline_left_ms(deadline);
        if (left_ms == 0 || *self->stopping) {
            disconnect(self); /* The daemon then stops its work. */
            return SL_FAIL(error, SL_TIMEOUT, "the daemon did not answer within %d ms", timeout_ms);
        }
        sl_client_wait(self->client, self->batch, left_ms < STOP_CHECK_MS ? left_ms : STOP_CHECK_MS,
                       NULL);
    }
    return sl_batch_outcome(self->batch, error);
}

sl_status gateway_bridge_call(gateway_bridge *bridge, const sl_wire_request *request,
                              const char *token, sl_wire_reply *reply, sl_error *error) {
    SL_TRY(bridge->batch ? SL_OK : sl_batch_create(&bridge->batch, error));
    sl_batch_take_request(bridge->batch, request);
    SL_TRY(connect_with(bridge, token ? token : "", error));
    uint64_t start_ns = sl_now_ns();
    SL_TRY(sl_client_send(bridge->client, bridge->batch, error));
    SL_TRY(await_reply(bridge, error));
    bridge->call_ns = sl_now_ns() - start_ns;
    *reply = *bridge->batch->reply;
    return SL_OK;
}

void gateway_bridge_forget(gateway_bridge *bridge) {
    sl_batch_destroy(bridge->batch);
    bridge->batch = NULL;
    bridge->call_ns = 0;
}

void gateway_bridge_close(gateway_bridge *bridge) {
    gateway_bridge_forget(bridge);
    disconnect(bridge);
}
