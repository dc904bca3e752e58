#include "channel.h"

#include "address.h"
#include "ops/log.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    /* Buffers grow with the bytes that arrive, never with the length that a frame claims. */
    SMALL_READ_BYTES = 2 << 10,
    LARGE_READ_BYTES = 64 << 10,
    /* The most that one system call moves, so that it takes about a turn. */
    CONTENDED_TRANSFER_BYTES = 64 << 10,
    TRANSFER_BYTES = 1 << 20,
};

/* Closing. */

void sl_channel_enter(sl_channel *self, sl_channel_state state) {
    self->state = state;
    self->state_ms = sl_channel_now_ms(self);
    self->step = SL_STEP_CLOSE;
    sl_session_destroy(self->session);
    self->session = NULL;
    sl_channel_return_room(self);
    sl_turns_forget_waking(&self->base);
    sl_buffer_free(&self->input);
}

void sl_connections_uncount(sl_connections *owner) {
    owner->count--;
    owner->host->metrics->connections--;
}

static void on_timer_closed(uv_handle_t *handle) {
    sl_channel *self = handle->data;
    LIST_REMOVE(&self->base, in_all);
    free(self);
}

static void on_poll_closed(uv_handle_t *handle) {
    sl_channel *self = handle->data;
    uv_close((uv_handle_t *)&self->timer, on_timer_closed);
}

void sl_channel_close(sl_channel *self) {
    if (self->state != SL_CLOSED) {
        sl_channel_enter(self, SL_CLOSED);
        sl_buffer_free(&self->output);
        sl_channel_count_memory(self);
        sl_turns_dequeue(&self->base);
        uv_timer_stop(&self->timer);
        uv_close((uv_handle_t *)&self->poll, on_poll_closed);
        sl_connections_uncount(self->base.owner);
        close(self->descriptor);
    }
}

void sl_channel_report_closing(sl_channel *self, const sl_error *cause) {
    sl_address peer = {.size = sizeof peer.local};
    char text[SL_ADDRESS_TEXT_BYTES] = "a client";
    if (getpeername(self->descriptor, &peer.any, &peer.size) == 0 &&
        peer.any.sa_family != AF_UNIX) {
        sl_address_format(&peer, text);
    }
    /* A proxy's health check may well be a request with no token. */
    bool is_routine = cause->status == SL_DENIED && sl_session_is_anonymous(self->session);
    sl_log_sparingly(is_routine ? SL_LOG_DEBUG : SL_LOG_WARNING,
                     "closing the connection from %s: %s", text, cause->message);
    sl_count(&self->base.owner->counters->errors[cause->status], 1);
}

void sl_channel_refuse(sl_channel *self, const sl_error *cause) {
    sl_channel_report_closing(self, cause);
    sl_channel_enter(self, SL_FLUSHING);
    sl_service_write_closing(cause, &self->output);
}

/* Reading and writing. */

static size_t transfer_bytes(const sl_channel *self, size_t wanted) {
    size_t most = sl_turns_are_contended(&self->base) ? CONTENDED_TRANSFER_BYTES : TRANSFER_BYTES;
    return wanted < most ? wanted : most;
}

static void note_end_of_input(sl_channel *self, ssize_t size) {
    if (size == 0) {
        self->client_finished = true;
        self->bytes_to_accept = 0;
    } else if (size < 0 && errno != EAGAIN) {
        sl_channel_close(self);
    }
}

void sl_channel_discard_input(sl_channel *self) {
    uint8_t bytes[LARGE_READ_BYTES];
    note_end_of_input(self, recv(self->descriptor, bytes, sizeof bytes, 0));
}

void sl_channel_receive(sl_channel *self) {
    sl_buffer *input = &self->input;
    bool reads_much =
        self->read_was_full &&
        (self->has_room || sl_budget_allows(self->base.owner->host->budget, 2 * LARGE_READ_BYTES));
    if (!sl_buffer_reserve(input, reads_much ? LARGE_READ_BYTES : SMALL_READ_BYTES)) {
        sl_channel_refuse(self, &(sl_error){SL_NO_MEMORY, "out of memory"});
        return;
    }
    size_t room = transfer_bytes(self, input->capacity - input->end);
    room = room < self->bytes_to_accept ? room : self->bytes_to_accept;
    ssize_t size = recv(self->descriptor, input->block + input->end, room, 0);
    if (size <= 0) {
        note_end_of_input(self, size);
        return;
    }
    if (sl_buffer_size(input) == 0) {
        self->request_ms = sl_channel_now_ms(self);
    }
    self->received_ms = sl_channel_now_ms(self);
    input->end += (size_t)size;
    self->read_was_full = (size_t)size == room;
    self->bytes_to_accept -= self->bytes_to_accept == SL_UNLIMITED ? 0 : (size_t)size;
    sl_count(&self->base.owner->counters->received_bytes, (uint64_t)size);
}

void sl_channel_flush(sl_channel *self) {
    if (self->socket_is_full) {
        return;
    }
    if (self->owes_padding && !sl_channel_pad_reply(self)) {
        sl_channel_close(self);
        return;
    }
    size_t size = transfer_bytes(self, sl_buffer_size(&self->output));
    self->sent_ms = sl_channel_now_ms(self);
    /* Nothing is read while replies are backed up, so that time does not count against the frame
     * time-out. */
    self->request_ms = sl_channel_is_backed_up(self) ? self->sent_ms : self->request_ms;
    ssize_t sent =
        size ? send(self->descriptor, sl_buffer_front(&self->output), size, MSG_NOSIGNAL) : 0;
    if (sent < 0 && errno != EAGAIN) {
        sl_channel_close(self);
        return;
    }
    if (sent > 0) {
        sl_buffer_consume(&self->output, (size_t)sent);
        sl_count(&self->base.owner->counters->sent_bytes, (uint64_t)sent);
    }
    self->socket_is_full = sl_buffer_size(&self->output) > 0;
}

void sl_connection_abort(sl_connection *connection, const sl_error *cause) {
    sl_channel *self = (sl_channel *)connection;
    if (self->state == SL_SERVING) {
        sl_channel_refuse(self, cause);
        sl_channel_flush(self);
    } else if (self->state == SL_FLUSHING) {
        sl_channel_report_closing(self, cause);
    }
    sl_channel_close(self);
}
