#include "context.h"

#include "fail.h"

enum {
    KEPT_BYTES = 8 << 20
};

sl_status sl_worker_context_open(sl_worker_context *context, const sl_host *host,
                                 sl_counters *counters, sl_error *error) {
    *context = (sl_worker_context){
        .arena.limit_bytes = 2 * host->limits->reply_bytes + SL_ERROR_ARENA_BYTES,
        .counters = counters ? counters : sl_metrics_add_thread(host->metrics),
    };
    if (!context->counters) {
        return SL_FAIL_MEMORY(error);
    }
    return sl_scratch_create(SL_VECTOR_AUTO, &context->scratch, error);
}

void sl_worker_context_recycle(sl_worker_context *context) {
    sl_arena_recycle(&context->arena);
    sl_scratch *fresh = NULL;
    if (context->result_bytes > KEPT_BYTES &&
        sl_scratch_create(SL_VECTOR_AUTO, &fresh, NULL) == SL_OK) {
        sl_scratch_destroy(context->scratch);
        context->scratch = fresh;
    }
    context->result_bytes = 0;
}

void sl_worker_context_close(sl_worker_context *context) {
    sl_scratch_destroy(context->scratch);
    sl_arena_free(&context->arena);
}

void sl_arena_recycle(sl_arena *arena) {
    if (arena->used_bytes > KEPT_BYTES) {
        sl_arena_free(arena);
    } else {
        sl_arena_reset(arena);
    }
}
