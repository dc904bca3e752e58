/* What an instance has changed about its world. One filled with zeros has no changes. */
#ifndef SL_INSTANCE_STATE_H
#define SL_INSTANCE_STATE_H

#include "accel/dynamic_tree.h"
#include "base/hash_table.h"
#include "world/mesh.h"
#include "world/riders.h"

enum {
    /* Enough for a character that is moved a quarter as often as others. */
    SL_PAST_POSES = 4
};

/* Where a mover was while characters were moved. */
typedef struct sl_past_pose {
    sl_pose pose;
    uint64_t left_at; /* The number of the update that changed it, from 1. */
} sl_past_pose;

/* A mover, or a movable object that the instance has changed. */
typedef struct sl_mover {
    sl_placed_mesh placed; /* First, so that a pointer to it is one to this struct. */
    bool present;          /* False in a free slot, and for a movable object that was removed. */

    /* As the caller gave them. */
    float position[3];
    float rotation[4];
    float scale[3];
    int32_t mesh_object;
    int32_t stated_system;
    float velocity[3];
    int32_t team;

    /* For the characters that it carries and pushes. */
    uint32_t added;                   /* The set's count of additions, when it was last added. */
    sl_past_pose past[SL_PAST_POSES]; /* The latest first. Kept only while it collides. */
} sl_mover;

/* For the placed mesh of a mover, or of an object that has moved. */
static inline const sl_mover *sl_mover_of(const sl_placed_mesh *placed) {
    return (const sl_mover *)placed;
}

static inline sl_mover_name sl_mover_name_of(const sl_mover *mover) {
    return (sl_mover_name){mover->placed.object, mover->added, mover->placed.id};
}

static inline bool sl_mover_collides(const sl_mover *mover) {
    return mover->present &&
           (mover->placed.flags & SL_OBJECT_PHYSICAL & ~(uint32_t)SL_OBJECT_OPAQUE);
}

/* The earliest pose that it is known to have left since then, or NULL. */
static inline const sl_pose *sl_mover_pose_at(const sl_mover *mover, sl_moment moment) {
    const sl_pose *pose = NULL;
    for (int i = 0; i < SL_PAST_POSES && mover->past[i].left_at > moment.updates; i++) {
        pose = &mover->past[i].pose;
    }
    return pose;
}

static inline sl_pose sl_mover_pose(const sl_mover *mover) {
    sl_pose pose;
    memcpy(pose.position, mover->position, sizeof pose.position);
    memcpy(pose.rotation, mover->rotation, sizeof pose.rotation);
    memcpy(pose.scale, mover->scale, sizeof pose.scale);
    return pose;
}

typedef struct sl_mover_set {
    SL_SLOTS(sl_mover) slots;
    sl_hash_table by_id;
    sl_hash_table by_object;
    sl_dynamic_tree tree; /* Of the slots whose movers block anything, or are ground. */
    sl_dynamic_tree opaque_tree;
    uint32_t additions;
    sl_moment now, before; /* After and before the last update. */
    uint64_t last_move;    /* As of the last update: the count of updates at the last move. */
    sl_riders *riders;     /* NULL until something can carry or push. */
    atomic_size_t occluder_bytes; /* Of the instance's own meshes. A query may add to it. */
} sl_mover_set;

typedef struct sl_state {
    SL_ARRAY(int32_t) shut_doors;
    SL_ARRAY(uint8_t) locks; /* Empty, or a bit for each triangle of an FF7 field. */
    sl_mover_set movers;
    struct sl_cluster_links *cluster_links; /* NULL until a mover is added. */
    struct sl_changed_sets *billboards;     /* NULL until a set is changed. */
} sl_state;

/* The slot of a movable object, or with SL_MOVER of the id. SL_NONE if it has none. */
static inline int32_t sl_mover_set_find(const sl_mover_set *movers, int32_t object, uint64_t id) {
    return object == SL_MOVER ? sl_hash_table_get(&movers->by_id, id)
                              : sl_hash_table_get(&movers->by_object, (uint32_t)object);
}

static inline const sl_mover *sl_state_mover(const sl_state *state, int32_t slot) {
    return &state->movers.slots.all.items[slot];
}

/* Takes one of the mover set's two trees. */
static inline sl_placed_tree sl_mover_tree(const sl_state *state, const sl_dynamic_tree *tree) {
    return (sl_placed_tree){sl_dynamic_tree_root(tree), state->movers.slots.all.items,
                            sizeof(sl_mover)};
}

/* Whether the instance has moved or removed the object, so that the static mesh and the world's
 * cluster lists are wrong about it. */
static inline bool sl_object_has_moved(const sl_state *state, const sl_object_info *info,
                                       int32_t object) {
    return (info->flags & SL_OBJECT_MOVABLE) &&
           sl_mover_set_find(&state->movers, object, 0) != SL_NONE;
}

static inline bool sl_any_object_has_moved(const sl_state *state) {
    return state->movers.by_object.count > 0;
}

static inline bool sl_has_colliding_movers(const sl_state *state) {
    return state->movers.tree.count > 0;
}

/* Whether results need a column of ids. */
static inline bool sl_has_mover_ids(const sl_state *state) {
    return state->movers.by_id.count > 0;
}

/* A movable object as it was loaded, or with SL_MOVER a new mover. It has no mesh or pose yet. */
sl_mover sl_mover_default(const sl_description *world, int32_t object, uint64_t id);

/* Over the longest look-ahead, it must keep a region far within the range of floats. */
static inline bool sl_velocity_is_valid(const float velocity[3]) {
    return sl_point_size(velocity) <= SL_MAX_COORDINATE / 64 && sl_point_is_valid(velocity);
}

#endif
