/* Each viewer's set as the user last read it, so that a lost result loses nothing.
 *
 * An operation such as watch reports what entered and left a set that the daemon keeps. That is the
 * user's set only if the user has read every earlier result. Whenever one is unread, the request
 * asks for whole sets instead, and reading its result turns them into changes. */
#ifndef SL_VIEWER_SETS_H
#define SL_VIEWER_SETS_H

#include "codec.h"

/* A client's. Its batches hold references, since they may be read later and on other threads. */
typedef struct sl_viewer_sets sl_viewer_sets;

/* NULL when memory ran out. */
sl_viewer_sets *sl_viewer_sets_create(void);

/* Accepts NULL. */
void sl_viewer_sets_release(sl_viewer_sets *sets);

/* What a batch does to viewers' sets. Zeros are empty. */
typedef struct sl_set_steps {
    sl_buffer steps; /* An array, with an entry for each operation that bears on sets. */
    sl_buffer ids;   /* Of their viewers. */
    bool has_viewers;

    /* From the last time that it was sent. */
    sl_viewer_sets *sets;
    sl_buffer viewers;
    bool needs_whole_sets;
} sl_set_steps;

/* These three return false when memory ran out. */

/* For each operation that is added to the batch. */
bool sl_set_steps_add(sl_set_steps *steps, size_t index, const sl_operation *operation,
                      const void *query);

/* For each time that it is sent, in the order of sending. */
bool sl_set_steps_send(sl_set_steps *steps, sl_viewer_sets *sets, const char *instance);

/* Turns an operation's result into the changes since the user last read one. New lists go in the
 * arena. Reading it again gives the same. */
bool sl_set_steps_read(sl_set_steps *steps, size_t index, uint64_t instance_id, sl_arena *arena,
                       void *result);

/* The first keeps its memory. */
void sl_set_steps_reset(sl_set_steps *steps);
void sl_set_steps_free(sl_set_steps *steps);

#endif
