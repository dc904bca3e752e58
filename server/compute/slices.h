/* A large @sliced operation, answered a slice at a time by its task and by compute threads.
 *
 * A slice is answered by the operation's own handler, and is sized to take one turn. Items do not
 * depend on each other, so the joined result is the same however they were sliced. All of these
 * functions are for the thread that is running the task. */
#ifndef SL_SLICES_H
#define SL_SLICES_H

#include "service/call.h"

typedef struct sl_slices sl_slices;

/* NULL if the operation is to be answered whole, as a small one is, or any with a turn of 0. The
 * call and the query must stay where they are until the slices are destroyed. */
sl_slices *sl_slices_begin(sl_call *call, const sl_operation *operation, const sl_any_query *query,
                           uint64_t turn_ns);

typedef enum sl_slices_state {
    SL_SLICES_REMAIN,
    SL_SLICES_RUNNING, /* Other threads have the last ones. The session's waker says when they end.
                        */
    SL_SLICES_DONE,
    SL_SLICES_REFUSED, /* The query is faulty. Answer it whole, for an error about the whole. */
} sl_slices_state;

/* Answers one slice, if any is left. */
sl_slices_state sl_slices_advance(sl_slices *slices, uint64_t turn_ns);

/* Once they are done: gives what the handler would have, in the arena of the call's context. */
sl_status sl_slices_join(sl_slices *slices, sl_any_result *result, sl_error *error);

/* The memory that the partial results hold so far. */
size_t sl_slices_bytes(const sl_slices *slices);

/* Accepts NULL. Waits for slices that other threads have begun. */
void sl_slices_destroy(sl_slices *slices);

#endif
