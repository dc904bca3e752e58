/* A connection's share of the budget: counting its buffers, and pausing it while memory is short.
 */
#include "frame.h"
#include "net/channel.h"

enum {
    SPARSE = 8, /* A buffer is shrunk once it is this many times too large. */
    MOST_MOVED_BYTES = 1 << 20,
};

static sl_budget *budget_of(const sl_channel *self) {
    return self->base.owner->host->budget;
}

static void shrink(sl_buffer *buffer) {
    sl_buffer smaller = {0};
    size_t size = sl_buffer_size(buffer);
    if (size <= buffer->capacity / SPARSE && size <= MOST_MOVED_BYTES &&
        sl_buffer_append(&smaller, sl_buffer_front(buffer), size)) {
        sl_buffer_free(buffer);
        *buffer = smaller;
    }
}

void sl_channel_trim(sl_channel *self) {
    /* A request that waits for room may still point into the input. */
    if (self->step != SL_STEP_NEEDS_ROOM || sl_buffer_size(&self->input) == 0) {
        shrink(&self->input);
    }
    shrink(&self->output);
}

static void count(sl_channel *self) {
    if (!sl_budget_allows(budget_of(self), self->input.capacity + self->output.capacity)) {
        sl_channel_trim(self);
    }
    size_t session_bytes = self->session ? sl_session_bytes(self->session) : 0;
    sl_budget_count(budget_of(self), &self->account,
                    self->input.capacity + self->output.capacity + session_bytes,
                    self->socket_is_full ? self->output.capacity : 0);
}

static void pause_for(sl_channel *self, size_t bytes) {
    self->is_paused = true;
    sl_budget_ask(budget_of(self), &self->account, bytes);
}

void sl_channel_count_memory(sl_channel *self) {
    count(self);
    if (self->step == SL_STEP_NEEDS_ROOM && !self->is_paused && !self->has_room) {
        pause_for(self, sl_session_wanted_bytes(self->session));
    }
}

bool sl_channel_finds_room_to_read(sl_channel *self) {
    size_t bytes = sl_buffer_size(&self->input) + sl_buffer_size(&self->output);
    if (self->state != SL_SERVING || self->has_room || sl_budget_allows(budget_of(self), bytes)) {
        return true;
    }
    /* The frame will be held twice while it is decoded. */
    sl_frame frame = {0};
    sl_frame_peek(&self->input, 0, &frame);
    pause_for(self, 2 * (size_t)frame.message_bytes);
    return false;
}

void sl_channel_resume(sl_channel *self) {
    if (sl_budget_is_granted(&self->account)) {
        self->is_paused = false;
        self->has_room = true;
        sl_session_grant_room(self->session);
        /* The pause does not count against the client. */
        self->request_ms = self->received_ms = sl_channel_now_ms(self);
    }
}

void sl_channel_return_room(sl_channel *self) {
    /* Its reply is counted first, and as unread, so that the room is not given away twice. */
    size_t reply_bytes = sl_buffer_size(&self->output) > 0 ? self->output.capacity : 0;
    sl_budget_count(budget_of(self), &self->account, self->input.capacity + self->output.capacity,
                    reply_bytes);
    sl_budget_return(budget_of(self), &self->account);
    self->is_paused = self->has_room = false;
}

bool sl_channel_is_in_the_way(const sl_channel *self) {
    return sl_budget_is_awaited(budget_of(self)) &&
           (self->has_room || !sl_budget_allows(budget_of(self), sl_buffer_size(&self->input)));
}
