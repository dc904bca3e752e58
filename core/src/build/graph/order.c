/* Divides the clusters by planes, so that a walk can take them front to back from any eye. Where
 * their own faces part them cleanly, as in a BSP map or a block of rooms, that order is exact and
 * each cluster is visited once. Elsewhere it only costs repeated visits. */
#include "accel/centroids.h"
#include "build/build.h"
#include "math/polygon.h"

enum {
    /* Below this, groups are only halved, which bounds the time that a lopsided map can take. */
    MAX_CLEAN_DEPTH = 96,
    /* The search for a clean division takes any after the first of these, and ends at the second.
     */
    CHOOSY_TRIES = 64,
    MAX_TRIES = 4096,
};

typedef struct divider {
    const sl_build *build;
    sl_order_step *steps;
    uint32_t step_count;
} divider;

static sl_side side_of(const sl_build *build, uint32_t cluster, sl_plane plane) {
    const sl_box *bounds = &build->world->description.clusters[cluster].bounds;
    double distance = sl_plane_distance(plane, sl_box_center(bounds));
    if (fabs(distance) > sl_dot(sl_abs(plane.normal), sl_box_half_size(bounds))) {
        return distance > 0 ? SL_SIDE_FRONT : SL_SIDE_BACK;
    }
    const sl_cluster_hull *hull = &build->cluster_hulls[cluster];
    return sl_polygon_side(hull->corners, hull->corner_count, plane,
                           build->world->graph.volumes[cluster].tolerance);
}

/* The size of the smaller side, or 0 if the plane cuts a cluster. */
static size_t merit_of(const sl_build *build, const sl_centroid *spots, size_t count,
                       sl_plane plane) {
    size_t in_front = 0;
    for (size_t i = 0; i < count; i++) {
        sl_side side = side_of(build, spots[i].item, plane);
        if (side == SL_SIDE_BOTH) {
            return 0;
        }
        in_front += side == SL_SIDE_FRONT;
    }
    return 2 * in_front < count ? in_front : count - in_front;
}

/* Returns the number moved to the start, or 0 if no face will do. */
static size_t split_cleanly(const sl_build *build, sl_centroid *spots, size_t count,
                            sl_plane *best) {
    size_t best_merit = 0;
    size_t tries = 0;
    for (size_t i = 0;
         i < count && 4 * best_merit < count && tries < (best_merit > 0 ? CHOOSY_TRIES : MAX_TRIES);
         i++) {
        /* A prime above any count, so the clusters are all taken, in a scattered order. */
        const sl_volume_shape *volume =
            &build->world->graph.volumes[spots[i * 2654435761U % count].item];
        for (size_t j = 0; j < volume->plane_count; j++, tries++) {
            size_t merit = merit_of(build, spots, count, volume->planes[j]);
            if (merit > best_merit) {
                best_merit = merit;
                *best = volume->planes[j];
            }
        }
    }
    size_t behind = 0;
    for (size_t i = 0; i < count && best_merit > 0; i++) {
        sl_centroid spot = spots[i];
        spots[i] = spots[behind];
        spots[behind] = spot;
        behind += side_of(build, spot.item, *best) != SL_SIDE_FRONT;
    }
    return behind;
}

static sl_vec3 mean_of(const sl_centroid *spots, size_t count) {
    sl_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = sl_add(sum, sl_vec3_load(spots[i].center));
    }
    return sl_scale(sum, 1 / (double)count);
}

static void divide(divider *work, sl_centroid *spots, size_t count, uint32_t above, int depth) {
    if (count == 1) {
        work->build->world->graph.order_leaves[spots->item] = above;
        return;
    }
    sl_plane plane = {0};
    size_t behind = depth < MAX_CLEAN_DEPTH ? split_cleanly(work->build, spots, count, &plane) : 0;
    if (behind == 0) {
        behind = sl_centroids_split(spots, count);
        sl_vec3 back = mean_of(spots, behind);
        sl_vec3 front = mean_of(spots + behind, count - behind);
        plane.normal = sl_sub(front, back);
        plane.offset = -sl_dot(plane.normal, sl_lerp(back, front, 0.5));
    }
    uint32_t first = work->step_count;
    work->steps[work->step_count++] = (sl_order_step){plane, (uint32_t)(count - behind), above};
    work->steps[work->step_count++] =
        (sl_order_step){sl_plane_flip(plane), (uint32_t)behind, above};
    divide(work, spots, behind, first, depth + 1);
    divide(work, spots + behind, count - behind, first + 1, depth + 1);
}

sl_status sl_build_order(sl_build *build) {
    sl_world *world = build->world;
    size_t count = world->description.cluster_count;
    divider work = {build, sl_pool_allocate(&world->pool, 2 * count, sizeof(sl_order_step)), 1};
    sl_centroid *spots = sl_pool_allocate(&build->temporary, count, sizeof *spots);
    world->graph.order_leaves = sl_pool_allocate(&world->pool, count, sizeof(uint32_t));
    if (!work.steps || !spots || !world->graph.order_leaves) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < count; i++) {
        spots[i] = sl_centroid_of(&world->description.clusters[i].bounds, i);
    }
    if (count > 0) {
        divide(&work, spots, count, 0, 0);
    }
    world->graph.order_steps = work.steps;
    return SL_OK;
}
