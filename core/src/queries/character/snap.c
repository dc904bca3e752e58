/* The snap query: the nearest point on ground that a walker can stand on. */
#include "fail.h"
#include "games/ff7/rules.h"
#include "queries/character/ground_search.h"
#include "queries/doors.h"

typedef struct snap_run {
    const sl_world *world;
    sl_face_filter filter;
    sl_ground_rules rules;
    sl_ff7_rules ff7;
    sl_ground_search search;
    sl_vec3 shift; /* From the triangles to the copy of an FF7 map that the answer is in. */
} snap_run;

/* Writes a float point near a place on the best face. False unless a ground query finds it there.
 */
typedef bool point_rounder(snap_run *run, sl_vec3 near, float point[3]);

static const sl_triangle *best_triangle(const snap_run *run) {
    return sl_face_triangle(run->world, run->filter.scratch, run->search.face);
}

/* Rounding can put the nearest point just outside its triangle, so it is moved in by growing
 * steps. A corner is the last resort. */
static void round_inward(snap_run *run, point_rounder *round_point, double step, float point[3]) {
    sl_vec3 nearest = run->search.nearest;
    sl_vec3 corners[3];
    sl_triangle_load(corners, best_triangle(run));
    sl_vec3 middle = sl_scale(sl_add(sl_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
    double length = sl_length(sl_sub(middle, nearest));
    double part = 0;
    while (part < 1) {
        if (round_point(run, sl_lerp(nearest, middle, part), point)) {
            return;
        }
        part = 2 * part + step / length;
    }
    sl_vec3 corner = corners[0];
    for (int i = 1; i < 3; i++) {
        bool nearer = sl_length(sl_sub(corners[i], nearest)) < sl_length(sl_sub(corner, nearest));
        corner = nearer ? corners[i] : corner;
    }
    sl_vec3_store(point, sl_add(corner, run->shift));
}

/* The general rules. */

static bool round_to_floats(snap_run *run, sl_vec3 near, float point[3]) {
    sl_plan_axes axes = sl_plan_axes_for(run->world->description.up);
    sl_vec3_store(point, near);
    point[axes.up] = sl_floor_height(best_triangle(run), axes, point);
    return !isnan(point[axes.up]);
}

static void snap_generally(snap_run *run, const float given[3], float point[3]) {
    sl_ground_search *search = &run->search;
    search->out_of_memory |= search->view && !sl_viewpoint_move(search->view, given);
    sl_search_world(search);
    sl_search_movers(search);
    if (search->face != SL_NONE) {
        sl_box box = sl_triangle_box(best_triangle(run));
        double step = sl_rounding_slack(sl_box_size(&box)) / 4;
        round_inward(run, round_to_floats,
                     search->view ? sl_min(step, search->view->margin / 4) : step, point);
    }
}

/* FF7's rules, in which only the file's own triangles count and nothing is in the way. */

static bool is_ff7_walkable(const void *context, int32_t triangle) {
    const snap_run *run = context;
    return triangle < run->world->ff7->triangle_count &&
           sl_ff7_is_walkable(&run->ff7, triangle, false);
}

/* A world map wraps or repeats, so the search is also run from the point's eight neighbouring
 * copies. */
static void search_ff7_map(snap_run *run) {
    const sl_ff7 *ff7 = run->world->ff7;
    sl_ground_search *search = &run->search;
    sl_vec3 given = search->point;
    int32_t x = sl_wrap((int32_t)floor(given.x), SL_WORLD_WIDTH);
    int32_t z = sl_wrap((int32_t)floor(given.z), SL_WORLD_DEPTH);
    const sl_chunk *chunk = &ff7->chunks[ff7->cells[z >> SL_CHUNK_BITS][x >> SL_CHUNK_BITS].chunk];
    sl_vec3 own_copy = {floor(given.x) - (chunk->x + x % SL_FF7_CHUNK_SIZE), 0,
                        floor(given.z) - (chunk->z + z % SL_FF7_CHUNK_SIZE)};
    static const double sides[3] = {0, -SL_FF7_CHUNK_SIZE, SL_FF7_CHUNK_SIZE};
    for (int i = 0; i < 9; i++) {
        sl_vec3 shift =
            sl_add(own_copy, (sl_vec3){sides[i % 3] * ff7->columns, 0, sides[i / 3] * ff7->rows});
        sl_ground_search before = *search;
        search->point = sl_sub(given, shift);
        sl_search_world(search);
        if (search->squared != before.squared || search->face != before.face) {
            run->shift = shift;
        }
    }
}

static bool round_to_ff7_units(snap_run *run, sl_vec3 near, float point[3]) {
    sl_vec3_store(point,
                  sl_add((sl_vec3){round(near.x), round(near.y), round(near.z)}, run->shift));
    sl_found found = sl_ff7_look_up(&run->ff7, point, NULL, NULL, &run->search.work);
    point[sl_plan_axes_for(run->world->description.up).up] = (float)found.height;
    return found.status == SL_GROUND_FOUND && found.triangle == run->search.face;
}

static void snap_by_ff7_rules(snap_run *run, float point[3]) {
    run->search.view = NULL;
    run->search.accepts = is_ff7_walkable;
    run->search.context = run;
    if (run->world->ff7->chunks) {
        search_ff7_map(run);
    } else {
        sl_search_world(&run->search);
    }
    if (run->search.face != SL_NONE) {
        round_inward(run, round_to_ff7_units, 1, point);
    }
}

static sl_ground_status snap_point(snap_run *run, const float given[3], double distance,
                                   float point[3]) {
    run->search.face = SL_NONE;
    run->filter.scratch->facets.count = run->filter.enclosures->count = 0;
    point[0] = point[1] = point[2] = NAN;
    if (!sl_point_is_valid(given)) {
        return SL_GROUND_INVALID;
    }
    double limit = distance + sl_rounding_slack(sl_point_size(given));
    run->search.point = sl_vec3_load(given);
    run->search.squared = limit * limit;
    if (run->ff7.applies) {
        snap_by_ff7_rules(run, point);
    } else {
        snap_generally(run, given, point);
    }
    return run->search.face == SL_NONE ? SL_GROUND_NONE : SL_GROUND_FOUND;
}

sl_status sl_world_snap(const sl_world *world, sl_scratch *scratch, const sl_snap_query *query,
                        sl_snap_result *result, sl_error *error) {
    *result = (sl_snap_result){0};
    SL_TRY(sl_check_points(query->points, query->count, error));
    double distance = query->distance.set ? query->distance.value : INFINITY;
    if (!(distance >= 0)) {
        return SL_FAIL(error, SL_INVALID, "the distance is %g; it must be at least 0", distance);
    }
    sl_ground_query filter = {.pick = SL_PICK_NEAREST,
                              .max_slope_degrees = query->max_slope_degrees,
                              .layers = query->layers,
                              .surfaces = query->surfaces,
                              .surface_count = query->surface_count,
                              .ff7 = query->ff7};
    snap_run run = {.world = world};
    SL_TRY(sl_ground_rules_from(&run.rules, world, scratch, &filter, error));
    SL_TRY(sl_ff7_rules_from(&run.ff7, world, &filter, &run.rules, true, error));
    SL_TRY(sl_doors_find_shut(world, &(sl_doors){0}, &scratch->shut, error));
    sl_walking *walking = sl_walking_of(scratch);
    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    float *points = sl_columns_take(columns, 3 * query->count, sizeof *points);
    float *distances = sl_columns_take(columns, query->count, sizeof *distances);
    sl_face_columns floors = sl_face_columns_take(world, columns, query->count);
    if (!walking || columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    run.filter = (sl_face_filter){world, scratch, run.rules.layers, .body_object = SL_NONE,
                                  .enclosures = &walking->enclosures};
    sl_viewpoint view;
    view.filter = &run.filter;
    view.work = &run.search.work;
    run.search =
        (sl_ground_search){&run.filter, &run.rules, .view = query->through_walls ? NULL : &view};
    for (size_t i = 0; i < query->count; i++) {
        const float *given = &query->points[3 * i];
        statuses[i] = (uint8_t)snap_point(&run, given, distance, &points[3 * i]);
        if (run.search.out_of_memory) {
            return SL_FAIL_MEMORY(error);
        }
        if (run.search.is_too_large) {
            return SL_FAIL(error, SL_LIMIT,
                           "the ground around point %zu has more than %d corners to search, which "
                           "is the limit; give a shorter distance",
                           i, SL_MAX_SEARCH_CORNERS);
        }
        SL_TRY(sl_check_work(run.search.work, error));
        distances[i] =
            statuses[i] == SL_GROUND_FOUND
                ? (float)sl_length(sl_sub(sl_vec3_load(&points[3 * i]), sl_vec3_load(given)))
                : NAN;
        sl_face_columns_set(&floors, i, sl_face_identify(world, scratch, run.search.face));
    }
    *result = (sl_snap_result){query->count,   statuses,         points,          distances,
                               floors.objects, floors.triangles, floors.surfaces, floors.movers};
    return SL_OK;
}
