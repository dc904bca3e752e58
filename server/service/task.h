/* A task: one request, from its bytes to the end of its reply. It is advanced a turn at a time, by
 * one thread at a time, and any thread can take the next turn. */
#ifndef SL_TASK_H
#define SL_TASK_H

#include "compute/slices.h"
#include "frame.h"

/* Begin with zeros and the public fields, and do not move it. */
typedef struct sl_task {
    sl_call call;   /* With its host and session. The host is NULL when there is no task. */
    sl_frame frame; /* Its bytes are needed until the first turn has ended. */
    sl_arena arena; /* Empty, for the decoded request. */
    sl_reply reply; /* Begun. */
    uint64_t start_ns;

    /* Private. */
    sl_served_world *served;
    uint64_t instance_id;
    bool admitted;
    size_t answered_count;

    /* Of the operation that is being answered. */
    size_t items_before;
    sl_any_query query;
    sl_slices *slices;
} sl_task;

typedef enum sl_task_state {
    SL_TASK_DONE,
    SL_TASK_YIELDED,   /* It has had its turn, and can go on whenever it is asked to. */
    SL_TASK_SUSPENDED, /* Until the session's waker is called. */
    SL_TASK_FAILED,    /* The reply must be abandoned, and the connection closed with the error. */
} sl_task_state;

static inline sl_task_state sl_task_fail_for_memory(sl_error *error) {
    (void)SL_FAIL_MEMORY(error);
    return SL_TASK_FAILED;
}

/* Works for about `turn_ns`, or if that is 0 for as long as it can. */
sl_task_state sl_task_advance(sl_task *task, sl_worker_context *context, uint64_t turn_ns,
                              sl_error *error);

/* The memory that its request and results hold, once its reply has a buffer of its own. */
size_t sl_task_bytes(const sl_task *task);

/* Gives up all that it holds but its arena, in any state. */
void sl_task_end(sl_task *task);

#endif
