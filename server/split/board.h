/* The board: large operations, which any thread may take a slice of.
 *
 * A slice is answered by the operation's own handler, and is sized to take a given time. Between
 * slices a thread is free for other requests. Items do not depend on each other, so the joined
 * result is the same however they were sliced. */
#ifndef SL_BOARD_H
#define SL_BOARD_H

#include "service/hand.h"
#include "service/operations.h"

typedef struct sl_board sl_board;

/* NULL when memory ran out. */
sl_board *sl_board_create(void);

/* Accepts NULL. No split may remain. */
void sl_board_destroy(sl_board *board);

/* A thread that takes slices of other threads' operations. Do not move it. */
typedef struct sl_helper {
    sl_waker waker; /* Called when there is something new to help with. */
    const sl_hand *hand;
    LIST_ENTRY(sl_helper) in_board;
} sl_helper;

void sl_board_add_helper(sl_helper *helper);
void sl_board_remove_helper(sl_helper *helper);

/* Answers one slice of any operation. False if there was none. */
bool sl_board_help(sl_hand *hand, uint64_t slice_ns);

/* One operation on the board. These are for the thread whose request it belongs to. */
typedef struct sl_split sl_split;

/* NULL if the operation is to be answered whole, as a small one is. The call and the operation must
 * stay as they are until the split is destroyed. */
sl_split *sl_split_begin(const sl_hand *hand, const sl_call *call,
                         const sl_wire_operation *operation, uint64_t slice_ns);

typedef enum sl_split_state {
    SL_SPLIT_GOING,   /* There are more slices to take. */
    SL_SPLIT_WAITING, /* Others have the last ones. The call's waker says when they are done. */
    SL_SPLIT_DONE,
    SL_SPLIT_UNFIT, /* The operation is faulty. Answer it whole, for an error about the whole. */
} sl_split_state;

/* Answers one slice, if any is left. */
sl_split_state sl_split_work(sl_split *split, sl_hand *hand, uint64_t slice_ns);

/* Once it is done: does what the operation's handler would have. */
sl_status sl_split_finish(sl_split *split, sl_call *call, sl_error *error);

/* The memory that its results hold so far. */
size_t sl_split_bytes(const sl_split *split);

/* Accepts NULL. Waits for slices that other threads have begun. */
void sl_split_destroy(sl_split *split);

#endif
