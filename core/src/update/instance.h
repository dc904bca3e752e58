/* What an instance holds, and how queries look at it. */
#ifndef SL_UPDATE_INSTANCE_H
#define SL_UPDATE_INSTANCE_H

#include "update/mover_set.h"
#include "world/world.h"

/* What a viewer saw when it last asked. Both lists are ascending. */
typedef struct sl_viewer {
    SL_ARRAY(int32_t) objects;
    SL_ARRAY(uint64_t) movers;
} sl_viewer;

/* Filled with zeros, nothing has changed. */
typedef struct sl_state {
    SL_ARRAY(int32_t) shut_doors;
    SL_ARRAY(uint8_t) locks; /* Empty, or a bit for each triangle of an FF7 field. */
    sl_mover_set crowd;

    /* A tree for each object that has served as a mesh. */
    sl_hash_table meshes_by_object;
    SL_ARRAY(sl_box_tree) meshes;
    size_t mesh_triangles;

    sl_hash_table viewers_by_id;
    SL_SLOTS(sl_viewer) viewers;
    size_t remembered; /* The room in all viewers' lists. */

    sl_changed_sets billboards;
} sl_state;

struct sl_instance {
    sl_world view; /* A shallow copy of the world, which points to the changes. */
    sl_world *world;
    sl_instance_limits limits;
    sl_state changes;
};

/* Whether the instance has moved or removed the object, so that the world's own indexes are wrong
 * about it. */
static inline bool sl_object_has_left(const sl_world *world, int32_t object) {
    return (world->description.objects[object].flags & SL_OBJECT_MOVABLE) && world->changes &&
           sl_mover_set_find(&world->changes->crowd, object, 0) != SL_NONE;
}

static inline bool sl_any_object_has_left(const sl_world *world) {
    return world->changes && world->changes->crowd.by_object.count > 0;
}

static inline bool sl_has_solid_movers(const sl_world *world) {
    return world->changes && world->changes->crowd.solids.leaf_count > 0;
}

/* Whether results need a column of ids. */
static inline bool sl_has_mover_ids(const sl_world *world) {
    return world->changes && world->changes->crowd.by_id.count > 0;
}

/* A movable object as it was loaded, or with SL_MOVER a new mover. It is not posed. */
sl_mover sl_mover_default(const sl_world *world, int32_t object, uint64_t id);

#endif
