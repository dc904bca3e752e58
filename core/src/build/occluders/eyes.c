#include "build/occluders/eyes.h"

#include "math/exact.h"
#include "math/plan.h"

/* A world has no unit, so heights are shares of the width of its ground. */
static const double lowest_eye = 0.005;
static const double highest_eye = 0.03;

/* Seen from above, and 0 if it is steeper than 45 degrees. */
static double standing_area(const sl_world_data *world, size_t triangle) {
    if (!(world->description.objects[world->mesh.owners[triangle]].flags & SL_OBJECT_GROUND)) {
        return 0;
    }
    sl_vec3 normal = sl_triangle_normal(&world->mesh.triangles[triangle]);
    double up = sl_triangle_upness(&world->mesh.triangles[triangle], world->description.up);
    return up > 0 && 2 * up * up >= sl_dot(normal, normal) ? up / 2 : 0;
}

/* The multiples of an irrational number spread evenly from 0 to 1. */
static double share_of(size_t index, double prime) {
    double multiple = (double)index * sqrt(prime);
    return multiple - floor(multiple);
}

static void place_eye(const sl_world_data *world, size_t triangle, size_t index, double width,
                      float eye[3]) {
    sl_vec3 corners[3];
    sl_triangle_load(corners, &world->mesh.triangles[triangle]);
    sl_vec3 across = sl_add(sl_sub(corners[1], corners[0]),
                            sl_scale(sl_sub(corners[2], corners[1]), share_of(index, 2)));
    sl_vec3_store(eye, sl_add(corners[0], sl_scale(across, sqrt(share_of(index, 3)))));
    eye[sl_plan_axes_for(world->description.up).up] +=
        (float)(width * (lowest_eye + (highest_eye - lowest_eye) * share_of(index, 5)));
}

size_t sl_spread_eyes(const sl_world_data *world, float (*eyes)[3], size_t count) {
    double total = 0;
    for (size_t i = 0; i < world->mesh.triangle_count; i++) {
        total += standing_area(world, i);
    }
    size_t placed = 0;
    double passed = 0;
    for (size_t i = 0; i < world->mesh.triangle_count; i++) {
        passed += standing_area(world, i);
        for (; placed < count && ((double)placed + 0.5) * total < passed * (double)count;
             placed++) {
            place_eye(world, i, placed, sqrt(total), eyes[placed]);
        }
    }
    return placed;
}
