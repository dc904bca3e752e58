/* A handler for each kind of operation, and the table that finds it. */
#include "operations.h"

#include "codec/codec.h"
#include "fail.h"

#define KIND(name) SIGHTLINE__V1__OPERATION__KIND_##name

/* For items that are known beforehand, so that the refusal costs no work. */
static sl_status claim_items(sl_call *call, uint64_t count, sl_error *error) {
    if (count > call->items_left) {
        return SL_FAIL(error, SL_LIMIT, "the request passes the limit on items, %zu",
                       call->limits->items);
    }
    call->items_left -= (size_t)count;
    return SL_OK;
}

/* For rows that are known only once the work is done. It is later operations that are refused. */
static void count_rows(sl_call *call, size_t count) {
    call->items_left -= count < call->items_left ? count : call->items_left;
}

static sl_status answer_sight(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_sight_query query;
    SL_TRY(sl_sight_query_from_wire(operation->sight, &query, error));
    uint64_t count = query.count;
    SL_TRY(claim_items(call, query.form == SL_SIGHT_ALL_PAIRS ? count * (count - 1) / 2 : count,
                       error));
    sl_sight_result result;
    SL_TRY(sl_world_sight(call->world, call->scratch, &query, &result, error));
    Sightline__V1__SightResult wire = sl_sight_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(SIGHT), &wire.base, error);
}

static sl_status answer_ground(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_ground_query query;
    SL_TRY(sl_ground_query_from_wire(operation->ground, &query, error));
    SL_TRY(claim_items(call, query.count, error));
    sl_ground_result result;
    SL_TRY(sl_world_ground(call->world, call->scratch, &query, &result, error));
    count_rows(call, query.pick == SL_PICK_ALL ? result.floor_count : 0);
    Sightline__V1__GroundResult wire = sl_ground_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(GROUND), &wire.base, error);
}

static sl_status answer_visible(sl_call *call, const sl_wire_operation *operation,
                                sl_error *error) {
    sl_visible_query query;
    SL_TRY(sl_visible_query_from_wire(operation->visible, &query, error));
    SL_TRY(claim_items(call, 1, error));
    sl_visible_result result;
    SL_TRY(sl_world_visible(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.object_count + result.cluster_count);
    Sightline__V1__VisibleResult wire = sl_visible_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(VISIBLE), &wire.base, error);
}

static sl_status answer_clip(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_clip_query query;
    SL_TRY(sl_clip_query_from_wire(operation->clip, &query, error));
    SL_TRY(claim_items(call, 1, error));
    sl_clip_result result;
    SL_TRY(sl_world_clip(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.count);
    Sightline__V1__ClipResult wire = sl_clip_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(CLIP), &wire.base, error);
}

static sl_status answer_tfrags(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    sl_tfrags_query query = sl_tfrags_query_from_wire(operation->tfrags);
    SL_TRY(claim_items(call, 1, error));
    sl_tfrags_result result;
    SL_TRY(sl_world_tfrags(call->world, call->scratch, &query, &result, error));
    count_rows(call, result.count + result.triangle_count);
    Sightline__V1__TfragsResult wire = sl_tfrags_result_to_wire(&result);
    return sl_reply_add_result(call->reply, KIND(TFRAGS), &wire.base, error);
}

static sl_status answer_describe(sl_call *call, const sl_wire_operation *operation,
                                 sl_error *error) {
    (void)operation;
    SL_TRY(claim_items(call, 1, error));
    const sl_description *world = sl_world_describe(call->world);
    count_rows(call, world->system_count + world->cluster_count + world->portal_count +
                         world->object_count + world->surface_count);
    sl_wire_description wire;
    SL_TRY(sl_description_to_wire(world, call->arena, &wire, error));
    return sl_reply_add_result(call->reply, KIND(DESCRIBE), &wire.message.base, error);
}

static sl_status answer_worlds(sl_call *call, const sl_wire_operation *operation, sl_error *error) {
    (void)operation;
    size_t count = call->registry->count;
    SL_TRY(claim_items(call, count, error));
    Sightline__V1__WorldsResult wire = SIGHTLINE__V1__WORLDS_RESULT__INIT;
    wire.names = sl_arena_allocate(call->arena, count, sizeof(char *));
    wire.hashes = sl_arena_allocate(call->arena, count, sizeof(uint64_t));
    wire.up_axes.data = sl_arena_allocate(call->arena, count, 1);
    wire.triangle_counts = sl_arena_allocate(call->arena, count, sizeof(uint32_t));
    wire.object_counts = sl_arena_allocate(call->arena, count, sizeof(uint32_t));
    wire.cluster_counts = sl_arena_allocate(call->arena, count, sizeof(uint32_t));
    wire.portal_counts = sl_arena_allocate(call->arena, count, sizeof(uint32_t));
    wire.tfrag_counts = sl_arena_allocate(call->arena, count, sizeof(uint32_t));
    if (call->arena->over_limit || call->arena->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        const sl_description *world = sl_world_describe(call->registry->worlds[i].world);
        wire.names[wire.n_names++] = call->registry->worlds[i].name;
        wire.hashes[wire.n_hashes++] = world->hash;
        wire.up_axes.data[wire.up_axes.len++] = (uint8_t)world->up;
        wire.triangle_counts[wire.n_triangle_counts++] = (uint32_t)world->triangle_count;
        wire.object_counts[wire.n_object_counts++] = (uint32_t)world->object_count;
        wire.cluster_counts[wire.n_cluster_counts++] = (uint32_t)world->cluster_count;
        wire.portal_counts[wire.n_portal_counts++] = (uint32_t)world->portal_count;
        wire.tfrag_counts[wire.n_tfrag_counts++] = (uint32_t)world->tfrag_count;
    }
    return sl_reply_add_result(call->reply, KIND(WORLDS), &wire.base, error);
}

typedef struct handler {
    sl_status (*answer)(sl_call *call, const sl_wire_operation *operation, sl_error *error);
    bool needs_world;
} handler;

static const handler handlers[] = {
    [KIND(SIGHT)] = {answer_sight, .needs_world = true},
    [KIND(GROUND)] = {answer_ground, .needs_world = true},
    [KIND(VISIBLE)] = {answer_visible, .needs_world = true},
    [KIND(CLIP)] = {answer_clip, .needs_world = true},
    [KIND(TFRAGS)] = {answer_tfrags, .needs_world = true},
    [KIND(DESCRIBE)] = {answer_describe, .needs_world = true},
    [KIND(WORLDS)] = {answer_worlds, .needs_world = false},
};

static handler find_handler(const sl_wire_operation *operation) {
    size_t kind = operation->kind_case;
    return kind < sizeof handlers / sizeof handlers[0] ? handlers[kind] : (handler){0};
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
    return found.answer(call, operation, error);
}
