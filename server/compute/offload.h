/* A task that has left its loop for a compute thread, until it comes back.
 *
 * While the task is away, the loop must touch neither it nor its session's state. */
#ifndef SL_OFFLOAD_H
#define SL_OFFLOAD_H

#include "service/task.h"

#include <pthread.h>

typedef enum sl_offload_state {
    SL_OFFLOAD_IDLE,      /* The loop has the task, if there is one. */
    SL_OFFLOAD_SCHEDULED, /* It is queued or running. */
    SL_OFFLOAD_SUSPENDED,
} sl_offload_state;

typedef struct sl_offload_progress {
    bool is_decoded;   /* The task no longer needs its frame. */
    size_t task_bytes; /* As sl_task_bytes lately gave them. */
} sl_offload_progress;

/* One for each session. Its fields are private. Do not move it. */
typedef struct sl_offload {
    sl_job job; /* First, so that a pointer to it is one to this struct. */
    sl_task *task;
    sl_waker connection;

    pthread_mutex_t lock; /* Guards the rest. */
    sl_offload_state state;
    bool woken; /* Since it was scheduled. */
    sl_offload_progress progress;
    sl_task_state outcome;
    sl_error failure;
    void (*discard)(sl_task *task); /* Set once the task is abandoned. */
} sl_offload;

/* Returns the waker for the task, which resumes it wherever it is. The connection's waker is called
 * in its place while the task is not away, and also when it comes back or has taken more memory. */
sl_waker sl_offload_init(sl_offload *offload, sl_task *task, sl_waker connection);

/* For these two, the task's reply must have a buffer of its own. */

/* Has a job go on with the task. */
void sl_offload_start(sl_offload *offload);

/* For the loop's thread, which keeps the task and hands the loop over. It later calls
 * sl_offload_continue, with what the task's step returned. */
void sl_offload_keep(sl_offload *offload);
void sl_offload_continue(sl_offload *offload, sl_runner *runner, sl_task_state state,
                         sl_error *error);

/* SL_TASK_SUSPENDED while the task is away, and then how it came back. */
sl_task_state sl_offload_poll(sl_offload *offload, sl_error *error);

/* For a task that has been started. */
sl_offload_progress sl_offload_get_progress(sl_offload *offload);

/* Never waits. `discard` is called at once, or by a compute thread after the task's next
 * checkpoint. The connection's waker is not called after this returns. */
void sl_offload_abandon(sl_offload *offload, void (*discard)(sl_task *task));

/* For `discard` to call, once the task's waker can no longer be called. */
void sl_offload_free(sl_offload *offload);

#endif
