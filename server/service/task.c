#include "task.h"

#include "clock.h"
#include "fail.h"
#include "ops/log.h"
#include "service/admission.h"

static sl_status answer_whole(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    SL_TRY(sl_call_check_work(call, 0, error));
    uint64_t steps_before = sl_scratch_steps(call->scratch);
    sl_status status = sl_operation_answer(call, operation, error);
    call->steps += sl_scratch_steps(call->scratch) - steps_before;
    return status;
}

/* SL_TASK_DONE means that the operation has its result. */
static sl_task_state advance_operation(sl_task *self, sl_hand *hand, uint64_t turn_ns) {
    sl_call *call = &self->call;
    const sl_wire_operation *operation = call->request->operations[self->answered_count];
    if (!self->split && turn_ns > 0 && sl_call_check_work(call, 0, NULL) == SL_OK) {
        self->split = sl_split_begin(hand, call, operation, turn_ns);
    }
    sl_split_state state = self->split ? sl_split_work(self->split, hand, turn_ns) : SL_SPLIT_UNFIT;
    if (state == SL_SPLIT_GOING || state == SL_SPLIT_WAITING) {
        return state == SL_SPLIT_GOING ? SL_TASK_YIELDED : SL_TASK_SUSPENDED;
    }
    size_t items_before = call->items_left;
    sl_error error;
    call->suspended = false;
    sl_status status = state == SL_SPLIT_DONE ? sl_split_finish(self->split, call, &error)
                                              : answer_whole(call, operation, &error);
    sl_split_destroy(self->split);
    self->split = NULL;
    sl_arena_recycle(call->arena);
    if (call->suspended) {
        return SL_TASK_SUSPENDED;
    }
    sl_count(&hand->counters->operations[operation->kind_case], 1);
    sl_count(&hand->counters->items[operation->kind_case], items_before - call->items_left);
    if (status == SL_OK) {
        return SL_TASK_DONE;
    }
    sl_count(&hand->counters->errors[status], 1);
    bool added = sl_reply_add_failure(call->reply, &error);
    sl_arena_recycle(call->arena);
    return added ? SL_TASK_DONE : SL_TASK_FAILED;
}

static void log_slow(const sl_task *self, uint64_t duration_ns) {
    const sl_wire_request *request = self->call.request;
    const ProtobufCFieldDescriptor *first = protobuf_c_message_descriptor_get_field(
        &sightline__v1__operation__descriptor,
        request->n_operations ? request->operations[0]->kind_case : 0);
    sl_log_sparingly(SL_LOG_WARNING,
                     "a slow request took %.1f ms: world '%.200s', instance '%.200s', "
                     "operations %zu (first %s), items %zu",
                     (double)duration_ns / SL_NS_PER_MS,
                     self->served ? self->served->name : request->world, request->instance,
                     request->n_operations, first ? first->name : "none",
                     self->call.host->limits->items - self->call.items_left);
}

/* `cause` is NULL, or why the whole request failed. */
static sl_task_state conclude(sl_task *self, sl_hand *hand, const sl_error *cause) {
    sl_wire_reply fields = SIGHTLINE__V1__REPLY__INIT;
    fields.id = self->call.request->id;
    if (cause) {
        sl_count(&hand->counters->errors[cause->status], 1);
    } else if (self->served) {
        fields.world_hash = sl_world_describe(self->served->world)->hash;
        fields.instance_id = self->instance_id;
    }
    bool ended = sl_reply_end(&self->reply, fields, cause);
    sl_arena_recycle(self->call.arena);
    uint64_t duration_ns = sl_now_ns() - self->start_ns;
    sl_count_request(hand->counters, duration_ns);
    if (duration_ns / SL_NS_PER_MS >= hand->host->limits->slow_ms) {
        log_slow(self, duration_ns);
    }
    return ended ? SL_TASK_DONE : SL_TASK_FAILED;
}

sl_task_state sl_task_advance(sl_task *task, sl_hand *hand, uint64_t turn_ns) {
    sl_call *call = &task->call;
    if (!task->admitted) {
        sl_error error;
        call->suspended = false;
        if (sl_admit(call, &task->served, &error) != SL_OK) {
            return conclude(task, hand, &error);
        }
        if (call->suspended) {
            return SL_TASK_SUSPENDED;
        }
        task->admitted = true;
        task->instance_id = call->claim->instance_id;
    }
    size_t count = call->request->n_operations;
    uint64_t end_ns = turn_ns > 0 && count > 1 ? sl_now_ns() + turn_ns : 0;
    while (task->answered_count < count) {
        sl_task_state state = advance_operation(task, hand, turn_ns);
        if (state != SL_TASK_DONE) {
            return state;
        }
        if (++task->answered_count < count && end_ns > 0 && sl_now_ns() >= end_ns) {
            return SL_TASK_YIELDED;
        }
    }
    return conclude(task, hand, NULL);
}

void sl_task_end(sl_task *task) {
    sl_call *call = &task->call;
    sl_split_destroy(task->split);
    if (call->request && *call->request->instance) {
        sl_instances_release(call->host->instances, call->claim);
    }
    sl_served_world_release(task->served);
    *task = (sl_task){0};
}
