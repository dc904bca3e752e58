/* Which clusters each object belongs to. */
#include "accel/triangle_search.h"
#include "build/build.h"
#include "math/exact.h"
#include "math/polygon.h"
#include "queries/visibility/cluster_overlap.h"
#include "world/numbers.h"

#include <stdlib.h>

/* A triangle in a face is within one tolerance of it, and the cluster reaches one beyond it. */
#define TOLERANCES_BEYOND_FACE 2.5

typedef struct member_search {
    const sl_world_data *world;
    sl_pairs pairs;
    uint32_t *last_members; /* By node: the last object added, plus one. */
    bool *has_clusters;     /* By system. */
    sl_polygon_stack pending;
    sl_work *work;
    bool out_of_memory;
} member_search;

static bool is_member(const member_search *search, uint32_t object, int32_t cluster) {
    return search->last_members[cluster] == object + 1;
}

static void add_member(member_search *search, uint32_t object, uint32_t node) {
    if (!is_member(search, object, (int32_t)node)) {
        search->last_members[node] = object + 1;
        search->out_of_memory |= !SL_PUSH(search->pairs, (sl_pair){node, object});
    }
}

static bool is_of_system(const member_search *search, int32_t cluster, int32_t system) {
    return search->world->description.clusters[cluster].system == system;
}

static bool sticks_out(member_search *search, const sl_convex_polygon *polygon, int32_t system) {
    return sl_convex_polygon_sticks_out(polygon, search->world, system, &search->pending,
                                        search->work);
}

/* These two return whether the shape reaches outside the system's clusters. */

static bool add_box(member_search *search, uint32_t object, int32_t system, const sl_box *box) {
    const sl_graph *graph = &search->world->graph;
    sl_box_search nearby;
    sl_box_search_begin(&nearby, graph->cluster_tree, box);
    for (int32_t cluster; (cluster = sl_box_search_next(&nearby)) != SL_NONE;) {
        const sl_polyhedron *polyhedron = &graph->polyhedra[cluster];
        if (sl_work_add(search->work, polyhedron->plane_count) &&
            is_of_system(search, cluster, system) && sl_box_overlaps(box, polyhedron)) {
            add_member(search, object, (uint32_t)cluster);
        }
    }
    bool is_outside = false;
    for (int face = 0; face < 6 && !is_outside; face++) {
        sl_convex_polygon polygon;
        sl_convex_polygon_from_box_face(&polygon, box, face);
        is_outside = sticks_out(search, &polygon, system);
    }
    return is_outside;
}

/* If the triangle lies in a face of the cluster, notes a step that takes it just beyond that face:
 * the first of `steps` for a step to its front, the second to its back. */
static void note_face(const sl_convex_polygon *triangle, sl_vec3 normal,
                      const sl_polyhedron *polyhedron, sl_vec3 steps[2]) {
    for (const sl_plane *face = polyhedron->planes;
         face < polyhedron->planes + polyhedron->plane_count; face++) {
        double cosine = sl_dot(face->normal, normal);
        /* A triangle smaller than the tolerance can be near a face and yet stand across it. */
        if (fabs(cosine) > 0.5 &&
            sl_polygon_side(triangle->corners, 3, *face, polyhedron->tolerance) == SL_SIDE_ON) {
            steps[cosine < 0] =
                sl_scale(face->normal, TOLERANCES_BEYOND_FACE * polyhedron->tolerance);
        }
    }
}

/* Whether a step goes down to where nobody looks from: under an object that stands on the triangle,
 * such as a chest, or under the whole world. */
static bool is_underneath(const member_search *search, uint32_t object, sl_vec3 step,
                          bool to_front) {
    const sl_description *world = &search->world->description;
    const sl_box *bounds = &world->objects[object].bounds;
    int up = world->up == SL_AXIS_Y ? 1 : 2;
    double drop = -(up == 1 ? step.y : step.z);
    bool stands_on_it = to_front && bounds->max[up] - bounds->min[up] > drop;
    return drop > 0.9 * sl_length(step) &&
           (stands_on_it || bounds->max[up] - drop < world->bounds.min[up]);
}

/* One in a cluster's face, such as a wall that is a single sheet, is also seen from beyond that
 * face. */
static bool add_triangle(member_search *search, uint32_t object, int32_t system,
                         const sl_triangle *triangle, bool is_outside) {
    const sl_graph *graph = &search->world->graph;
    sl_convex_polygon polygon;
    sl_convex_polygon_from_triangle(&polygon, triangle);
    sl_triangle_shape shape = {.box = sl_triangle_box(triangle)};
    sl_triangle_load(shape.vertices, triangle);
    sl_vec3 normal = sl_normalize(sl_triangle_normal(triangle));
    sl_vec3 steps[2] = {{0, 0, 0}, {0, 0, 0}};
    sl_bvh_cursor nearby;
    sl_bvh_begin(&nearby, graph->cluster_tree, sl_bvh_test_triangle, &shape);
    for (int32_t cluster;
         (cluster = sl_bvh_next(&nearby, sl_bvh_test_triangle, &shape)) != SL_NONE;) {
        const sl_polyhedron *polyhedron = &graph->polyhedra[cluster];
        if (!sl_work_add(search->work, polyhedron->plane_count) ||
            !is_of_system(search, cluster, system)) {
            continue;
        }
        if (!is_member(search, object, cluster) &&
            sl_convex_polygon_overlaps(&polygon, polyhedron)) {
            add_member(search, object, (uint32_t)cluster);
        }
        if (!is_outside) {
            note_face(&polygon, normal, polyhedron, steps);
        }
    }
    sl_work_add(search->work, (uint64_t)SL_BVH_WIDTH * nearby.steps);
    is_outside = is_outside || sticks_out(search, &polygon, system);
    for (int side = 0; side < 2 && !is_outside; side++) {
        if (sl_length(steps[side]) > 0 && !is_underneath(search, object, steps[side], side == 0)) {
            for (int i = 0; i < 3; i++) {
                polygon.corners[i] = sl_add(shape.vertices[i], steps[side]);
            }
            is_outside = sticks_out(search, &polygon, system);
        }
    }
    return is_outside;
}

static bool is_deep_inside(const sl_box *box, const sl_polyhedron *polyhedron) {
    bool inside = true;
    for (size_t i = 0; inside && i < polyhedron->plane_count; i++) {
        sl_plane face = polyhedron->planes[i];
        inside = sl_plane_distance(face, sl_box_center(box)) +
                     sl_dot(sl_abs(face.normal), sl_box_half_size(box)) <
                 -TOLERANCES_BEYOND_FACE * polyhedron->tolerance;
    }
    return inside;
}

/* A fixed mesh is searched from its bounds down, so that few of its triangles need a look. */
typedef struct fixed_search {
    member_search *members;
    const sl_placed_mesh *placed;
    int32_t system;
    bool is_outside;
} fixed_search;

/* For a box that holds some triangles. It is settled whole if it is near no cluster, or deep inside
 * all that it is near, or if nothing in it could change the outcome. */
static bool needs_a_look(void *data, const sl_box *box) {
    fixed_search *fixed = data;
    member_search *search = fixed->members;
    const sl_graph *graph = &search->world->graph;
    uint32_t object = (uint32_t)fixed->placed->object;
    sl_box_search nearby;
    sl_box_search_begin(&nearby, graph->cluster_tree, box);
    bool is_near = false;
    for (int32_t cluster; (cluster = sl_box_search_next(&nearby)) != SL_NONE;) {
        const sl_polyhedron *polyhedron = &graph->polyhedra[cluster];
        if (!sl_work_add(search->work, polyhedron->plane_count) ||
            !is_of_system(search, cluster, fixed->system) ||
            (fixed->is_outside && is_member(search, object, cluster))) {
            continue;
        }
        if (!is_deep_inside(box, polyhedron)) {
            return true;
        }
        add_member(search, object, (uint32_t)cluster);
        is_near = true;
    }
    fixed->is_outside |= !is_near;
    return false;
}

static void add_fixed_triangle(fixed_search *fixed, sl_triangle triangle) {
    fixed->is_outside = add_triangle(fixed->members, (uint32_t)fixed->placed->object, fixed->system,
                                     &triangle, fixed->is_outside);
}

static void add_half_cell(void *data, sl_half_cell cell) {
    fixed_search *fixed = data;
    add_fixed_triangle(fixed, sl_place_half_cell(fixed->placed, cell));
}

static void add_subtree(fixed_search *fixed, uint32_t child) {
    const sl_triangle_tree *tree = fixed->placed->mesh->trees;
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        if (child & SL_BVH_LEAF) {
            const sl_triangle_leaf *leaf = &tree->leaves[child & ~SL_BVH_LEAF];
            if (leaf->layers[lane] != 0) {
                add_fixed_triangle(
                    fixed, sl_place_triangle(fixed->placed, (int32_t)leaf->triangles[lane]));
            }
        } else if (tree->nodes[child].children[lane] != 0) {
            sl_box box = sl_bvh_child_box(&tree->nodes[child], lane);
            box = sl_placement_box(&fixed->placed->placement, &box);
            if (needs_a_look(fixed, &box)) {
                add_subtree(fixed, tree->nodes[child].children[lane]);
            }
        }
    }
}

static bool add_fixed(member_search *search, const sl_placed_mesh *placed, int32_t system) {
    fixed_search fixed = {search, placed, system, false};
    if (!needs_a_look(&fixed, &placed->bounds)) {
        return fixed.is_outside;
    }
    if (placed->mesh->heights) {
        sl_search_squares(&(sl_square_search){placed->mesh->heights, &placed->placement,
                                              needs_a_look, add_half_cell, &fixed});
    } else {
        add_subtree(&fixed, 0);
    }
    return fixed.is_outside;
}

/* Returns whether the object belongs to the system's parent too. */
static bool add_to_system(member_search *search, uint32_t object, int32_t system) {
    const sl_world_data *world = search->world;
    const sl_object_info *info = &world->description.objects[object];
    if (info->triangle_count == 0) {
        return add_box(search, object, system, &info->bounds);
    }
    sl_face first = sl_object_face(world, (int32_t)object, 0);
    if (first.placed->kind == SL_PLACED_FIXED) {
        return add_fixed(search, first.placed, system);
    }
    const sl_triangle *triangles = &world->mesh.triangles[first.triangle];
    bool is_outside = false;
    for (uint32_t i = 0; i < info->triangle_count && !sl_work_is_stopped(search->work); i++) {
        is_outside = add_triangle(search, object, system, &triangles[i], is_outside);
    }
    return is_outside;
}

static void place_object(member_search *search, uint32_t index, const sl_object *object) {
    const sl_world_data *world = search->world;
    if (object->flags & SL_OBJECT_UNCLUSTERED) {
        add_member(search, index, sl_unclustered_node(&world->graph));
        return;
    }
    for (size_t i = 0; i < object->cluster_count; i++) {
        add_member(search, index, (uint32_t)object->clusters[i]);
    }
    for (int32_t system = object->system; system != SL_OUTDOORS;
         system = world->description.systems[system].parent) {
        if (search->has_clusters[system] && !add_to_system(search, index, system)) {
            return;
        }
    }
    add_member(search, index, world->graph.outdoors);
}

static sl_status keep_stated_clusters(sl_build *build, sl_pairs *pairs) {
    const sl_scene *scene = build->scene;
    pairs->count = 0;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        for (size_t next = 0; next < scene->objects[i].cluster_count; next++) {
            bool stored = SL_PUSH(*pairs, (sl_pair){i, (uint32_t)scene->objects[i].clusters[next]});
            SL_TRY(sl_build_check_pairs(build, pairs, stored, "objects in clusters"));
        }
    }
    return sl_build_lists(build, pairs, scene->object_count, &build->world->graph.stated_clusters);
}

sl_status sl_build_members(sl_build *build) {
    const sl_scene *scene = build->scene;
    sl_world_data *world = build->world;
    size_t list_count = world->graph.outdoors + 2;
    member_search search = {
        .world = world,
        .work = &build->work,
        .last_members = sl_pool_allocate(&build->temporary, list_count, sizeof(uint32_t)),
        .has_clusters =
            sl_pool_allocate(&build->temporary, world->description.system_count, sizeof(bool)),
    };
    if (!search.last_members || !search.has_clusters) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        search.has_clusters[scene->clusters[i].system] = true;
    }
    sl_status status = SL_OK;
    for (uint32_t i = 0; i < scene->object_count && status == SL_OK; i++) {
        if (!(scene->objects[i].flags & SL_OBJECT_HIDDEN)) {
            place_object(&search, i, &scene->objects[i]);
            status = sl_build_check_pairs(build, &search.pairs,
                                          !search.out_of_memory && !search.pending.out_of_memory,
                                          "objects in clusters");
        }
        if (status == SL_OK) {
            status = sl_build_check_work(build, SL_PART("object", scene->objects, i));
        }
    }
    if (status == SL_OK) {
        status = sl_build_lists(build, &search.pairs, list_count, &world->graph.members);
    }
    if (status == SL_OK) {
        status = keep_stated_clusters(build, &search.pairs);
    }
    free(search.pairs.items);
    free(search.pending.items);
    return status;
}
