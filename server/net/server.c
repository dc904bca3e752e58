#include "server.h"

#include "address.h"
#include "fail.h"
#include "net/worker.h"
#include "ops/log.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    /* Descriptors that are not connections: a loop's own, and the process's. */
    DESCRIPTORS_PER_THREAD = 8,
    OTHER_DESCRIPTORS = 32,
    SWEEP_MS = 1000,
};

typedef struct server {
    uv_loop_t loop;
    uv_tcp_t listener;
    uv_signal_t stop_signals[2];
    uv_timer_t sweep;
    size_t connection_limit;
    sl_worker *workers[SL_MAX_THREADS];
    size_t worker_count;
} server;

/* Out of descriptors, libuv would drop new clients without a word, so the limit stays under that.
 */
static size_t attainable_connections(size_t wanted, size_t thread_count) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t reserved = OTHER_DESCRIPTORS + DESCRIPTORS_PER_THREAD * thread_count;
    if (limit.rlim_cur >= wanted + reserved) {
        return wanted;
    }
    size_t attainable = limit.rlim_cur > reserved ? (size_t)limit.rlim_cur - reserved : 1;
    sl_log(SL_LOG_WARNING, "the limit on open files allows only %zu connections", attainable);
    return attainable;
}

static void refuse(uv_tcp_t *socket, const sl_error *cause) {
    sl_log(SL_LOG_WARNING, "refusing a connection: %s", cause->message);
    sl_buffer reply = {0};
    sl_service_write_closing(cause, &reply);
    uv_buf_t bytes = {.base = (char *)sl_buffer_front(&reply), .len = sl_buffer_size(&reply)};
    uv_try_write((uv_stream_t *)socket, &bytes, 1);
    sl_buffer_free(&reply);
}

/* A handle cannot move between loops, so the worker gets a copy of its descriptor. */
static sl_status hand_over(server *self, const uv_tcp_t *socket, sl_error *error) {
    sl_worker *least_busy = NULL;
    size_t least = SIZE_MAX;
    size_t total = 0;
    for (size_t i = 0; i < self->worker_count; i++) {
        size_t count = sl_worker_connection_count(self->workers[i]);
        total += count;
        if (count < least) {
            least = count;
            least_busy = self->workers[i];
        }
    }
    if (total >= self->connection_limit) {
        return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on connections, %zu",
                       self->connection_limit);
    }
    uv_os_fd_t descriptor = -1;
    uv_fileno((const uv_handle_t *)socket, &descriptor);
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) {
        return SL_FAIL(error, SL_LIMIT, "the daemon is at its limit on open files");
    }
    if (!sl_worker_hand_over(least_busy, copy)) {
        close(copy);
        return SL_FAIL_MEMORY(error);
    }
    return SL_OK;
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void on_connection(uv_stream_t *listener, int status) {
    uv_tcp_t *socket = status == 0 ? malloc(sizeof *socket) : NULL;
    if (!socket) {
        sl_log(SL_LOG_ERROR, "cannot accept a connection: %s",
               uv_strerror(status ? status : UV_ENOMEM));
        return;
    }
    uv_tcp_init(listener->loop, socket);
    sl_error error;
    if (uv_accept(listener, (uv_stream_t *)socket) == 0 &&
        hand_over(listener->data, socket, &error) != SL_OK) {
        refuse(socket, &error);
    }
    uv_close((uv_handle_t *)socket, free_handle);
}

static void on_stop_signal(uv_signal_t *handle, int number) {
    server *self = handle->data;
    if (!uv_is_closing((uv_handle_t *)&self->listener)) {
        uv_close((uv_handle_t *)&self->listener, NULL);
        sl_log(SL_LOG_INFO, "stopping on %s", number == SIGTERM ? "SIGTERM" : "SIGINT");
    }
}

/* The handles do not keep the loop running, so it ends with the listener. */
static sl_status watch_signals(server *self, sl_error *error) {
    static const int numbers[] = {SIGTERM, SIGINT};
    signal(SIGPIPE, SIG_IGN);
    for (size_t i = 0; i < 2; i++) {
        uv_signal_t *handle = &self->stop_signals[i];
        handle->data = self;
        int failure = uv_signal_init(&self->loop, handle);
        failure = failure ? failure : uv_signal_start(handle, on_stop_signal, numbers[i]);
        if (failure) {
            return SL_FAIL(error, SL_IO, "cannot watch for signals: %s", uv_strerror(failure));
        }
        uv_unref((uv_handle_t *)handle);
    }
    return SL_OK;
}

static sl_status listen_on(server *self, const char *address, sl_error *error) {
    struct addrinfo *list = NULL;
    SL_TRY(sl_address_resolve(address, &list, error));
    uv_tcp_init(&self->loop, &self->listener);
    self->listener.data = self;
    int failure = uv_tcp_bind(&self->listener, list->ai_addr, 0);
    freeaddrinfo(list);
    failure =
        failure ? failure : uv_listen((uv_stream_t *)&self->listener, SOMAXCONN, on_connection);
    if (failure) {
        return SL_FAIL(error, SL_IO, "cannot listen on %s: %s", address, uv_strerror(failure));
    }
    return SL_OK;
}

static void log_listening(const server *self) {
    struct sockaddr_storage bound = {0};
    int size = sizeof bound;
    char host[INET6_ADDRSTRLEN] = "";
    char port[sizeof "65535"] = "";
    uv_tcp_getsockname(&self->listener, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, (socklen_t)size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool bracketed = bound.ss_family == AF_INET6;
    sl_log(SL_LOG_INFO, "listening on %s%s%s:%s", bracketed ? "[" : "", host, bracketed ? "]" : "",
           port);
}

static void on_sweep(uv_timer_t *timer) {
    sl_instances_sweep(timer->data);
}

static void sweep_idle_instances(server *self, sl_instances *instances) {
    uv_timer_init(&self->loop, &self->sweep);
    self->sweep.data = instances;
    uv_timer_start(&self->sweep, on_sweep, SWEEP_MS, SWEEP_MS);
    uv_unref((uv_handle_t *)&self->sweep);
}

static sl_status start(server *self, const sl_server_options *options, const sl_host *host,
                       sl_error *error) {
    size_t thread_count =
        options->thread_count ? options->thread_count : uv_available_parallelism();
    thread_count = thread_count < SL_MAX_THREADS ? thread_count : SL_MAX_THREADS;
    self->connection_limit = attainable_connections(host->limits->connections, thread_count);
    SL_TRY(watch_signals(self, error));
    SL_TRY(listen_on(self, options->address, error));
    for (; self->worker_count < thread_count; self->worker_count++) {
        SL_TRY(sl_worker_start(host, &self->workers[self->worker_count], error));
    }
    sweep_idle_instances(self, host->instances);
    sl_log(SL_LOG_INFO, "sightlined %s, threads: %zu", SIGHTLINE_VERSION, thread_count);
    log_listening(self);
    return SL_OK;
}

sl_status sl_server_run(const sl_server_options *options, const sl_host *host, sl_error *error) {
    server self = {0};
    int failure = uv_loop_init(&self.loop);
    if (failure) {
        return SL_FAIL(error, SL_IO, "cannot start the event loop: %s", uv_strerror(failure));
    }
    sl_status status = start(&self, options, host, error);
    if (status == SL_OK) {
        uv_run(&self.loop, UV_RUN_DEFAULT);
    }
    for (size_t i = 0; i < self.worker_count; i++) {
        sl_worker_stop(self.workers[i]);
    }
    for (size_t i = 0; i < self.worker_count; i++) {
        sl_worker_join(self.workers[i]);
    }
    sl_loop_finish(&self.loop);
    return status;
}
