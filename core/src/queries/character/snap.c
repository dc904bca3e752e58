#include "queries/character/snap.h"

#include "fail.h"
#include "queries/character/places/solids.h"
#include "queries/character/walk.h"
#include "queries/options.h"
#include "queries/results.h"

#include <stdlib.h>

static void free_workspace(void *memory) {
    sl_snap_workspace *workspace = memory;
    sl_nearest_queue_free(&workspace->faces);
    free(workspace->queue.items);
    free(workspace->polygons.items);
    free(workspace->corners.items);
    free(workspace->room_faces.items);
    free(workspace->enclosures.items);
}

static double distance_of(const sl_snap_query *query) {
    return query->distance.set ? query->distance.value : INFINITY;
}

sl_status sl_snap_begin(sl_ground_search *search, const sl_context *context,
                        const sl_snap_query *query, sl_error *error) {
    static const sl_workspace_type type = {sizeof(sl_snap_workspace), free_workspace};
    SL_TRY(sl_check_points(query->points, query->count, error));
    if (!(distance_of(query) >= 0)) {
        return SL_FAIL(error, SL_INVALID, "the distance is %g; it must be at least 0",
                       distance_of(query));
    }
    *search = (sl_ground_search){context, sl_scratch_workspace(context->scratch, &type),
                                 .first_step = context->scratch->work.steps};
    sl_ground_query ground = {.pick = SL_PICK_NEAREST,
                              .max_slope_degrees = query->max_slope_degrees,
                              .layers = query->layers,
                              .surfaces = query->surfaces,
                              .surface_count = query->surface_count};
    SL_TRY(sl_ground_rules_from(context, &search->rules, &ground, error));
    search->filter = (sl_filter){.flags = SL_OBJECT_GROUND, .layers = search->rules.layers};
    return search->workspace ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_ground_status snap_point(sl_ground_search *search, sl_snap_function *snap,
                                   const float given[3], double distance, float point[3]) {
    search->face = SL_NO_FACE;
    point[0] = point[1] = point[2] = NAN;
    if (!sl_point_is_valid(given)) {
        return SL_GROUND_INVALID;
    }
    double limit = distance + sl_rounding_slack(sl_point_size(given));
    search->point = sl_vec3_load(given);
    search->squared = limit * limit;
    snap(search, given, point);
    return search->face.triangle == SL_NONE ? SL_GROUND_NONE : SL_GROUND_FOUND;
}

sl_status sl_snap_all(sl_ground_search *search, const sl_snap_query *query, sl_snap_function *snap,
                      sl_snap_result *result, sl_error *error) {
    const sl_context *context = search->context;
    sl_columns *columns = &context->scratch->columns;
    sl_work *work = &context->scratch->work;
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    float *points = sl_columns_take(columns, 3 * query->count, sizeof *points);
    float *distances = sl_columns_take(columns, query->count, sizeof *distances);
    sl_face_column faces = sl_face_column_take(columns, query->count);
    search->out_of_memory = columns->out_of_memory;
    for (size_t i = 0; i < query->count && !search->out_of_memory; i++) {
        const float *given = &query->points[3 * i];
        statuses[i] = (uint8_t)snap_point(search, snap, given, distance_of(query), &points[3 * i]);
        if (search->is_too_large) {
            return SL_FAIL(error, SL_LIMIT,
                           "the ground around point %zu has more than %d corners to search, which "
                           "is the limit; give a shorter distance",
                           i, SL_MAX_SEARCH_CORNERS);
        }
        search->filter.bodies[0] = sl_bodies_from(search->filter.bodies[0], 1);
        sl_work_add(work, 1);
        SL_TRY(sl_check_work(context, work->steps - search->first_step, error));
        distances[i] =
            statuses[i] == SL_GROUND_FOUND
                ? (float)sl_length(sl_sub(sl_vec3_load(&points[3 * i]), sl_vec3_load(given)))
                : NAN;
        sl_face_column_set(faces, i, search->face);
    }
    sl_identity_columns ids;
    if (search->out_of_memory || !sl_identify_faces(context, faces, query->count, false, &ids)) {
        return SL_FAIL_MEMORY(error);
    }
    *result =
        (sl_snap_result){query->count,  statuses,     points,     distances,           ids.objects,
                         ids.triangles, ids.surfaces, ids.movers, ids.object_triangles};
    return SL_OK;
}

void sl_snap_round_inward(const sl_ground_search *search, sl_point_rounder *round_point,
                          double step, sl_vec3 shift, float point[3]) {
    sl_vec3 nearest = search->nearest;
    sl_vec3 corners[3];
    sl_triangle triangle = sl_face_triangle(search->face);
    sl_triangle_load(corners, &triangle);
    sl_vec3 middle = sl_scale(sl_add(sl_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    double length = sl_length(sl_sub(middle, nearest));
    double part = 0;
    while (part < 1) {
        if (round_point(search, sl_lerp(nearest, middle, part), point)) {
            return;
        }
        part = 2 * part + step / length;
    }
    sl_vec3 corner = corners[0];
    for (int i = 1; i < 3; i++) {
        bool nearer = sl_length(sl_sub(corners[i], nearest)) < sl_length(sl_sub(corner, nearest));
        corner = nearer ? corners[i] : corner;
    }
    sl_vec3_store(point, sl_add(corner, shift));
}

static bool round_to_floats(const sl_ground_search *search, sl_vec3 near, float point[3]) {
    sl_plan_axes axes = sl_plan_axes_for(search->context->world->description.up);
    sl_triangle triangle = sl_face_triangle(search->face);
    sl_vec3_store(point, near);
    point[axes.up] = sl_floor_height(&triangle, axes, point);
    return !isnan(point[axes.up]);
}

/* What the search's `data` points to. */
typedef struct snap_call {
    const sl_snap_query *query;
    sl_walker walker; /* Has the body and the filter. */
    sl_viewpoint view;
    sl_snap_body body;
} snap_call;

/* Gives the search the item's viewpoint, unless it may look through walls. */
static void begin_item(sl_ground_search *search, const float given[3]) {
    snap_call *call = search->data;
    call->view.filter.bodies[0] = call->walker.filter.bodies[0] = search->filter.bodies[0];
    search->view = call->query->through_walls ? NULL : &call->view;
    search->out_of_memory |= search->view && !sl_viewpoint_move(search->view, given);
}

static void search_all(sl_ground_search *search) {
    sl_search_static(search);
    if (sl_has_colliding_movers(search->context->state)) {
        sl_search_movers(search);
    }
    search->out_of_memory |= search->body->room.walker->out_of_memory;
}

static void snap_to_ground(sl_ground_search *search, const float given[3], float point[3]) {
    begin_item(search, given);
    search_all(search);
    if (search->face.triangle != SL_NONE) {
        sl_triangle triangle = sl_face_triangle(search->face);
        sl_box box = sl_triangle_box(&triangle);
        double step = sl_rounding_slack(sl_box_size(&box)) / 4;
        step = search->view ? sl_min(step, search->view->margin / 4) : step;
        sl_snap_round_inward(search, round_to_floats, step, (sl_vec3){0, 0, 0}, point);
    }
}

/* From inside a solid or outside the level, every place is behind a wall. A mover that holds the
 * point is not in the way as it is. */
static bool needs_rescue(snap_call *call) {
    sl_walker *walker = &call->walker;
    sl_vec3 point = sl_vec3_to_plan(walker->axes, call->view.eye);
    return (walker->context->world->has_indoor_ground && !sl_is_indoors(walker, point)) ||
           sl_brush_at(walker, point) ||
           (call->view.enclosures->count == 0 && sl_is_in_mesh(walker, point));
}

static void snap_body(sl_ground_search *search, const float given[3], float point[3]) {
    snap_call *call = search->data;
    call->walker.filter.bodies[0] = search->filter.bodies[0];
    call->body.given = sl_to_plan(call->walker.axes, given);
    search->face = sl_snap_body_stays(&call->body);
    if (search->face.triangle == SL_NONE) {
        begin_item(search, given);
        search->view = search->view && needs_rescue(call) ? NULL : search->view;
        search_all(search);
        /* Some maps have clusters that reach far outside their walls. */
        if (search->face.triangle == SL_NONE && search->view && !search->is_too_large &&
            search->context->world->has_indoor_ground &&
            sl_is_in_the_open(&call->walker, call->body.given)) {
            search->view = NULL;
            search_all(search);
        }
    }
    search->out_of_memory |= call->walker.out_of_memory;
    if (search->face.triangle != SL_NONE) {
        memcpy(point, call->body.feet, sizeof call->body.feet);
    }
}

sl_status sl_query_snap(const sl_context *context, const sl_snap_query *query,
                        sl_snap_result *result, sl_error *error) {
    sl_walk_query body = {.starts = query->points,
                          .targets = query->points,
                          .count = query->count,
                          .step = query->step,
                          .height = query->height,
                          .radius = query->radius,
                          .max_slope_degrees = query->max_slope_degrees,
                          .layers = query->layers,
                          .surfaces = query->surfaces,
                          .surface_count = query->surface_count,
                          .shut = query->shut,
                          .ignored = query->ignored,
                          .bodies = query->bodies,
                          .wade = query->wade,
                          .allow_lava = query->allow_lava};
    sl_ground_search search;
    snap_call call;
    SL_TRY(sl_snap_begin(&search, context, query, error));
    SL_TRY(sl_walk_begin(&call.walker, context, &body, error));
    call.query = query;
    call.body.room = (sl_room){&call.walker, .faces = &search.workspace->room_faces};
    call.view.context = context;
    call.view.enclosures = &search.workspace->enclosures;
    call.view.filter = search.filter = call.walker.filter;
    call.view.filter.flags = SL_OBJECT_BLOCKS_MOVEMENT;
    search.filter.flags = SL_OBJECT_GROUND;
    search.body = &call.body;
    search.must_fit = sl_snap_has_body(query);
    search.must_be_dry = call.walker.liquid_limit_count > 0;
    search.data = &call;
    return sl_snap_all(&search, query, search.must_fit ? snap_body : snap_to_ground, result, error);
}
