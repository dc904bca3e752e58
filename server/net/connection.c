#include "connection.h"

#include "address.h"
#include "fail.h"
#include "ops/clock.h"
#include "ops/log.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    /* Buffers grow with the bytes that arrive, never with the length that a frame claims. */
    SMALL_READ_BYTES = 2 << 10,
    LARGE_READ_BYTES = 64 << 10,
    /* The most that one system call moves, so that it takes about a turn. */
    HURRIED_TRANSFER_BYTES = 64 << 10,
    TRANSFER_BYTES = 1 << 20,
    QUIET_MS = 1000, /* After this long, empty buffers are given back. */
    /* Closing with unread input resets a connection, which can destroy the last replies. So the
     * client gets this long to close first. */
    LINGER_MS = 500,
    /* A client whose machine has gone is noticed after 60 + 6 * 10 seconds. */
    KEEPALIVE_IDLE_SECONDS = 60,
    KEEPALIVE_INTERVAL_SECONDS = 10,
    KEEPALIVE_PROBES = 6,
    /* Keeps the timer, and so the loop, running while a connection waits for another thread. */
    LONGEST_TIMER_MS = 3600000,
};

#define UNLIMITED SIZE_MAX
#define NEVER UINT64_MAX

typedef enum connection_state {
    SERVING,
    FLUSHING,  /* Nothing more will be answered. Input is discarded from here on. */
    LINGERING, /* Everything is written, and our side is shut. */
    CLOSED,    /* Waiting for libuv to release the handles. */
} connection_state;

/* A connection as a whole, of which the set sees only the base. */
typedef struct channel {
    sl_connection base;
    int descriptor;
    uv_poll_t poll;
    int events; /* That the poll is for. */
    uv_timer_t timer;
    uint64_t timer_ms;   /* When it is due. */
    sl_session *session; /* NULL once nothing more will be answered. */

    connection_state state;
    sl_service_step step; /* The session's last. */
    bool read_was_full;
    bool socket_is_full;
    bool client_finished;
    size_t bytes_to_accept; /* UNLIMITED, until a drain or the end of the input. */
    sl_buffer input;
    sl_buffer output;

    uint64_t state_ms;   /* When the state began. */
    uint64_t request_ms; /* When the request now being received or answered began. */
    uint64_t sent_ms;    /* When a write last made progress, or there was last nothing to write. */
    uint64_t turn_ms;
} channel;

static uint64_t now_ms(const channel *self) {
    return uv_now(self->timer.loop);
}

static const sl_limits *limits_of(const channel *self) {
    return self->base.owner->host->limits;
}

static bool is_in_request(const channel *self) {
    return self->step == SL_STEP_SUSPENDED || self->step == SL_STEP_YIELDED;
}

static bool is_backed_up(const channel *self) {
    return sl_buffer_size(&self->output) >= limits_of(self)->unsent_bytes;
}

static bool wants_input(const channel *self) {
    if (self->state != SERVING) {
        return !self->client_finished;
    }
    return self->bytes_to_accept > 0 && self->step == SL_STEP_NEEDS_INPUT && !is_backed_up(self);
}

/* Memory. */

/* Returns whether it holds more than it did. */
static bool count_memory(channel *self) {
    size_t bytes = self->input.capacity + self->output.capacity +
                   (self->session ? sl_session_bytes(self->session) : 0);
    size_t before = self->base.held_bytes;
    if (bytes != before) {
        self->base.held_bytes = bytes;
        self->base.owner->held_bytes += bytes - before;
        self->base.owner->host->metrics->buffered_bytes += bytes - before;
    }
    return bytes > before;
}

uint64_t sl_connection_trim(sl_connection *connection) {
    channel *self = (channel *)connection;
    if (sl_buffer_size(&self->input) == 0) {
        sl_buffer_free(&self->input);
    }
    if (sl_buffer_size(&self->output) == 0) {
        sl_buffer_free(&self->output);
    }
    count_memory(self);
    uint64_t since_ms = self->socket_is_full ? self->sent_ms : self->request_ms;
    return connection->held_bytes * (now_ms(self) - since_ms + 1);
}

/* Closing. */

static void enter(channel *self, connection_state state) {
    self->state = state;
    self->state_ms = now_ms(self);
    self->step = SL_STEP_CLOSE;
    sl_session_destroy(self->session);
    self->session = NULL;
    sl_turns_forget_waking(&self->base);
    sl_buffer_free(&self->input);
}

static void uncount(sl_connections *owner) {
    owner->count--;
    owner->host->metrics->connections--;
}

static void on_timer_closed(uv_handle_t *handle) {
    channel *self = handle->data;
    LIST_REMOVE(&self->base, in_all);
    free(self);
}

static void on_poll_closed(uv_handle_t *handle) {
    channel *self = handle->data;
    uv_close((uv_handle_t *)&self->timer, on_timer_closed);
}

static void close_now(channel *self) {
    if (self->state != CLOSED) {
        enter(self, CLOSED);
        sl_buffer_free(&self->output);
        count_memory(self);
        sl_turns_dequeue(&self->base);
        uv_timer_stop(&self->timer);
        uv_close((uv_handle_t *)&self->poll, on_poll_closed);
        uncount(self->base.owner);
        close(self->descriptor);
    }
}

static void report_closing(channel *self, const sl_error *cause) {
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

/* The client still gets the replies so far, and then the cause. */
static void refuse(channel *self, const sl_error *cause) {
    report_closing(self, cause);
    enter(self, FLUSHING);
    sl_service_write_closing(cause, &self->output);
}

/* Reading and writing. */

static size_t transfer_bytes(const channel *self, size_t wanted) {
    size_t most = sl_turns_must_hurry(self->base.owner, &self->base) ? HURRIED_TRANSFER_BYTES
                                                                     : TRANSFER_BYTES;
    return wanted < most ? wanted : most;
}

static void note_end_of_input(channel *self, ssize_t size) {
    if (size == 0) {
        self->client_finished = true;
        self->bytes_to_accept = 0;
    } else if (size < 0 && errno != EAGAIN) {
        close_now(self);
    }
}

static void discard_input(channel *self) {
    uint8_t bytes[LARGE_READ_BYTES];
    note_end_of_input(self, recv(self->descriptor, bytes, sizeof bytes, 0));
}

static void receive(channel *self) {
    sl_buffer *input = &self->input;
    if (!sl_buffer_reserve(input, self->read_was_full ? LARGE_READ_BYTES : SMALL_READ_BYTES)) {
        refuse(self, &(sl_error){SL_NO_MEMORY, "out of memory"});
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
        self->request_ms = now_ms(self);
    }
    input->end += (size_t)size;
    self->read_was_full = (size_t)size == room;
    self->bytes_to_accept -= self->bytes_to_accept == UNLIMITED ? 0 : (size_t)size;
    sl_count(&self->base.owner->counters->received_bytes, (uint64_t)size);
}

static void flush(channel *self) {
    size_t size = transfer_bytes(self, sl_buffer_size(&self->output));
    if (self->socket_is_full) {
        return;
    }
    self->sent_ms = now_ms(self);
    /* While its replies were held up, so was the rest of its frame. */
    self->request_ms = is_backed_up(self) ? self->sent_ms : self->request_ms;
    ssize_t sent =
        size ? send(self->descriptor, sl_buffer_front(&self->output), size, MSG_NOSIGNAL) : 0;
    if (sent < 0 && errno != EAGAIN) {
        close_now(self);
        return;
    }
    if (sent > 0) {
        sl_buffer_consume(&self->output, (size_t)sent);
        sl_count(&self->base.owner->counters->sent_bytes, (uint64_t)sent);
    }
    self->socket_is_full = sl_buffer_size(&self->output) > 0;
}

void sl_connection_abort(sl_connection *connection, const sl_error *cause) {
    channel *self = (channel *)connection;
    if (self->state == SERVING) {
        refuse(self, cause);
        flush(self);
    } else if (self->state == FLUSHING) {
        report_closing(self, cause);
    }
    close_now(self);
}

/* Time-outs. */

typedef struct deadlines {
    uint64_t token_ms, frame_ms, send_ms, linger_ms, quiet_ms;
} deadlines;

static deadlines deadlines_of(const channel *self) {
    const sl_limits *limits = limits_of(self);
    bool serving = self->state == SERVING;
    bool awaits_rest = serving && wants_input(self) &&
                       (sl_buffer_size(&self->input) > 0 || sl_session_is_uploading(self->session));
    bool has_spare = (self->input.capacity > 0 && sl_buffer_size(&self->input) == 0) ||
                     (self->output.capacity > 0 && sl_buffer_size(&self->output) == 0);
    return (deadlines){
        serving && sl_session_lacks_token(self->session) ? self->state_ms + limits->token_ms
                                                         : NEVER,
        awaits_rest ? self->request_ms + limits->frame_ms : NEVER,
        self->socket_is_full ? self->sent_ms + limits->send_ms : NEVER,
        self->state == LINGERING ? self->state_ms + LINGER_MS : NEVER,
        has_spare ? self->turn_ms + QUIET_MS : NEVER,
    };
}

static void settle(channel *self);

static void on_timer(uv_timer_t *timer) {
    channel *self = timer->data;
    const sl_limits *limits = limits_of(self);
    deadlines due = deadlines_of(self);
    uint64_t now = now_ms(self);
    self->timer_ms = NEVER;
    sl_error cause;
    if (due.linger_ms <= now) {
        close_now(self);
    } else if (due.send_ms <= now) {
        sl_error_set(&cause, SL_TIMEOUT,
                     "its replies were not read within the send time-out, %zu ms", limits->send_ms);
        sl_connection_abort(&self->base, &cause);
    } else if (due.token_ms <= now) {
        sl_error_set(&cause, SL_TIMEOUT, "no token came within the token time-out, %zu ms",
                     limits->token_ms);
        refuse(self, &cause);
    } else if (due.frame_ms <= now) {
        sl_error_set(&cause, SL_TIMEOUT,
                     "the rest of %s did not come within the frame time-out, %zu ms",
                     sl_buffer_size(&self->input) > 0 ? "a frame" : "an upload", limits->frame_ms);
        refuse(self, &cause);
    } else if (due.quiet_ms <= now) {
        sl_connection_trim(&self->base);
    }
    settle(self);
}

static uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* The timer is only ever brought forward, so a busy connection rarely touches it. */
static void set_timer(channel *self) {
    deadlines due = deadlines_of(self);
    uint64_t now = now_ms(self);
    uint64_t first_ms =
        earlier(earlier(earlier(due.token_ms, due.frame_ms), now + LONGEST_TIMER_MS),
                earlier(earlier(due.send_ms, due.linger_ms), due.quiet_ms));
    if (first_ms < self->timer_ms) {
        self->timer_ms = first_ms;
        uv_timer_start(&self->timer, on_timer, first_ms > now ? first_ms - now : 0, 0);
    }
}

/* Turns. */

static void finish_input(channel *self) {
    if (self->client_finished && sl_buffer_size(&self->input) > 0) {
        sl_error cause;
        sl_error_set(&cause, SL_PROTOCOL, "the input ended %zu bytes into a frame",
                     sl_buffer_size(&self->input));
        refuse(self, &cause);
    } else {
        enter(self, FLUSHING);
    }
}

/* Leaves the step SL_STEP_ANSWERED only if there may be more to answer. */
static void answer_requests(channel *self) {
    uint64_t start_ns = sl_now_ns();
    uint64_t end_ns = start_ns + sl_turns_begin(self->base.owner, &self->base);
    sl_error cause;
    /* A request that has begun may hold an instance, so it never waits for its client to read. */
    while (start_ns < end_ns && (is_in_request(self) || !is_backed_up(self))) {
        bool is_new = !is_in_request(self);
        self->step = sl_session_answer(self->session, &self->input, &self->output, &cause);
        if (self->step != SL_STEP_ANSWERED) {
            break;
        }
        uint64_t answered_ns = sl_now_ns();
        if (is_new) {
            sl_turns_note_request(&self->base, answered_ns - start_ns);
        }
        self->request_ms = now_ms(self);
        start_ns = answered_ns;
        if (sl_buffer_size(&self->input) == 0) {
            self->step = SL_STEP_NEEDS_INPUT;
            break;
        }
    }
    if (self->step == SL_STEP_CLOSE) {
        report_closing(self, &cause);
        enter(self, FLUSHING);
    } else if (self->step == SL_STEP_NEEDS_INPUT && self->bytes_to_accept == 0) {
        finish_input(self);
    }
}

static void take_turn(sl_connection *base) {
    channel *self = (channel *)base;
    self->turn_ms = now_ms(self);
    if (self->state == SERVING) {
        answer_requests(self);
    }
    settle(self);
}

static void on_ready(uv_poll_t *poll, int status, int events);

static void poll_for(channel *self, int events) {
    if (events != self->events) {
        self->events = events;
        uv_poll_start(&self->poll, events, on_ready);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    channel *self = poll->data;
    if (status < 0) {
        close_now(self);
        return;
    }
    self->socket_is_full &= !(events & UV_WRITABLE);
    if ((events & UV_READABLE) && !wants_input(self)) {
        poll_for(self, self->events & ~UV_READABLE);
    } else if ((events & UV_READABLE) && self->state == SERVING) {
        receive(self);
    } else if (events & UV_READABLE) {
        discard_input(self);
    }
    if (self->base.queued) {
        settle(self);
    } else {
        take_turn(&self->base);
    }
}

/* Every event ends here: send what can be sent, then choose what to wait for. */
static void settle(channel *self) {
    flush(self);
    if (self->state == FLUSHING && sl_buffer_size(&self->output) == 0) {
        shutdown(self->descriptor, SHUT_WR);
        enter(self, LINGERING);
    }
    if (self->state == LINGERING && self->client_finished) {
        close_now(self);
    }
    if (self->state == CLOSED) {
        return;
    }
    if (self->step == SL_STEP_YIELDED || (self->step == SL_STEP_ANSWERED && !is_backed_up(self))) {
        sl_turns_enqueue(&self->base);
    }
    /* Changing the poll costs system calls, so input is only switched off once some is unwanted. */
    poll_for(self, (wants_input(self) ? UV_READABLE : self->events & UV_READABLE) |
                       (self->socket_is_full ? UV_WRITABLE : 0));
    set_timer(self);
    sl_connections *owner = self->base.owner;
    if (count_memory(self) &&
        owner->host->metrics->buffered_bytes > limits_of(self)->buffered_bytes) {
        owner->on_excess(owner);
    }
}

void sl_connection_drain(sl_connection *connection) {
    channel *self = (channel *)connection;
    if (self->state == SERVING) {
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
    channel *self = calloc(1, sizeof *self);
    sl_session *session =
        self ? sl_session_create(owner->service, sl_turns_waker(&self->base)) : NULL;
    int failure = session ? uv_poll_init(loop, &self->poll, descriptor) : UV_ENOMEM;
    if (failure) {
        sl_log_sparingly(SL_LOG_WARNING, "dropping a new connection: %s", uv_strerror(failure));
        sl_session_destroy(session);
        free(self);
        uncount(owner);
        close(descriptor);
        return;
    }
    tune(descriptor);
    uv_timer_init(loop, &self->timer);
    self->base = (sl_connection){.owner = owner, .take_turn = take_turn};
    self->descriptor = descriptor;
    self->session = session;
    self->poll.data = self->timer.data = self;
    self->timer_ms = NEVER;
    self->step = SL_STEP_NEEDS_INPUT;
    self->bytes_to_accept = UNLIMITED;
    self->state_ms = self->request_ms = now_ms(self);
    LIST_INSERT_HEAD(&owner->all, &self->base, in_all);
    settle(self);
}
