/* One moving object: a mover, or a movable object that an instance has changed. */
#ifndef SL_WORLD_MOVER_H
#define SL_WORLD_MOVER_H

#include "accel/box_tree.h"
#include "math/placement.h"

/* What the caller has said about it. */
typedef struct sl_mover_state {
    float position[3];
    float rotation[4];
    float scale[3];
    sl_box box;
    int32_t mesh;
    uint32_t flags;
    uint32_t layers;
    int32_t surface;
    int32_t system;
} sl_mover_state;

typedef struct sl_mover {
    sl_box bounds;
    int32_t object; /* SL_MOVER for a mover. */
    bool present;   /* False in a free slot, and for a movable object that was removed. */
    bool mirrored;
    uint64_t id;
    sl_mover_state state;

    sl_placement placement;
    sl_box_tree mesh_tree; /* Of its mesh's triangles, as loaded. Empty for a box. */
    int32_t system;
    int32_t leaf;       /* In the crowd's tree, or SL_NONE. */
    int32_t first_home; /* Or SL_NONE. */
} sl_mover;

/* Sets the placement and bounds from the state. False if they are invalid. */
bool sl_mover_pose(sl_mover *mover);

/* Holds whatever lies in the box, once that is placed and rounded. */
sl_box sl_mover_place_box(const sl_mover *mover, const sl_box *box);

sl_triangle sl_mover_place_triangle(const sl_mover *mover, const sl_triangle *triangle);

enum {
    SL_BOX_TRIANGLES = 12
};

/* Placed, with their fronts outward. */
void sl_mover_box_triangles(const sl_mover *mover, sl_triangle triangles[SL_BOX_TRIANGLES]);

/* The order that settles ties: objects by index, then movers by id. */
static inline bool sl_mover_precedes(const sl_mover *a, const sl_mover *b) {
    return a->object != b->object ? (uint32_t)a->object < (uint32_t)b->object : a->id < b->id;
}

#endif
