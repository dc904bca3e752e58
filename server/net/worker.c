#include "worker.h"

#include "clock.h"
#include "fail.h"
#include "net/connection.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum {
    HEARTBEAT_MS = 5000
};

struct sl_worker {
    sl_job job; /* First, so that a pointer to it is one to the worker. */
    sl_connections connections;
    uv_loop_t loop;
    uv_timer_t heartbeat;
    uv_timer_t drain_deadline;
    sem_t ended;

    uv_async_t wake;
    pthread_mutex_t lock; /* Guards the two below. */
    sl_buffer new_descriptors;
    bool stopping;
};

static void on_heartbeat(uv_timer_t *timer) {
    sl_worker *worker = timer->loop->data;
    worker->connections.counters->heartbeat_ms = sl_now_ms();
}

static void on_drain_deadline(uv_timer_t *timer) {
    static const sl_error cause = {SL_TIMEOUT,
                                   "the daemon is stopping, and its replies were not read in time"};
    sl_worker *worker = timer->loop->data;
    sl_connection *each = NULL;
    LIST_FOREACH(each, &worker->connections.all, in_all) {
        sl_connection_abort(each, &cause);
    }
}

/* The loop then ends with its last connection. */
static void drain(sl_worker *worker) {
    uv_close((uv_handle_t *)&worker->wake, NULL);
    uv_timer_start(&worker->drain_deadline, on_drain_deadline,
                   worker->connections.host->limits->drain_ms, 0);
    sl_connection *each = NULL;
    LIST_FOREACH(each, &worker->connections.all, in_all) {
        sl_connection_drain(each);
    }
}

static void on_wake(uv_async_t *wake) {
    sl_worker *worker = wake->loop->data;
    pthread_mutex_lock(&worker->lock);
    sl_buffer descriptors = worker->new_descriptors;
    worker->new_descriptors = (sl_buffer){0};
    bool stopping = worker->stopping;
    pthread_mutex_unlock(&worker->lock);

    for (size_t i = 0; i < sl_buffer_size(&descriptors) / sizeof(int); i++) {
        sl_connection_open(&worker->connections, ((const int *)descriptors.block)[i]);
    }
    sl_buffer_free(&descriptors);
    if (stopping) {
        drain(worker);
    }
}

static void run(sl_job *job, sl_worker_context *thread) {
    sl_worker *worker = (sl_worker *)job;
    if (sl_turns_run(&worker->connections, thread)) {
        sem_post(&worker->ended);
    }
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
    sl_service_destroy(worker->connections.service);
    if (worker->loop.data) {
        sl_loop_finish(&worker->loop);
    }
    pthread_mutex_destroy(&worker->lock);
    sem_destroy(&worker->ended);
    free(worker);
}

/* Returns libuv's status. */
static int start_loop(sl_worker *worker) {
    uv_loop_t *loop = &worker->loop;
    int failure = uv_loop_init(loop);
    if (failure) {
        return failure;
    }
    loop->data = worker;
    failure = sl_turns_init(&worker->connections, loop);
    failure = failure ? failure : uv_async_init(loop, &worker->wake, on_wake);
    if (failure) {
        return failure;
    }
    uv_timer_init(loop, &worker->drain_deadline);
    uv_timer_init(loop, &worker->heartbeat);
    uv_timer_start(&worker->heartbeat, on_heartbeat, 0, HEARTBEAT_MS);
    uv_unref((uv_handle_t *)&worker->drain_deadline);
    uv_unref((uv_handle_t *)&worker->heartbeat);
    sl_worker_context *thread = sl_thread_pool_reserve(worker->connections.host->threads, true);
    if (!thread) {
        return UV_EAGAIN;
    }
    sl_thread_start_loop(thread, &worker->job);
    return 0;
}

sl_status sl_worker_start(const sl_host *host, sl_worker **worker, sl_error *error) {
    sl_worker *created = calloc(1, sizeof *created);
    if (!created) {
        return SL_FAIL_MEMORY(error);
    }
    pthread_mutex_init(&created->lock, NULL);
    created->connections.host = host;
    created->connections.successor = &created->job;
    created->job.run = run;
    sem_init(&created->ended, 0, 0);
    sl_status status = sl_service_create(host, &created->connections.service, error);
    int failure = status == SL_OK ? start_loop(created) : 0;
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
    return worker->connections.count;
}

bool sl_worker_hand_over(sl_worker *worker, int descriptor) {
    sl_metrics *metrics = worker->connections.host->metrics;
    pthread_mutex_lock(&worker->lock);
    bool queued = sl_buffer_append(&worker->new_descriptors, &descriptor, sizeof descriptor);
    worker->connections.count += queued;
    metrics->connections += queued;
    metrics->accepted_connections += queued;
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
    while (sem_wait(&worker->ended) != 0) {
    }
    release(worker);
}
