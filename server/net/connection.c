#include "connection.h"

#include "clock.h"
#include "fail.h"
#include "net/channel.h"
#include "ops/log.h"

#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    /* A client whose machine has gone is noticed after 60 + 6 * 10 seconds. */
    KEEPALIVE_IDLE_SECONDS = 60,
    KEEPALIVE_INTERVAL_SECONDS = 10,
    KEEPALIVE_PROBES = 6,
};

/* Turns. */

static bool is_in_request(const sl_channel *self) {
    return self->step == SL_STEP_SUSPENDED || self->step == SL_STEP_NEEDS_ROOM;
}

static void finish_input(sl_channel *self) {
    if (self->client_finished && sl_buffer_size(&self->input) > 0) {
        sl_error cause;
        sl_error_set(&cause, SL_PROTOCOL, "the input ended %zu bytes into a frame",
                     sl_buffer_size(&self->input));
        sl_channel_refuse(self, &cause);
    } else {
        sl_channel_enter(self, SL_FLUSHING);
    }
}

/* Answers requests for one turn. If the step is SL_STEP_ANSWERED afterwards, more may be waiting.
 * Returns false if the thread has handed the loop over. */
static bool answer_requests(sl_channel *self) {
    uint64_t start_ns = sl_now_ns();
    uint64_t end_ns = start_ns + sl_turns_begin(&self->base);
    sl_error cause;
    /* A request that has begun may hold an instance, so it never waits for its client to read. */
    while (start_ns < end_ns && (is_in_request(self) || !sl_channel_is_backed_up(self))) {
        bool is_new = !is_in_request(self);
        sl_service_step step =
            sl_session_answer(self->session, &self->input, &self->output, &cause);
        if (step == SL_STEP_HANDED_OVER) {
            return false;
        }
        self->step = step;
        if (step != SL_STEP_ANSWERED) {
            break;
        }
        if (self->has_room) {
            sl_channel_return_room(self);
        }
        uint64_t answered_ns = sl_now_ns();
        if (is_new) {
            sl_turns_note_request(&self->base, answered_ns - start_ns);
        }
        self->request_ms = sl_channel_now_ms(self);
        start_ns = answered_ns;
        if (sl_buffer_size(&self->input) == 0) {
            self->step = SL_STEP_NEEDS_INPUT;
            break;
        }
    }
    if (self->step == SL_STEP_CLOSE) {
        sl_channel_report_closing(self, &cause);
        sl_channel_enter(self, SL_FLUSHING);
    } else if (self->step == SL_STEP_NEEDS_INPUT && self->bytes_to_accept == 0) {
        finish_input(self);
    }
    return true;
}

bool sl_connection_take_turn(sl_connection *connection) {
    sl_channel *self = (sl_channel *)connection;
    self->turn_ms = sl_channel_now_ms(self);
    if (self->is_paused) {
        sl_channel_resume(self);
    }
    if (self->replied_ns) {
        self->is_back_to_back = sl_now_ns() - self->replied_ns < SL_BACK_TO_BACK_NS;
        self->replied_ns = 0;
    }
    if (self->state == SL_SERVING && !self->is_paused && !answer_requests(self)) {
        return false;
    }
    bool has_reply = sl_buffer_size(&self->output) > 0;
    sl_channel_update(self);
    if (self->step == SL_STEP_NEEDS_INPUT && sl_buffer_size(&self->output) == 0) {
        uint64_t now_ns = sl_now_ns();
        self->replied_ns = has_reply ? now_ns : 0;
        if (self->is_back_to_back) {
            sl_turns_expect_request(connection, now_ns);
        }
    }
    return true;
}

void sl_connection_suspend(sl_connection *connection) {
    sl_channel *self = (sl_channel *)connection;
    self->step = SL_STEP_SUSPENDED;
    sl_channel_update(self);
}

static void on_ready(uv_poll_t *poll, int status, int events);

static void poll_for(sl_channel *self, int events) {
    if (events != self->events) {
        self->events = events;
        uv_poll_start(&self->poll, events, on_ready);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    sl_channel *self = poll->data;
    if (status < 0) {
        sl_channel_close(self);
        return;
    }
    self->socket_is_full &= !(events & UV_WRITABLE);
    if ((events & UV_READABLE) &&
        (!sl_channel_wants_input(self) || !sl_channel_finds_room_to_read(self))) {
        poll_for(self, self->events & ~UV_READABLE);
    } else if ((events & UV_READABLE) && self->state == SL_SERVING) {
        sl_channel_receive(self);
    } else if (events & UV_READABLE) {
        sl_channel_discard_input(self);
    }
    if (self->state != SL_CLOSED) {
        sl_turns_enqueue(&self->base);
    }
}

void sl_channel_update(sl_channel *self) {
    sl_channel_flush(self);
    if (self->state == SL_FLUSHING && sl_buffer_size(&self->output) == 0) {
        shutdown(self->descriptor, SHUT_WR);
        sl_channel_enter(self, SL_LINGERING);
    }
    if (self->state == SL_LINGERING && self->client_finished) {
        sl_channel_close(self);
    }
    if (self->state == SL_CLOSED) {
        return;
    }
    sl_channel_count_memory(self);
    if (self->step == SL_STEP_ANSWERED && !sl_channel_is_backed_up(self)) {
        sl_turns_enqueue(&self->base);
    }
    /* Changing the poll costs system calls, so reading is switched off only when unwanted input
     * arrives. */
    poll_for(self, (sl_channel_wants_input(self) ? UV_READABLE : self->events & UV_READABLE) |
                       (self->socket_is_full ? UV_WRITABLE : 0));
    sl_channel_set_timer(self);
}

void sl_connection_drain(sl_connection *connection) {
    sl_channel *self = (sl_channel *)connection;
    if (self->state == SL_SERVING) {
        /* What the kernel already holds counts as received. */
        int held_bytes = 0;
        ioctl(self->descriptor, FIONREAD, &held_bytes);
        self->bytes_to_accept = (size_t)held_bytes;
        sl_turns_enqueue(connection);
    }
}

/* Opening. */

/* These fail on a Unix socket, which has no need of them. */
static void tune(int descriptor) {
    static const int options[][3] = {
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {SOL_SOCKET, SO_KEEPALIVE, 1},
        {IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS},
        {IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS},
        {IPPROTO_TCP, TCP_KEEPCNT, KEEPALIVE_PROBES},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        setsockopt(descriptor, options[i][0], options[i][1], &options[i][2], sizeof(int));
    }
}

void sl_connection_open(sl_connections *owner, int descriptor) {
    uv_loop_t *loop = owner->turns.loop;
    sl_channel *self = calloc(1, sizeof *self);
    sl_session *session =
        self ? sl_session_create(owner->service, sl_turns_waker(&self->base)) : NULL;
    int failure = session ? uv_poll_init(loop, &self->poll, descriptor) : UV_ENOMEM;
    if (failure) {
        sl_log_sparingly(SL_LOG_WARNING, "dropping a new connection: %s", uv_strerror(failure));
        sl_session_destroy(session);
        free(self);
        sl_connections_uncount(owner);
        close(descriptor);
        return;
    }
    tune(descriptor);
    uv_timer_init(loop, &self->timer);
    self->base = (sl_connection){.owner = owner};
    self->account.waker = sl_turns_waker(&self->base);
    self->descriptor = descriptor;
    self->session = session;
    self->poll.data = self->timer.data = self;
    self->timer_ms = SL_NEVER;
    self->step = SL_STEP_NEEDS_INPUT;
    self->bytes_to_accept = SL_UNLIMITED;
    self->state_ms = self->request_ms = sl_channel_now_ms(self);
    LIST_INSERT_HEAD(&owner->all, &self->base, in_all);
    sl_channel_update(self);
}
