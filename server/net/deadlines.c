/* A connection's time-outs, which share one timer. */
#include "fail.h"
#include "net/channel.h"

enum {
    QUIET_MS = 1000, /* After this long, empty buffers are given back. */
    /* Closing with unread input resets a connection, which can destroy the last replies. So the
     * client gets this long to close first. */
    LINGER_MS = 500,
    /* Keeps the timer, and so the loop, running while a connection waits for another thread. */
    LONGEST_TIMER_MS = 3600000,
};

typedef struct deadlines {
    uint64_t token_ms, frame_ms, send_ms, linger_ms, quiet_ms;
} deadlines;

static deadlines deadlines_of(const sl_channel *self) {
    const sl_limits *limits = sl_channel_limits(self);
    bool serving = self->state == SL_SERVING;
    bool awaits_rest = serving && sl_channel_wants_input(self) &&
                       (sl_buffer_size(&self->input) > 0 || sl_session_is_uploading(self->session));
    bool has_spare = (self->input.capacity > 0 && sl_buffer_size(&self->input) == 0) ||
                     (self->output.capacity > 0 && sl_buffer_size(&self->output) == 0);
    return (deadlines){
        serving && sl_session_lacks_token(self->session) ? self->state_ms + limits->token_ms
                                                         : SL_NEVER,
        awaits_rest ? self->request_ms + limits->frame_ms : SL_NEVER,
        self->socket_is_full ? self->sent_ms + limits->send_ms : SL_NEVER,
        self->state == SL_LINGERING ? self->state_ms + LINGER_MS : SL_NEVER,
        has_spare ? self->turn_ms + QUIET_MS : SL_NEVER,
    };
}

static void on_timer(uv_timer_t *timer) {
    sl_channel *self = timer->data;
    const sl_limits *limits = sl_channel_limits(self);
    deadlines due = deadlines_of(self);
    uint64_t now = sl_channel_now_ms(self);
    self->timer_ms = SL_NEVER;
    sl_error cause;
    if (due.linger_ms <= now) {
        sl_channel_close(self);
    } else if (due.send_ms <= now) {
        sl_error_set(&cause, SL_TIMEOUT,
                     "its replies were not read within the send time-out, %zu ms", limits->send_ms);
        sl_connection_abort(&self->base, &cause);
    } else if (due.token_ms <= now) {
        sl_error_set(&cause, SL_TIMEOUT, "no token came within the token time-out, %zu ms",
                     limits->token_ms);
        sl_channel_refuse(self, &cause);
    } else if (due.frame_ms <= now) {
        sl_error_set(&cause, SL_TIMEOUT,
                     "the rest of %s did not come within the frame time-out, %zu ms",
                     sl_buffer_size(&self->input) > 0 ? "a frame" : "an upload", limits->frame_ms);
        sl_channel_refuse(self, &cause);
    } else if (due.quiet_ms <= now) {
        sl_connection_trim(&self->base);
    }
    sl_channel_update(self);
}

static uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

void sl_channel_set_timer(sl_channel *self) {
    deadlines due = deadlines_of(self);
    uint64_t now = sl_channel_now_ms(self);
    uint64_t first_ms =
        earlier(earlier(earlier(due.token_ms, due.frame_ms), now + LONGEST_TIMER_MS),
                earlier(earlier(due.send_ms, due.linger_ms), due.quiet_ms));
    if (first_ms < self->timer_ms) {
        self->timer_ms = first_ms;
        uv_timer_start(&self->timer, on_timer, first_ms > now ? first_ms - now : 0, 0);
    }
}
