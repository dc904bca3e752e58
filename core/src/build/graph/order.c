/* Builds a BSP tree over the clusters, so that a traversal can take them front to back from any
 * eye. Where their own faces separate them, as in a BSP map or a block of rooms, that order is
 * exact and each cluster is expanded once. Elsewhere, some are expanded again. */
#include "accel/centroids.h"
#include "build/build.h"
#include "build/graph/arc_axes.h"
#include "math/polygon.h"

enum {
    /* From this depth, groups are split by their centres, which bounds the time for any map. */
    MAX_CLEAN_DEPTH = 96,
    /* After this many planes, the search settles for any that cuts no cluster. */
    TRIES_FOR_BALANCE = 64,
    /* After this many, it gives up. */
    MAX_TRIES = 4096,
    /* It also gives up after testing each cluster this often. That happens where they all overlap,
     * so the groups within then get only a short search. */
    MAX_PASSES = 512,
    SHORT_PASSES = 8,
};

typedef struct bsp_builder {
    const sl_build *build;
    sl_bsp_node *nodes;
    uint32_t node_count;
} bsp_builder;

static sl_side side_of(const sl_build *build, uint32_t cluster, sl_plane plane) {
    const sl_box *bounds = &build->world->description.clusters[cluster].bounds;
    double distance = sl_plane_distance(plane, sl_box_center(bounds));
    if (fabs(distance) > sl_dot(sl_abs(plane.normal), sl_box_half_size(bounds))) {
        return distance > 0 ? SL_SIDE_FRONT : SL_SIDE_BACK;
    }
    const sl_cluster_hull *hull = &build->cluster_hulls[cluster];
    return sl_polygon_side(hull->corners, hull->corner_count, plane,
                           build->world->graph.polyhedra[cluster].tolerance);
}

/* The size of the smaller side, or 0 if the plane cuts a cluster. */
static size_t balance_of(const sl_build *build, const sl_centroid *centroids, size_t count,
                         sl_plane plane, size_t *tests) {
    size_t in_front = 0;
    for (size_t i = 0; i < count; i++) {
        sl_side side = side_of(build, centroids[i].item, plane);
        ++*tests;
        if (side == SL_SIDE_BOTH) {
            return 0;
        }
        in_front += side == SL_SIDE_FRONT;
    }
    return 2 * in_front < count ? in_front : count - in_front;
}

/* Finds a face that cuts no cluster, and moves the clusters behind it to the start. Returns their
 * number, or 0 if there is no such face. */
static size_t split_cleanly(const sl_build *build, sl_centroid *centroids, size_t count,
                            size_t *passes, sl_plane *best) {
    size_t best_balance = 0;
    size_t tries = 0;
    size_t tests = 0;
    size_t most_tests = *passes * count;
    for (size_t i = 0; i < count && 4 * best_balance < count && tests < most_tests &&
                       tries < (best_balance > 0 ? TRIES_FOR_BALANCE : MAX_TRIES);
         i++) {
        /* The factor is a prime above any count, so each cluster comes once, in scattered order. */
        const sl_polyhedron *polyhedron =
            &build->world->graph.polyhedra[centroids[i * 2654435761U % count].item];
        for (size_t j = 0; j < polyhedron->plane_count && tests < most_tests; j++, tries++) {
            size_t balance = balance_of(build, centroids, count, polyhedron->planes[j], &tests);
            if (balance > best_balance) {
                best_balance = balance;
                *best = polyhedron->planes[j];
            }
        }
    }
    if (best_balance > 0 || tests >= most_tests) {
        *passes = best_balance > 0 ? MAX_PASSES : SHORT_PASSES;
    }
    size_t behind = 0;
    for (size_t i = 0; i < count && best_balance > 0; i++) {
        sl_centroid centroid = centroids[i];
        centroids[i] = centroids[behind];
        centroids[behind] = centroid;
        behind += side_of(build, centroid.item, *best) != SL_SIDE_FRONT;
    }
    return behind;
}

static sl_vec3 mean_of(const sl_centroid *centroids, size_t count) {
    sl_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = sl_add(sum, sl_vec3_load(centroids[i].center));
    }
    return sl_scale(sum, 1 / (double)count);
}

static void build_subtree(bsp_builder *builder, sl_centroid *centroids, size_t count,
                          uint32_t parent, int depth, size_t passes) {
    if (count == 1) {
        builder->build->world->graph.bsp_leaves[centroids->item] = parent;
        return;
    }
    sl_plane plane = {0};
    size_t behind = depth < MAX_CLEAN_DEPTH
                        ? split_cleanly(builder->build, centroids, count, &passes, &plane)
                        : 0;
    if (behind == 0) {
        behind = sl_centroids_split(centroids, count);
        sl_vec3 back = mean_of(centroids, behind);
        sl_vec3 front = mean_of(centroids + behind, count - behind);
        plane.normal = sl_sub(front, back);
        plane.offset = -sl_dot(plane.normal, sl_lerp(back, front, 0.5));
    }
    uint32_t first = builder->node_count;
    builder->nodes[builder->node_count++] =
        (sl_bsp_node){plane, (uint32_t)(count - behind), parent};
    builder->nodes[builder->node_count++] =
        (sl_bsp_node){sl_plane_flip(plane), (uint32_t)behind, parent};
    build_subtree(builder, centroids, behind, first, depth + 1, passes);
    build_subtree(builder, centroids + behind, count - behind, first + 1, depth + 1, passes);
}

sl_status sl_build_order(sl_build *build) {
    sl_world_data *world = build->world;
    size_t count = world->description.cluster_count;
    bsp_builder builder = {build, sl_pool_allocate(&world->pool, 2 * count, sizeof(sl_bsp_node)),
                           1};
    sl_centroid *centroids = sl_pool_allocate(&build->temporary, count, sizeof *centroids);
    world->graph.bsp_leaves = sl_pool_allocate(&world->pool, count, sizeof(uint32_t));
    if (!builder.nodes || !centroids || !world->graph.bsp_leaves) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < count; i++) {
        centroids[i] = sl_centroid_of(&world->description.clusters[i].bounds, i);
    }
    if (count > 0) {
        build_subtree(&builder, centroids, count, 0, 0, MAX_PASSES);
    }
    world->graph.bsp_nodes = builder.nodes;
    sl_choose_arc_axes(&world->graph, world->description.portal_count);
    return SL_OK;
}
