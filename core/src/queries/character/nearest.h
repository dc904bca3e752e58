/* Small geometry that walking and snapping share. In a "plan" point z is up, whatever the world's
 * axes, and x and y are right-handed with it. */
#ifndef SL_QUERIES_CHARACTER_NEAREST_H
#define SL_QUERIES_CHARACTER_NEAREST_H

#include "collide/floor.h"

static inline sl_vec3 sl_to_plan(sl_plan_axes axes, const float point[3]) {
    return (sl_vec3){point[axes.across], point[axes.along], point[axes.up]};
}

static inline void sl_from_plan(float point[3], sl_plan_axes axes, sl_vec3 plan) {
    float rounded[3];
    sl_vec3_store(rounded, plan);
    point[axes.across] = rounded[0];
    point[axes.along] = rounded[1];
    point[axes.up] = rounded[2];
}

static inline double sl_plan_dot(sl_vec3 a, sl_vec3 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double sl_plan_length(sl_vec3 v) {
    return sqrt(sl_plan_dot(v, v));
}

/* A level unit vector, or zero. */
static inline sl_vec3 sl_plan_direction(sl_vec3 v) {
    return sl_normalize((sl_vec3){v.x, v.y, 0});
}

/* The point of a polygon's edges that is nearest as seen from above. */
static inline sl_vec3 sl_nearest_on_outline(const sl_vec3 *corners, int count, sl_vec3 point) {
    sl_vec3 best = corners[0];
    double least = INFINITY;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        sl_vec3 edge = sl_sub(corners[i], corners[last]);
        double squared = sl_plan_dot(edge, edge);
        double along = sl_min(sl_max(sl_plan_dot(sl_sub(point, corners[last]), edge), 0), squared);
        sl_vec3 near = sl_add(corners[last], sl_scale(edge, squared > 0 ? along / squared : 0));
        sl_vec3 gap = sl_sub(near, point);
        if (sl_plan_dot(gap, gap) < least) {
            least = sl_plan_dot(gap, gap);
            best = near;
        }
    }
    return best;
}

/* Whether one of the world's triangles is ground, faces up and passes the rules. */
static inline bool sl_is_own_floor(const sl_world *world, const sl_ground_rules *rules,
                                   int32_t triangle) {
    return (world->description.objects[world->triangle_objects[triangle]].flags &
            SL_OBJECT_GROUND) &&
           sl_triangle_upness(&world->triangles[triangle], world->description.up) > 0 &&
           sl_ground_allows(world, rules, (uint32_t)triangle);
}

#endif
