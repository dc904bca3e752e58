/* What one thread needs to answer operations. It keeps nothing between them. */
#ifndef SL_CONTEXT_H
#define SL_CONTEXT_H

#include "service/host.h"

enum {
    SL_ERROR_ARENA_BYTES = 8 * SL_ERROR_BYTES /* Enough to sanitize the longest error message. */
};

typedef struct sl_worker_context {
    sl_scratch *scratch;
    sl_arena arena; /* For building a result. Emptied after each operation. */
    sl_counters *counters;
    size_t result_bytes; /* Of the last operation. */
} sl_worker_context;

/* It takes over the counters of a context that was closed, or with NULL has new ones. */
sl_status sl_worker_context_open(sl_worker_context *context, const sl_host *host,
                                 sl_counters *counters, sl_error *error);

/* Ends the last operation's result, and gives back the memory that an unusual one took. */
void sl_worker_context_recycle(sl_worker_context *context);

/* Accepts one that failed to open. */
void sl_worker_context_close(sl_worker_context *context);

/* Ends every allocation, and gives back the memory that an unusual request took. */
void sl_arena_recycle(sl_arena *arena);

#endif
