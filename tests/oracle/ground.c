#include "oracle/points.h"
#include "oracle/rational.h"

#include <stdlib.h>

static int up_axis(const oracle *reference) {
    return reference->scene->up == SL_AXIS_Y ? 1 : 2;
}

/* NaN if the triangle is not over or under the point, or does not face up. */
static float height_at(const oracle_triangle *triangle, int up, const float point[3]) {
    float foot[3] = {point[0], point[1], point[2]};
    float rise[3] = {0, 0, 0};
    foot[up] = 0;
    rise[up] = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (axis != up &&
            (foot[axis] < triangle->bounds.min[axis] || foot[axis] > triangle->bounds.max[axis])) {
            return NAN;
        }
    }
    rational_triangle exact;
    rational_point offset;
    rational_point direction;
    mpq_t t;
    rational_init_triangle(&exact, triangle);
    rational_init_difference(&offset, foot, triangle->vertices[0]);
    rational_init_difference(&direction, rise, (const float[]){0, 0, 0});
    mpq_init(t);
    bool found = mpq_sgn(exact.normal.xyz[up]) > 0 && rational_meet(t, &exact, &offset, &direction);
    float height = found ? rational_round(t) : NAN;
    mpq_clear(t);
    rational_clear(&direction);
    rational_clear(&offset);
    rational_clear_triangle(&exact);
    return height;
}

static bool is_wanted(const sl_ground_query *query, int up, const oracle_triangle *triangle) {
    bool listed = query->surface_count == 0;
    for (size_t i = 0; i < query->surface_count; i++) {
        listed |= query->surfaces[i] == triangle->surface;
    }
    if (!listed || (query->layers.set && !(query->layers.value & triangle->layers))) {
        return false;
    }
    if (!query->max_slope_degrees.set) {
        return true;
    }
    oracle_point normal = oracle_normal(triangle);
    double lean = hypot(normal.x, up == 1 ? normal.z : normal.y);
    double degrees = atan2(lean, up == 1 ? normal.y : normal.z) * 90 / acos(0);
    return degrees <= query->max_slope_degrees.value + 1e-9;
}

static double ceiling_of(const sl_ground_query *query, double level) {
    double unstated = query->pick == SL_PICK_HIGHEST ? 0 : INFINITY;
    return level + (query->above.set ? query->above.value : unstated);
}

/* Highest first, and equal heights in the scene's order. */
static size_t find_candidates(const oracle *reference, const sl_ground_query *query,
                              const float point[3], oracle_floor floors[ORACLE_MAX_FLOORS]) {
    int up = up_axis(reference);
    double slack = oracle_slack(size_of(point, 3));
    double lowest = (double)point[up] - (query->below.set ? query->below.value : INFINITY) - slack;
    double highest =
        ceiling_of(query, point[up]) + (query->above.set ? 0 : oracle_tolerance(reference)) + slack;
    size_t count = 0;
    for (size_t i = 0; i < reference->triangle_count; i++) {
        const oracle_triangle *triangle = &reference->triangles[i];
        float height = triangle->flags & SL_OBJECT_GROUND ? height_at(triangle, up, point) : NAN;
        if (height >= lowest && height <= highest && is_wanted(query, up, triangle)) {
            if (count == ORACLE_MAX_FLOORS) {
                abort();
            }
            size_t place = count++;
            for (; place > 0 && floors[place - 1].height < height; place--) {
                floors[place] = floors[place - 1];
            }
            floors[place] = (oracle_floor){height, (int32_t)i};
        }
    }
    return count;
}

static size_t merge_seams(const oracle *reference, const float point[3], oracle_floor *floors,
                          size_t count) {
    int up = up_axis(reference);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        const sl_box *a = &reference->triangles[floors[kept - 1].triangle].bounds;
        const sl_box *b = &reference->triangles[floors[i].triangle].bounds;
        float sizes[] = {point[0], point[3 - up], a->min[up], a->max[up], b->min[up], b->max[up]};
        if ((double)floors[kept - 1].height - floors[i].height > oracle_slack(size_of(sizes, 6))) {
            floors[kept++] = floors[i];
        }
    }
    return kept;
}

/* Negative when the first height is preferred. */
static double compare(const sl_ground_query *query, double level, double a, double b) {
    if (query->pick == SL_PICK_NEAREST) {
        return fabs(a - level) - fabs(b - level);
    }
    /* Floors that only the allowance admits go first, the lowest of them ahead. */
    double ceiling = ceiling_of(query, level);
    return query->pick == SL_PICK_LOWEST || (a >= ceiling && b >= ceiling) ? a - b : b - a;
}

size_t oracle_ground(const oracle *reference, const sl_ground_query *query, const float point[3],
                     oracle_floor floors[ORACLE_MAX_FLOORS]) {
    size_t count = find_candidates(reference, query, point, floors);
    if (count == 0 || query->pick == SL_PICK_ALL) {
        return count > 0 ? merge_seams(reference, point, floors, count) : 0;
    }
    for (size_t i = 1; i < count; i++) {
        double order =
            compare(query, point[up_axis(reference)], floors[i].height, floors[0].height);
        if (order < 0 || (order == 0 && floors[i].triangle < floors[0].triangle)) {
            floors[0] = floors[i];
        }
    }
    return 1;
}
