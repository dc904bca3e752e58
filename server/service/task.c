#include "task.h"

#include "clock.h"
#include "ops/log.h"
#include "service/admission.h"

/* Operations. */

/* Leaves the task with slices if they need more turns. */
static sl_status answer(sl_task *self, const sl_wire_operation *wire, uint64_t turn_ns,
                        sl_slices_state *state, sl_error *error) {
    sl_call *call = &self->call;
    const sl_operation *operation = sl_operation_find(wire->kind_case);
    if (!self->slices) {
        self->items_before = call->items_left;
        SL_TRY(sl_call_prepare(call, wire, &self->arena, &self->query, error));
        self->slices = sl_slices_begin(call, operation, &self->query, turn_ns);
    }
    *state = self->slices ? sl_slices_advance(self->slices, turn_ns) : SL_SLICES_REFUSED;
    if (*state == SL_SLICES_REMAIN || *state == SL_SLICES_RUNNING) {
        return SL_OK;
    }
    sl_any_result result;
    sl_status status = *state == SL_SLICES_DONE
                           ? sl_slices_join(self->slices, &result, error)
                           : sl_call_run(call, operation, &self->query, &result, error);
    sl_slices_destroy(self->slices);
    self->slices = NULL;
    return status != SL_OK || call->suspended
               ? status
               : sl_call_finish(call, operation, &result, &self->reply, error);
}

/* SL_TASK_DONE means that the operation has its result. */
static sl_task_state advance_operation(sl_task *self, uint64_t turn_ns, sl_error *error) {
    sl_call *call = &self->call;
    sl_worker_context *context = call->context;
    const sl_wire_operation *wire = call->request->operations[self->answered_count];
    sl_slices_state state = SL_SLICES_DONE;
    sl_error cause;
    sl_status status = answer(self, wire, turn_ns, &state, &cause);
    sl_arena_recycle(&context->arena);
    if (self->slices || call->suspended) {
        return state == SL_SLICES_REMAIN ? SL_TASK_YIELDED : SL_TASK_SUSPENDED;
    }
    sl_count(&context->counters->operations[wire->kind_case], 1);
    sl_count(&context->counters->items[wire->kind_case], self->items_before - call->items_left);
    if (status == SL_OK) {
        return SL_TASK_DONE;
    }
    sl_count(&context->counters->errors[status], 1);
    bool added = sl_reply_add_failure(&self->reply, &cause, &context->arena);
    sl_arena_recycle(&context->arena);
    return added ? SL_TASK_DONE : sl_task_fail_for_memory(error);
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

static sl_status decode(sl_task *self, sl_error *error) {
    sl_call *call = &self->call;
    ProtobufCMessage *message = NULL;
    SL_TRY(sl_message_decode(&sightline__v1__request__descriptor, self->frame.message,
                             (size_t)self->frame.message_bytes, &self->arena, &message, error));
    call->request = (const sl_wire_request *)message;
    call->world_name = call->instance_name = "";
    call->items_left = call->host->limits->items;
    ProtobufCBinaryData token = call->request->token;
    return call->host->tokens ? sl_tokens_check(call->host->tokens, token.data, token.len,
                                                &call->session->credential, error)
                              : SL_OK;
}

sl_task_state sl_task_advance(sl_task *task, sl_worker_context *context, uint64_t turn_ns,
                              sl_error *error) {
    sl_call *call = &task->call;
    call->context = context;
    call->suspended = false;
    if (!call->request && decode(task, error) != SL_OK) {
        return SL_TASK_FAILED;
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
    }
    size_t count = call->request->n_operations;
    uint64_t end_ns = turn_ns > 0 && count > 1 ? sl_now_ns() + turn_ns : 0;
    while (task->answered_count < count) {
        sl_task_state state = advance_operation(task, turn_ns, error);
        if (state != SL_TASK_DONE) {
            return state;
        }
        if (++task->answered_count < count && end_ns > 0 && sl_now_ns() >= end_ns) {
            return SL_TASK_YIELDED;
        }
    }
    return conclude(task, NULL, error);
}

size_t sl_task_bytes(const sl_task *task) {
    return task->arena.used_bytes + task->reply.output->capacity +
           (task->slices ? sl_slices_bytes(task->slices) : 0);
}

void sl_task_end(sl_task *task) {
    sl_call *call = &task->call;
    sl_slices_destroy(task->slices);
    if (call->request && *call->instance_name) {
        sl_instances_unlock(call->host->instances, &call->session->lock);
    }
    sl_served_world_release(task->served);
    *task = (sl_task){.arena = task->arena};
}
