#include "server.h"

#include "descriptors.h"
#include "fail.h"
#include "net/listener.h"
#include "net/worker.h"
#include "ops/log.h"
#include "ops/memory.h"
#include "ops/notify.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Descriptors that are not connections: a loop's own, and the process's. */
    DESCRIPTORS_PER_THREAD = 8,
    OTHER_DESCRIPTORS = 64,
    SWEEP_MS = 250,
};

typedef struct listener {
    sl_address address;
    int descriptor;
    uv_poll_t poll;
} listener;

struct sl_server {
    const sl_host *host;
    uv_loop_t loop;
    listener listeners[SL_MAX_ADDRESSES];
    size_t listener_count;
    uv_signal_t stop_signals[2];
    uv_timer_t sweep;
    sl_trimmer trimmer;
    size_t connection_limit;
    sl_worker *workers[SL_MAX_THREADS];
    size_t worker_count;
};

/* Connections must leave descriptors for reloading, for metrics and for refusing more of them. */
static size_t attainable_connections(size_t wanted, size_t thread_count) {
    rlim_t limit = sl_raise_descriptor_limit();
    size_t reserved = OTHER_DESCRIPTORS + DESCRIPTORS_PER_THREAD * thread_count;
    if (limit >= wanted + reserved) {
        return wanted;
    }
    size_t attainable = limit > reserved ? (size_t)limit - reserved : 1;
    sl_log(SL_LOG_WARNING, "the limit on open files allows only %zu connections", attainable);
    return attainable;
}

static void refuse(sl_server *self, int descriptor, const sl_error *cause) {
    self->host->metrics->refused_connections++;
    sl_log_sparingly(SL_LOG_WARNING, "refusing a connection: %s", cause->message);
    sl_buffer reply = {0};
    sl_service_write_closing(cause, &reply);
    send(descriptor, sl_buffer_front(&reply), sl_buffer_size(&reply), MSG_NOSIGNAL);
    sl_buffer_free(&reply);
    close(descriptor);
}

static sl_status hand_over(sl_server *self, int descriptor, sl_error *error) {
    if (self->host->metrics->connections >= self->connection_limit) {
        return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on connections, %zu",
                       self->connection_limit);
    }
    sl_worker *least_busy = self->workers[0];
    for (size_t i = 1; i < self->worker_count; i++) {
        if (sl_worker_connection_count(self->workers[i]) < sl_worker_connection_count(least_busy)) {
            least_busy = self->workers[i];
        }
    }
    return sl_worker_hand_over(least_busy, descriptor) ? SL_OK : SL_FAIL_MEMORY(error);
}

/* Returns whether more may be waiting. */
static bool accept_one(sl_server *self, listener *from) {
    int descriptor = accept4(from->descriptor, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    sl_error error;
    if (descriptor >= 0 && hand_over(self, descriptor, &error) != SL_OK) {
        refuse(self, descriptor, &error);
    } else if (descriptor < 0 && errno != EAGAIN && errno != ECONNABORTED) {
        /* The client stays in the kernel's queue, and the next sweep tries again. */
        sl_log_sparingly(SL_LOG_ERROR, "cannot accept a connection: %s", strerror(errno));
        uv_poll_stop(&from->poll);
    }
    return descriptor >= 0;
}

static void on_connection(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    accept_one(poll->loop->data, poll->data);
}

static void on_sweep(uv_timer_t *timer) {
    sl_server *self = timer->loop->data;
    for (size_t i = 0; i < self->listener_count; i++) {
        if (!uv_is_active((uv_handle_t *)&self->listeners[i].poll)) {
            uv_poll_start(&self->listeners[i].poll, UV_READABLE, on_connection);
        }
    }
    sl_instances_sweep(self->host->instances);
    sl_registry_sweep(self->host->registry);
    sl_trim_memory(&self->trimmer, self->host);
}

static void on_stop_signal(uv_signal_t *handle, int number) {
    sl_server *self = handle->loop->data;
    if (!atomic_exchange(&self->host->metrics->ready, false)) {
        return;
    }
    sl_log(SL_LOG_INFO, "stopping on %s", number == SIGTERM ? "SIGTERM" : "SIGINT");
    sl_notify("STOPPING=1");
    /* Clients in the kernel's queue believe that they are connected, and may have sent requests. */
    for (size_t i = 0; i < self->listener_count; i++) {
        for (int left = SOMAXCONN; left > 0 && accept_one(self, &self->listeners[i]); left--) {
        }
    }
    uv_stop(&self->loop);
}

static sl_status watch_signals(sl_server *self, sl_error *error) {
    static const int numbers[] = {SIGTERM, SIGINT};
    for (size_t i = 0; i < 2; i++) {
        uv_signal_t *handle = &self->stop_signals[i];
        int failure = uv_signal_init(&self->loop, handle);
        failure = failure ? failure : uv_signal_start(handle, on_stop_signal, numbers[i]);
        if (failure) {
            return SL_FAIL(error, SL_IO, "cannot watch for signals: %s", uv_strerror(failure));
        }
    }
    return SL_OK;
}

static sl_status listen_on(sl_server *self, const sl_address *address, sl_error *error) {
    listener *added = &self->listeners[self->listener_count];
    added->address = *address;
    SL_TRY(sl_listener_open(&added->address, &added->descriptor, error));
    int failure = uv_poll_init(&self->loop, &added->poll, added->descriptor);
    if (failure) {
        sl_listener_close(&added->address, added->descriptor);
        return SL_FAIL(error, SL_IO, "cannot watch a socket: %s", uv_strerror(failure));
    }
    added->poll.data = added;
    self->listener_count++;
    return SL_OK;
}

static void announce(const sl_server *self) {
    self->host->metrics->ready = true;
    sl_log(SL_LOG_INFO, "sightlined %s, threads: %zu", SIGHTLINE_VERSION, self->worker_count);
    for (size_t i = 0; i < self->listener_count; i++) {
        char text[SL_ADDRESS_TEXT_BYTES];
        sl_log(SL_LOG_ANNOUNCE, "listening on %s",
               sl_address_format(&self->listeners[i].address, text));
    }
    sl_notify("READY=1");
}

sl_status sl_server_start(const sl_addresses *addresses, size_t thread_count, const sl_host *host,
                          sl_server **server, sl_error *error) {
    sl_server *self = calloc(1, sizeof *self);
    int failure = self ? uv_loop_init(&self->loop) : UV_ENOMEM;
    if (failure) {
        free(self);
        return SL_FAIL(error, SL_IO, "cannot start the event loop: %s", uv_strerror(failure));
    }
    *server = self;
    self->loop.data = self;
    self->host = host;
    self->connection_limit = attainable_connections(host->limits->connections, thread_count);
    SL_TRY(watch_signals(self, error));
    for (size_t i = 0; i < addresses->count; i++) {
        SL_TRY(listen_on(self, &addresses->items[i], error));
    }
    for (; self->worker_count < thread_count; self->worker_count++) {
        SL_TRY(sl_worker_start(host, &self->workers[self->worker_count], error));
    }
    uv_timer_init(&self->loop, &self->sweep);
    uv_timer_start(&self->sweep, on_sweep, 0, SWEEP_MS);
    announce(self);
    return SL_OK;
}

void sl_server_run(sl_server *server) {
    uv_run(&server->loop, UV_RUN_DEFAULT);
}

void sl_server_destroy(sl_server *server) {
    if (!server) {
        return;
    }
    for (size_t i = 0; i < server->listener_count; i++) {
        uv_close((uv_handle_t *)&server->listeners[i].poll, NULL);
        sl_listener_close(&server->listeners[i].address, server->listeners[i].descriptor);
    }
    for (size_t i = 0; i < server->worker_count; i++) {
        sl_worker_stop(server->workers[i]);
    }
    for (size_t i = 0; i < server->worker_count; i++) {
        sl_worker_join(server->workers[i]);
    }
    sl_loop_finish(&server->loop);
    free(server);
}
