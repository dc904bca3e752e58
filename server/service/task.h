/* A task: one request, from its bytes to the end of its reply. It is advanced a step at a time, by
 * one thread at a time, and any thread can take the next step. */
#ifndef SL_TASK_H
#define SL_TASK_H

#include "frame.h"
#include "service/call.h"

/* Begin with zeros and the public fields, and do not move it. */
typedef struct sl_task {
    sl_call call;   /* With its host and session. The host is NULL when there is no task. */
    sl_frame frame; /* Its bytes are needed until `call.request` is set. */
    sl_arena arena; /* Empty, for the decoded request. */
    sl_reply reply; /* Begun. */
    uint64_t start_ns;
    sl_request_work work;
    bool has_room;       /* It need not ask whether the daemon has memory to spare. */
    size_t wanted_bytes; /* With SL_TASK_NEEDS_ROOM. */

    /* Private. */
    sl_served_world *served;
    uint64_t instance_id;
    bool admitted;
    bool has_changed_things;
    size_t answered_count;
} sl_task;

typedef enum sl_task_state {
    SL_TASK_DONE,
    SL_TASK_READY,     /* For its next step. */
    SL_TASK_POSTPONED, /* Its next step is for a compute thread. */
    SL_TASK_SUSPENDED, /* Until the session's waker is called. */
    /* Until the daemon has memory to spare. It has gone back to its beginning, so that it keeps
     * nobody from its instance meanwhile. */
    SL_TASK_NEEDS_ROOM,
    SL_TASK_FAILED, /* The reply must be abandoned, and the connection closed with the error. */
} sl_task_state;

static inline sl_task_state sl_task_fail_for_memory(sl_error *error) {
    (void)SL_FAIL_MEMORY(error);
    return SL_TASK_FAILED;
}

/* Decodes the request, or answers one operation. */
sl_task_state sl_task_step(sl_task *task, sl_runner *runner, sl_error *error);

/* The memory that its request and results hold, once its reply has a buffer of its own. */
size_t sl_task_bytes(const sl_task *task);

/* Gives up its instance and world, in any state, and empties its arena. Its reply stays. */
void sl_task_release(sl_task *task);

#endif
