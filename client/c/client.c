/* The client's public calls: connecting, sending and waiting. */
#include "clock.h"
#include "fail.h"
#include "link.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum {
    DEFAULT_CONNECT_TIMEOUT_MS = 5000,
    DEFAULT_RECONNECT_MS = 5000,
    DEFAULT_REPLY_BYTES = 256 << 20,
    ABANDONED_BYTES = 32 << 20,
    WAKING_NS = 30000,
    LONGEST_SPUN_WAIT_NS = 10 * WAKING_NS,
};

bool sl_client_connected(const sl_client *client) {
    return client->state == SL_LINK_UP;
}

uint64_t sl_client_connection_count(const sl_client *client) {
    return client->socket_count;
}

int sl_client_descriptor(const sl_client *client) {
    return client->descriptor;
}

unsigned sl_client_events(const sl_client *client) {
    if (client->state == SL_LINK_UP) {
        return SL_EVENT_READ | (sl_buffer_size(&client->unsent) > 0 ? SL_EVENT_WRITE : 0U);
    }
    return client->state == SL_LINK_CONNECTING ? SL_EVENT_WRITE : 0;
}

static bool is_reconnecting(const sl_client *client) {
    return client->state == SL_LINK_CONNECTING || client->state == SL_LINK_BACKING_OFF;
}

int sl_client_timeout_ms(const sl_client *client) {
    return is_reconnecting(client) ? sl_deadline_left_ms(client->next_step) : SL_FOREVER;
}

unsigned sl_batch_changes(const sl_batch *batch) {
    return batch->reply ? batch->changes : 0;
}

static sl_status link_outcome(const sl_client *client, sl_error *error) {
    return client->state == SL_LINK_DOWN
               ? SL_FAIL(error, client->failure.status, "%s", client->failure.message)
               : SL_OK;
}

/* Waits for something to do, and does it. Reading stops once the batch, if any, is answered. */
static void pump(sl_client *client, const sl_batch *batch, sl_deadline deadline) {
    /* A blocking read saves a call of poll, but its time-out is only as fine as the kernel's tick.
     * So poll is used close to the deadline.
     */
    if (sl_client_events(client) == SL_EVENT_READ &&
        deadline > sl_deadline_after(2 * SL_READ_WAIT_MS)) {
        sl_link_await(client);
        sl_link_reconnect(client);
        return;
    }
    /* Reading while writing keeps a daemon that has stopped reading from deadlocking us. */
    unsigned wanted = sl_client_events(client);
    short mask =
        (short)((wanted & SL_EVENT_READ ? POLLIN : 0) | (wanted & SL_EVENT_WRITE ? POLLOUT : 0));
    bool step_is_first = is_reconnecting(client) && client->next_step < deadline;
    int events =
        sl_socket_wait(client->descriptor, mask, step_is_first ? client->next_step : deadline);
    if (events < 0) {
        sl_socket_fail("cannot wait for", client->address, errno, &client->failure);
    }
    if (events > 0 && client->state == SL_LINK_UP) {
        while ((events & ~POLLOUT) && sl_link_receive(client) && batch && sl_batch_pending(batch)) {
        }
        sl_link_flush(client);
    }
    sl_link_reconnect(client);
}

/* Waits for the reply to the token, so that connecting fails if it is wrong. */
static sl_status await_token_reply(sl_client *client, sl_deadline deadline, sl_error *error) {
    sl_link_start(client);
    sl_link_reconnect(client);
    while (client->answered_count < client->sent_count) {
        if (sl_deadline_left_ms(deadline) == 0) {
            return SL_FAIL(error, SL_TIMEOUT, "%s did not answer the token in time",
                           client->address);
        }
        pump(client, NULL, deadline);
    }
    return link_outcome(client, error);
}

static const char *choose_address(const char *given) {
    const char *from_environment = getenv("SIGHTLINE_SERVER");
    return given                                   ? given
           : from_environment && *from_environment ? from_environment
                                                   : SL_DEFAULT_ADDRESS;
}

static sl_status open_client(sl_client *client, const sl_client_options *options, sl_error *error) {
    sl_wire_request greeting = SIGHTLINE__V1__REQUEST__INIT;
    greeting.token = sl_text_to_wire(options->token);
    client->address = strdup(choose_address(options->address));
    client->viewer_sets = sl_viewer_sets_create();
    while (client->id == 0 && getrandom(&client->id, sizeof client->id, 0) > 0) {
    }
    if (!client->address || !client->viewer_sets ||
        sl_message_append(&client->greeting, &greeting.base, SIZE_MAX) != SL_OK) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_address_resolve(client->address, &client->addresses, error));
    sl_deadline deadline = sl_deadline_after(client->connect_timeout_ms);
    SL_TRY(sl_socket_connect(client->address, &client->addresses, deadline, &client->descriptor,
                             error));
    client->socket_count = 1;
    return await_token_reply(client, deadline, error);
}

sl_status sl_client_connect(const sl_client_options *options, sl_client **client, sl_error *error) {
    sl_client_options chosen = options ? *options : (sl_client_options){0};
    *client = malloc(sizeof **client);
    if (!*client) {
        return SL_FAIL_MEMORY(error);
    }
    **client = (sl_client){
        .reply_bytes = chosen.reply_bytes ? chosen.reply_bytes : DEFAULT_REPLY_BYTES,
        .connect_timeout_ms =
            chosen.connect_timeout_ms ? chosen.connect_timeout_ms : DEFAULT_CONNECT_TIMEOUT_MS,
        .reconnect_ms = chosen.reconnect_ms ? chosen.reconnect_ms : DEFAULT_RECONNECT_MS,
        .descriptor = -1,
    };
    TAILQ_INIT(&(*client)->pending.batches);
    sl_status status = open_client(*client, &chosen, error);
    if (status != SL_OK) {
        sl_client_destroy(*client);
        *client = NULL;
    }
    return status;
}

void sl_client_destroy(sl_client *client) {
    if (client) {
        sl_error_set(&client->failure, SL_IO, "the client was destroyed before the reply came");
        sl_link_give_up(client);
        sl_buffer_free(&client->greeting);
        sl_version_cache_free(&client->versions);
        sl_viewer_sets_release(client->viewer_sets);
        sl_buffer_free(&client->unsent);
        sl_buffer_free(&client->received);
        sl_arena_free(&client->dropped);
        free(client->address);
        free(client);
    }
}

static sl_status prepare(sl_client *client, sl_batch *batch, sl_error *error) {
    if (batch->build_error.status != SL_OK) {
        *error = batch->build_error;
        return error->status;
    }
    const sl_batch_queue *pending = &client->pending;
    if (batch->changes_state && pending->copy_bytes >= ABANDONED_BYTES) {
        sl_client_advance(client, NULL);
    }
    if (batch->changes_state && pending->copy_bytes >= ABANDONED_BYTES) {
        return SL_FAIL(error, SL_LIMIT,
                       "%.100s is behind: the changes that timed out unsent have reached their "
                       "limit, %d bytes",
                       client->address, ABANDONED_BYTES);
    }
    const char *instance =
        sl_buffer_size(&batch->instance) ? (const char *)sl_buffer_front(&batch->instance) : "";
    return sl_set_steps_send(&batch->set_steps, client->viewer_sets, instance)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

sl_status sl_client_send(sl_client *client, sl_batch *batch, sl_error *error) {
    if (sl_batch_pending(batch)) {
        return SL_FAIL(error, SL_INVALID, "the batch is already pending");
    }
    if (prepare(client, batch, &batch->failure) != SL_OK) {
        batch->reply = NULL;
        return sl_batch_outcome(batch, error);
    }
    if (TAILQ_EMPTY(&client->pending.batches) && client->attempt_count > 0) {
        client->reconnect_deadline = sl_deadline_after(client->reconnect_ms);
    }
    client->is_back_to_back = sl_now_ns() - client->answered_ns < SL_BACK_TO_BACK_NS;
    sl_batch_enqueue(batch, &client->pending);
    if (client->state == SL_LINK_UP) {
        sl_link_flush(client);
    }
    sl_link_reconnect(client);
    return sl_batch_pending(batch) ? SL_OK : sl_batch_outcome(batch, error);
}

sl_status sl_client_advance(sl_client *client, sl_error *error) {
    if (client->state == SL_LINK_UP) {
        sl_link_flush(client);
        while (sl_link_receive(client)) {
        }
    }
    sl_link_reconnect(client);
    return link_outcome(client, error);
}

static sl_status time_out(const sl_client *client, int timeout_ms, sl_error *error) {
    bool is_lost = client->state == SL_LINK_BACKING_OFF;
    return SL_FAIL(error, SL_TIMEOUT, "%.100s did not answer within %d ms%s%.300s", client->address,
                   timeout_ms, is_lost ? "; " : "", is_lost ? client->failure.message : "");
}

/* For up to twice as long as the last reply took. */
static void spin(sl_client *client, const sl_batch *batch, uint64_t now_ns) {
    if (!client->is_back_to_back || client->waited_ns > LONGEST_SPUN_WAIT_NS ||
        sl_client_events(client) != SL_EVENT_READ || !sl_spinner_allows(&client->spinner)) {
        return;
    }
    uint64_t end_ns = now_ns + 2 * client->waited_ns + WAKING_NS;
    unsigned looks = 0;
    for (; sl_batch_pending(batch) && client->failure.status == SL_OK && now_ns < end_ns; looks++) {
        sl_link_receive(client);
        now_ns = sl_now_ns();
    }
    sl_spinner_report(&client->spinner, looks, now_ns < end_ns);
    sl_link_reconnect(client);
}

sl_status sl_client_wait(sl_client *client, sl_batch *batch, int timeout_ms, sl_error *error) {
    if (sl_batch_pending(batch) && batch->queue != &client->pending) {
        return SL_FAIL(error, SL_INVALID, "the batch is pending on another client");
    }
    sl_deadline deadline = sl_deadline_after(timeout_ms);
    if (!sl_batch_pending(batch)) {
        return sl_batch_outcome(batch, error);
    }
    uint64_t start_ns = sl_now_ns();
    if (timeout_ms != 0) {
        spin(client, batch, start_ns);
    }
    while (sl_batch_pending(batch)) {
        /* The host's name may now have another address. Looking it up can block, so only a caller
         * who waits does. */
        if (client->state == SL_LINK_BACKING_OFF && client->attempt_count > 0 &&
            sl_deadline_left_ms(deadline) != 0 && client->next_step <= deadline) {
            sl_address_resolve(client->address, &client->addresses, NULL);
        }
        pump(client, batch, deadline);
        if (sl_batch_pending(batch) && sl_deadline_left_ms(deadline) == 0) {
            return time_out(client, timeout_ms, error);
        }
    }
    client->answered_ns = sl_now_ns();
    client->waited_ns = client->answered_ns - start_ns;
    return sl_batch_outcome(batch, error);
}

sl_status sl_client_call(sl_client *client, sl_batch *batch, int timeout_ms, sl_error *error) {
    SL_TRY(sl_client_send(client, batch, error));
    sl_error failure;
    sl_status status = sl_client_wait(client, batch, timeout_ms, &failure);
    if (status == SL_OK) {
        return SL_OK;
    }
    sl_batch_abandon(batch);
    batch->failure = failure;
    return sl_batch_outcome(batch, error);
}
