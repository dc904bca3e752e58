/* The table that finds each kind of operation's handler. */
#include "service/handlers/handlers.h"

typedef struct handler {
    sl_handler *answer;
    sl_access access;
    bool needs_world;
} handler;

static const handler handlers[] = {
    [KIND(SIGHT)] = {sl_answer_sight, SL_ACCESS_READ, .needs_world = true},
    [KIND(GROUND)] = {sl_answer_ground, SL_ACCESS_READ, .needs_world = true},
    [KIND(WALK)] = {sl_answer_walk, SL_ACCESS_READ, .needs_world = true},
    [KIND(SNAP)] = {sl_answer_snap, SL_ACCESS_READ, .needs_world = true},
    [KIND(LOCKS)] = {sl_answer_locks, SL_ACCESS_READ, .needs_world = true},
    [KIND(VISIBLE)] = {sl_answer_visible, SL_ACCESS_READ, .needs_world = true},
    [KIND(CLIP)] = {sl_answer_clip, SL_ACCESS_READ, .needs_world = true},
    [KIND(CLIP_VIEWS)] = {sl_answer_clip_views, SL_ACCESS_READ, .needs_world = true},
    [KIND(BILLBOARDS)] = {sl_answer_billboards, SL_ACCESS_READ, .needs_world = true},
    [KIND(BILLBOARD_SET)] = {sl_answer_billboard_set, SL_ACCESS_READ, .needs_world = true},
    [KIND(TFRAGS)] = {sl_answer_tfrags, SL_ACCESS_READ, .needs_world = true},
    [KIND(DESCRIBE)] = {sl_answer_describe, SL_ACCESS_READ, .needs_world = true},
    [KIND(VIEWS)] = {sl_answer_views, SL_ACCESS_READ, .needs_world = true},
    [KIND(EXPLAIN)] = {sl_answer_explain, SL_ACCESS_READ, .needs_world = true},
    [KIND(TRACE)] = {sl_answer_trace, SL_ACCESS_READ, .needs_world = true},
    [KIND(LOCATE)] = {sl_answer_locate, SL_ACCESS_READ, .needs_world = true},
    [KIND(DOORS)] = {sl_answer_doors, SL_ACCESS_READ, .needs_world = true},
    [KIND(MOVERS)] = {sl_answer_movers, SL_ACCESS_READ, .needs_world = true},
    [KIND(TRIANGLES)] = {sl_answer_triangles, SL_ACCESS_READ, .needs_world = true},
    [KIND(SHAPES)] = {sl_answer_shapes, SL_ACCESS_READ, .needs_world = true},
    [KIND(WORLDS)] = {sl_answer_worlds, SL_ACCESS_READ, .needs_world = false},
    [KIND(INSTANCES)] = {sl_answer_instances, SL_ACCESS_READ, .needs_world = false},
    [KIND(STATS)] = {sl_answer_stats, SL_ACCESS_READ, .needs_world = false},
    [KIND(CREATE_INSTANCE)] = {sl_answer_create_instance, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(RESET_INSTANCE)] = {sl_answer_reset_instance, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(DROP_INSTANCE)] = {sl_answer_drop_instance, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(SET_DOORS)] = {sl_answer_set_doors, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(SET_LOCKS)] = {sl_answer_set_locks, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(SET_MOVERS)] = {sl_answer_set_movers, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(SET_BILLBOARDS)] = {sl_answer_set_billboards, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(WATCH)] = {sl_answer_watch, SL_ACCESS_PLAY, .needs_world = true},
    [KIND(UPLOAD)] = {sl_answer_upload, SL_ACCESS_ADMINISTER, .needs_world = false},
    [KIND(UNLOAD)] = {sl_answer_unload, SL_ACCESS_ADMINISTER, .needs_world = false},
};

static handler find_handler(const sl_wire_operation *operation) {
    size_t kind = operation->kind_case;
    return kind < sizeof handlers / sizeof handlers[0] ? handlers[kind] : (handler){0};
}

sl_access sl_operation_access(const sl_wire_operation *operation) {
    return find_handler(operation).access;
}

bool sl_operation_needs_world(const sl_wire_operation *operation) {
    return find_handler(operation).needs_world;
}

sl_status sl_operation_answer(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    SL_TRY(sl_message_check(&operation->base, error));
    handler found = find_handler(operation);
    if (!found.answer) {
        return SL_FAIL(error, SL_INVALID, "the operation is empty: none of its kinds is set");
    }
    if (found.needs_world && !call->world) {
        return SL_FAIL(error, SL_NOT_FOUND, "instance '%s' has been dropped",
                       call->request->instance);
    }
    bool plays = found.access == SL_ACCESS_PLAY;
    if (plays && !*call->request->instance) {
        return SL_FAIL(error, SL_INVALID,
                       "the operation changes an instance, but the request names none");
    }
    sl_status status = found.answer(call, operation, error);
    if (plays && call->claim->instance) {
        sl_instances_recount(call->host->instances, call->claim);
    }
    return status;
}
