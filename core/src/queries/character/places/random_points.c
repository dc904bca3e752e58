/* Points are drawn evenly from the polygons that can be reached, and those at which the body has
 * no place to stand are drawn again. */
#include "queries/character/places/random_points.h"

#include "fail.h"
#include "golden_ratio.h"
#include "queries/character/liquids.h"
#include "queries/character/places/reach.h"
#include "queries/character/places/solids.h"
#include "queries/character/walk.h"
#include "queries/options.h"

#include <stdlib.h>

enum {
    /* If none of this many is a place, there is taken to be none. */
    FIRST_DRAWS = 4096
};

typedef struct weighted_polygon {
    const sl_free_polygon *polygon;
    double area_so_far; /* As seen from above, with its own. */
} weighted_polygon;

typedef struct workspace {
    sl_reach_memory reach;
    SL_ARRAY(weighted_polygon) polygons;
    SL_ARRAY(float) points;
} workspace;

static void free_workspace(void *data) {
    workspace *memory = data;
    sl_reach_memory_free(&memory->reach);
    free(memory->polygons.items);
    free(memory->points.items);
}

typedef struct sampler {
    sl_walker walker;
    const sl_random_points_query *query;
    workspace *memory;
    uint64_t state;
} sampler;

/* SplitMix64. */
static uint64_t next_bits(uint64_t *state) {
    uint64_t bits = *state += SL_GOLDEN_RATIO;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static double next_fraction(sampler *draw) {
    return (double)(next_bits(&draw->state) >> 11) * 0x1p-53;
}

static int by_place(const void *left, const void *right) {
    const sl_free_polygon *a = ((const weighted_polygon *)left)->polygon;
    const sl_free_polygon *b = ((const weighted_polygon *)right)->polygon;
    if (!sl_face_equals(a->face, b->face)) {
        return sl_face_precedes(a->face, b->face) ? -1 : 1;
    }
    uint64_t first = (uint64_t)a->patch_path << 32 | a->number;
    uint64_t second = (uint64_t)b->patch_path << 32 | b->number;
    return (first > second) - (first < second);
}

static const sl_vec3 *corners_of(const sampler *draw, const sl_free_polygon *polygon) {
    return &draw->memory->reach.patches.corners.items[polygon->corners.first];
}

/* They are sorted, so that a seed's points do not depend on the shape of any tree. */
static bool weigh_polygons(sampler *draw) {
    workspace *memory = draw->memory;
    size_t count = memory->polygons.count = memory->reach.reached.count;
    if (!SL_RESERVE(memory->polygons, count)) {
        return false;
    }
    weighted_polygon *all = memory->polygons.items;
    for (size_t i = 0; i < count; i++) {
        all[i].polygon = &memory->reach.patches.polygons.items[memory->reach.reached.items[i]];
    }
    qsort(all, count, sizeof *all, by_place);
    sl_walker_add_work(&draw->walker, 16 * count);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const sl_free_polygon *polygon = all[i].polygon;
        area += sl_polygon_area_vector(corners_of(draw, polygon), polygon->corners.count).z;
        all[i].area_so_far = area;
    }
    return true;
}

static const sl_free_polygon *draw_polygon(sampler *draw) {
    const weighted_polygon *all = draw->memory->polygons.items;
    size_t first = 0;
    size_t last = draw->memory->polygons.count - 1;
    double area = next_fraction(draw) * all[last].area_so_far;
    while (first < last) {
        size_t middle = (first + last) / 2;
        if (all[middle].area_so_far > area) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    return all[first].polygon;
}

static sl_vec3 draw_point(sampler *draw, const sl_vec3 *corners, size_t count) {
    double area = next_fraction(draw) * sl_polygon_area_vector(corners, count).z;
    size_t i = 1;
    for (; i < count - 2; i++) {
        area -= sl_polygon_area_vector((sl_vec3[]){corners[0], corners[i], corners[i + 1]}, 3).z;
        if (area < 0) {
            break;
        }
    }
    sl_vec3 far = sl_lerp(corners[i], corners[i + 1], next_fraction(draw));
    return sl_lerp(corners[0], far, sqrt(next_fraction(draw)));
}

/* Draws one point, and writes it if the body can stand there. */
static bool draw_place(sampler *draw, const float center[3], double knee, float feet[3]) {
    sl_walker *walker = &draw->walker;
    const sl_free_polygon *polygon = draw_polygon(draw);
    sl_room room = {walker, .faces = &draw->memory->reach.patches.faces};
    sl_room_set_floor(&room, polygon->face);
    sl_walker_add_work(walker, 16);
    if (sl_room_is_too_steep(&room) ||
        !sl_room_round(&room, draw_point(draw, corners_of(draw, polygon), polygon->corners.count),
                       feet)) {
        return false;
    }
    sl_vec3 point = sl_to_plan(walker->axes, feet);
    if (sl_plan_length(sl_sub(point, sl_to_plan(walker->axes, center))) > draw->query->distance ||
        sl_is_too_wet(walker, feet)) {
        return false;
    }
    sl_place place = sl_room_try(&room, point, knee);
    feet[walker->axes.up] = (float)(point.z + place.lift);
    return place.fits && !sl_is_off_limits(&room, polygon->flags, point, place.lift);
}

/* Returns how many it wrote: all or none, unless the walker must stop. */
static size_t draw_places(sampler *draw, const float center[3], double knee, float *points) {
    size_t found = 0;
    for (size_t draws = 0; found < draw->query->points_each && (found > 0 || draws < FIRST_DRAWS) &&
                           !sl_walker_must_stop(&draw->walker);
         draws++) {
        found += draw_place(draw, center, knee, &points[3 * found]);
    }
    return found;
}

static sl_status answer_center(sampler *draw, size_t item, uint8_t *status, sl_error *error) {
    const sl_random_points_query *query = draw->query;
    sl_walker *walker = &draw->walker;
    workspace *memory = draw->memory;
    const float *center = &query->centers[3 * item];
    *status = sl_point_is_valid(center) ? SL_GROUND_NONE : SL_GROUND_INVALID;
    if (*status == SL_GROUND_INVALID) {
        return SL_OK;
    }
    if (!sl_find_reach(walker, &memory->reach, center, query->distance)) {
        return SL_FAIL(error, SL_LIMIT,
                       "the ground around point %zu has more than %d corners to search, which is "
                       "the limit; give a shorter distance",
                       item, SL_MAX_REACH_CORNERS);
    }
    if (memory->reach.reached.count == 0 || sl_walker_must_stop(walker)) {
        return SL_OK;
    }
    if (!weigh_polygons(draw) ||
        !SL_RESERVE(memory->points, memory->points.count + 3 * (size_t)query->points_each)) {
        return SL_FAIL_MEMORY(error);
    }
    uint64_t seed = query->seed;
    draw->state = next_bits(&seed) + item;
    draw->state = next_bits(&draw->state);
    float *points = &memory->points.items[memory->points.count];
    /* It rests on the edge of a step only if it has no room elsewhere, as on narrow stairs. */
    size_t found = draw_places(draw, center, 0, points);
    found = found > 0 || query->step == 0 ? found : draw_places(draw, center, query->step, points);
    memory->points.count += 3 * found;
    *status = found == query->points_each ? SL_GROUND_FOUND : SL_GROUND_NONE;
    return SL_OK;
}

static sl_status check_query(const sl_random_points_query *query, sl_error *error) {
    if (!(query->distance > 0 && query->distance <= SL_MAX_COORDINATE)) {
        return SL_FAIL(error, SL_INVALID, "the distance is %g; it must be over 0, and at most 2^30",
                       query->distance);
    }
    if ((double)query->count * query->points_each > SL_MAX_RANDOM_POINTS) {
        return SL_FAIL(error, SL_LIMIT, "the query asks for %.0f points, and the limit is %d",
                       (double)query->count * query->points_each, SL_MAX_RANDOM_POINTS);
    }
    return SL_OK;
}

sl_status sl_query_random_points(const sl_context *context, const sl_random_points_query *query,
                                 sl_random_points_result *result, sl_error *error) {
    static const sl_workspace_type type = {sizeof(workspace), free_workspace};
    sl_walk_query body = {.starts = query->centers,
                          .targets = query->centers,
                          .count = query->count,
                          .step = query->step,
                          .drop = query->drop,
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
    sampler draw = {.query = query, .memory = sl_scratch_workspace(context->scratch, &type)};
    SL_TRY(check_query(query, error));
    SL_TRY(sl_walk_begin(&draw.walker, context, &body, error));
    sl_columns *columns = &context->scratch->columns;
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    uint32_t *firsts = sl_columns_take(columns, query->count + 1, sizeof *firsts);
    if (!draw.memory || columns->out_of_memory || !SL_RESERVE(draw.memory->points, 3)) {
        return SL_FAIL_MEMORY(error);
    }
    draw.memory->points.count = firsts[0] = 0;
    for (size_t i = 0; i < query->count; i++) {
        SL_TRY(answer_center(&draw, i, &statuses[i], error));
        draw.walker.out_of_memory |= columns->out_of_memory;
        SL_TRY(sl_walk_end_item(&draw.walker, error));
        if (draw.walker.last_step == 0) {
            return SL_FAIL(error, SL_LIMIT,
                           "near point %zu, there are more triangles within the radius than a walk "
                           "allows; give a smaller radius",
                           i);
        }
        firsts[i + 1] = (uint32_t)(draw.memory->points.count / 3);
    }
    *result = (sl_random_points_result){query->count, statuses, firsts, firsts[query->count],
                                        draw.memory->points.items};
    return SL_OK;
}
