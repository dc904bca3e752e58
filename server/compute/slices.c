#include "slices.h"

#include "array.h"
#include "clock.h"
#include "compute/all_pairs.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* With fewer, copying and joining would show in the time of a cheap operation. */
    LEAST_SLICED_ITEMS = 128,
    LEAST_SLICE_NS = 100000,
    /* Each slice reads the query's shared lists again, so it has this many items for each of their
     * bytes, or else a thread's whole share. */
    ITEMS_PER_SHARED_BYTE = 16,
    /* Keeps a slice's working memory in the cache. */
    MOST_SLICE_ITEMS = 16384,
    ALIGNMENT_BYTES = 256, /* Enough to pad every column of a result. */
};

/* A slice's result, copied out of the scratch. */
typedef struct partial_result {
    sl_any_result result; /* First, so that a pointer to it is one to this struct. */
    sl_arena arena;
} partial_result;

typedef struct slices {
    const sl_call *call;
    const sl_operation *operation;
    const sl_any_query *query;
    size_t total;
    size_t thread_count;
    size_t least_items;

    pthread_mutex_t lock; /* Guards the rest. */
    size_t taken_count;
    SL_ARRAY(const void *) partial_results; /* In the order of their items. NULL until answered. */
    size_t result_bytes;
    sl_error failure;
} slices;

typedef struct slice {
    size_t number;
    size_t first;
    size_t count;
    partial_result *partial;
    size_t result_bytes;
    uint64_t duration_ns;
    sl_error failure;
} slice;

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* One slice. */

static sl_status answer_slice(const slices *whole, sl_runner *runner, slice *self) {
    const sl_operation *operation = whole->operation;
    sl_any_query query;
    if (!sl_is_all_pairs(operation, whole->query)) {
        sl_query_slice(operation->query, whole->query, self->first, self->count, &query);
    } else if (!sl_all_pairs_slice(&whole->query->sight, self->first, self->count,
                                   &runner->context->arena, &query.sight)) {
        return SL_FAIL_MEMORY(&self->failure);
    }
    sl_call call = {.runner = runner, .context = runner->context, .world = whole->call->world};
    sl_any_result result;
    SL_TRY(sl_call_run(&call, operation, &query, &result, &self->failure));

    self->result_bytes = sl_column_bytes(operation->result, &result);
    partial_result *kept = self->partial = malloc(sizeof *kept);
    if (kept) {
        kept->arena = (sl_arena){.limit_bytes = SIZE_MAX,
                                 .expected_bytes = self->result_bytes + ALIGNMENT_BYTES};
    }
    return kept && sl_result_join(operation->result, &(const void *){&result}, 1, &kept->arena,
                                  &kept->result)
               ? SL_OK
               : SL_FAIL_MEMORY(&self->failure);
}

/* Slices shrink as the items run out, so that the threads finish together. `self` is the thread's
 * last slice, if it has had one. */
static bool take_slice(slices *whole, slice *self) {
    size_t left = whole->total - whole->taken_count;
    if (left == 0 || whole->failure.status != SL_OK) {
        return false;
    }
    if (!SL_PUSH(whole->partial_results, NULL)) {
        (void)SL_FAIL_MEMORY(&whole->failure);
        return false;
    }
    size_t worthwhile = self->count * LEAST_SLICE_NS / (self->duration_ns + 1);
    size_t count = smaller(larger(left / (2 * whole->thread_count), worthwhile), MOST_SLICE_ITEMS);
    *self = (slice){whole->partial_results.count - 1, whole->taken_count,
                    .count = smaller(larger(count, whole->least_items), left)};
    whole->taken_count += self->count;
    return true;
}

static void record_slice(slices *whole, const slice *self) {
    size_t limit_bytes = whole->call->host->limits->reply_bytes;
    whole->partial_results.items[self->number] = self->partial;
    whole->result_bytes += self->result_bytes;
    if (whole->failure.status != SL_OK) {
        return;
    }
    if (self->failure.status != SL_OK) {
        whole->failure = self->failure;
    } else if (whole->result_bytes > limit_bytes &&
               !sl_is_all_pairs(whole->operation, whole->query)) {
        sl_reply_refuse_size(limit_bytes, &whole->failure);
    }
}

static void answer_slices(void *context, sl_runner *runner) {
    slices *whole = context;
    slice self = {0};
    pthread_mutex_lock(&whole->lock);
    while (take_slice(whole, &self)) {
        pthread_mutex_unlock(&whole->lock);
        uint64_t start_ns = sl_now_ns();
        self.failure.status = answer_slice(whole, runner, &self);
        self.duration_ns = sl_now_ns() - start_ns;
        runner->context->result_bytes = self.result_bytes;
        sl_worker_context_recycle(runner->context);
        sl_count(&runner->context->counters->slices, 1);
        sl_count(&runner->context->counters->helped_slices, runner != whole->call->runner);
        pthread_mutex_lock(&whole->lock);
        record_slice(whole, &self);
    }
    pthread_mutex_unlock(&whole->lock);
}

/* The whole. */

static sl_status join(const slices *self, sl_any_result *result, sl_error *error) {
    sl_arena *arena = &self->call->context->arena;
    if (self->failure.status != SL_OK) {
        return SL_FAIL(error, self->failure.status, "%s", self->failure.message);
    }
    if (sl_result_join(self->operation->result, self->partial_results.items,
                       self->partial_results.count, arena, result) &&
        (!sl_is_all_pairs(self->operation, self->query) ||
         sl_all_pairs_finish(&self->query->sight, arena, &result->sight))) {
        return SL_OK;
    }
    if (arena->over_limit) {
        return sl_reply_refuse_size(self->call->host->limits->reply_bytes, error);
    }
    return SL_FAIL_MEMORY(error);
}

static void free_slices(slices *self) {
    for (size_t i = 0; i < self->partial_results.count; i++) {
        partial_result *partial = (partial_result *)self->partial_results.items[i];
        if (partial) {
            sl_arena_free(&partial->arena);
            free(partial);
        }
    }
    free(self->partial_results.items);
    pthread_mutex_destroy(&self->lock);
}

/* A slice of no items has only the lists that all share. False if the query cannot be sliced. */
static bool slice_none(const sl_operation *operation, const sl_any_query *query,
                       sl_any_query *empty) {
    if (!sl_is_all_pairs(operation, query)) {
        return sl_query_slice(operation->query, query, 0, 0, empty);
    }
    *empty = *query;
    empty->sight.count = 0;
    empty->sight.at_origins = (sl_objects){0};
    return sl_all_pairs_is_valid(&query->sight);
}

sl_status sl_slices_run(sl_call *call, const sl_operation *operation, const sl_any_query *query,
                        sl_any_result *result, sl_error *error) {
    size_t total = operation->is_sliced ? (size_t)sl_query_items(operation, query) : 0;
    size_t thread_count = total >= LEAST_SLICED_ITEMS ? sl_runner_thread_count(call->runner) : 1;
    sl_any_query empty;
    if (thread_count == 1 || !slice_none(operation, query, &empty)) {
        return sl_call_run(call, operation, query, result, error);
    }
    size_t least_items = ITEMS_PER_SHARED_BYTE * sl_column_bytes(operation->query, &empty);
    slices self = {call,
                   operation,
                   query,
                   total,
                   thread_count,
                   1 + smaller(least_items, total / thread_count),
                   .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    sl_runner_spread(call->runner, answer_slices, &self);
    sl_status status = join(&self, result, error);
    free_slices(&self);
    /* A faulty query is answered whole, for an error about the whole. */
    return status == SL_INVALID || status == SL_NOT_FOUND || status == SL_UNSUPPORTED
               ? sl_call_run(call, operation, query, result, error)
               : status;
}
