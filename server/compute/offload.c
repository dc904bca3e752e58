#include "offload.h"

enum {
    /* Growth that is worth waking the connection for, so that it counts against the limit. */
    REPORTED_BYTES = 64 << 10
};

/* These three are called under the lock. */

static void schedule(sl_offload *self) {
    self->state = SL_OFFLOAD_SCHEDULED;
    self->woken = false;
    sl_thread_pool_push(self->task->call.host->threads, &self->job);
}

static void note_progress(sl_offload *self) {
    size_t bytes = sl_task_bytes(self->task);
    self->progress.is_decoded |= self->task->call.request != NULL;
    if (!self->discard && bytes > self->progress.task_bytes + REPORTED_BYTES) {
        self->progress.task_bytes = bytes;
        self->connection.wake(self->connection.context);
    }
}

static void come_back(sl_offload *self, sl_task_state outcome, const sl_error *error) {
    if (outcome == SL_TASK_FAILED) {
        self->failure = *error;
    }
    if (outcome != SL_TASK_SUSPENDED) {
        self->task->call.host->metrics->long_requests--;
        self->state = SL_OFFLOAD_IDLE;
        self->outcome = outcome;
        self->connection.wake(self->connection.context);
    } else if (self->woken) {
        schedule(self);
    } else {
        self->state = SL_OFFLOAD_SUSPENDED;
    }
}

void sl_offload_continue(sl_offload *offload, sl_runner *runner, sl_task_state state,
                         sl_error *error) {
    sl_task *task = offload->task;
    while (state == SL_TASK_READY && !task->work.is_abandoned) {
        pthread_mutex_lock(&offload->lock);
        note_progress(offload);
        pthread_mutex_unlock(&offload->lock);
        state = sl_task_step(task, runner, error);
    }
    if (state == SL_TASK_DONE || state == SL_TASK_FAILED) {
        sl_task_release(task);
    }
    pthread_mutex_lock(&offload->lock);
    void (*discard)(sl_task *) = offload->discard;
    if (!discard) {
        come_back(offload, state, error);
    }
    pthread_mutex_unlock(&offload->lock);
    if (discard) {
        task->call.host->metrics->long_requests--;
        discard(task);
    }
}

static void run_task(sl_job *job, sl_worker_context *context) {
    sl_offload *self = (sl_offload *)job;
    sl_runner runner = {self->task->call.host, context, &self->task->work,
                        .place = SL_RUNNER_ON_CORE};
    sl_error error;
    sl_offload_continue(self, &runner, SL_TASK_READY, &error);
}

static void wake_task(void *offload) {
    sl_offload *self = offload;
    pthread_mutex_lock(&self->lock);
    if (self->state == SL_OFFLOAD_IDLE) {
        self->connection.wake(self->connection.context);
    } else if (self->state == SL_OFFLOAD_SUSPENDED) {
        schedule(self);
    } else {
        self->woken = true;
    }
    pthread_mutex_unlock(&self->lock);
}

sl_waker sl_offload_init(sl_offload *offload, sl_task *task, sl_waker connection) {
    *offload = (sl_offload){.job.run = run_task, .task = task, .connection = connection};
    pthread_mutex_init(&offload->lock, NULL);
    return (sl_waker){wake_task, offload};
}

void sl_offload_keep(sl_offload *offload) {
    offload->task->call.host->metrics->long_requests++;
    pthread_mutex_lock(&offload->lock);
    offload->progress = (sl_offload_progress){.task_bytes = sl_task_bytes(offload->task)};
    offload->state = SL_OFFLOAD_SCHEDULED;
    offload->woken = false;
    pthread_mutex_unlock(&offload->lock);
}

void sl_offload_start(sl_offload *offload) {
    sl_offload_keep(offload);
    sl_thread_pool_push(offload->task->call.host->threads, &offload->job);
}

sl_task_state sl_offload_poll(sl_offload *offload, sl_error *error) {
    pthread_mutex_lock(&offload->lock);
    sl_task_state outcome =
        offload->state == SL_OFFLOAD_IDLE ? offload->outcome : SL_TASK_SUSPENDED;
    pthread_mutex_unlock(&offload->lock);
    if (outcome == SL_TASK_FAILED) {
        *error = offload->failure;
    }
    return outcome;
}

sl_offload_progress sl_offload_get_progress(sl_offload *offload) {
    pthread_mutex_lock(&offload->lock);
    sl_offload_progress progress = offload->progress;
    pthread_mutex_unlock(&offload->lock);
    return progress;
}

void sl_offload_abandon(sl_offload *offload, void (*discard)(sl_task *task)) {
    pthread_mutex_lock(&offload->lock);
    sl_offload_state state = offload->state;
    offload->discard = discard;
    offload->task->work.is_abandoned = true;
    if (state == SL_OFFLOAD_SUSPENDED) {
        schedule(offload);
    }
    pthread_mutex_unlock(&offload->lock);
    if (state == SL_OFFLOAD_IDLE) {
        discard(offload->task);
    }
}

void sl_offload_free(sl_offload *offload) {
    pthread_mutex_destroy(&offload->lock);
}
