/* A connection's time-outs, which share one timer. */
#include "fail.h"
#include "net/channel.h"

#include <linux/sockios.h>
#include <sys/ioctl.h>

enum {
    QUIET_MS = 1000, /* After this long, empty buffers are given back. */
    /* Closing with unread input resets a connection, which can destroy the last replies. So the
     * client gets this long to close first. */
    LINGER_MS = 500,
    /* How long half a frame may stand still, if others wait for its memory. */
    STALLED_MS = 2000,
    /* How often a socket is asked about a client whose request is long, or whose replies wait. */
    CHECK_MS = 200,
    /* Keeps the timer, and so the loop, running while a connection waits for another thread. */
    LONGEST_TIMER_MS = 3600000,
};

typedef struct deadlines {
    uint64_t token_ms, frame_ms, send_ms, linger_ms, quiet_ms, stalled_ms, check_ms;
} deadlines;

static uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static deadlines deadlines_of(const sl_channel *self) {
    const sl_limits *limits = sl_channel_limits(self);
    bool serving = self->state == SL_SERVING;
    bool awaits_rest = serving && sl_channel_wants_input(self) &&
                       (sl_buffer_size(&self->input) > 0 || sl_session_is_uploading(self->session));
    bool has_spare = (self->input.capacity > 0 && sl_buffer_size(&self->input) == 0) ||
                     (self->output.capacity > 0 && sl_buffer_size(&self->output) == 0);
    bool is_checked = self->socket_is_full || (serving && sl_session_is_computing(self->session));
    return (deadlines){
        serving && sl_session_lacks_token(self->session) ? self->state_ms + limits->token_ms
                                                         : SL_NEVER,
        awaits_rest ? self->request_ms + limits->frame_ms : SL_NEVER,
        self->socket_is_full ? self->sent_ms + limits->send_ms : SL_NEVER,
        self->state == SL_LINGERING ? self->state_ms + LINGER_MS : SL_NEVER,
        has_spare ? self->turn_ms + QUIET_MS : SL_NEVER,
        awaits_rest ? later(self->received_ms + STALLED_MS, self->checked_ms + CHECK_MS) : SL_NEVER,
        is_checked ? later(self->checked_ms, self->request_ms) + CHECK_MS : SL_NEVER,
    };
}

/* A socket is writable only once much of its buffer is free, which takes a slow reader minutes. */
static void note_slow_reading(sl_channel *self) {
    int held_bytes = 0;
    ioctl(self->descriptor, SIOCOUTQ, &held_bytes);
    if (held_bytes != self->kernel_held_bytes) {
        self->kernel_held_bytes = held_bytes;
        self->sent_ms = sl_channel_now_ms(self);
    }
}

/* The loop may have been too busy to read. */
static bool has_unread_input(const sl_channel *self) {
    int held_bytes = 0;
    return ioctl(self->descriptor, FIONREAD, &held_bytes) == 0 && held_bytes > 0;
}

static void on_timer(uv_timer_t *timer) {
    sl_channel *self = timer->data;
    const sl_limits *limits = sl_channel_limits(self);
    if (self->socket_is_full) {
        note_slow_reading(self);
    }
    deadlines due = deadlines_of(self);
    uint64_t now = self->checked_ms = sl_channel_now_ms(self);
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
    } else if (due.stalled_ms <= now && sl_channel_is_in_the_way(self) && !has_unread_input(self)) {
        sl_error_set(&cause, SL_LIMIT,
                     "half a frame stood still while others waited at the limit on buffered bytes, "
                     "%zu",
                     limits->buffered_bytes);
        sl_channel_refuse(self, &cause);
    } else if (due.check_ms <= now && !self->socket_is_full) {
        sl_channel_probe(self);
    }
    if (due.quiet_ms <= now) {
        sl_channel_trim(self);
    }
    sl_channel_update(self);
}

void sl_channel_set_timer(sl_channel *self) {
    deadlines due = deadlines_of(self);
    uint64_t now = sl_channel_now_ms(self);
    uint64_t first_ms =
        earlier(earlier(earlier(due.token_ms, due.frame_ms), now + LONGEST_TIMER_MS),
                earlier(earlier(due.send_ms, due.linger_ms), due.quiet_ms));
    first_ms = earlier(first_ms, earlier(due.stalled_ms, due.check_ms));
    if (first_ms < self->timer_ms) {
        self->timer_ms = first_ms;
        uv_timer_start(&self->timer, on_timer, first_ms > now ? first_ms - now : 0, 0);
    }
}
