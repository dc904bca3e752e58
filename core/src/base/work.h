/* The one count of work, in steps. A step is a tree node, a leaf, a portal or a triangle that is
 * looked at, and takes some nanoseconds. Every loop whose length depends on the input adds to it.
 */
#ifndef SL_WORK_H
#define SL_WORK_H

#include <sightline/world.h>

#include <stdatomic.h>

/* Filled with zeros, it counts and never stops. */
typedef struct sl_work {
    uint64_t steps;
    uint64_t next_checkpoint; /* 0 once stopped, so that every later addition fails. */
    uint64_t interval;
    sl_checkpoint *checkpoint;
    void *checkpoint_context;
    sl_error stop;  /* Its status is SL_OK until a checkpoint stops the call. */
    bool committed; /* See sl_work_commit. */
} sl_work;

bool sl_work_check(sl_work *work);

/* False once the call has been stopped. The caller then returns soon. What it leaves in its
 * results must be safe to read, and is thrown away. */
static inline bool sl_work_add(sl_work *work, uint64_t steps) {
    work->steps += steps;
    return __builtin_expect(work->steps < work->next_checkpoint, 1) || sl_work_check(work);
}

static inline bool sl_work_is_stopped(const sl_work *work) {
    return work->stop.status != SL_OK;
}

/* For an update that is about to make its first change. Returns the status that has stopped the
 * call, if any. Otherwise checkpoints still run, but can no longer stop it. */
static inline sl_status sl_work_commit(sl_work *work) {
    work->committed = true;
    return work->stop.status;
}

/* For a large structure that a world makes on first use, so that only one thread makes it. Waits
 * until `is_claimed` is false and sets it. The caller must clear it again. The checkpoint runs
 * during the wait, and false is returned if it stops the call. */
bool sl_work_claim(sl_work *work, atomic_bool *is_claimed);

enum {
    SL_WORK_BATCH = 1024
};

/* Counts the next batch of a loop and returns its end, or `next` if the loop is done or stopped. */
static inline size_t sl_work_batch(sl_work *work, size_t next, size_t end) {
    if (next >= end) {
        return next;
    }
    end = end - next > SL_WORK_BATCH ? next + SL_WORK_BATCH : end;
    return sl_work_add(work, end - next) ? end : next;
}

/* A loop of i from `first` up to `end`, which counts a step for each, in batches, and ends early
 * once the call is stopped. It is two nested loops, so its body must not use `break`. */
#define SL_FOR_COUNTED(i, first, end, work)                                                        \
    for (size_t i = (first), i##_end; (i##_end = sl_work_batch((work), (i), (end))) > (i);)        \
        for (; (i) < i##_end; (i)++)

#endif
