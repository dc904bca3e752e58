#include "job_queue.h"

#include "fail.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

typedef struct compute_thread {
    sl_job_queue *queue;
    sl_worker_context context;
    pthread_t id;
} compute_thread;

struct sl_job_queue {
    pthread_mutex_t lock; /* Guards the next three. */
    pthread_cond_t changed;
    STAILQ_HEAD(, sl_job) jobs;
    bool stopping;

    size_t thread_count;
    compute_thread threads[];
};

static sl_job *pop(sl_job_queue *self, bool waits) {
    pthread_mutex_lock(&self->lock);
    while (waits && STAILQ_EMPTY(&self->jobs) && !self->stopping) {
        pthread_cond_wait(&self->changed, &self->lock);
    }
    sl_job *job = STAILQ_FIRST(&self->jobs);
    if (job) {
        STAILQ_REMOVE_HEAD(&self->jobs, in_queue);
    }
    pthread_mutex_unlock(&self->lock);
    return job;
}

static void *run_thread(void *thread) {
    compute_thread *self = thread;
    for (sl_job *job; (job = pop(self->queue, true));) {
        bool yields = job->is_contended;
        job->run(job, &self->context);
        if (yields) {
            sched_yield();
        }
    }
    return NULL;
}

static sl_status start_thread(compute_thread *thread, const sl_host *host, sl_error *error) {
    SL_TRY(sl_worker_context_open(&thread->context, host, error));
    int failure = pthread_create(&thread->id, NULL, run_thread, thread);
    if (failure) {
        sl_worker_context_close(&thread->context);
        return SL_FAIL(error, SL_IO, "cannot start a thread: %s", strerror(failure));
    }
    return SL_OK;
}

sl_status sl_job_queue_create(const sl_host *host, size_t thread_count, sl_job_queue **queue,
                              sl_error *error) {
    sl_job_queue *self = *queue = calloc(1, sizeof *self + thread_count * sizeof *self->threads);
    if (!self) {
        return SL_FAIL_MEMORY(error);
    }
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->changed, NULL);
    STAILQ_INIT(&self->jobs);
    for (; self->thread_count < thread_count; self->thread_count++) {
        self->threads[self->thread_count].queue = self;
        SL_TRY(start_thread(&self->threads[self->thread_count], host, error));
    }
    return SL_OK;
}

void sl_job_queue_destroy(sl_job_queue *queue) {
    if (!queue) {
        return;
    }
    pthread_mutex_lock(&queue->lock);
    queue->stopping = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    for (size_t i = 0; i < queue->thread_count; i++) {
        pthread_join(queue->threads[i].id, NULL);
        sl_worker_context_close(&queue->threads[i].context);
    }
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

size_t sl_job_queue_thread_count(const sl_job_queue *queue) {
    return queue->thread_count;
}

void sl_job_queue_push(sl_job_queue *queue, sl_job *job) {
    pthread_mutex_lock(&queue->lock);
    STAILQ_INSERT_TAIL(&queue->jobs, job, in_queue);
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

bool sl_job_queue_run_one(sl_job_queue *queue, sl_worker_context *context) {
    sl_job *job = pop(queue, false);
    if (job) {
        job->run(job, context);
    }
    return job != NULL;
}
