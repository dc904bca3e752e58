/* A built world, as plain data. Everything that it points to lives in its pool. */
#ifndef SL_WORLD_WORLD_H
#define SL_WORLD_WORLD_H

#include "world/graph.h"
#include "world/mesh.h"
#include "world/volumes.h"

#include <sightline/sightline.h>

#define SL_KNOWN_OBJECT_FLAGS ((uint32_t)SL_OBJECT_OPAQUE * 2 - 1)

typedef struct sl_door_name {
    const char *name;
    int32_t portal;
} sl_door_name;

typedef struct sl_world_data {
    sl_pool pool;
    sl_description description;

    sl_collision_mesh mesh; /* The static mesh, whose triangles have the public numbers. */
    sl_collision_mesh door_mesh;
    sl_collision_mesh unit_cube;   /* Every box mover's mesh. */
    sl_collision_mesh unit_sphere; /* It fills the unit cube. */
    sl_placed_mesh placed_static;
    sl_placed_mesh placed_doors;
    uint32_t other_tree_flags; /* Of all the objects in the static mesh's SL_OTHER_TREE. */
    const struct sl_occluder_cache *occluders; /* NULL if none is worth trying. */
    double typical_triangle_size;              /* Of those that a walker can meet. */
    bool has_tied_ground;

    sl_graph graph;
    sl_door_name *door_names; /* Sorted. */
    size_t door_count;

    sl_volumes volumes;

    /* The games' own data. */
    struct sl_tfrags *tfrags;
    struct sl_billboard_sets *billboards;
    const struct sl_ff7 *ff7; /* NULL in other worlds. */
} sl_world_data;

static inline sl_face sl_static_face(const sl_world_data *world, int32_t triangle) {
    return (sl_face){&world->placed_static, triangle};
}

#endif
