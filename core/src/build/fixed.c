/* Objects that keep a mesh of their own, and their tree. Nothing here takes time for each placed
 * triangle. */
#include "accel/dynamic_tree.h"
#include "build/build.h"
#include "build/placed_bounds.h"

#include <stdlib.h>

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
    sl_mesh_entry *entries = sl_pool_allocate(&world->pool, world->fixed.count, sizeof *entries);
    if (!entries || !sl_find_placed_bounds(build)) {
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
