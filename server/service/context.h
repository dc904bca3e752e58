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
} sl_worker_context;

sl_status sl_worker_context_open(sl_worker_context *context, const sl_host *host, sl_error *error);

/* Accepts one that failed to open. */
void sl_worker_context_close(sl_worker_context *context);

/* Ends every allocation, and gives back the memory that an unusual request took. */
void sl_arena_recycle(sl_arena *arena);

#endif
