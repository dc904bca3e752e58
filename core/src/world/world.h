/* A built world, as plain data. Everything that it points to lives in its pool. */
#ifndef SL_WORLD_WORLD_H
#define SL_WORLD_WORLD_H

#include "world/brushes.h"
#include "world/graph.h"
#include "world/mesh.h"
#include "world/terrain.h"
#include "world/volumes.h"

#include <sightline/sightline.h>

#define SL_KNOWN_OBJECT_FLAGS ((uint32_t)SL_OBJECT_INDOORS * 2 - 1)

typedef struct sl_door_name {
    const char *name;
    int32_t portal;
} sl_door_name;

/* Where an object's triangles are. */
typedef struct sl_object_storage {
    int64_t first_triangle; /* The number of its first. */
    int32_t first_static;   /* Where they begin in the static mesh, if they are there. */
    int32_t fixed;          /* Otherwise its place among the fixed meshes. SL_NONE if they are. */
} sl_object_storage;

/* All that a ray needs to enter a fixed mesh, in one cache line. A point in the mesh's space is the
 * columns times its offset from the origin. */
typedef struct sl_mesh_entry {
    _Alignas(64) float columns[3][3];
    float origin[3];
    float slope;   /* No coordinate there is more than this times the offset's largest. */
    float padding; /* For rounding, in that space, besides the offset's own. NaN with no inverse. */
    uint32_t mesh : 22; /* Among the shared meshes. */
    uint32_t flags : 10;
    uint32_t layers;
} sl_mesh_entry;

_Static_assert(SL_MAX_OBJECTS <= 1 << 22 && SL_OBJECT_PHYSICAL < 1 << 10, "an entry has room");

/* The objects that are not flattened, in order. */
typedef struct sl_fixed_meshes {
    sl_placed_mesh *meshes;
    const sl_mesh_entry *entries; /* One for each. */
    size_t count;
    const sl_bvh_node *tree; /* Of the shared ones that are no markers, or NULL. */
    uint32_t flags;          /* Of all together. */
} sl_fixed_meshes;

/* The fixed meshes whose occluders are part of the static mesh's. */
typedef struct sl_welded {
    int32_t *firsts; /* By fixed mesh: SL_NONE, or where its triangles begin there. */
    size_t triangle_count;
} sl_welded;

typedef struct sl_world_data {
    sl_pool pool;
    sl_description description;

    sl_object_storage *storage; /* By object. */
    /* The static mesh. Without fixed meshes, its triangles have the public numbers. */
    sl_collision_mesh mesh;
    sl_collision_mesh *shared_meshes;
    size_t shared_mesh_count;
    sl_fixed_meshes fixed;
    sl_terrain terrain;
    sl_collision_mesh door_mesh;
    sl_collision_mesh unit_cube;   /* Every box mover's mesh. */
    sl_collision_mesh unit_sphere; /* It fills the unit cube. */
    sl_placed_mesh placed_static;
    sl_placed_mesh placed_doors;
    uint32_t other_tree_flags; /* Of all the objects in the static mesh's SL_OTHER_TREE. */
    const struct sl_occluder_cache *occluders; /* NULL if none is worth trying. */
    double typical_triangle_size;              /* Of those that a walker can meet. */
    bool has_tied_ground;
    bool has_indoor_ground;
    bool has_movable_objects;

    sl_brush_set brushes;
    sl_graph graph;
    sl_door_name *door_names; /* Sorted. */
    size_t door_count;

    sl_volumes volumes;

    atomic_bool is_welding;     /* Claimed while the meshes' occluders are made. */
    bool occluders_are_planned; /* The next two are known. */
    sl_welded welded;
    size_t occluder_peak_bytes;

    sl_memory_budget budget;
    atomic_size_t grown_bytes; /* Of the occluders and tfrags, which have pools of their own. */

    /* The games' own data. */
    _Atomic(struct sl_tfrags *) tfrags;
    atomic_bool is_cutting; /* Claimed while the tfrags are cut. */
    struct sl_billboard_sets *billboards;
    const struct sl_ff7 *ff7; /* NULL in other worlds. */
} sl_world_data;

/* These two go around whatever a world makes on first use. */

static inline sl_status sl_reserve_growth(const sl_world_data *world, const char *what,
                                          size_t bytes, sl_error *error) {
    const sl_memory_budget *budget = &world->budget;
    return budget->reserve ? budget->reserve(budget->context, what, bytes, error) : SL_OK;
}

static inline void sl_settle_growth(sl_world_data *world, size_t reserved_bytes,
                                    size_t kept_bytes) {
    world->grown_bytes += kept_bytes;
    if (world->budget.settle) {
        world->budget.settle(world->budget.context, reserved_bytes, kept_bytes);
    }
}

static inline sl_placed_tree sl_fixed_tree(const sl_world_data *world) {
    return (sl_placed_tree){world->fixed.tree, world->fixed.meshes, sizeof *world->fixed.meshes};
}

static inline sl_placed_tree sl_terrain_tree(const sl_world_data *world) {
    return (sl_placed_tree){world->terrain.tree, world->fixed.meshes, sizeof *world->fixed.meshes};
}

static inline sl_face sl_static_face(const sl_world_data *world, int32_t triangle) {
    return (sl_face){&world->placed_static, triangle};
}

#endif
