#include "collide/height_cast.h"
#include "collide/local_space.h"
#include "collide/ray_cast.h"
#include "collide/ray_tests.h"

typedef struct layered_ray {
    sl_ray ray;
    uint32_t layers;
} layered_ray;

WIDE_INLINE uint32_t test_node(const sl_bvh_node *node, const void *shape) {
    const layered_ray *line = shape;
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide entry;
        touched |= (boxes_touched(node, &line->ray, line->ray.limit, lane, &entry) &
                    wide_shares(node->layers + lane, line->layers))
                   << lane;
    }
    return touched;
}

/* Returns false if the segment misses the mesh's bounds. */
static bool prepare_local_ray(sl_ray *ray, const sl_ray_cast *cast, const sl_placed_mesh *placed) {
    sl_local_shape shape = sl_to_local_space(placed, sl_vec3_load(cast->from),
                                             sl_vec3_load(cast->to), (sl_vec3){0, 0, 0});
    double first;
    double last = limit_after(cast->fraction);
    if (!sl_local_shape_clip(&shape, &placed->mesh->bounds, &first, &last)) {
        return false;
    }
    float4 from = {0};
    float4 to = {0};
    float4 padding = {0};
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = (float)shape.from[axis];
        to[axis] = (float)shape.to[axis];
        padding[axis] = (float)shape.padding[axis];
    }
    ray_prepare(ray, from, to);
    ray_pad(ray, padding);
    return true;
}

bool WIDE_NAME(sl_cast_mesh)(sl_ray_cast *cast, const sl_placed_mesh *placed) {
    layered_ray local;
    local.layers = UINT32_MAX;
    sl_work *work = &cast->context->scratch->work;
    if (placed->mesh->heights) {
        return WIDE_NAME(sl_cast_heights)(
            &(sl_height_cast){placed, sl_vec3_load(cast->from), sl_vec3_load(cast->to),
                              .fraction = &cast->fraction, cast->visit, cast->data, work});
    }
    if (!prepare_local_ray(&local.ray, cast, placed)) {
        return sl_work_add(work, 2);
    }
    const sl_triangle_tree *tree = placed->mesh->trees;
    sl_bvh_cursor cursor;
    sl_bvh_begin(&cursor, tree->nodes, test_node, &local);
    for (int32_t index; (index = sl_bvh_next(&cursor, test_node, &local)) != SL_NONE;) {
        const sl_triangle_leaf *leaf = &tree->leaves[index];
        uint32_t possible = leaf_crossed(tree, leaf, &local.ray, UINT32_MAX).possible;
        if (!sl_visit_placed_triangles(cast, placed, leaf, possible)) {
            return false;
        }
    }
    return sl_work_add(work, 2 + cursor.steps);
}

static bool cast_flattened(sl_ray_cast *cast, const layered_ray *line, const sl_placed_mesh *placed,
                           const sl_triangle_tree *tree) {
    sl_bvh_cursor cursor;
    sl_bvh_begin(&cursor, tree->nodes, test_node, line);
    bool going = true;
    for (int32_t index; going && (index = sl_bvh_next(&cursor, test_node, line)) != SL_NONE;) {
        const sl_triangle_leaf *leaf = &tree->leaves[index];
        sl_verdicts found = leaf_crossed(tree, leaf, &line->ray, line->layers);
        going = sl_work_add(&cast->context->scratch->work, 1);
        for (uint32_t left = found.possible; going && left != 0; left &= left - 1) {
            sl_face face = {placed, (int32_t)leaf->triangles[__builtin_ctz(left)]};
            sl_candidate candidate = {face, &placed->mesh->triangles[face.triangle],
                                      sl_filter_face(cast->context, cast->filter, cast->item, face),
                                      found.certain & left & -left};
            going = candidate.flags == 0 || cast->visit(cast->data, &candidate);
        }
    }
    return sl_work_add(&cast->context->scratch->work, cursor.steps) && going;
}

static bool cast_meshes(sl_ray_cast *cast, layered_ray *line, sl_placed_tree meshes) {
    sl_bvh_cursor cursor;
    sl_bvh_begin(&cursor, meshes.nodes, test_node, line);
    bool going = true;
    for (int32_t leaf; going && (leaf = sl_bvh_next(&cursor, test_node, line)) != SL_NONE;) {
        const sl_placed_mesh *placed = sl_placed_tree_get(meshes, leaf);
        cursor.steps++;
        going = !sl_filter_accepts_mesh(cast->context, cast->filter, cast->item, placed) ||
                WIDE_NAME(sl_cast_mesh)(cast, placed);
        line->ray.limit = limit_after(cast->fraction);
    }
    return sl_work_add(&cast->context->scratch->work, cursor.steps) && going;
}

static bool cast_world(sl_ray_cast *cast, layered_ray *line) {
    const sl_world_data *world = cast->context->world;
    const sl_triangle_tree *trees = world->mesh.trees;
    if (!cast_flattened(cast, line, &world->placed_static, &trees[SL_SIGHT_TREE]) ||
        ((world->other_tree_flags & cast->filter->flags) &&
         !cast_flattened(cast, line, &world->placed_static, &trees[SL_OTHER_TREE]))) {
        return false;
    }
    line->layers = UINT32_MAX;
    bool going = !cast->filter->shut_doors ||
                 cast_flattened(cast, line, &world->placed_doors, world->door_mesh.trees);
    line->layers = cast->filter->layers;
    return going && (!sl_filter_needs_fixed(cast->context, cast->filter) ||
                     (cast_meshes(cast, line, sl_terrain_tree(world)) &&
                      cast_meshes(cast, line, sl_fixed_tree(world))));
}

void WIDE_NAME(sl_cast_ray)(sl_ray_cast *cast, bool loaded, sl_placed_tree meshes) {
    layered_ray line;
    line.layers = cast->filter->layers;
    ray_prepare(&line.ray, load_point(cast->from), load_point(cast->to));
    line.ray.limit = limit_after(cast->fraction);
    if (!loaded || cast_world(cast, &line)) {
        cast_meshes(cast, &line, meshes);
    }
}
