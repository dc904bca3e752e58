/* The threads that run the network loops and long requests, and the cores that the latter share.
 *
 * A long request keeps its thread, and so its stack and scratch, until it ends. Only as many run at
 * once as the pool has cores. The others wait in order, and a core passes on after each turn.
 * A core here is only a permit to run: the kernel chooses the processor. */
#ifndef SL_THREAD_POOL_H
#define SL_THREAD_POOL_H

#include "service/context.h"

enum {
    /* Beyond this many threads at work for requests, a job waits for one of them to finish. */
    SL_MOST_COMPUTE_THREADS = 256
};

typedef struct sl_job {
    /* The pool does not touch the job after this call has begun. */
    void (*run)(struct sl_job *self, sl_worker_context *context);
    STAILQ_ENTRY(sl_job) in_queue;
} sl_job;

typedef struct sl_thread_pool sl_thread_pool;

/* Starts two threads for each core: one for a loop, and one to compute. Destroy the pool even if
 * this fails. */
sl_status sl_thread_pool_create(const sl_host *host, size_t core_count, sl_thread_pool **pool,
                                sl_error *error);

/* Accepts NULL. Waits for every job. */
void sl_thread_pool_destroy(sl_thread_pool *pool);

/* Any thread may call these. A thread of the pool is named by its context. */

size_t sl_thread_pool_core_count(const sl_thread_pool *pool);

/* Runs the job with a core, in its turn. It must not be waiting already. */
void sl_thread_pool_push(sl_thread_pool *pool, sl_job *job);

/* Runs the job only if a core is free now. One job may run on several threads at once. */
bool sl_thread_pool_try(sl_thread_pool *pool, sl_job *job);

/* For a while, compute threads often offer their processor. Otherwise a loop or a local client that
 * wakes there may wait milliseconds for the kernel to preempt them. */
void sl_thread_pool_favor_loops(sl_thread_pool *pool, uint64_t now_ns);

/* Sets a thread aside for sl_thread_start_loop. NULL if there is none to be had. */
sl_worker_context *sl_thread_pool_reserve(sl_thread_pool *pool, bool ignores_limit);

/* Runs the job at once, and without a core. */
void sl_thread_start_loop(sl_worker_context *reserved, sl_job *job);

/* A thread of the pool calls these for itself. A core that it still has when its job ends is given
 * back. */

void sl_thread_take_core(sl_worker_context *context);
void sl_thread_give_core(sl_worker_context *context);

/* If its turn is over and others wait, it goes behind them. */
void sl_thread_share_core(sl_worker_context *context, uint64_t now_ns);

#endif
