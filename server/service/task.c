#include "task.h"

#include "clock.h"
#include "compute/slices.h"
#include "ops/log.h"
#include "service/admission.h"

enum {
    ROW_BYTES = 16, /* What an item is taken to add to a result, besides its columns. */
    /* Decoding copies columns at about this rate, and builds structs at a fifth of it. */
    DECODED_BYTES_PER_NS = 5,
};

static bool finds_room(sl_task *self, size_t bytes) {
    self->wanted_bytes = bytes;
    return self->has_room || sl_budget_allows(self->call.host->budget, bytes);
}

static void leave_world(sl_task *self) {
    sl_call *call = &self->call;
    if (call->request && *call->instance_name) {
        /* Even a query can make an instance grow, by linking its movers to clusters. */
        if (self->admitted && call->session->lock.instance) {
            sl_instances_recount(&call->session->lock);
        }
        sl_instances_unlock(&call->session->lock);
    }
    sl_served_world_release(self->served);
    self->served = NULL;
}

static sl_task_state go_back(sl_task *self) {
    leave_world(self);
    sl_reply_restart(&self->reply);
    self->call.instance_name = "";
    self->call.items_left = self->call.host->limits->items;
    self->work.steps = 0;
    self->admitted = false;
    self->answered_count = 0;
    return SL_TASK_NEEDS_ROOM;
}

/* Operations. */

/* `*lacks_room` says that the result was not added to the reply, for want of memory. */
static sl_status answer(sl_task *self, const sl_wire_operation *wire, bool *lacks_room,
                        sl_error *error) {
    sl_call *call = &self->call;
    size_t items_before = call->items_left;
    sl_any_query query;
    sl_any_result result;
    SL_TRY(sl_call_prepare(call, wire, &self->arena, &query, error));
    const sl_operation *operation = sl_operation_find(wire->kind_case);
    bool only_reads = operation->access == SL_ACCESS_READ;
    self->has_changed_things |= !only_reads;
    SL_TRY(sl_slices_run(call, operation, &query, &result, error));
    if (call->suspended) {
        return SL_OK;
    }
    sl_call_count_rows(call, sl_counted_entries(operation->result, &result));
    size_t bytes = sl_column_bytes(operation->result, &result);
    call->context->result_bytes = bytes;
    bytes += ROW_BYTES * (items_before - call->items_left);
    /* A reply that is no larger than its request takes that one's place. */
    size_t reply_bytes = sl_reply_bytes(&self->reply) + bytes;
    *lacks_room = !self->has_changed_things && reply_bytes > self->arena.used_bytes &&
                  !finds_room(self, reply_bytes);
    if (*lacks_room) {
        return SL_OK;
    }
    SL_TRY(sl_runner_expect(call->runner, bytes, only_reads, error));
    return sl_call_encode(call, operation, &result, &self->reply, error);
}

static sl_task_state answer_next(sl_task *self, sl_error *error) {
    sl_call *call = &self->call;
    sl_worker_context *context = call->context;
    const sl_wire_operation *wire = call->request->operations[self->answered_count];
    size_t items_before = call->items_left;
    uint64_t steps_before = self->work.steps;
    bool lacks_room = false;
    sl_error cause;
    sl_status status = answer(self, wire, &lacks_room, &cause);
    /* The arena holds only the result, and its limit follows from that on replies. */
    if (status == SL_NO_MEMORY && context->arena.over_limit) {
        status = sl_reply_refuse_size(call->host->limits->reply_bytes, &cause);
    }
    sl_worker_context_recycle(context);
    if (sl_runner_was_postponed(call->runner, status)) {
        call->items_left = items_before;
        self->work.steps = steps_before;
        return SL_TASK_POSTPONED;
    }
    if (call->suspended || lacks_room) {
        return lacks_room ? go_back(self) : SL_TASK_SUSPENDED;
    }
    self->answered_count++;
    sl_count(&context->counters->operations[wire->kind_case], 1);
    sl_count(&context->counters->items[wire->kind_case], items_before - call->items_left);
    if (status == SL_OK) {
        return SL_TASK_READY;
    }
    sl_count(&context->counters->errors[status], 1);
    bool added = sl_reply_add_failure(&self->reply, &cause, &context->arena);
    sl_arena_recycle(&context->arena);
    return added ? SL_TASK_READY : sl_task_fail_for_memory(error);
}

/* The request as a whole. */

static void log_slow(const sl_task *self, uint64_t duration_ns) {
    const sl_call *call = &self->call;
    const sl_wire_request *request = call->request;
    const sl_operation *first =
        request->n_operations ? sl_operation_find(request->operations[0]->kind_case) : NULL;
    sl_log_sparingly(SL_LOG_WARNING,
                     "a slow request took %.1f ms: world '%.200s', instance '%.200s', "
                     "operations %zu (first %s), items %zu",
                     (double)duration_ns / SL_NS_PER_MS,
                     self->served ? self->served->name : call->world_name, call->instance_name,
                     request->n_operations, first ? first->name : "none",
                     call->host->limits->items - call->items_left);
}

/* `cause` is NULL, or why the whole request failed. */
static sl_task_state conclude(sl_task *self, const sl_error *cause, sl_error *error) {
    sl_worker_context *context = self->call.context;
    sl_wire_reply fields = SIGHTLINE__V1__REPLY__INIT;
    fields.id = self->call.request->id;
    if (cause) {
        sl_count(&context->counters->errors[cause->status], 1);
    } else if (self->served) {
        fields.world_hash = sl_world_describe(self->served->world)->hash;
        fields.instance_id = self->instance_id;
    }
    bool ended = sl_reply_end(&self->reply, fields, cause, &context->arena);
    sl_arena_recycle(&context->arena);
    uint64_t duration_ns = sl_now_ns() - self->start_ns;
    sl_count_request(context->counters, duration_ns);
    if (duration_ns / SL_NS_PER_MS >= self->call.host->limits->slow_ms) {
        log_slow(self, duration_ns);
    }
    return ended ? SL_TASK_DONE : sl_task_fail_for_memory(error);
}

/* protobuf-c cannot pause, so on a loop it is given only the memory that it can fill in a turn. */
static sl_task_state decode(sl_task *self, sl_error *error) {
    sl_call *call = &self->call;
    size_t frame_bytes = (size_t)self->frame.message_bytes;
    size_t limit_bytes = call->host->limits->decoded_bytes;
    self->arena.limit_bytes = limit_bytes;
    if (call->runner->place == SL_RUNNER_ON_LOOP) {
        uint64_t turn_ns = call->runner->turn_ns;
        if (frame_bytes > turn_ns * DECODED_BYTES_PER_NS) {
            return SL_TASK_POSTPONED;
        }
        self->arena.limit_bytes =
            frame_bytes + turn_ns < limit_bytes ? frame_bytes + turn_ns : limit_bytes;
    } else if (!finds_room(self, frame_bytes)) {
        return SL_TASK_NEEDS_ROOM;
    }
    ProtobufCMessage *message = NULL;
    if (sl_message_decode(&sightline__v1__request__descriptor, self->frame.message, frame_bytes,
                          &self->arena, &message, error) != SL_OK) {
        bool needs_more = self->arena.over_limit && self->arena.limit_bytes < limit_bytes;
        sl_arena_recycle(&self->arena);
        return needs_more ? SL_TASK_POSTPONED : SL_TASK_FAILED;
    }
    self->arena.limit_bytes = limit_bytes;
    call->request = (const sl_wire_request *)message;
    call->world_name = call->instance_name = "";
    call->items_left = call->host->limits->items;
    ProtobufCBinaryData token = call->request->token;
    return !call->host->tokens || sl_tokens_check(call->host->tokens, token.data, token.len,
                                                  &call->session->credential, error) == SL_OK
               ? SL_TASK_READY
               : SL_TASK_FAILED;
}

sl_task_state sl_task_step(sl_task *task, sl_runner *runner, sl_error *error) {
    sl_call *call = &task->call;
    call->runner = runner;
    call->context = runner->context;
    call->suspended = false;
    if (!call->request) {
        return decode(task, error);
    }
    if (!task->admitted) {
        sl_error cause;
        if (sl_admit(call, &task->arena, &task->served, &cause) != SL_OK) {
            return conclude(task, &cause, error);
        }
        if (call->suspended) {
            return SL_TASK_SUSPENDED;
        }
        task->admitted = true;
        task->instance_id = call->session->lock.instance_id;
    } else if (!sl_runner_give_way(runner)) {
        return SL_TASK_POSTPONED;
    }
    size_t count = call->request->n_operations;
    sl_task_state state = count > 0 ? answer_next(task, error) : SL_TASK_READY;
    return state == SL_TASK_READY && task->answered_count == count ? conclude(task, NULL, error)
                                                                   : state;
}

size_t sl_task_bytes(const sl_task *task) {
    return task->arena.used_bytes + task->reply.output->capacity;
}

void sl_task_release(sl_task *task) {
    leave_world(task);
    if (task->call.request) {
        task->call.instance_name = "";
        sl_arena_recycle(&task->arena);
    }
}
