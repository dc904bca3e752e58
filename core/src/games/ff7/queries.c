/* Ground, walk and locks. The general queries check the options and hold the columns. */
#include "games/ff7/queries.h"

#include "fail.h"
#include "games/ff7/rules.h"
#include "queries/character/walk.h"
#include "queries/ground.h"
#include "queries/options.h"

typedef struct ground_call {
    sl_ground_call general;
    sl_ff7_rules rules;

} ground_call;

/* Only a map has terrain words. False when memory ran out. */
static bool list_terrains(const sl_context *context, const int32_t *triangles, size_t count,
                          const uint32_t **column) {
    const sl_ff7 *ff7 = context->world->ff7;
    if (!ff7->chunks) {
        return true;
    }
    uint32_t *terrains = sl_columns_take(&context->scratch->columns, count, sizeof *terrains);
    SL_FOR_COUNTED(i, 0, terrains ? count : 0, &context->scratch->work) {
        terrains[i] = triangles[i] == SL_NONE ? 0 : ff7->triangles[triangles[i]].terrain;
    }
    *column = terrains;
    return terrains != NULL;
}

static sl_floor floor_of(const sl_ff7_rules *rules, sl_found found) {
    return (sl_floor){found.triangle == SL_NONE ? NAN : (float)found.height,
                      sl_static_face(rules->context->world, found.triangle)};
}

static sl_probe run_probe(const ground_call *call, size_t item, size_t probe, sl_memory *memory) {
    float point[3];
    sl_ground_probe_point(&call->general, item, probe, point);
    if (!sl_point_is_valid(point)) {
        return (sl_probe){SL_GROUND_INVALID, SL_NO_FLOOR};
    }
    sl_found found = sl_ff7_look_up(&call->rules, point, memory, NULL);
    if (call->rules.stays_level && call->general.probe_count > 1 &&
        found.status == SL_GROUND_FOUND &&
        !sl_ff7_is_level(sl_round_down(point[1]), found.height)) {
        found.status = SL_GROUND_BLOCKED;
    }
    return (sl_probe){found.status, floor_of(&call->rules, found)};
}

static void answer_item(const ground_call *call, size_t item) {
    const sl_ground_call *general = &call->general;
    const sl_world_data *world = general->context->world;
    sl_memory held;
    sl_memory *memory = general->memories ? &held : NULL;
    bool is_valid = sl_memory_read(&held, world, general->query->memories, item);
    sl_probe probes[SL_PROBE_COUNT] = {run_probe(call, item, 0, memory)};
    for (size_t i = 1; i < general->probe_count; i++) {
        /* On a world map every probe changes the memory, as in the game. In a field none does. */
        sl_memory copy = held;
        probes[i] = run_probe(call, item, i, memory && !world->ff7->chunks ? &copy : memory);
    }
    sl_ground_status status = sl_ground_set_item(general, item, probes);
    if (memory) {
        if (status == SL_GROUND_FOUND) {
            sl_ff7_stand_on(memory, world->ff7, probes->floor.face.triangle);
        }
        general->stale[item] = !is_valid;
        sl_memory_write(general->memories, item, world, memory);
    }
}

static size_t answer_packet(const ground_call *call, size_t first) {
    const sl_ground_query *query = call->general.query;
    const sl_floor_columns floors = call->general.floors;
    size_t count = query->count - first < SL_MAP_PACKET ? query->count - first : SL_MAP_PACKET;
    sl_found founds[SL_MAP_PACKET];
    sl_map_look_up_many(&call->rules, &query->points[3 * first], count, founds);
    for (size_t i = 0; i < count; i++) {
        sl_floor floor = floor_of(&call->rules, founds[i]);
        floors.statuses[first + i] = (uint8_t)founds[i].status;
        floors.heights[first + i] = floor.height;
        sl_face_column_set(floors.faces, first + i, floor.face);
    }
    return count;
}

static sl_status pick_floors(const ground_call *call, sl_error *error) {
    const sl_ground_call *general = &call->general;
    const sl_context *context = general->context;
    sl_work *work = &context->scratch->work;
    uint64_t first_step = work->steps;
    bool in_packets =
        context->world->ff7->chunks && general->probe_count == 1 && !general->memories;
    for (size_t i = 0; i < general->query->count;) {
        if (in_packets) {
            i += answer_packet(call, i);
        } else {
            answer_item(call, i++);
        }
        sl_work_add(work, 1);
        SL_TRY(sl_check_work(context, work->steps - first_step, error));
    }
    return SL_OK;
}

static bool list_floors(void *rules, const float point[3], sl_floors *floors) {
    if (!SL_RESERVE(*floors, floors->count + SL_FF7_MAX_FIELD_TRIANGLES)) {
        return false;
    }
    sl_ff7_look_up(rules, point, NULL, floors);
    return true;
}

sl_status sl_ff7_ground(const sl_context *context, const sl_ground_query *query,
                        sl_ground_result *result, sl_error *error) {
    ground_call call;
    SL_TRY(sl_ground_begin(&call.general, context, query, error));
    SL_TRY(sl_ff7_rules_from(&call.rules, context, &query->ff7, &call.general.rules, query, error));
    SL_TRY(query->pick == SL_PICK_ALL
               ? sl_ground_list(&call.general, list_floors, &call.rules, false, error)
               : pick_floors(&call, error));
    SL_TRY(sl_ground_end(&call.general, result, error));
    return !query->ids ||
                   list_terrains(context, result->triangles, result->floor_count, &result->terrains)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

sl_status sl_ff7_walk(const sl_context *context, const sl_walk_query *query, sl_walk_result *result,
                      sl_error *error) {
    sl_walker walker;
    SL_TRY(sl_walk_begin(&walker, context, query, error));
    bool in_field = context->world->description.ff7 == SL_FF7_FIELD;
    if (query->start_triangles && (!in_field || query->ff7.plain)) {
        return SL_FAIL(error, SL_INVALID,
                       "start triangles are only for walks by an FF7 field's rules");
    }
    sl_ff7_rules rules;
    SL_TRY(sl_ff7_rules_from(&rules, context, &query->ff7, &walker.rules, NULL, error));
    SL_TRY(sl_walk_all(&walker, in_field ? sl_field_walk : sl_map_walk, &rules, result, error));
    return !query->ids || list_terrains(context, result->triangles, query->count, &result->terrains)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

sl_status sl_query_locks(const sl_context *context, sl_locks_result *result, sl_error *error) {
    SL_TRY(sl_ff7_check_field(context->world, error));
    size_t total = (size_t)context->world->ff7->triangle_count;
    int32_t *triangles = sl_columns_take(&context->scratch->columns, total, sizeof *triangles);
    if (!triangles) {
        return SL_FAIL_MEMORY(error);
    }
    size_t count = 0;
    SL_FOR_COUNTED(i, 0, total, &context->scratch->work) {
        triangles[count] = (int32_t)i;
        count += sl_ff7_is_locked(context->state, (int32_t)i);
    }
    *result = (sl_locks_result){.count = count, .triangles = triangles};
    return SL_OK;
}
