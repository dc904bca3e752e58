#include "connection.h"

#include "fail.h"
#include "ops/log.h"

#include <netdb.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    /* Buffers grow with the bytes that arrive, never with the length that a frame claims. */
    SMALL_READ_BYTES = 4 << 10,
    LARGE_READ_BYTES = 64 << 10,
    /* Larger buffers are given back after a quiet spell. */
    KEPT_BYTES = 32 << 10,
    QUIET_MS = 1000,
    /* Closing with unread input resets a connection, which can destroy the last replies. So the
     * client gets this long to close first. */
    LINGER_MS = 500,
};

#define UNLIMITED SIZE_MAX

typedef enum connection_state {
    SERVING,
    FLUSHING,  /* Nothing more will be answered. Input is discarded from here on. */
    LINGERING, /* Everything is written, and our side is shut. */
    CLOSED,    /* Waiting for libuv to release the handles. */
} connection_state;

typedef struct sl_connection {
    uv_tcp_t socket;
    uv_timer_t timer;
    uv_write_t write;
    sl_connections *owner;
    LIST_ENTRY(sl_connection) in_all;
    TAILQ_ENTRY(sl_connection) in_waiting;
    TAILQ_ENTRY(sl_connection) in_woken;
    bool woken;          /* Under the owner's lock. */
    sl_session *session; /* NULL once nothing more will be answered. */

    connection_state state;
    bool reading;
    bool waiting;
    bool suspended;
    bool read_was_full;
    bool client_finished;
    size_t bytes_to_accept; /* UNLIMITED, until a drain or the end of the input. */

    sl_buffer input;
    sl_buffer output;
    sl_buffer writing; /* libuv's until the write ends. */
} connection;

static void take_turn(connection *self);

static uv_stream_t *stream(connection *self) {
    return (uv_stream_t *)&self->socket;
}

static size_t unsent_bytes(const connection *self) {
    return sl_buffer_size(&self->output) + sl_buffer_size(&self->writing);
}

static void set_waiting(connection *self, bool waiting) {
    sl_connections *owner = self->owner;
    if (waiting && !self->waiting) {
        TAILQ_INSERT_TAIL(&owner->waiting, self, in_waiting);
        owner->waiting_count++;
    } else if (!waiting && self->waiting) {
        TAILQ_REMOVE(&owner->waiting, self, in_waiting);
        owner->waiting_count--;
    }
    self->waiting = waiting;
}

static void on_turns(uv_idle_t *turns);

static void queue_turn(connection *self) {
    set_waiting(self, true);
    uv_idle_start(&self->owner->turns, on_turns);
}

/* Suspended requests. */

/* Such a connection neither reads nor writes, so the wake handle must keep the loop running. */
static void set_suspended(connection *self, bool suspended) {
    sl_connections *owner = self->owner;
    if (suspended && !self->suspended && owner->suspended_count++ == 0) {
        uv_ref((uv_handle_t *)&owner->wake);
    } else if (!suspended && self->suspended && --owner->suspended_count == 0) {
        uv_unref((uv_handle_t *)&owner->wake);
    }
    self->suspended = suspended;
}

/* Runs on any thread. */
static void wake(void *context) {
    connection *self = context;
    sl_connections *owner = self->owner;
    pthread_mutex_lock(&owner->woken_lock);
    if (!self->woken) {
        self->woken = true;
        TAILQ_INSERT_TAIL(&owner->woken, self, in_woken);
    }
    pthread_mutex_unlock(&owner->woken_lock);
    uv_async_send(&owner->wake);
}

static void on_wake(uv_async_t *handle) {
    sl_connections *owner = handle->data;
    pthread_mutex_lock(&owner->woken_lock);
    for (connection *each; (each = TAILQ_FIRST(&owner->woken));) {
        TAILQ_REMOVE(&owner->woken, each, in_woken);
        each->woken = false;
        queue_turn(each);
    }
    pthread_mutex_unlock(&owner->woken_lock);
}

/* Closing. */

static void end_session(connection *self) {
    sl_session_destroy(self->session);
    self->session = NULL;
    set_suspended(self, false);
    pthread_mutex_lock(&self->owner->woken_lock);
    if (self->woken) {
        self->woken = false;
        TAILQ_REMOVE(&self->owner->woken, self, in_woken);
    }
    pthread_mutex_unlock(&self->owner->woken_lock);
}

static void on_timer_closed(uv_handle_t *handle) {
    connection *self = handle->data;
    sl_buffer_free(&self->input);
    sl_buffer_free(&self->output);
    sl_buffer_free(&self->writing);
    LIST_REMOVE(self, in_all);
    free(self);
}

static void on_socket_closed(uv_handle_t *handle) {
    connection *self = handle->data;
    uv_close((uv_handle_t *)&self->timer, on_timer_closed);
}

static void close_now(connection *self) {
    if (self->state != CLOSED) {
        self->state = CLOSED;
        end_session(self);
        set_waiting(self, false);
        uv_timer_stop(&self->timer);
        atomic_fetch_sub(&self->owner->count, 1);
        uv_close((uv_handle_t *)&self->socket, on_socket_closed);
    }
}

static void on_linger_over(uv_timer_t *timer) {
    close_now(timer->data);
}

static void on_quiet(uv_timer_t *timer) {
    connection *self = timer->data;
    sl_buffer *buffers[] = {&self->input, &self->output, &self->writing};
    for (size_t i = 0; i < 3; i++) {
        if (sl_buffer_size(buffers[i]) == 0) {
            sl_buffer_free(buffers[i]);
        }
    }
}

static void log_closing(connection *self, const char *cause) {
    struct sockaddr_storage peer;
    int size = sizeof peer;
    char host[INET6_ADDRSTRLEN] = "a client";
    if (uv_tcp_getpeername(&self->socket, (struct sockaddr *)&peer, &size) == 0) {
        uv_ip_name((struct sockaddr *)&peer, host, sizeof host);
    }
    sl_log(SL_LOG_WARNING, "closing the connection from %s: %s", host, cause);
}

/* Writing. */

static uv_buf_t queued_bytes(const sl_buffer *buffer) {
    return (uv_buf_t){.base = (char *)sl_buffer_front(buffer), .len = sl_buffer_size(buffer)};
}

static void flush(connection *self);

static void on_written(uv_write_t *write, int status) {
    connection *self = write->handle->data;
    sl_buffer_consume(&self->writing, sl_buffer_size(&self->writing));
    if (status < 0) {
        close_now(self);
    } else if (self->waiting) {
        flush(self);
    } else if (self->state != CLOSED) {
        take_turn(self);
    }
}

static void flush(connection *self) {
    if (sl_buffer_size(&self->output) == 0 || sl_buffer_size(&self->writing) > 0) {
        return;
    }
    uv_buf_t bytes = queued_bytes(&self->output);
    int written = uv_try_write(stream(self), &bytes, 1);
    if (written < 0 && written != UV_EAGAIN) {
        close_now(self);
        return;
    }
    sl_buffer_consume(&self->output, written > 0 ? (size_t)written : 0);
    if (sl_buffer_size(&self->output) > 0) {
        sl_buffer spare = self->writing;
        self->writing = self->output;
        self->output = spare;
        bytes = queued_bytes(&self->writing);
        if (uv_write(&self->write, stream(self), &bytes, 1, on_written) < 0) {
            close_now(self);
        }
    }
}

/* Reading. */

static void on_allocate(uv_handle_t *handle, size_t suggested_bytes, uv_buf_t *room) {
    (void)suggested_bytes;
    connection *self = handle->data;
    sl_buffer *input = &self->input;
    *room = (uv_buf_t){0};
    if (sl_buffer_reserve(input, self->read_was_full ? LARGE_READ_BYTES : SMALL_READ_BYTES)) {
        room->base = (char *)input->block + input->end;
        room->len = input->capacity - input->end;
        if (self->state == SERVING && room->len > self->bytes_to_accept) {
            room->len = self->bytes_to_accept;
        }
    }
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *room) {
    connection *self = socket->data;
    if (size == UV_EOF) {
        self->client_finished = true;
        self->bytes_to_accept = 0;
        take_turn(self);
    } else if (size < 0) {
        if (size == UV_ENOBUFS) {
            log_closing(self, "out of memory");
        }
        close_now(self);
    } else if (size > 0) {
        self->read_was_full = (size_t)size == room->len;
        if (self->state == SERVING) {
            self->input.end += (size_t)size;
            self->bytes_to_accept -= self->bytes_to_accept == UNLIMITED ? 0 : (size_t)size;
            take_turn(self);
        }
    }
}

static void update_reading(connection *self) {
    bool wanted = !self->client_finished;
    if (self->state == SERVING) {
        wanted = self->bytes_to_accept > 0 && !self->waiting && !self->suspended &&
                 unsent_bytes(self) < self->owner->limits->unsent_bytes;
    }
    if (wanted != self->reading) {
        self->reading = wanted;
        if (!wanted) {
            uv_read_stop(stream(self));
        } else if (uv_read_start(stream(self), on_allocate, on_read) < 0) {
            close_now(self);
        }
    }
}

/* Turns. */

static void stop_serving(connection *self) {
    self->state = FLUSHING;
    end_session(self);
    sl_buffer_free(&self->input);
}

static void finish_input(connection *self) {
    if (self->client_finished && sl_buffer_size(&self->input) > 0) {
        sl_error cause;
        sl_error_set(&cause, SL_PROTOCOL, "the input ended %zu bytes into a frame",
                     sl_buffer_size(&self->input));
        log_closing(self, cause.message);
        sl_service_write_closing(&cause, &self->output);
    }
    stop_serving(self);
}

/* Returns whether the connection should have another turn before it reads again. */
static bool answer_requests(connection *self) {
    const sl_limits *limits = self->owner->limits;
    uint64_t end_ns = uv_hrtime() + 1000 * limits->turn_us;
    bool answered = false;
    while (self->suspended || sl_buffer_size(&self->input) > 0) {
        /* A suspended request may hold an instance, so it never waits for its client to read. */
        bool backed_up = !self->suspended && unsent_bytes(self) >= limits->unsent_bytes;
        if (backed_up || (answered && uv_hrtime() >= end_ns)) {
            return true;
        }
        sl_error cause;
        sl_service_step step =
            sl_session_answer(self->session, &self->input, &self->output, &cause);
        set_suspended(self, step == SL_STEP_SUSPENDED);
        if (self->suspended) {
            return false;
        }
        if (step == SL_STEP_NEEDS_INPUT) {
            break;
        }
        if (step == SL_STEP_CLOSE) {
            log_closing(self, cause.message);
            stop_serving(self);
            return false;
        }
        answered = true;
    }
    if (self->bytes_to_accept == 0) {
        finish_input(self);
        return false;
    }
    /* After a full read libuv reads again at once, up to 32 times, ahead of everyone else. */
    return answered && self->read_was_full;
}

static void on_turns(uv_idle_t *turns) {
    sl_connections *owner = turns->data;
    for (size_t left = owner->waiting_count; left > 0; left--) {
        take_turn(TAILQ_FIRST(&owner->waiting));
    }
    if (owner->waiting_count == 0) {
        uv_idle_stop(turns);
    }
}

static void start_lingering(connection *self) {
    uv_os_fd_t descriptor = -1;
    uv_fileno((uv_handle_t *)&self->socket, &descriptor);
    shutdown(descriptor, SHUT_WR);
    self->state = LINGERING;
    uv_timer_start(&self->timer, on_linger_over, LINGER_MS, 0);
}

/* Every event ends here: do what can be done now, then choose what to wait for. */
static void take_turn(connection *self) {
    set_waiting(self, false);
    bool has_more = self->state == SERVING && answer_requests(self);
    flush(self);
    if (self->state == FLUSHING && unsent_bytes(self) == 0) {
        start_lingering(self);
    }
    if (self->state == LINGERING && self->client_finished) {
        close_now(self);
    }
    if (self->state == CLOSED) {
        return;
    }
    /* With too much unsent, it is the end of the write that gives the next turn. */
    if (has_more && unsent_bytes(self) < self->owner->limits->unsent_bytes) {
        queue_turn(self);
    }
    if (self->state == SERVING &&
        self->input.capacity + self->output.capacity + self->writing.capacity > KEPT_BYTES) {
        uv_timer_start(&self->timer, on_quiet, QUIET_MS, 0);
    }
    update_reading(self);
}

/* The set. */

int sl_connections_init(sl_connections *connections, uv_loop_t *loop, sl_service *service,
                        const sl_limits *limits) {
    connections->service = service;
    connections->limits = limits;
    LIST_INIT(&connections->all);
    TAILQ_INIT(&connections->waiting);
    connections->waiting_count = 0;
    atomic_init(&connections->count, 0);
    uv_idle_init(loop, &connections->turns);
    uv_timer_init(loop, &connections->drain_deadline);
    uv_unref((uv_handle_t *)&connections->drain_deadline);
    connections->turns.data = connections;
    connections->drain_deadline.data = connections;
    connections->suspended_count = 0;
    connections->woken_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    TAILQ_INIT(&connections->woken);
    connections->wake.data = connections;
    int failure = uv_async_init(loop, &connections->wake, on_wake);
    if (!failure) {
        uv_unref((uv_handle_t *)&connections->wake);
    }
    return failure;
}

void sl_connections_adopt(sl_connections *connections, int descriptor) {
    connection *self = calloc(1, sizeof *self);
    sl_session *session =
        self ? sl_session_create(connections->service, (sl_waker){wake, self}) : NULL;
    if (!session) {
        free(self);
        sl_log(SL_LOG_WARNING, "dropping a new connection: out of memory");
        atomic_fetch_sub(&connections->count, 1);
        close(descriptor);
        return;
    }
    self->owner = connections;
    self->session = session;
    self->bytes_to_accept = UNLIMITED;
    uv_tcp_init(connections->turns.loop, &self->socket);
    uv_timer_init(connections->turns.loop, &self->timer);
    self->socket.data = self;
    self->timer.data = self;
    LIST_INSERT_HEAD(&connections->all, self, in_all);
    int failure = uv_tcp_open(&self->socket, descriptor);
    if (failure) {
        sl_log(SL_LOG_WARNING, "dropping a new connection: %s", uv_strerror(failure));
        close(descriptor);
        close_now(self);
        return;
    }
    uv_tcp_nodelay(&self->socket, 1);
    update_reading(self);
}

static void on_drain_deadline(uv_timer_t *timer) {
    sl_connections *connections = timer->data;
    connection *each = NULL;
    LIST_FOREACH(each, &connections->all, in_all) {
        if (each->state == SERVING || each->state == FLUSHING) {
            log_closing(each, "the daemon is stopping, and its replies were not read in time");
        }
        close_now(each);
    }
}

void sl_connections_drain(sl_connections *connections) {
    uv_timer_start(&connections->drain_deadline, on_drain_deadline, connections->limits->drain_ms,
                   0);
    connection *each = NULL;
    LIST_FOREACH(each, &connections->all, in_all) {
        if (each->state == SERVING) {
            /* What the kernel already holds counts as received. */
            uv_os_fd_t descriptor = -1;
            int held_bytes = 0;
            uv_fileno((uv_handle_t *)&each->socket, &descriptor);
            ioctl(descriptor, FIONREAD, &held_bytes);
            each->bytes_to_accept = (size_t)held_bytes;
            take_turn(each);
        }
    }
}
