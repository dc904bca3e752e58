/* The compute threads, and the queue of jobs that they take in order. A job does about one turn's
 * work and queues itself again for more, so large requests share the threads evenly. */
#ifndef SL_JOB_QUEUE_H
#define SL_JOB_QUEUE_H

#include "service/context.h"

enum {
    SL_LONG_TURN_NS = 250000
};

typedef struct sl_job {
    /* The queue does not touch the job after this call has begun. */
    void (*run)(struct sl_job *self, sl_worker_context *context);
    /* Other clients are sending small requests. The thread then offers its core after the job, or
     * else a network thread that wakes on that core would wait milliseconds for the kernel to
     * preempt it. */
    bool is_contended;
    STAILQ_ENTRY(sl_job) in_queue;
} sl_job;

typedef struct sl_job_queue sl_job_queue;

/* Starts the threads. Destroy the queue even if this fails. With none, sl_job_queue_run_one must do
 * their work. */
sl_status sl_job_queue_create(const sl_host *host, size_t thread_count, sl_job_queue **queue,
                              sl_error *error);

/* Accepts NULL. The threads first run every job that is left. */
void sl_job_queue_destroy(sl_job_queue *queue);

/* Any thread may call these. */

size_t sl_job_queue_thread_count(const sl_job_queue *queue);

/* The job must not be in the queue already. */
void sl_job_queue_push(sl_job_queue *queue, sl_job *job);

/* Runs the first job on the calling thread. False if there was none. */
bool sl_job_queue_run_one(sl_job_queue *queue, sl_worker_context *context);

#endif
