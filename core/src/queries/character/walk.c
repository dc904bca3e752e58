#include "queries/character/walk.h"

#include "fail.h"
#include "queries/character/liquids.h"
#include "queries/character/open_floor/open_floor.h"
#include "queries/options.h"
#include "queries/results.h"

#include <stdlib.h>

static sl_status check_length(const char *name, float value, float most, sl_error *error) {
    return value >= 0 && value <= most
               ? SL_OK
               : SL_FAIL(error, SL_INVALID, "the %s is %g; it must be %s", name, value,
                         isinf(most) ? "at least 0" : "from 0 to 2^30");
}

static sl_status check_query(const sl_walk_query *query, sl_error *error) {
    SL_TRY(sl_check_points(query->starts, query->count, error));
    SL_TRY(sl_check_points(query->targets, query->count, error));
    SL_TRY(check_length("step", query->step, SL_MAX_COORDINATE, error));
    SL_TRY(check_length("drop", query->drop.set ? query->drop.value : 0, INFINITY, error));
    SL_TRY(check_length("height", query->height, SL_MAX_COORDINATE, error));
    SL_TRY(check_length("radius", query->radius, SL_MAX_COORDINATE, error));
    SL_TRY(check_length("wading depth", query->wade.set ? query->wade.value : 0, INFINITY, error));
    if (query->height > 0 && query->height < query->step) {
        return SL_FAIL(error, SL_INVALID, "the height is %g, which is less than the step, %g",
                       query->height, query->step);
    }
    return SL_OK;
}

static void free_strip(sl_strip *strip) {
    free(strip->spans.items);
    free(strip->obstacles.items);
    free(strip->corners.items);
    free(strip->legs.items);
}

static void free_workspace(void *memory) {
    sl_walk_workspace *workspace = memory;
    free_strip(&workspace->way);
    free_strip(&workspace->trial);
    free(workspace->edges.items);
    free(workspace->edge_keys.items);
    free(workspace->enclosures.items);
    free(workspace->points.items);
}

sl_status sl_walk_begin(sl_walker *walker, const sl_context *context, const sl_walk_query *query,
                        sl_error *error) {
    static const sl_workspace_type type = {sizeof(sl_walk_workspace), free_workspace};
    SL_TRY(check_query(query, error));
    *walker = (sl_walker){context,
                          &context->scratch->work,
                          sl_scratch_workspace(context->scratch, &type),
                          query,
                          .least_skin = context->world->description.tolerance / 10,
                          .least_edge_margin = context->world->description.tolerance / 2,
                          .world_size = sl_box_size(&context->world->description.bounds),
                          .first_step = context->scratch->work.steps,
                          .axes = sl_plan_axes_for(context->world->description.up),
                          .drop = query->drop.set ? query->drop.value : query->step,
                          .searched = sl_box_empty(),
                          .filter = {.flags = SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT,
                                     .layers = sl_layers_or_all(query->layers)}};
    if (!walker->workspace || !SL_RESERVE(walker->workspace->points, 3)) {
        return SL_FAIL_MEMORY(error);
    }
    sl_choose_liquid_limits(walker);
    sl_ground_query ground = {.above = {true, INFINITY},
                              .max_slope_degrees = query->max_slope_degrees,
                              .layers = query->layers,
                              .surfaces = query->surfaces,
                              .surface_count = query->surface_count};
    SL_TRY(sl_bodies_take(walker->filter.bodies, &query->bodies, query->count, "walkers",
                          "as their bodies", error));
    SL_TRY(sl_ground_rules_from(context, &walker->rules, &ground, error));
    return sl_filter_prepare(context, &walker->filter, &query->shut, &query->ignored, error);
}

sl_status sl_walk_end_item(sl_walker *walker, sl_error *error) {
    walker->filter.bodies[0] = sl_bodies_from(walker->filter.bodies[0], 1);
    sl_walker_add_work(walker, 1);
    SL_TRY(sl_check_work(walker->context, walker->work->steps - walker->first_step, error));
    return walker->out_of_memory ? SL_FAIL_MEMORY(error) : SL_OK;
}

/* One that was not asked for is NULL. */
typedef struct walk_columns {
    uint8_t *statuses;
    float *ends;
    sl_face_column floors;
    sl_face_column causes;
    float *stop_normals;
    uint32_t *first_points;
    uint32_t *memories;
    uint8_t *stale;
} walk_columns;

static walk_columns take_columns(sl_columns *columns, const sl_walk_query *query) {
    size_t count = query->count;
    bool remembers = query->remember || query->memories;
    walk_columns out;
    out.statuses = sl_columns_take(columns, count, 1);
    out.ends = sl_columns_take(columns, 3 * count, sizeof(float));
    out.floors = sl_face_column_take(columns, count);
    out.causes = query->ids ? sl_face_column_take(columns, count) : (sl_face_column){0};
    out.stop_normals = sl_columns_take_if(columns, query->ids, 3 * count, sizeof(float));
    out.first_points = sl_columns_take_if(columns, query->paths, count + 1, sizeof(uint32_t));
    out.memories =
        sl_columns_take_if(columns, remembers, SL_MEMORY_WORDS * count, sizeof(uint32_t));
    out.stale = sl_columns_take_if(columns, remembers, count, 1);
    return out;
}

static sl_walk_end cross_open_floor(sl_walker *walker, const sl_chain *chain) {
    if (sl_walker_remembers(walker)) {
        const sl_world_data *world = walker->context->world;
        for (int i = 0; i < chain->length; i++) {
            sl_memory_note_face(&walker->memory, world, chain->links[i].span->face);
        }
        if (!sl_face_equals(chain->end_face, chain->links[chain->length - 1].span->face)) {
            sl_memory_note_face(&walker->memory, world, chain->end_face);
        }
    }
    return (sl_walk_end){SL_WALK_REACHED,
                         {chain->end[0], chain->end[1], chain->end[2]},
                         chain->end_face,
                         .cause = SL_NO_FACE};
}

typedef struct walk_method {
    sl_open_steps *batch; /* NULL if no step is to be proved open. */
    sl_walk_function *walk;
    const void *data;
} walk_method;

static sl_walk_end find_end(sl_walker *walker, const walk_method *method, size_t item) {
    const sl_walk_query *query = walker->query;
    sl_open_steps *batch = method->batch;
    if (batch && item >= batch->end) {
        SL_KERNEL(walker->context->scratch->path, sl_find_open_steps)(walker, item, batch);
    }
    if (batch && batch->open >> (item - batch->first) & 1) {
        return cross_open_floor(walker, &batch->steps[item - batch->first].chain);
    }
    sl_walker_renew_work(walker);
    return sl_point_is_valid(&query->starts[3 * item]) &&
                   sl_point_is_valid(&query->targets[3 * item])
               ? method->walk(walker, item, method->data)
               : sl_walk_end_at(SL_WALK_INVALID, (const float[]){NAN, NAN, NAN});
}

static void walk_item(sl_walker *walker, const walk_method *method, size_t item,
                      const walk_columns *out) {
    const sl_world_data *world = walker->context->world;
    bool is_stale = !sl_memory_read(&walker->memory, world, walker->query->memories, item);
    walker->first_point = walker->workspace->points.count / 3;
    sl_walk_end end = find_end(walker, method, item);
    out->statuses[item] = (uint8_t)end.status;
    memcpy(&out->ends[3 * item], end.point, sizeof end.point);
    sl_face_column_set(out->floors, item, end.face);
    if (out->stop_normals) {
        sl_face_column_set(out->causes, item, end.cause);
        sl_from_plan(&out->stop_normals[3 * item], walker->axes, end.normal);
    }
    if (out->first_points) {
        out->first_points[item] = (uint32_t)walker->first_point;
    }
    if (out->memories) {
        out->stale[item] = is_stale;
        sl_memory_write(out->memories, item, world, &walker->memory);
    }
}

static sl_status walk_items(sl_walker *walker, const walk_method *method, sl_walk_result *result,
                            sl_error *error) {
    const sl_context *context = walker->context;
    const sl_walk_query *query = walker->query;
    sl_walk_workspace *workspace = walker->workspace;
    walk_columns out = take_columns(&context->scratch->columns, query);
    walker->out_of_memory = context->scratch->columns.out_of_memory;
    workspace->points.count = 0;
    for (size_t i = 0; i < query->count && !walker->out_of_memory; i++) {
        walk_item(walker, method, i, &out);
        SL_TRY(sl_walk_end_item(walker, error));
        if (workspace->points.count / 3 > SL_MAX_PATH_POINTS) {
            return SL_FAIL(error, SL_LIMIT,
                           "the paths have more than %d points, which is the limit",
                           SL_MAX_PATH_POINTS);
        }
    }
    sl_identity_columns floors;
    sl_identity_columns causes = {0};
    if (walker->out_of_memory ||
        !sl_identify_faces(context, out.floors, query->count, false, &floors) ||
        (query->ids && !sl_identify_faces(context, out.causes, query->count, true, &causes))) {
        return SL_FAIL_MEMORY(error);
    }
    if (out.first_points) {
        out.first_points[query->count] = (uint32_t)(workspace->points.count / 3);
    }
    *result = (sl_walk_result){.count = query->count,
                               .statuses = out.statuses,
                               .ends = out.ends,
                               .objects = floors.objects,
                               .triangles = floors.triangles,
                               .object_triangles = floors.object_triangles,
                               .surfaces = floors.surfaces,
                               .movers = floors.movers,
                               .stop_normals = out.stop_normals,
                               .stop_objects = causes.objects,
                               .stop_doors = causes.doors,
                               .stop_movers = causes.movers,
                               .first_points = out.first_points,
                               .point_count = workspace->points.count / 3,
                               .points = query->paths ? workspace->points.items : NULL,
                               .memories = out.memories,
                               .stale = out.stale};
    return SL_OK;
}

sl_status sl_walk_all(sl_walker *walker, sl_walk_function *walk, const void *data,
                      sl_walk_result *result, sl_error *error) {
    return walk_items(walker, &(walk_method){NULL, walk, data}, result, error);
}

static sl_walk_end walk_on_geometry(sl_walker *walker, size_t item, const void *data) {
    (void)data;
    return sl_walker_go(walker, &walker->query->starts[3 * item],
                        &walker->query->targets[3 * item]);
}

sl_status sl_query_walk(const sl_context *context, const sl_walk_query *query,
                        sl_walk_result *result, sl_error *error) {
    static const sl_workspace_type type = {sizeof(sl_open_steps), NULL};
    sl_walker walker;
    SL_TRY(sl_walk_begin(&walker, context, query, error));
    /* Only the full walk finds the points of a path. */
    sl_open_steps *batch = NULL;
    if (!query->paths) {
        batch = sl_scratch_workspace(context->scratch, &type);
        if (!batch) {
            return SL_FAIL_MEMORY(error);
        }
        batch->end = 0;
    }
    return walk_items(&walker, &(walk_method){batch, walk_on_geometry, NULL}, result, error);
}
