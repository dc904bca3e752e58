#include "worker.h"

#include "fail.h"
#include "net/connection.h"

#include <pthread.h>
#include <stdlib.h>

struct sl_worker {
    uv_loop_t loop;
    uv_thread_t thread;
    sl_service *service;
    sl_connections connections;

    uv_async_t wake;
    pthread_mutex_t lock; /* Guards the two below. */
    sl_buffer new_descriptors;
    bool stopping;
};

static void on_wake(uv_async_t *wake) {
    sl_worker *worker = wake->data;
    pthread_mutex_lock(&worker->lock);
    sl_buffer descriptors = worker->new_descriptors;
    worker->new_descriptors = (sl_buffer){0};
    bool stopping = worker->stopping;
    pthread_mutex_unlock(&worker->lock);

    for (size_t i = 0; i < sl_buffer_size(&descriptors) / sizeof(int); i++) {
        sl_connections_adopt(&worker->connections, ((const int *)descriptors.block)[i]);
    }
    sl_buffer_free(&descriptors);
    if (stopping) {
        uv_close((uv_handle_t *)wake, NULL);
        sl_connections_drain(&worker->connections);
    }
}

static void run(void *worker) {
    uv_run(&((sl_worker *)worker)->loop, UV_RUN_DEFAULT);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

void sl_loop_finish(uv_loop_t *loop) {
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

static void release(sl_worker *worker) {
    sl_service_destroy(worker->service);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

/* Returns libuv's status. */
static int start_loop(sl_worker *worker, const sl_limits *limits) {
    int failure = uv_loop_init(&worker->loop);
    if (failure) {
        return failure;
    }
    failure = sl_connections_init(&worker->connections, &worker->loop, worker->service, limits);
    worker->wake.data = worker;
    if (!failure) {
        failure = uv_async_init(&worker->loop, &worker->wake, on_wake);
    }
    if (!failure) {
        failure = uv_thread_create(&worker->thread, run, worker);
    }
    if (failure) {
        sl_loop_finish(&worker->loop);
    }
    return failure;
}

sl_status sl_worker_start(const sl_host *host, sl_worker **worker, sl_error *error) {
    sl_worker *created = calloc(1, sizeof *created);
    if (!created) {
        return SL_FAIL_MEMORY(error);
    }
    pthread_mutex_init(&created->lock, NULL);
    sl_status status = sl_service_create(host, &created->service, error);
    int failure = status == SL_OK ? start_loop(created, host->limits) : 0;
    if (failure) {
        status = SL_FAIL(error, SL_IO, "cannot start a thread: %s", uv_strerror(failure));
    }
    if (status != SL_OK) {
        release(created);
        return status;
    }
    *worker = created;
    return SL_OK;
}

size_t sl_worker_connection_count(const sl_worker *worker) {
    return atomic_load(&worker->connections.count);
}

bool sl_worker_hand_over(sl_worker *worker, int descriptor) {
    pthread_mutex_lock(&worker->lock);
    bool queued = sl_buffer_append(&worker->new_descriptors, &descriptor, sizeof descriptor);
    atomic_fetch_add(&worker->connections.count, queued);
    pthread_mutex_unlock(&worker->lock);
    uv_async_send(&worker->wake);
    return queued;
}

void sl_worker_stop(sl_worker *worker) {
    /* Sending under the lock keeps the worker from closing the handle meanwhile. */
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    uv_async_send(&worker->wake);
    pthread_mutex_unlock(&worker->lock);
}

void sl_worker_join(sl_worker *worker) {
    uv_thread_join(&worker->thread);
    sl_loop_finish(&worker->loop);
    release(worker);
}
