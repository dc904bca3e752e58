#include "offload.h"

enum {
    /* Growth that is worth waking the connection for, so that it counts against the limit. */
    REPORTED_BYTES = 64 << 10
};

/* These two are called under the lock. */

static void schedule(sl_offload *self) {
    self->state = SL_OFFLOAD_SCHEDULED;
    self->woken = false;
    sl_job_queue_push(self->task->call.host->jobs, &self->job);
}

static void end_turn(sl_offload *self, sl_task_state outcome) {
    size_t bytes = sl_task_bytes(self->task);
    self->progress.is_decoded = true;
    bool has_ended = outcome == SL_TASK_DONE || outcome == SL_TASK_FAILED;
    if (has_ended || bytes > self->progress.task_bytes + REPORTED_BYTES) {
        self->progress.task_bytes = bytes;
        self->connection.wake(self->connection.context);
    }
    if (has_ended) {
        self->state = SL_OFFLOAD_IDLE;
        self->outcome = outcome;
    } else if (outcome == SL_TASK_YIELDED || self->woken) {
        schedule(self);
    } else {
        self->state = SL_OFFLOAD_SUSPENDED;
    }
}

static bool is_abandoned(sl_offload *self) {
    pthread_mutex_lock(&self->lock);
    bool abandoned = self->discard != NULL;
    pthread_mutex_unlock(&self->lock);
    return abandoned;
}

static void take_turn(sl_job *job, sl_worker_context *context) {
    sl_offload *self = (sl_offload *)job;
    sl_task_state outcome =
        is_abandoned(self) ? SL_TASK_FAILED
                           : sl_task_advance(self->task, context, SL_LONG_TURN_NS, &self->failure);
    pthread_mutex_lock(&self->lock);
    void (*discard)(sl_task *) = self->discard;
    if (!discard) {
        end_turn(self, outcome);
    }
    pthread_mutex_unlock(&self->lock);
    if (discard) {
        discard(self->task);
    }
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
    *offload = (sl_offload){.job.run = take_turn, .task = task, .connection = connection};
    pthread_mutex_init(&offload->lock, NULL);
    return (sl_waker){wake_task, offload};
}

void sl_offload_start(sl_offload *offload) {
    pthread_mutex_lock(&offload->lock);
    offload->job.is_contended = offload->task->call.is_contended;
    offload->progress = (sl_offload_progress){.task_bytes = sl_task_bytes(offload->task)};
    schedule(offload);
    pthread_mutex_unlock(&offload->lock);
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
