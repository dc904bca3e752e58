/* The walk query and its result columns. */
#include "fail.h"
#include "games/ff7/rules.h"
#include "queries/doors.h"

typedef struct walk_columns {
    uint8_t *statuses;
    float *ends;
    sl_face_columns floors;
    float *stop_normals;
    int32_t *stop_objects;
    int32_t *stop_doors;
    uint64_t *stop_movers;
    uint32_t *first_points;
    uint32_t *memories;
    uint8_t *stale;
    uint32_t *terrains;
} walk_columns;

static sl_status check_length(const char *name, float value, float most, sl_error *error) {
    return value >= 0 && value <= most
               ? SL_OK
               : SL_FAIL(error, SL_INVALID, "the %s is %g; it must be %s", name, value,
                         isinf(most) ? "at least 0" : "from 0 to 2^30");
}

static sl_status check_query(const sl_world *world, const sl_walk_query *query, sl_error *error) {
    SL_TRY(sl_check_points(query->starts, query->count, error));
    SL_TRY(sl_check_points(query->targets, query->count, error));
    SL_TRY(check_length("step", query->step, SL_MAX_COORDINATE, error));
    SL_TRY(check_length("drop", query->drop.set ? query->drop.value : 0, INFINITY, error));
    SL_TRY(check_length("height", query->height, SL_MAX_COORDINATE, error));
    SL_TRY(check_length("radius", query->radius, SL_MAX_COORDINATE, error));
    if (query->height > 0 && query->height < query->step) {
        return SL_FAIL(error, SL_INVALID, "the height is %g, which is less than the step, %g",
                       query->height, query->step);
    }
    const sl_objects *bodies = &query->bodies;
    bool objects_fit = bodies->object_count == 0 || bodies->object_count == query->count;
    if (!objects_fit || (bodies->mover_count != 0 && bodies->mover_count != query->count)) {
        return SL_FAIL(error, SL_INVALID, "the query has %zu walkers, but %zu %s as their bodies",
                       query->count, objects_fit ? bodies->mover_count : bodies->object_count,
                       objects_fit ? "movers" : "objects");
    }
    if (query->start_triangles && (world->description.ff7 != SL_FF7_FIELD || query->ff7.plain)) {
        return SL_FAIL(error, SL_INVALID,
                       "start triangles are only for walks by an FF7 field's rules");
    }
    return SL_OK;
}

static bool take_ignored(sl_walking *walking, const sl_world *world, const sl_objects *ignored) {
    size_t total = world->description.object_count;
    if ((ignored->object_count > 0 && !sl_sparse_set_reset(&walking->ignored_objects, total)) ||
        !SL_RESERVE(walking->ignored_movers, ignored->mover_count)) {
        return false;
    }
    for (size_t i = 0; i < ignored->object_count; i++) {
        if (ignored->objects[i] >= 0 && (size_t)ignored->objects[i] < total) {
            sl_sparse_set_add(&walking->ignored_objects, (uint32_t)ignored->objects[i]);
        }
    }
    for (size_t i = 0; i < ignored->mover_count; i++) {
        walking->ignored_movers.items[i] = ignored->movers[i];
    }
    walking->ignored_movers.count = ignored->mover_count;
    sl_sort_ids(walking->ignored_movers.items, ignored->mover_count);
    return true;
}

static walk_columns take_columns(const sl_walker *walker, const sl_ff7_rules *ff7) {
    const sl_walk_query *query = walker->query;
    sl_columns *columns = &walker->scratch->columns;
    size_t count = query->count;
    bool remembers = query->remember || query->memories;
    sl_columns_reset(columns);
    walk_columns out;
    out.statuses = sl_columns_take(columns, count, 1);
    out.ends = sl_columns_take(columns, 3 * count, sizeof(float));
    out.floors = sl_face_columns_take(walker->world, columns, count);
    out.stop_normals = sl_columns_take_if(columns, query->ids, 3 * count, sizeof(float));
    out.stop_objects = sl_columns_take_if(columns, query->ids, count, sizeof(int32_t));
    out.stop_doors = sl_columns_take_if(columns, query->ids, count, sizeof(int32_t));
    out.stop_movers =
        sl_columns_take_if(columns, query->ids && out.floors.movers, count, sizeof(uint64_t));
    out.first_points = sl_columns_take_if(columns, query->paths, count + 1, sizeof(uint32_t));
    out.memories =
        sl_columns_take_if(columns, remembers, SL_MEMORY_WORDS * count, sizeof(uint32_t));
    out.stale = sl_columns_take_if(columns, remembers, count, 1);
    out.terrains = sl_columns_take_if(
        columns, query->ids && ff7->applies && walker->world->ff7->chunks, count, sizeof(uint32_t));
    return out;
}

static sl_walk_end walk_item(sl_walker *walker, const sl_ff7_rules *ff7, size_t item) {
    const sl_walk_query *query = walker->query;
    const float *start = &query->starts[3 * item];
    const float *target = &query->targets[3 * item];
    walker->work = 0;
    walker->scratch->facets.count = 0;
    walker->first_point = walker->scratch->walking->points.count / 3;
    walker->filter.body_object =
        query->bodies.object_count > 0 ? query->bodies.objects[item] : SL_NONE;
    walker->filter.enclosures->count = 0;
    walker->filter.body_mover = query->bodies.mover_count > 0 ? &query->bodies.movers[item] : NULL;
    if (!sl_point_is_valid(start) || !sl_point_is_valid(target)) {
        return (sl_walk_end){SL_WALK_INVALID, {NAN, NAN, NAN}, SL_NONE, SL_NONE, {0, 0, 0}};
    }
    if (!ff7->applies) {
        return sl_walker_go(walker, start, target);
    }
    return walker->world->ff7->chunks
               ? sl_map_walk(walker, ff7, start, target)
               : sl_field_walk(walker, ff7, start, target,
                               query->start_triangles ? query->start_triangles[item] : SL_NONE);
}

static void write_item(const sl_walker *walker, const walk_columns *out, size_t item,
                       const sl_walk_end *end) {
    const sl_world *world = walker->world;
    out->statuses[item] = (uint8_t)end->status;
    memcpy(&out->ends[3 * item], end->point, sizeof end->point);
    sl_face_columns_set(&out->floors, item, sl_face_identify(world, walker->scratch, end->face));
    if (out->stop_normals) {
        sl_face_identity cause = sl_face_identify(world, walker->scratch, end->cause);
        sl_from_plan(&out->stop_normals[3 * item], walker->axes, end->normal);
        out->stop_objects[item] = cause.object;
        out->stop_doors[item] = cause.door;
        if (out->stop_movers) {
            out->stop_movers[item] = cause.mover;
        }
    }
    if (out->first_points) {
        out->first_points[item + 1] = (uint32_t)(walker->scratch->walking->points.count / 3);
    }
    if (out->memories) {
        sl_memory_write(out->memories, item, world, &walker->memory);
    }
    if (out->terrains) {
        out->terrains[item] = end->face == SL_NONE ? 0 : world->ff7->triangles[end->face].terrain;
    }
}

static sl_status walk_all(sl_walker *walker, const sl_ff7_rules *ff7, const walk_columns *out,
                          sl_error *error) {
    const sl_walk_query *query = walker->query;
    sl_walking *walking = walker->scratch->walking;
    walking->points.count = 0;
    if (out->first_points) {
        out->first_points[0] = 0;
    }
    uint64_t work = 0;
    for (size_t i = 0; i < query->count; i++) {
        bool is_valid = sl_memory_read(&walker->memory, walker->world, query->memories, i);
        if (out->stale) {
            out->stale[i] = !is_valid;
        }
        sl_walk_end end = walk_item(walker, ff7, i);
        if (walker->out_of_memory) {
            return SL_FAIL_MEMORY(error);
        }
        write_item(walker, out, i, &end);
        SL_TRY(sl_check_work(work += walker->work, error));
        if (walking->points.count / 3 > SL_MAX_PATH_POINTS) {
            return SL_FAIL(error, SL_LIMIT,
                           "the paths have more than %d points, which is the limit",
                           SL_MAX_PATH_POINTS);
        }
    }
    return SL_OK;
}

sl_status sl_world_walk(const sl_world *world, sl_scratch *scratch, const sl_walk_query *query,
                        sl_walk_result *result, sl_error *error) {
    *result = (sl_walk_result){0};
    SL_TRY(check_query(world, query, error));
    sl_walker walker = {world, scratch, query, .axes = sl_plan_axes_for(world->description.up),
                        .drop = query->drop.set ? query->drop.value : query->step};
    sl_ground_query filter = {.above = {true, INFINITY},
                              .max_slope_degrees = query->max_slope_degrees,
                              .layers = query->layers,
                              .surfaces = query->surfaces,
                              .surface_count = query->surface_count,
                              .ff7 = query->ff7};
    sl_ff7_rules ff7;
    SL_TRY(sl_ground_rules_from(&walker.rules, world, scratch, &filter, error));
    SL_TRY(sl_ff7_rules_from(&ff7, world, &filter, &walker.rules, true, error));
    SL_TRY(sl_doors_find_shut(world, &query->shut, &scratch->shut, error));
    sl_walking *walking = sl_walking_of(scratch);
    walk_columns out = take_columns(&walker, &ff7);
    if (!walking || scratch->columns.out_of_memory ||
        !take_ignored(walking, world, &query->ignored) || !SL_RESERVE(walking->points, 3)) {
        return SL_FAIL_MEMORY(error);
    }
    walker.filter = (sl_face_filter){
        world,
        scratch,
        walker.rules.layers,
        .ignored_objects = query->ignored.object_count > 0 ? &walking->ignored_objects : NULL,
        .ignored_movers = &walking->ignored_movers,
        .enclosures = &walking->enclosures};
    SL_TRY(walk_all(&walker, &ff7, &out, error));
    *result = (sl_walk_result){.count = query->count,
                               .statuses = out.statuses,
                               .ends = out.ends,
                               .objects = out.floors.objects,
                               .triangles = out.floors.triangles,
                               .surfaces = out.floors.surfaces,
                               .movers = out.floors.movers,
                               .stop_normals = out.stop_normals,
                               .stop_objects = out.stop_objects,
                               .stop_doors = out.stop_doors,
                               .stop_movers = out.stop_movers,
                               .first_points = out.first_points,
                               .point_count = walking->points.count / 3,
                               .points = query->paths ? walking->points.items : NULL,
                               .memories = out.memories,
                               .stale = out.stale,
                               .terrains = out.terrains};
    return SL_OK;
}
