/* A task: one request, from its decoding to the end of its reply. */
#ifndef SL_TASK_H
#define SL_TASK_H

#include "split/board.h"

/* Begin with a call whose reply is the task's own, and do not move it. */
typedef struct sl_task {
    sl_call call; /* Its request is NULL when there is no task. */
    sl_reply reply;
    uint64_t start_ns;

    /* Private. */
    sl_served_world *served;
    uint64_t instance_id;
    bool admitted;
    size_t answered_count;
    sl_split *split; /* Of the operation that is next. */
} sl_task;

typedef enum sl_task_state {
    SL_TASK_DONE,
    SL_TASK_YIELDED,   /* It has had its time, and can go on whenever it is asked to. */
    SL_TASK_SUSPENDED, /* Until the call's waker is called. */
    SL_TASK_FAILED,    /* Memory ran out even for an error. The reply must be abandoned. */
} sl_task_state;

/* Works for about `turn_ns`, or if that is 0 for as long as it can. */
sl_task_state sl_task_advance(sl_task *task, sl_hand *hand, uint64_t turn_ns);

/* Gives up all that it holds, in any state, and leaves zeros. */
void sl_task_end(sl_task *task);

#endif
