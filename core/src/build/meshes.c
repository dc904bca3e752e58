/* The trees of the static mesh and of the doors. */
#include "build/build.h"
#include "math/exact.h"
#include "world/numbers.h"

#include <stdlib.h>

enum {
    TRIANGLES_PER_RANGE = 1 << 15,
    SIZE_SAMPLES = 1 << 18 /* About this many triangles tell their typical size. */
};

/* The tree that a triangle goes in, or SL_NONE. One with no area stops no ray, and would only slow
 * its leaf, but a walker can still run into it. */
static int tree_for(const sl_world_data *world, size_t triangle, uint32_t flags) {
    if (flags & SL_OBJECT_BLOCKS_SIGHT) {
        sl_vec3 normal = sl_triangle_normal(&world->mesh.triangles[triangle]);
        if (sl_largest_coordinate(normal) > 0) {
            return SL_SIGHT_TREE;
        }
    }
    return flags & SL_OBJECT_PHYSICAL & ~(uint32_t)SL_OBJECT_BLOCKS_SIGHT ? SL_OTHER_TREE : SL_NONE;
}

typedef struct tree_choice {
    const sl_world_data *world;
    uint32_t *layers;
    _Atomic uint32_t other_tree_flags;
} tree_choice;

static bool choose_trees(void *context, size_t first, size_t end) {
    tree_choice *choice = context;
    const sl_world_data *world = choice->world;
    uint32_t other_flags = 0;
    for (size_t i = first; i < end; i++) {
        const sl_object_info *object = &world->description.objects[world->mesh.owners[i]];
        int tree = tree_for(world, i, object->flags);
        if (tree != SL_NONE) {
            choice->layers[(size_t)tree * world->mesh.triangle_count + i] = object->layers;
        }
        if (tree == SL_OTHER_TREE) {
            other_flags |= object->flags & ~(uint32_t)SL_OBJECT_BLOCKS_SIGHT;
        }
    }
    atomic_fetch_or(&choice->other_tree_flags, other_flags);
    return true;
}

/* `layers` is zeros, with a column for each tree. */
static bool build_static_trees(sl_world_data *world, sl_team *team, uint32_t *layers) {
    const sl_description *description = &world->description;
    size_t count = world->mesh.triangle_count;
    tree_choice choice = {world, layers, 0};
    sl_parallel_for(team, count, TRIANGLES_PER_RANGE, choose_trees, &choice);
    world->other_tree_flags |= choice.other_tree_flags;
    return sl_build_sight_tree(world, team, layers) &&
           (!world->other_tree_flags ||
            sl_triangle_tree_build(&world->mesh.trees[SL_OTHER_TREE], &world->pool, team,
                                   description->up, world->mesh.triangles,
                                   layers + SL_OTHER_TREE * count, count));
}

static bool build_door_mesh(sl_build *build) {
    sl_world_data *world = build->world;
    sl_collision_mesh *mesh = &world->door_mesh;
    size_t count = build->door_triangles.count;
    mesh->triangles =
        sl_pool_copy(&world->pool, build->door_triangles.items, count, sizeof *mesh->triangles);
    mesh->owners =
        sl_pool_copy(&world->pool, build->door_triangle_portals.items, count, sizeof *mesh->owners);
    mesh->triangle_count = count;
    return mesh->triangles && mesh->owners &&
           sl_triangle_tree_build(mesh->trees, &world->pool, NULL, world->description.up,
                                  mesh->triangles, NULL, count);
}

static int size_exponent(const sl_triangle *triangle) {
    sl_box box = sl_triangle_box(triangle);
    int exponent;
    frexp(sl_largest_coordinate(sl_box_half_size(&box)), &exponent);
    return exponent;
}

static bool is_walked_into(const sl_object_info *object) {
    return object->flags & (SL_OBJECT_GROUND | SL_OBJECT_BLOCKS_MOVEMENT);
}

/* A geometric mean, which a few huge triangles do not sway. A walk's rounding depends on it, so it
 * must not depend on how the objects are stored. */
static double typical_size(const sl_build *build) {
    const sl_world_data *world = build->world;
    const sl_description *description = &world->description;
    size_t total = 0;
    for (size_t i = 0; i < description->object_count; i++) {
        total +=
            is_walked_into(&description->objects[i]) ? description->objects[i].triangle_count : 0;
    }
    size_t stride = (total / SIZE_SAMPLES) | 1;
    int64_t count = (int64_t)build->door_triangles.count;
    int64_t exponents = 0;
    for (int64_t i = 0; i < count; i++) {
        exponents += size_exponent(&build->door_triangles.items[i]);
    }
    for (size_t i = 0, next = 0; i < description->object_count; i++) {
        const sl_object_info *object = &description->objects[i];
        size_t end = is_walked_into(object) ? object->triangle_count : 0;
        for (; next < end; next += stride, count++) {
            sl_triangle sample = sl_face_triangle(sl_object_face(world, (int32_t)i, (int32_t)next));
            exponents += size_exponent(&sample);
        }
        next -= end;
    }
    return count > 0 ? ldexp(1, (int)(exponents / count)) : 1;
}

sl_status sl_build_meshes(sl_build *build) {
    sl_world_data *world = build->world;
    sl_axis up = world->description.up;
    world->placed_doors =
        (sl_placed_mesh){&world->door_mesh, SL_PLACED_DOORS, .box_surface = SL_NONE, .up = up};
    world->typical_triangle_size = typical_size(build);
    uint32_t *layers = calloc(SL_MESH_TREES * world->mesh.triangle_count + 1, sizeof *layers);
    bool built = layers && build_static_trees(world, &build->team, layers) &&
                 build_door_mesh(build) && sl_build_unit_meshes(world);
    free(layers);
    return built ? SL_OK : SL_FAIL_MEMORY(build->error);
}
