#include "slices.h"

#include "array.h"
#include "clock.h"
#include "compute/all_pairs.h"
#include "compute/job_queue.h"

#include <pthread.h>
#include <sightline.handlers.h>
#include <stdlib.h>

enum {
    /* Waking a thread takes tens of microseconds, so less work than this is not worth sharing. */
    WORTH_HELP_NS = 200000,
    /* Items that have been cheap so far may not stay so. They are never taken to be more than this
     * many times cheaper than the guess. */
    MOST_DISCOUNT = 4,
    WAVE_ITEMS = 64,       /* Kernels work in groups, so longer slices are multiples of this. */
    ALIGNMENT_BYTES = 256, /* Enough to pad every column of a result. */
};

/* A slice's result, copied out of the scratch. */
typedef struct partial_result {
    sl_any_result result; /* First, so that a pointer to it is one to this struct. */
    sl_arena arena;
} partial_result;

/* A job that answers slices beside the task. */
typedef struct helper {
    sl_job job;
    sl_slices *slices;
} helper;

struct sl_slices {
    sl_call *call;
    const sl_operation *operation;
    const sl_any_query *query;
    size_t total;
    atomic_size_t result_bytes;
    atomic_size_t references; /* The task's and the helpers', which may stay queued after it. */

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t none_running;
    bool closed; /* No more slices are to be taken. */
    bool awaited;
    size_t taken_count;
    size_t running_count;
    size_t item_ns;
    SL_ARRAY(const void *) partial_results; /* In the order of their items. NULL until answered. */
    uint64_t steps;
    sl_error failure;

    helper helpers[];
};

typedef struct slice {
    size_t number;
    size_t first;
    size_t count;
    partial_result *partial;
    size_t result_bytes;
    uint64_t steps;
    uint64_t duration_ns;
    sl_error failure;
} slice;

/* One slice. */

static sl_status answer_slice(const sl_slices *whole, sl_worker_context *context, slice *self) {
    const sl_operation *operation = whole->operation;
    sl_any_query query;
    if (!sl_is_all_pairs(operation, whole->query)) {
        sl_query_slice(operation->query, whole->query, self->first, self->count, &query);
    } else if (!sl_all_pairs_slice(&whole->query->sight, self->first, self->count, &context->arena,
                                   &query.sight)) {
        return SL_FAIL_MEMORY(&self->failure);
    }
    sl_call call = {.context = context, .world = whole->call->world};
    sl_any_result result;
    sl_status status = sl_call_run(&call, operation, &query, &result, &self->failure);
    self->steps = call.steps;
    SL_TRY(status);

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

static bool take_slice(sl_slices *whole, uint64_t turn_ns, slice *self) {
    if (!SL_PUSH(whole->partial_results, NULL)) {
        (void)SL_FAIL_MEMORY(&whole->failure);
        whole->closed = true;
        return false;
    }
    size_t count = 1 + turn_ns / whole->item_ns;
    count -= count > WAVE_ITEMS ? count % WAVE_ITEMS : 0;
    size_t left = whole->total - whole->taken_count;
    self->number = whole->partial_results.count - 1;
    self->first = whole->taken_count;
    self->count = count < left ? count : left;
    whole->taken_count += self->count;
    whole->closed = count >= left;
    whole->running_count++;
    return true;
}

static void record_slice(sl_slices *whole, const slice *self) {
    const sl_limits *limits = whole->call->host->limits;
    whole->partial_results.items[self->number] = self->partial;
    whole->result_bytes += self->result_bytes;
    whole->steps += self->steps;
    size_t measured_ns = (whole->item_ns + self->duration_ns / self->count) / 2;
    size_t least_ns = 1 + whole->operation->item_ns / MOST_DISCOUNT;
    whole->item_ns = measured_ns > least_ns ? measured_ns : least_ns;

    sl_error *first_failure = whole->failure.status == SL_OK ? &whole->failure : NULL;
    if (self->failure.status != SL_OK) {
        sl_error_set(first_failure, self->failure.status, "%s", self->failure.message);
    } else if (whole->result_bytes > limits->reply_bytes &&
               !sl_is_all_pairs(whole->operation, whole->query)) {
        sl_reply_refuse_size(limits->reply_bytes, first_failure);
    } else if (!whole->closed) {
        sl_call_check_work(whole->call, whole->steps, first_failure);
    }
    whole->closed |= whole->failure.status != SL_OK;
    if (--whole->running_count == 0) {
        pthread_cond_broadcast(&whole->none_running);
        if (whole->awaited) {
            sl_waker waker = whole->call->session->waker;
            waker.wake(waker.context);
        }
    }
}

/* Called under the lock, which it gives up while it works. False if no slice was left. */
static bool run_slice(sl_slices *whole, sl_worker_context *context, uint64_t turn_ns) {
    slice self = {0};
    if (whole->closed || !take_slice(whole, turn_ns, &self)) {
        return false;
    }
    pthread_mutex_unlock(&whole->lock);
    uint64_t start_ns = sl_now_ns();
    self.failure.status = answer_slice(whole, context, &self);
    self.duration_ns = sl_now_ns() - start_ns;
    sl_arena_recycle(&context->arena);
    sl_count(&context->counters->slices, 1);
    pthread_mutex_lock(&whole->lock);
    record_slice(whole, &self);
    return true;
}

/* Helpers. */

static void release(sl_slices *self) {
    if (atomic_fetch_sub(&self->references, 1) == 1) {
        pthread_cond_destroy(&self->none_running);
        pthread_mutex_destroy(&self->lock);
        free(self);
    }
}

static void help(sl_job *job, sl_worker_context *context) {
    sl_slices *whole = ((helper *)job)->slices;
    pthread_mutex_lock(&whole->lock);
    sl_count(&context->counters->helped_slices, run_slice(whole, context, SL_LONG_TURN_NS));
    sl_job_queue *queue = whole->closed ? NULL : whole->call->host->jobs;
    pthread_mutex_unlock(&whole->lock);
    if (queue) {
        sl_job_queue_push(queue, job);
    } else {
        release(whole);
    }
}

/* With the task's own thread, an operation has no more threads than --threads says. */
static size_t helper_count(const sl_job_queue *queue, uint64_t work_ns) {
    size_t thread_count = queue ? sl_job_queue_thread_count(queue) : 0;
    size_t most = thread_count > 0 ? thread_count - 1 : 0;
    return work_ns / WORTH_HELP_NS < most ? (size_t)(work_ns / WORTH_HELP_NS) : most;
}

/* The whole. */

static bool can_be_sliced(const sl_operation *operation, const sl_any_query *query) {
    sl_any_query empty_slice;
    return sl_is_all_pairs(operation, query)
               ? sl_all_pairs_is_valid(&query->sight)
               : sl_query_slice(operation->query, query, 0, 0, &empty_slice);
}

sl_slices *sl_slices_begin(sl_call *call, const sl_operation *operation, const sl_any_query *query,
                           uint64_t turn_ns) {
    size_t total = (size_t)sl_query_items(operation, query);
    uint64_t work_ns = total * operation->item_ns;
    if (turn_ns == 0 || work_ns / 2 <= turn_ns || !can_be_sliced(operation, query)) {
        return NULL;
    }
    size_t helpers = helper_count(call->host->jobs, work_ns);
    sl_slices *self = malloc(sizeof *self + helpers * sizeof *self->helpers);
    if (!self) {
        return NULL;
    }
    *self = (sl_slices){
        call, operation, query, total, .references = 1 + helpers, .item_ns = operation->item_ns};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->none_running, NULL);
    for (size_t i = 0; i < helpers; i++) {
        self->helpers[i] = (helper){{.run = help, .is_contended = call->is_contended}, self};
        sl_job_queue_push(call->host->jobs, &self->helpers[i].job);
    }
    return self;
}

sl_slices_state sl_slices_advance(sl_slices *slices, uint64_t turn_ns) {
    pthread_mutex_lock(&slices->lock);
    run_slice(slices, slices->call->context, turn_ns);
    sl_status status = slices->failure.status;
    bool is_faulty = status != SL_OK && status != SL_LIMIT && status != SL_NO_MEMORY;
    sl_slices_state state = !slices->closed             ? SL_SLICES_REMAIN
                            : slices->running_count > 0 ? SL_SLICES_RUNNING
                            : is_faulty                 ? SL_SLICES_REFUSED
                                                        : SL_SLICES_DONE;
    slices->awaited = state == SL_SLICES_RUNNING;
    pthread_mutex_unlock(&slices->lock);
    return state;
}

sl_status sl_slices_join(sl_slices *slices, sl_any_result *result, sl_error *error) {
    sl_call *call = slices->call;
    sl_arena *arena = &call->context->arena;
    call->steps += slices->steps;
    if (slices->failure.status != SL_OK) {
        return SL_FAIL(error, slices->failure.status, "%s", slices->failure.message);
    }
    if (sl_result_join(slices->operation->result, slices->partial_results.items,
                       slices->partial_results.count, arena, result) &&
        (!sl_is_all_pairs(slices->operation, slices->query) ||
         sl_all_pairs_finish(&slices->query->sight, arena, &result->sight))) {
        return SL_OK;
    }
    if (arena->over_limit) {
        return sl_reply_refuse_size(call->host->limits->reply_bytes, error);
    }
    return SL_FAIL_MEMORY(error);
}

size_t sl_slices_bytes(const sl_slices *slices) {
    return slices->result_bytes;
}

void sl_slices_destroy(sl_slices *slices) {
    if (!slices) {
        return;
    }
    pthread_mutex_lock(&slices->lock);
    slices->closed = true;
    slices->awaited = false;
    while (slices->running_count > 0) {
        pthread_cond_wait(&slices->none_running, &slices->lock);
    }
    pthread_mutex_unlock(&slices->lock);
    for (size_t i = 0; i < slices->partial_results.count; i++) {
        partial_result *partial = (partial_result *)slices->partial_results.items[i];
        if (partial) {
            sl_arena_free(&partial->arena);
            free(partial);
        }
    }
    free(slices->partial_results.items);
    release(slices);
}
