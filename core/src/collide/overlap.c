#include "collide/overlap.h"

#include "collide/height_cast.h"
#include "collide/local_space.h"
#include "collide/ray_tests.h"

enum {
    STEPS_TO_PLACE_A_TRIANGLE = 8
};

typedef struct overlap {
    const sl_context *context;
    const sl_filter *filter;
    sl_box box;
    sl_visitor *visit;
    void *data;
    const sl_ray *ray; /* If not NULL, what this does not touch may be left out. */
    double radius;     /* Of the ray. */
} overlap;

WIDE_INLINE uint32_t test_ray(const sl_bvh_node *node, const void *ray) {
    uint32_t touched = 0;
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide entry;
        touched |= boxes_touched(node, ray, 1, lane, &entry) << lane;
    }
    return touched;
}

/* In these two, `touched` has a bit for each of the leaf's triangles that is worth a look. */

WIDE_INLINE bool visit_flattened(const overlap *query, const sl_placed_mesh *placed,
                                 const sl_triangle_leaf *leaf, uint32_t touched) {
    const sl_collision_mesh *mesh = placed->mesh;
    /* A first pass with no branches lets the triangles' cache misses overlap. */
    uint32_t kept[SL_BVH_WIDTH] = {0};
    size_t count = 0;
    uint64_t steps = 1;
    for (; touched != 0; touched &= touched - 1, steps++) {
        uint32_t triangle = leaf->triangles[__builtin_ctz(touched)];
        __builtin_prefetch(&mesh->owners[triangle]);
        kept[count] = triangle;
        count += sl_triangle_touches_box(&mesh->triangles[triangle], &query->box);
    }
    bool going = sl_work_add(&query->context->scratch->work, steps);
    for (size_t i = 0; going && i < count; i++) {
        sl_face face = {placed, (int32_t)kept[i]};
        sl_candidate found = {face, &mesh->triangles[kept[i]],
                              .flags = sl_filter_face(query->context, query->filter, 0, face)};
        going = found.flags == 0 || query->visit(query->data, &found);
    }
    return going;
}

static bool visit_placed(const overlap *query, const sl_placed_mesh *placed,
                         const sl_triangle_leaf *leaf, uint32_t touched) {
    bool going = sl_work_add(&query->context->scratch->work,
                             1 + STEPS_TO_PLACE_A_TRIANGLE * (uint64_t)__builtin_popcount(touched));
    for (; going && touched != 0; touched &= touched - 1) {
        sl_face face = {placed, (int32_t)leaf->triangles[__builtin_ctz(touched)]};
        sl_triangle triangle = sl_place_triangle(placed, face.triangle);
        going = !sl_triangle_touches_box(&triangle, &query->box) ||
                query->visit(query->data, &(sl_candidate){face, &triangle, .flags = placed->flags});
    }
    return going;
}

/* `box` and `ray` are in the mesh's own space. The ray may be NULL. */
WIDE_INLINE bool overlap_tree(const overlap *query, const sl_placed_mesh *placed,
                              const sl_triangle_tree *tree, const sl_box *box, const sl_ray *ray) {
    sl_bvh_test *test = ray ? test_ray : sl_bvh_test_box;
    const void *shape = ray ? (const void *)ray : box;
    sl_bvh_cursor cursor;
    sl_bvh_begin(&cursor, tree->nodes, test, shape);
    bool going = true;
    for (int32_t index; going && (index = sl_bvh_next(&cursor, test, shape)) != SL_NONE;) {
        const sl_triangle_leaf *leaf = &tree->leaves[index];
        __builtin_prefetch(leaf->triangles);
        uint32_t touched = sl_leaf_touched(leaf, box);
        if (ray && touched != 0) {
            touched &= leaf_crossed(tree, leaf, ray, UINT32_MAX).possible;
        }
        going = placed->mesh->owners ? visit_flattened(query, placed, leaf, touched)
                                     : visit_placed(query, placed, leaf, touched);
    }
    return sl_work_add(&query->context->scratch->work, cursor.steps) && going;
}

static bool overlap_tree_by_box(const overlap *query, const sl_placed_mesh *placed,
                                const sl_triangle_tree *tree, sl_box box) {
    return overlap_tree(query, placed, tree, &box, NULL);
}

static bool overlap_flattened(const overlap *query, const sl_placed_mesh *placed) {
    bool going = true;
    for (int i = 0; going && i < SL_MESH_TREES; i++) {
        const sl_triangle_tree *tree = &placed->mesh->trees[i];
        if (sl_filter_needs_tree(query->context, query->filter, placed, i)) {
            going = query->ray ? overlap_tree(query, placed, tree, &query->box, query->ray)
                               : overlap_tree_by_box(query, placed, tree, query->box);
        }
    }
    return going;
}

static bool visit_if_in_box(void *data, const sl_candidate *candidate) {
    const overlap *query = data;
    return !sl_triangle_touches_box(candidate->triangle, &query->box) ||
           query->visit(query->data, candidate);
}

/* `shared` is the part of the query's box that is within the tile's bounds. */
static bool overlap_tile(const overlap *query, const sl_placed_mesh *placed, const sl_box *shared) {
    sl_scratch *scratch = query->context->scratch;
    sl_height_cast cast = {
        placed, sl_box_center(shared), sl_box_center(shared), sl_box_half_size(shared),
        NULL,   visit_if_in_box,       (void *)query,         &scratch->work};
    if (query->ray) {
        cast.from = sl_vec3_load(query->ray->origin);
        cast.to = sl_vec3_load(query->ray->target);
        cast.half_size = (sl_vec3){query->radius, query->radius, query->radius};
    }
    return SL_KERNEL(scratch->path, sl_cast_heights)(&cast);
}

static bool overlap_placed(void *data, const sl_placed_mesh *placed) {
    const overlap *query = data;
    if (!sl_boxes_touch(&placed->bounds, &query->box)) {
        return true;
    }
    sl_box shared = sl_box_intersection(placed->bounds, &query->box);
    if (placed->mesh->heights) {
        return overlap_tile(query, placed, &shared);
    }
    sl_vec3 center = sl_box_center(&shared);
    sl_local_shape shape = sl_to_local_space(placed, center, center, sl_box_half_size(&shared));
    sl_box local;
    for (int axis = 0; axis < 3; axis++) {
        local.min[axis] = (float)(shape.from[axis] - shape.padding[axis]);
        local.max[axis] = (float)(shape.from[axis] + shape.padding[axis]);
    }
    return overlap_tree_by_box(query, placed, placed->mesh->trees, local);
}

WIDE_INLINE bool visit_meshes(const sl_context *context, const sl_filter *filter,
                              sl_placed_tree tree, sl_bvh_test *test, const void *shape,
                              sl_mesh_visitor *visit, void *data) {
    sl_work *work = &context->scratch->work;
    sl_bvh_cursor cursor;
    sl_bvh_begin(&cursor, tree.nodes, test, shape);
    bool going = true;
    for (int32_t leaf; going && (leaf = sl_bvh_next(&cursor, test, shape)) != SL_NONE;) {
        const sl_placed_mesh *placed = sl_placed_tree_get(tree, leaf);
        going = sl_work_add(work, 1) &&
                (!sl_filter_accepts_mesh(context, filter, 0, placed) || visit(data, placed));
    }
    return sl_work_add(work, cursor.steps) && going;
}

static bool overlap_meshes(overlap *query, sl_placed_tree tree) {
    return query->ray ? visit_meshes(query->context, query->filter, tree, test_ray, query->ray,
                                     overlap_placed, query)
                      : visit_meshes(query->context, query->filter, tree, sl_bvh_test_box,
                                     &query->box, overlap_placed, query);
}

static bool overlap_static(overlap *query) {
    const sl_world_data *world = query->context->world;
    return overlap_flattened(query, &world->placed_static) &&
           (!sl_filter_needs_fixed(query->context, query->filter) ||
            (overlap_meshes(query, sl_terrain_tree(world)) &&
             overlap_meshes(query, sl_fixed_tree(world))));
}

static bool overlap_world(overlap *query) {
    const sl_state *state = query->context->state;
    return overlap_static(query) &&
           (!query->filter->shut_doors ||
            overlap_flattened(query, &query->context->world->placed_doors)) &&
           (!sl_has_colliding_movers(state) ||
            overlap_meshes(query, sl_mover_tree(state, &state->movers.tree)));
}

bool sl_overlap_static(const sl_context *context, const sl_filter *filter, sl_box box,
                       sl_visitor *visit, void *data) {
    return overlap_static(&(overlap){context, filter, box, visit, data, NULL, 0});
}

bool sl_overlap_box(const sl_context *context, const sl_filter *filter, sl_box box,
                    sl_visitor *visit, void *data) {
    return overlap_world(&(overlap){context, filter, box, visit, data, NULL, 0});
}

bool sl_overlap_mesh(const sl_context *context, const sl_filter *filter,
                     const sl_placed_mesh *placed, sl_box box, sl_visitor *visit, void *data) {
    overlap query = {context, filter, box, visit, data, NULL, 0};
    return placed->mesh->owners ? overlap_flattened(&query, placed)
                                : overlap_placed(&query, placed);
}

bool sl_overlap_segment(const sl_context *context, const sl_filter *filter, const float from[3],
                        const float to[3], double radius, sl_visitor *visit, void *data) {
    sl_box box = sl_box_empty();
    sl_box_add_point(&box, from);
    sl_box_add_point(&box, to);
    sl_ray ray;
    float padding = (float)radius;
    ray_prepare(&ray, load_point(from), load_point(to));
    ray_pad(&ray, (float4){padding, padding, padding, 0});
    return overlap_world(
        &(overlap){context, filter, sl_box_padded(box, radius), visit, data, &ray, radius});
}

typedef struct bounds_test {
    sl_box box;
    sl_mesh_visitor *visit;
    void *data;
} bounds_test;

/* The tree's boxes may be larger than their movers. */
static bool visit_if_touching(void *data, const sl_placed_mesh *placed) {
    const bounds_test *test = data;
    return !sl_boxes_touch(&placed->bounds, &test->box) || test->visit(test->data, placed);
}

bool sl_overlap_movers(const sl_context *context, const sl_filter *filter, sl_box box,
                       sl_mesh_visitor *visit, void *data) {
    return !sl_has_colliding_movers(context->state) ||
           visit_meshes(context, filter,
                        sl_mover_tree(context->state, &context->state->movers.tree),
                        sl_bvh_test_box, &box, visit_if_touching, &(bounds_test){box, visit, data});
}
