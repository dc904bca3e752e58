#include "build/occluders/eyes.h"

#include "math/exact.h"
#include "math/plan.h"
#include "queries/visibility/locate.h"

enum {
    EYES_PER_TRIANGLE = 4,
    MAX_EYES = 256 * SL_MAX_ZONES,
};

/* A world has no unit, so heights are shares of the width of its ground. */
static const double lowest_eye = 0.002;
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
    double share = share_of(index, 5);
    eye[sl_plan_axes_for(world->description.up).up] +=
        (float)(width * (lowest_eye + (highest_eye - lowest_eye) * share * share));
}

static size_t place_eyes(const sl_world_data *world, float (*eyes)[3], size_t count) {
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

/* Whether it has rooms, and none of them opens to the outdoors. */
static bool is_sealed(const sl_description *description) {
    bool has_porch = false;
    for (size_t i = 0; i < description->cluster_count; i++) {
        has_porch |= description->clusters[i].flags & SL_CLUSTER_PORCH;
    }
    return description->cluster_count > 0 && !has_porch;
}

/* Nobody stands on the roofs of a sealed level. */
static bool keep_indoors(const sl_world_data *world, sl_point_run *eyes) {
    sl_locator locator = {0};
    sl_work work = {0};
    size_t kept = 0;
    bool located = true;
    for (size_t i = 0; located && i < eyes->count; i++) {
        sl_box box = sl_box_around(sl_vec3_load(eyes->points[i]));
        located = sl_locator_run(&locator, world, &box, &(int32_t){SL_AUTOMATIC}, &work);
        if (locator.overlapped_count > 0) {
            memmove(eyes->points[kept++], eyes->points[i], sizeof *eyes->points);
        }
    }
    eyes->count = kept > 0 ? kept : eyes->count;
    sl_locator_free(&locator);
    return located;
}

bool sl_spread_eyes(const sl_world_data *world, sl_pool *pool, sl_point_run *eyes) {
    size_t count = (size_t)sl_min(MAX_EYES, EYES_PER_TRIANGLE * (double)world->mesh.triangle_count);
    eyes->points = sl_pool_allocate(pool, count, sizeof *eyes->points);
    eyes->count = eyes->points ? place_eyes(world, eyes->points, count) : 0;
    return eyes->points && (!is_sealed(&world->description) || keep_indoors(world, eyes));
}
