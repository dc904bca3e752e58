#include "queries/character/places/sampler.h"

#include <stdlib.h>

enum {
    /* A draw picks one of this many floors over a point, and fails if there are fewer. So each
     * storey gets its share. */
    MOST_STOREYS = 64,
    MOST_FLOOR_DRAWS = 32 * MOST_STOREYS, /* For one point. */
};

static bool is_within_bounds(sl_sampler *draw, sl_vec3 point) {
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
static bool has_way_to(sl_sampler *draw, sl_face floor, sl_vec3 point) {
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
static void choose_rectangle(sl_sampler *draw) {
    const sl_walker *walker = &draw->walker;
    const sl_box *bounds = &walker->context->world->description.bounds;
    sl_box box = sl_plan_box(walker->axes, &draw->center, 1, draw->query->distance, 0, 0);
    box = sl_has_colliding_movers(walker->context->state) ? box : sl_box_intersection(box, bounds);
    draw->low = sl_to_plan(walker->axes, box.min);
    draw->high = sl_to_plan(walker->axes, box.max);
}

/* Draws a point of the rectangle, and lists the floors there if it is in the circle. */
static sl_vec3 draw_column(sl_sampler *draw) {
    sl_walker *walker = &draw->walker;
    sl_floors *floors = &draw->memory->floors;
    sl_vec3 point = draw->center;
    point.x = sl_lerp(draw->low, draw->high, sl_next_fraction(draw)).x;
    point.y = sl_lerp(draw->low, draw->high, sl_next_fraction(draw)).y;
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

static bool draw_one(sl_sampler *draw, float feet[3]) {
    sl_walker *walker = &draw->walker;
    sl_floors *floors = &draw->memory->floors;
    for (int draws = 0;
         draws < MOST_FLOOR_DRAWS && !draw->reach.is_complete && sl_reach_can_go_on(&draw->reach);
         draws++) {
        sl_vec3 point = draw_column(draw);
        size_t storey = sl_next_bits(&draw->state) % MOST_STOREYS;
        if (floors->count > MOST_STOREYS) {
            return false;
        }
        if (storey >= floors->count) {
            continue;
        }
        qsort(floors->items, floors->count, sizeof *floors->items, by_face);
        sl_face floor = floors->items[storey].face;
        uint32_t flags = flags_of(walker, floor);
        if (flags != 0 && sl_try_place(draw, floor, flags, &point, 0, feet) &&
            has_way_to(draw, floor, point)) {
            return true;
        }
    }
    return false;
}

bool sl_draw_from_floors(sl_sampler *draw, float *points) {
    choose_rectangle(draw);
    for (size_t i = 0; i < draw->query->points_each; i++) {
        if (!draw_one(draw, &points[3 * i])) {
            return false;
        }
    }
    return true;
}
