/* Points are drawn evenly, and those at which the body has no place to stand are drawn again.
 *
 * A few points are drawn from all the floors in the circle, and each is kept if a way to it is
 * found, which is most often one straight walk. Many points, or those of a circle with little
 * ground, are drawn from the polygons that a whole flood reaches. */
#include "queries/character/places/random_points.h"

#include "fail.h"
#include "golden_ratio.h"
#include "queries/character/liquids.h"
#include "queries/character/places/height_bounds.h"
#include "queries/character/places/solids.h"
#include "queries/character/walk.h"
#include "queries/options.h"

#include <stdlib.h>

enum {
    /* If none of this many is a place, there is taken to be none. */
    FIRST_DRAWS = 4096,
    /* A draw from all floors picks one of this many over a point, and most are not there. */
    MOST_STOREYS = 64,
    MOST_FLOOR_DRAWS = 32 * MOST_STOREYS, /* For one point. */
    /* More points than this may cost as much as a flood of that many polygons for each. */
    FEW_POINTS = 16,
    POLYGONS_PER_POINT = 4,
};

typedef struct weighted_polygon {
    const sl_free_polygon *polygon;
    double area_so_far; /* As seen from above, with its own. */
} weighted_polygon;

typedef struct workspace {
    sl_reach_memory reach;
    sl_height_bounds bounds;
    sl_floors floors;
    SL_ARRAY(weighted_polygon) polygons;
    SL_ARRAY(float) points;
} workspace;

static void free_workspace(void *data) {
    workspace *memory = data;
    sl_reach_memory_free(&memory->reach);
    free(memory->floors.items);
    free(memory->polygons.items);
    free(memory->points.items);
}

typedef struct sampler {
    sl_walker walker;
    const sl_random_points_query *query;
    workspace *memory;

    /* These belong to one centre. */
    sl_vec3 center;    /* In plan. */
    sl_vec3 low, high; /* The corners of a rectangle that holds the ground in the circle. */
    sl_reach reach;
    bool has_bounds;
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

/* Rounds a point of a floor, and writes the feet if the body can stand there. */
static bool try_place(sampler *draw, sl_face floor, uint32_t flags, sl_vec3 *point, double knee,
                      float feet[3]) {
    sl_walker *walker = &draw->walker;
    sl_room room = {walker, .faces = &draw->memory->reach.patches.faces};
    sl_room_set_floor(&room, floor);
    sl_walker_add_work(walker, 16);
    if (sl_room_is_too_steep(&room) || !sl_room_round(&room, *point, feet)) {
        return false;
    }
    *point = sl_to_plan(walker->axes, feet);
    if (sl_plan_length(sl_sub(*point, draw->center)) > draw->query->distance ||
        sl_is_too_wet(walker, feet)) {
        return false;
    }
    sl_place place = sl_room_try(&room, *point, knee);
    feet[walker->axes.up] = (float)(point->z + place.lift);
    return place.fits && !sl_is_off_limits(&room, flags, *point, place.lift);
}

/* Returns how many it wrote: all or none, unless the walker must stop. */
static size_t draw_from_polygons(sampler *draw, double knee, float *points) {
    size_t found = 0;
    for (size_t draws = 0; found < draw->query->points_each && (found > 0 || draws < FIRST_DRAWS) &&
                           !sl_walker_must_stop(&draw->walker);
         draws++) {
        const sl_free_polygon *polygon = draw_polygon(draw);
        sl_vec3 point = draw_point(draw, corners_of(draw, polygon), polygon->corners.count);
        found += try_place(draw, polygon->face, polygon->flags, &point, knee, &points[3 * found]);
    }
    return found;
}

static size_t draw_from_flood(sampler *draw, float *points) {
    sl_reach_flood(&draw->reach, SIZE_MAX);
    if (draw->memory->reach.reached.count == 0 || !sl_reach_can_go_on(&draw->reach)) {
        return 0;
    }
    if (!weigh_polygons(draw)) {
        draw->walker.out_of_memory = true;
        return 0;
    }
    /* It rests on the edge of a step only if it has no room elsewhere, as on narrow stairs. */
    size_t found = draw_from_polygons(draw, 0, points);
    double step = draw->walker.query->step;
    return found > 0 || step == 0 ? found : draw_from_polygons(draw, step, points);
}

static bool is_within_bounds(sampler *draw, sl_vec3 point) {
    if (draw->reach.start_status != SL_WALK_REACHED) {
        return true;
    }
    if (!draw->has_bounds) {
        sl_height_bounds_find(&draw->memory->bounds, &draw->reach);
        draw->has_bounds = true;
    }
    return sl_height_bounds_hold(&draw->memory->bounds, point);
}

/* The cheapest tries come first. */
static bool has_way_to(sampler *draw, sl_face floor, sl_vec3 point) {
    sl_reach *reach = &draw->reach;
    return sl_reach_walk_to(reach, point) ||
           (is_within_bounds(draw, point) && sl_reach_flood_to(reach, floor, point));
}

static int by_face(const void *left, const void *right) {
    sl_face a = ((const sl_floor *)left)->face;
    sl_face b = ((const sl_floor *)right)->face;
    return sl_face_precedes(b, a) - sl_face_precedes(a, b);
}

/* The world's bounds do not hold what has moved. */
static void choose_rectangle(sampler *draw) {
    const sl_walker *walker = &draw->walker;
    const sl_box *bounds = &walker->context->world->description.bounds;
    sl_box box = sl_plan_box(walker->axes, &draw->center, 1, draw->query->distance, 0, 0);
    box = sl_has_colliding_movers(walker->context->state) ? box : sl_box_intersection(box, bounds);
    draw->low = sl_to_plan(walker->axes, box.min);
    draw->high = sl_to_plan(walker->axes, box.max);
}

/* Draws a point of the rectangle, and lists the floors there if it is in the circle. */
static sl_vec3 draw_column(sampler *draw) {
    sl_walker *walker = &draw->walker;
    sl_floors *floors = &draw->memory->floors;
    sl_vec3 point = draw->center;
    point.x = sl_lerp(draw->low, draw->high, next_fraction(draw)).x;
    point.y = sl_lerp(draw->low, draw->high, next_fraction(draw)).y;
    float rounded[3];
    sl_from_plan(rounded, walker->axes, point);
    floors->count = 0;
    sl_walker_add_work(walker, 1);
    if (sl_reach_is_in_circle(&draw->reach, point) && sl_point_is_valid(rounded)) {
        walker->out_of_memory |= !sl_list_floors(walker->context, &walker->rules, rounded, floors);
    }
    return point;
}

/* Gives 0 for a floor that the walker ignores or may not stand on. */
static uint32_t flags_of(const sl_walker *walker, sl_face floor) {
    if (!sl_is_walkable_face(walker, floor)) {
        return 0;
    }
    if (floor.placed->kind == SL_PLACED_STATIC) {
        return sl_filter_face(walker->context, &walker->filter, 0, floor);
    }
    return sl_filter_accepts_mesh(walker->context, &walker->filter, 0, floor.placed)
               ? floor.placed->flags
               : 0;
}

/* Draws one point from all the floors in the circle. False if the polygons are better drawn from.
 */
static bool draw_from_floors(sampler *draw, float feet[3]) {
    sl_walker *walker = &draw->walker;
    sl_floors *floors = &draw->memory->floors;
    for (int draws = 0;
         draws < MOST_FLOOR_DRAWS && !draw->reach.is_complete && sl_reach_can_go_on(&draw->reach);
         draws++) {
        sl_vec3 point = draw_column(draw);
        size_t storey = next_bits(&draw->state) % MOST_STOREYS;
        if (floors->count > MOST_STOREYS) {
            return false;
        }
        if (storey >= floors->count) {
            continue;
        }
        qsort(floors->items, floors->count, sizeof *floors->items, by_face);
        sl_face floor = floors->items[storey].face;
        uint32_t flags = flags_of(walker, floor);
        if (flags != 0 && try_place(draw, floor, flags, &point, 0, feet) &&
            has_way_to(draw, floor, point)) {
            return true;
        }
    }
    return false;
}

static size_t draw_places(sampler *draw, float *points) {
    size_t count = draw->query->points_each;
    size_t found = 0;
    if (count <= FEW_POINTS || !sl_reach_flood(&draw->reach, POLYGONS_PER_POINT * count)) {
        choose_rectangle(draw);
        while (found < count && draw_from_floors(draw, &points[3 * found])) {
            found++;
        }
    }
    return found == count ? found : draw_from_flood(draw, points);
}

static sl_status answer_center(sampler *draw, size_t item, uint8_t *status, sl_error *error) {
    const sl_random_points_query *query = draw->query;
    workspace *memory = draw->memory;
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
    draw->state = next_bits(&seed) + item;
    draw->state = next_bits(&draw->state);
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
