/* A runner: one thread's part in answering a request. It is the scratch's checkpoint, and so the
 * one place where work is counted, stopped, and made to give way, whatever the operation.
 *
 * A request begins on the thread that runs its connection's loop. If it outlasts its turn, another
 * thread takes the loop over, and this one carries on where it is, as a compute thread. */
#ifndef SL_RUNNER_H
#define SL_RUNNER_H

#include "compute/thread_pool.h"

/* What the runners of one request share. */
typedef struct sl_request_work {
    _Atomic uint64_t steps;
    atomic_bool is_abandoned;
} sl_request_work;

typedef enum sl_runner_place {
    SL_RUNNER_ALONE, /* There are no other threads, so it never gives way. */
    SL_RUNNER_ON_LOOP,
    SL_RUNNER_ON_CORE,
} sl_runner_place;

/* Begin with zeros and the public fields. */
typedef struct sl_runner {
    const sl_host *host;
    sl_worker_context *context;
    sl_request_work *work;
    sl_runner_place place;

    /* For one that is on a loop. */
    uint64_t turn_ns;
    uint64_t turn_end_ns;
    /* Has another thread take the loop. False if none could. */
    bool (*hand_over)(struct sl_runner *self, bool ignores_limit);

    /* Private. */
    bool is_postponed;
    uint64_t counted_steps;
    struct sl_team *team;
} sl_runner;

/* These two go around each use of the scratch. Beginning fails if the work may not go on. */
sl_status sl_runner_begin(sl_runner *runner, sl_error *error);
void sl_runner_end(sl_runner *runner);

/* Comes before work that has no checkpoints, and goes through that many bytes. It fails only by
 * postponing, and only if `can_repeat`. */
sl_status sl_runner_expect(sl_runner *runner, size_t bytes, bool can_repeat, sl_error *error);

/* Whether an operation failed only because it needs a compute thread, and none was to be had. It
 * has changed nothing, and must be run again by a job. Ask once after each operation. */
bool sl_runner_was_postponed(sl_runner *runner, sl_status status);

/* Comes between operations. False if the runner is on a loop and its turn is over. */
bool sl_runner_give_way(sl_runner *runner);

/* Calls `work` here, and if that takes long, also once on each thread that finds a free core. So
 * each call must take what is left to do from the context. Returns when all have returned. */
void sl_runner_spread(sl_runner *runner, void (*work)(void *context, sl_runner *runner),
                      void *context);

/* The most threads that sl_runner_spread would use. */
size_t sl_runner_thread_count(const sl_runner *runner);

#endif
