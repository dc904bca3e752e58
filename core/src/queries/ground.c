#include "queries/ground.h"

#include "fail.h"
#include "queries/memory.h"
#include "queries/options.h"
#include "queries/results.h"

#include <stdlib.h>

static bool remembers(const sl_ground_query *query) {
    return query->remember || query->memories;
}

static sl_status check_query(const sl_ground_query *query, sl_error *error) {
    SL_TRY(sl_check_points(query->points, query->count, error));
    if (!(query->probe_radius >= 0 && query->probe_radius <= SL_MAX_COORDINATE)) {
        return SL_FAIL(error, SL_INVALID, "the probe radius is %g; it must be from 0 to 2^30",
                       query->probe_radius);
    }
    if (query->probe_radius > 0 && query->count > SL_MAX_ITEMS / SL_PROBE_COUNT) {
        return SL_FAIL(error, SL_LIMIT, "the query has %zu points; with probes the limit is %d",
                       query->count, SL_MAX_ITEMS / SL_PROBE_COUNT);
    }
    if (query->pick == SL_PICK_ALL && (query->probe_radius > 0 || remembers(query))) {
        return SL_FAIL(
            error, SL_INVALID,
            "probes and memories need one floor for each point, so the pick cannot be all");
    }
    return SL_OK;
}

static sl_floor_columns take_floors(sl_columns *columns, uint8_t *statuses, size_t count) {
    float *heights = sl_columns_take(columns, count, sizeof *heights);
    return (sl_floor_columns){statuses, heights, sl_face_column_take(columns, count)};
}

sl_status sl_ground_begin(sl_ground_call *call, const sl_context *context,
                          const sl_ground_query *query, sl_error *error) {
    SL_TRY(check_query(query, error));
    bool probes = query->probe_radius > 0;
    size_t count = query->count;
    *call = (sl_ground_call){context, query, .probe_count = probes ? SL_PROBE_COUNT : 1,
                             .floor_count = count};
    SL_TRY(sl_ground_rules_from(context, &call->rules, query, error));
    sl_columns *columns = &context->scratch->columns;
    call->floors.statuses = sl_columns_take(columns, count, 1);
    if (query->pick == SL_PICK_ALL) {
        call->first_floors = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    } else {
        call->floors = take_floors(columns, call->floors.statuses, count);
    }
    call->probe_statuses = sl_columns_take_if(columns, probes, SL_PROBE_COUNT * count, 1);
    call->probe_heights =
        sl_columns_take_if(columns, probes, SL_PROBE_COUNT * count, sizeof(float));
    call->memories =
        sl_columns_take_if(columns, remembers(query), SL_MEMORY_WORDS * count, sizeof(uint32_t));
    call->stale = sl_columns_take_if(columns, remembers(query), count, 1);
    return columns->out_of_memory ? SL_FAIL_MEMORY(error) : SL_OK;
}

/* Every floor of each point. */

static int by_falling_height(const void *left, const void *right) {
    const sl_floor *a = left;
    const sl_floor *b = right;
    return a->height != b->height
               ? (a->height < b->height) - (a->height > b->height)
               : sl_face_precedes(b->face, a->face) - sl_face_precedes(a->face, b->face);
}

/* How far apart two triangles that meet at a seam may put its height. */
static double seam_slack(sl_plan_axes axes, const float *point, sl_face a, sl_face b) {
    const sl_triangle sides[2] = {sl_face_triangle(a), sl_face_triangle(b)};
    float size = sl_maxf(fabsf(point[axes.across]), fabsf(point[axes.along]));
    for (int i = 0; i < 6; i++) {
        size = sl_maxf(size, fabsf(sides[i / 3].vertices[i % 3][axes.up]));
    }
    return sl_rounding_slack(size);
}

/* Sorts the floors from `first` on, and merges those that count as one. */
static void sort_floors(sl_floors *floors, size_t first, sl_plan_axes axes, const float *point,
                        bool rounded) {
    if (floors->count < first + 2) {
        return;
    }
    qsort(floors->items + first, floors->count - first, sizeof(sl_floor), by_falling_height);
    size_t kept = first + 1;
    for (size_t i = kept; i < floors->count; i++) {
        sl_floor over = floors->items[kept - 1];
        sl_floor under = floors->items[i];
        if ((double)over.height - under.height >
            (rounded ? seam_slack(axes, point, over.face, under.face) : 0)) {
            floors->items[kept++] = under;
        }
    }
    floors->count = kept;
}

static void free_floors(void *floors) {
    free(((sl_floors *)floors)->items);
}

sl_status sl_ground_list(sl_ground_call *call, sl_floor_lister *list, void *data, bool rounded,
                         sl_error *error) {
    static const sl_workspace_type type = {sizeof(sl_floors), free_floors};
    sl_scratch *scratch = call->context->scratch;
    sl_plan_axes axes = sl_plan_axes_for(call->context->world->description.up);
    sl_floors *floors = sl_scratch_workspace(scratch, &type);
    if (!floors) {
        return SL_FAIL_MEMORY(error);
    }
    uint32_t *firsts = call->first_floors;
    floors->count = firsts[0] = 0;
    for (size_t i = 0; i < call->query->count && sl_work_add(&scratch->work, 4); i++) {
        const float *point = &call->query->points[3 * i];
        call->floors.statuses[i] = SL_GROUND_INVALID;
        if (sl_point_is_valid(point)) {
            if (!list(data, point, floors)) {
                return SL_FAIL_MEMORY(error);
            }
            sort_floors(floors, firsts[i], axes, point, rounded);
            call->floors.statuses[i] = floors->count > firsts[i] ? SL_GROUND_FOUND : SL_GROUND_NONE;
        }
        if (floors->count > SL_MAX_FLOORS) {
            return SL_FAIL(error, SL_LIMIT,
                           "the points have more than %d floors, which is the limit",
                           SL_MAX_FLOORS);
        }
        firsts[i + 1] = (uint32_t)floors->count;
    }
    call->floor_count = floors->count;
    call->floors = take_floors(&scratch->columns, call->floors.statuses, floors->count);
    if (scratch->columns.out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < floors->count; i++) {
        call->floors.heights[i] = floors->items[i].height;
        sl_face_column_set(call->floors.faces, i, floors->items[i].face);
    }
    return SL_OK;
}

static bool list_floors(void *data, const float point[3], sl_floors *floors) {
    const sl_ground_call *call = data;
    return sl_list_floors(call->context, &call->rules, point, floors);
}

/* Probes and memories. */

void sl_ground_probe_point(const sl_ground_call *call, size_t item, size_t probe, float point[3]) {
    memcpy(point, &call->query->points[3 * item], 3 * sizeof *point);
    if (probe > 0) {
        int axis = probe <= 2 ? 0 : 3 - sl_plan_axes_for(call->context->world->description.up).up;
        point[axis] += probe % 2 ? -call->query->probe_radius : call->query->probe_radius;
    }
}

sl_ground_status sl_ground_set_item(const sl_ground_call *call, size_t item,
                                    const sl_probe *probes) {
    sl_ground_status status = probes->status;
    for (size_t i = 0; call->probe_statuses && i < SL_PROBE_COUNT; i++) {
        call->probe_statuses[SL_PROBE_COUNT * item + i] = (uint8_t)probes[i].status;
        call->probe_heights[SL_PROBE_COUNT * item + i] = probes[i].floor.height;
        if (status == SL_GROUND_FOUND && probes[i].status != SL_GROUND_FOUND) {
            status = SL_GROUND_BLOCKED;
        }
    }
    call->floors.statuses[item] = (uint8_t)status;
    call->floors.heights[item] = probes->floor.height;
    sl_face_column_set(call->floors.faces, item, probes->floor.face);
    return status;
}

/* Lets a remembered floor replace a probe's own, and returns whether it did. A lift can carry a
 * walker over a floor that it remembers, so a nearer mover still wins. */
static bool prefer(sl_probe *probe, sl_floor known, float level) {
    if (known.face.triangle == SL_NONE ||
        (sl_face_has_moved(probe->floor.face) &&
         fabsf(probe->floor.height - level) < fabsf(known.height - level))) {
        return false;
    }
    *probe = (sl_probe){SL_GROUND_FOUND, known};
    return true;
}

/* The outer probes keep to the storey on which the centre was recalled. */
static void apply_memory(const sl_ground_call *call, size_t item, const float *points,
                         sl_probe *probes) {
    const sl_context *context = call->context;
    sl_ground_rules rules = sl_rules_for_memory(&call->rules, call->query);
    float level = points[sl_plan_axes_for(context->world->description.up).up];
    sl_memory memory;
    call->stale[item] = !sl_memory_read(&memory, context->world, call->query->memories, item);
    bool recalled = probes->status != SL_GROUND_INVALID &&
                    prefer(probes, sl_memory_recall(&memory, context, &rules, points), level);
    for (size_t i = 1; recalled && i < call->probe_count; i++) {
        if (probes[i].status != SL_GROUND_INVALID) {
            prefer(&probes[i], sl_floor_near(context, &rules, &points[3 * i], probes->floor.height),
                   level);
        }
    }
    sl_memory_note_face(&memory, context->world, probes->floor.face);
    sl_memory_write(call->memories, item, context->world, &memory);
}

static sl_status answer_with_probes(const sl_ground_call *call, sl_error *error) {
    enum {
        BATCH = 250 /* Probes. */
    };
    float points[3 * BATCH] = {0};
    uint8_t statuses[BATCH];
    float heights[BATCH];
    const sl_placed_mesh *meshes[BATCH];
    int32_t triangles[BATCH];
    const sl_floor_columns found = {statuses, heights, {meshes, triangles}};
    size_t each = call->probe_count;
    const sl_work *work = &call->context->scratch->work;
    uint64_t recalling = 0; /* Steps. */
    for (size_t first = 0; first < call->query->count; first += BATCH / each) {
        size_t left = call->query->count - first;
        size_t count = left < BATCH / each ? left : BATCH / each;
        for (size_t i = 0; i < count * each; i++) {
            sl_ground_probe_point(call, first + i / each, i % each, &points[3 * i]);
        }
        sl_find_floors(call->context, &call->rules, points, count * each, &found);
        uint64_t before = work->steps;
        for (size_t i = 0; i < count && !sl_work_is_stopped(work); i++) {
            sl_probe probes[SL_PROBE_COUNT] = {0};
            for (size_t j = 0, at = i * each; j < each; j++, at++) {
                probes[j] =
                    (sl_probe){statuses[at], {heights[at], sl_face_column_get(found.faces, at)}};
            }
            if (call->memories) {
                apply_memory(call, first + i, &points[3 * i * each], probes);
            }
            sl_ground_set_item(call, first + i, probes);
        }
        recalling += work->steps - before;
        SL_TRY(sl_check_work(call->context, recalling, error));
    }
    return SL_OK;
}

/* A floor with no area from above, which only a game's rules can give, is level. */
static sl_vec3 floor_normal(sl_face face, sl_axis up) {
    if (face.triangle == SL_NONE) {
        return (sl_vec3){0, 0, 0};
    }
    sl_triangle triangle = sl_face_triangle(face);
    sl_vec3 normal = sl_triangle_normal(&triangle);
    return (up == SL_AXIS_Y ? normal.y : normal.z) > 0
               ? sl_normalize(normal)
               : (sl_vec3){0, up == SL_AXIS_Y, up == SL_AXIS_Z};
}

sl_status sl_ground_end(const sl_ground_call *call, sl_ground_result *result, sl_error *error) {
    const sl_context *context = call->context;
    sl_columns *columns = &context->scratch->columns;
    size_t count = call->floor_count;
    SL_TRY(context->scratch->work.stop.status);
    float *normals = sl_columns_take_if(columns, call->query->normals, 3 * count, sizeof *normals);
    SL_FOR_COUNTED(i, 0, normals ? count : 0, &context->scratch->work) {
        sl_face face = sl_face_column_get(call->floors.faces, i);
        sl_vec3_store(&normals[3 * i], floor_normal(face, context->world->description.up));
    }
    sl_identity_columns ids = {0};
    if (columns->out_of_memory ||
        (call->query->ids && !sl_identify_faces(context, call->floors.faces, count, false, &ids))) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_ground_result){.count = call->query->count,
                                 .statuses = call->floors.statuses,
                                 .first_floors = call->first_floors,
                                 .floor_count = count,
                                 .heights = call->floors.heights,
                                 .normals = normals,
                                 .objects = ids.objects,
                                 .triangles = ids.triangles,
                                 .object_triangles = ids.object_triangles,
                                 .surfaces = ids.surfaces,
                                 .movers = ids.movers,
                                 .probe_statuses = call->probe_statuses,
                                 .probe_heights = call->probe_heights,
                                 .memories = call->memories,
                                 .stale = call->stale};
    return SL_OK;
}

sl_status sl_query_ground(const sl_context *context, const sl_ground_query *query,
                          sl_ground_result *result, sl_error *error) {
    sl_ground_call call;
    SL_TRY(sl_ground_begin(&call, context, query, error));
    if (query->pick == SL_PICK_ALL) {
        SL_TRY(sl_ground_list(&call, list_floors, &call, true, error));
    } else if (call.probe_statuses || call.memories) {
        SL_TRY(answer_with_probes(&call, error));
    } else {
        sl_find_floors(context, &call.rules, query->points, query->count, &call.floors);
    }
    return sl_ground_end(&call, result, error);
}
