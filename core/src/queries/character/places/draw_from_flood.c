#include "queries/character/places/sampler.h"

#include <stdlib.h>

enum {
    /* If none of this many is a place, there is taken to be none. */
    FIRST_DRAWS = 4096
};

static int by_place(const void *left, const void *right) {
    const sl_free_polygon *a = ((const sl_weighted_polygon *)left)->polygon;
    const sl_free_polygon *b = ((const sl_weighted_polygon *)right)->polygon;
    if (!sl_face_equals(a->face, b->face)) {
        return sl_face_precedes(a->face, b->face) ? -1 : 1;
    }
    uint64_t first = (uint64_t)a->patch_path << 32 | a->number;
    uint64_t second = (uint64_t)b->patch_path << 32 | b->number;
    return (first > second) - (first < second);
}

static const sl_vec3 *corners_of(const sl_sampler *draw, const sl_free_polygon *polygon) {
    return &draw->memory->reach.patches.corners.items[polygon->corners.first];
}

/* They are sorted, so that a seed's points do not depend on the shape of any tree. */
static bool weigh_polygons(sl_sampler *draw) {
    sl_sampler_memory *memory = draw->memory;
    size_t count = memory->polygons.count = memory->reach.reached.count;
    if (!SL_RESERVE(memory->polygons, count)) {
        return false;
    }
    sl_weighted_polygon *all = memory->polygons.items;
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

static const sl_free_polygon *draw_polygon(sl_sampler *draw) {
    const sl_weighted_polygon *all = draw->memory->polygons.items;
    size_t first = 0;
    size_t last = draw->memory->polygons.count - 1;
    double area = sl_next_fraction(draw) * all[last].area_so_far;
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

static sl_vec3 draw_point(sl_sampler *draw, const sl_vec3 *corners, size_t count) {
    double area = sl_next_fraction(draw) * sl_polygon_area_vector(corners, count).z;
    size_t i = 1;
    for (; i < count - 2; i++) {
        area -= sl_polygon_area_vector((sl_vec3[]){corners[0], corners[i], corners[i + 1]}, 3).z;
        if (area < 0) {
            break;
        }
    }
    sl_vec3 far = sl_lerp(corners[i], corners[i + 1], sl_next_fraction(draw));
    return sl_lerp(corners[0], far, sqrt(sl_next_fraction(draw)));
}

static size_t draw_from_polygons(sl_sampler *draw, double knee, float *points) {
    size_t found = 0;
    for (size_t draws = 0; found < draw->query->points_each && (found > 0 || draws < FIRST_DRAWS) &&
                           !sl_walker_must_stop(&draw->walker);
         draws++) {
        const sl_free_polygon *polygon = draw_polygon(draw);
        sl_vec3 point = draw_point(draw, corners_of(draw, polygon), polygon->corners.count);
        found +=
            sl_try_place(draw, polygon->face, polygon->flags, &point, knee, &points[3 * found]);
    }
    return found;
}

size_t sl_draw_from_flood(sl_sampler *draw, float *points) {
    sl_reach_flood(&draw->reach, SIZE_MAX);
    if (draw->memory->reach.reached.count == 0 || !sl_reach_can_go_on(&draw->reach)) {
        return 0;
    }
    if (!weigh_polygons(draw)) {
        draw->walker.out_of_memory = true;
        return 0;
    }
    /* It rests on the edge of a step only if it has no room elsewhere, as on narrow stairs. */
    draw->has_lacked_room = false;
    size_t found = draw_from_polygons(draw, 0, points);
    double step = draw->walker.query->step;
    return found == 0 && step > 0 && draw->has_lacked_room ? draw_from_polygons(draw, step, points)
                                                           : found;
}
