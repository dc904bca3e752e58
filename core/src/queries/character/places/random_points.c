/* Points are drawn evenly, and those at which the body has no place to stand are drawn again.
 *
 * A few points are drawn from all the floors in the circle, and each is kept if a way to it is
 * found, which is most often one straight walk. Many points, or those of a circle with little
 * ground, are drawn from the polygons that a whole flood reaches. */
#include "queries/character/places/random_points.h"

#include "fail.h"
#include "queries/character/places/sampler.h"
#include "queries/character/walk.h"
#include "queries/options.h"

#include <stdlib.h>

enum {
    FEW_POINTS = 16,         /* For no more than this, a flood is not tried first. */
    POLYGONS_PER_POINT = 16, /* A flood of this many costs as much as finding one point alone. */
};

static void free_workspace(void *data) {
    sl_sampler_memory *memory = data;
    sl_reach_memory_free(&memory->reach);
    free(memory->floors.items);
    free(memory->polygons.items);
    free(memory->points.items);
}

static size_t draw_places(sl_sampler *draw, float *points) {
    size_t count = draw->query->points_each;
    bool is_flood_cheaper = count > FEW_POINTS &&
                            sl_reach_flood(&draw->reach, POLYGONS_PER_POINT * (count - FEW_POINTS));
    return !is_flood_cheaper && sl_draw_from_floors(draw, points)
               ? count
               : sl_draw_from_flood(draw, points);
}

static sl_status answer_center(sl_sampler *draw, size_t item, uint8_t *status, sl_error *error) {
    const sl_random_points_query *query = draw->query;
    sl_sampler_memory *memory = draw->memory;
    const float *center = &query->centers[3 * item];
    *status = sl_point_is_valid(center) ? SL_GROUND_NONE : SL_GROUND_INVALID;
    if (*status == SL_GROUND_INVALID ||
        !sl_reach_begin(&draw->reach, &draw->walker, &memory->reach, center, query->distance)) {
        return SL_OK;
    }
    if (!SL_RESERVE(memory->points, memory->points.count + 3 * (size_t)query->points_each)) {
        return SL_FAIL_MEMORY(error);
    }
    uint64_t seed = query->seed;
    draw->state = sl_next_bits(&seed) + item;
    draw->state = sl_next_bits(&draw->state);
    draw->center = sl_to_plan(draw->walker.axes, center);
    draw->has_bounds = false;
    size_t found = draw_places(draw, &memory->points.items[memory->points.count]);
    if (sl_reach_is_too_large(&draw->reach)) {
        return SL_FAIL(error, SL_LIMIT,
                       "the ground around point %zu has more than %d corners to search, which is "
                       "the limit; give a shorter distance",
                       item, SL_MAX_REACH_CORNERS);
    }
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
    static const sl_workspace_type type = {sizeof(sl_sampler_memory), free_workspace};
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
    sl_sampler draw = {.query = query, .memory = sl_scratch_workspace(context->scratch, &type)};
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
