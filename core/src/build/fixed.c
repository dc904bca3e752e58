/* Objects that keep a mesh of their own, and their tree. Nothing here takes time for each placed
 * triangle. */
#include "accel/dynamic_tree.h"
#include "build/build.h"

#include <stdlib.h>

/* A search for a placed mesh's bounds usually opens a few boxes. It would open all of them for a
 * slope that its placement lays level, so each has a limit. Past it, the bounds are loose. */
enum {
    OPENINGS_EACH = 64,
    OPENINGS_TO_SHARE = 1 << 22, /* More, shared among the placed triangles. */
    SEARCHES_PER_MESH = 6,
};

/* The search for how far a placed mesh reaches along one of the world's axes. */
typedef struct reach_search {
    const sl_collision_mesh *mesh;
    double row[4]; /* Of the placement, or its negation. */
    double farthest;
    size_t openings_left;
} reach_search;

/* Summed as sl_placement_point does, so that no point in a box gets past the box's own reach. */
static double reach_of(const double row[4], double x, double y, double z) {
    return row[0] * x + row[1] * y + row[2] * z + row[3];
}

static void search_leaf(reach_search *search, const sl_triangle_leaf *leaf) {
    for (int lane = 0; lane < SL_BVH_WIDTH && leaf->layers[lane] != 0; lane++) {
        const sl_triangle *triangle = &search->mesh->triangles[leaf->triangles[lane]];
        for (int i = 0; i < 3; i++) {
            const float *vertex = triangle->vertices[i];
            search->farthest =
                sl_max(search->farthest, reach_of(search->row, vertex[0], vertex[1], vertex[2]));
        }
    }
}

/* Opens the children that may reach farthest first, until none can beat the best vertex. */
static void search_node(reach_search *search, const sl_bvh_node *node) {
    const sl_triangle_tree *tree = search->mesh->trees;
    const double *row = search->row;
    double reaches[SL_BVH_WIDTH];
    for (int lane = 0; lane < SL_BVH_WIDTH; lane++) {
        double reach =
            reach_of(row, node->bounds[0][row[0] > 0][lane], node->bounds[1][row[1] > 0][lane],
                     node->bounds[2][row[2] > 0][lane]);
        reaches[lane] = node->children[lane] != 0 ? reach : -INFINITY;
    }
    for (;;) {
        int best = 0;
        for (int lane = 1; lane < SL_BVH_WIDTH; lane++) {
            best = reaches[lane] > reaches[best] ? lane : best;
        }
        if (reaches[best] <= search->farthest) {
            return;
        }
        if (search->openings_left == 0) {
            search->farthest = reaches[best];
            return;
        }
        search->openings_left--;
        reaches[best] = -INFINITY;
        uint32_t child = node->children[best];
        if (child & SL_BVH_LEAF) {
            search_leaf(search, &tree->leaves[child & ~SL_BVH_LEAF]);
        } else {
            search_node(search, &tree->nodes[child]);
        }
    }
}

static float reach_along(const sl_collision_mesh *mesh, const double row[4], double sign,
                         size_t openings) {
    reach_search search = {
        mesh, {sign * row[0], sign * row[1], sign * row[2], sign * row[3]}, -INFINITY, openings};
    search_node(&search, mesh->trees->nodes);
    return (float)(sign * search.farthest) + 0.0F;
}

static sl_box placed_bounds(const sl_collision_mesh *mesh, const sl_placement *placement,
                            size_t openings) {
    if (mesh->heights) {
        return sl_height_tree_placed_bounds(mesh->heights, placement, SEARCHES_PER_MESH * openings);
    }
    sl_box bounds = sl_placement_box(placement, &mesh->bounds);
    for (int axis = 0; axis < 3; axis++) {
        const double *row = &placement->rows[4 * axis];
        /* Along one of the mesh's own axes, its box reaches as far as its vertices do. */
        if ((row[0] != 0) + (row[1] != 0) + (row[2] != 0) > 1) {
            bounds.min[axis] = reach_along(mesh, row, -1, openings);
            bounds.max[axis] = reach_along(mesh, row, 1, openings);
        }
    }
    return bounds;
}

/* Names a vertex that is too far out, if there is one. */
static sl_status refuse_reach(sl_build *build, sl_part part, const sl_collision_mesh *mesh,
                              const sl_placement *placement) {
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        sl_triangle triangle = sl_mesh_triangle(mesh, (int32_t)(i / 3));
        SL_TRY(sl_build_point(build, part, placement, sl_vec3_load(triangle.vertices[i % 3]),
                              (float[3]){0}));
    }
    return SL_REFUSE(build, SL_LIMIT, part, "has a box around it that reaches beyond 2^30");
}

sl_status sl_build_fixed(sl_build *build, sl_part part, sl_collision_mesh *mesh,
                         const sl_placement *placement, sl_object_info *info) {
    sl_world_data *world = build->world;
    sl_placed_mesh placed = {mesh,
                             SL_PLACED_FIXED,
                             info->flags,
                             info->layers,
                             (int32_t)part.index,
                             .bounds = sl_placement_box(placement, &mesh->bounds),
                             .first_triangle = (int64_t)world->description.triangle_count,
                             .box_surface = SL_NONE,
                             .mirrored = sl_placement_determinant(placement) < 0,
                             .up = world->description.up,
                             .placement = *placement,
                             .inverse = sl_placement_inverse(placement)};
    if (!sl_point_is_valid(placed.bounds.min) || !sl_point_is_valid(placed.bounds.max)) {
        return refuse_reach(build, part, mesh, placement);
    }
    mesh->greatest_stretch = sl_max(mesh->greatest_stretch, sl_placement_stretch(placement));
    world->storage[part.index].fixed = (int32_t)world->fixed.count;
    world->fixed.meshes[world->fixed.count++] = placed;
    return SL_OK;
}

static bool find_bounds(void *data, size_t first, size_t end) {
    const sl_world_data *world = data;
    for (size_t i = first; i < end; i++) {
        sl_placed_mesh *placed = &world->fixed.meshes[i];
        size_t share =
            OPENINGS_TO_SHARE * placed->mesh->triangle_count / world->description.triangle_count;
        size_t openings = OPENINGS_EACH + share / SEARCHES_PER_MESH;
        placed->bounds = placed_bounds(placed->mesh, &placed->placement, openings);
    }
    return true;
}

static sl_mesh_entry entry_of(const sl_placed_mesh *placed, int32_t shared_mesh) {
    const double *rows = placed->placement.rows;
    sl_mesh_entry entry = {.origin = {(float)rows[3], (float)rows[7], (float)rows[11]},
                           .mesh = (uint32_t)shared_mesh & (SL_MAX_OBJECTS - 1),
                           .flags = placed->flags & SL_OBJECT_PHYSICAL,
                           .layers = placed->layers};
    double slope = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double *row = &placed->inverse.rows[4 * axis];
        for (int i = 0; i < 3; i++) {
            entry.columns[i][axis] = (float)row[i];
        }
        slope = sl_max(slope, fabs(row[0]) + fabs(row[1]) + fabs(row[2]));
    }
    /* In units of 2^-24 of its size, an end rests on a triangle from as far as 8. Rounding moves a
     * vertex by 1, and the origin by 1. The other terms cover the inverse's error, and underflow.
     */
    double size = sl_maxf(sl_box_size(&placed->bounds), sl_point_size(entry.origin));
    double padding = slope * (11 * 0x1p-24 * size + 0x1p-120) +
                     0x1p-21 * sl_box_size(&placed->mesh->bounds) + 0x1p-100;
    entry.slope = (float)slope;
    entry.padding = isnan(placed->inverse.rows[0]) || shared_mesh == SL_NONE ? NAN : (float)padding;
    return entry;
}

/* Of the height fields, or else of the rest. */
static bool build_tree(sl_world_data *world, bool of_terrain, const sl_bvh_node **nodes) {
    sl_fixed_meshes *fixed = &world->fixed;
    sl_box *boxes = malloc((fixed->count + 1) * sizeof *boxes);
    for (size_t i = 0; boxes && i < fixed->count; i++) {
        const sl_placed_mesh *placed = &fixed->meshes[i];
        bool belongs =
            (placed->flags & SL_OBJECT_PHYSICAL) && of_terrain == (placed->mesh->heights != NULL);
        /* The box must hold any end of a line that rests on the mesh from just beneath it. */
        boxes[i] = belongs ? sl_box_padded(placed->bounds,
                                           sl_rounding_slack(2 * sl_box_size(&placed->bounds)))
                           : sl_box_empty();
        fixed->flags |= placed->flags;
    }
    sl_dynamic_tree tree = {0};
    bool built = boxes && sl_dynamic_tree_build(&tree, boxes, fixed->count);
    if (built && tree.count > 0) {
        *nodes =
            sl_pool_copy(&world->pool, tree.nodes.all.items, tree.nodes.all.count, sizeof **nodes);
        built = *nodes;
    }
    sl_dynamic_tree_free(&tree);
    free(boxes);
    return built;
}

sl_status sl_build_fixed_tree(sl_build *build, sl_object_info *infos) {
    sl_world_data *world = build->world;
    if (world->fixed.count == 0) {
        return SL_OK;
    }
    sl_parallel_for(&build->team, world->fixed.count, 1024, find_bounds, world);
    sl_mesh_entry *entries = sl_pool_allocate(&world->pool, world->fixed.count, sizeof *entries);
    if (!entries) {
        return SL_FAIL_MEMORY(build->error);
    }
    world->fixed.entries = entries;
    for (size_t i = 0; i < world->fixed.count; i++) {
        const sl_placed_mesh *placed = &world->fixed.meshes[i];
        entries[i] = entry_of(placed, build->shared_mesh_of[placed->object]);
        infos[placed->object].bounds = placed->bounds;
        sl_box_add_box(&world->description.bounds, &placed->bounds);
    }
    return build_tree(world, false, &world->fixed.tree) &&
                   (build->field_users.count == 0 || build_tree(world, true, &world->terrain.tree))
               ? SL_OK
               : SL_FAIL_MEMORY(build->error);
}
