/* Sharing a loop of independent items among the threads of the scratch's spreader. */
#ifndef SL_BASE_SPREAD_H
#define SL_BASE_SPREAD_H

#include "base/scratch.h"

#include <stdatomic.h>

typedef struct sl_items {
    size_t count;
    atomic_size_t next;
} sl_items;

/* Each thread gets rising indices. False when none is left. */
static inline bool sl_items_take(sl_items *items, size_t *index) {
    *index = atomic_fetch_add_explicit(&items->next, 1, memory_order_relaxed);
    return *index < items->count;
}

/* Sets up, and then takes items until none is left. If the scratch is not the caller's, nothing in
 * it outlasts this. */
typedef sl_status sl_items_function(void *context, sl_scratch *scratch, sl_items *items,
                                    sl_error *error);

/* Runs the function once with this scratch, and perhaps at the same time with others. Returns the
 * first failure, which may be that a checkpoint stopped one of them. So call it before committing.
 */
sl_status sl_spread(sl_scratch *scratch, size_t count, sl_items_function *function, void *context,
                    sl_error *error);

#endif
