/* What a built world holds: the names behind the indices in results. */
#ifndef SIGHTLINE_DESCRIPTION_H
#define SIGHTLINE_DESCRIPTION_H

#include <sightline/billboards.h>
#include <sightline/clip.h>
#include <sightline/ff7.h>
#include <sightline/volumes.h>

enum {
    SL_LAYER_COUNT = 32
};

typedef enum sl_cluster_flag {
    SL_CLUSTER_PARENT_VISIBLE = 1 << 0,      /* Passes its view to its parent. */
    SL_CLUSTER_VISIBLE_FROM_PARENT = 1 << 1, /* Receives its parent's view. */
    SL_CLUSTER_PORCH = SL_CLUSTER_PARENT_VISIBLE | SL_CLUSTER_VISIBLE_FROM_PARENT,
} sl_cluster_flag;

typedef enum sl_portal_flag {
    SL_PORTAL_DOOR = 1 << 0, /* Can be shut. */
    /* Faces the side from which its vertices run anticlockwise. Without this, a portal faces the
     * side of whichever cluster a walk enters from the parent. */
    SL_PORTAL_KEEP_WINDING = 1 << 1,
} sl_portal_flag;

typedef enum sl_object_flag {
    SL_OBJECT_BLOCKS_SIGHT = 1 << 0,
    SL_OBJECT_BLOCKS_MOVEMENT = 1 << 1,
    SL_OBJECT_GROUND = 1 << 2,      /* Where it faces up. */
    SL_OBJECT_UNCLUSTERED = 1 << 3, /* Tested against the whole view, wherever the camera is. */
    SL_OBJECT_HIDDEN = 1 << 4,      /* Never reported as visible, and in no tfrag. */
    SL_OBJECT_MOVABLE = 1 << 5,     /* An instance can move or remove it. It is in no tfrag. */
    SL_OBJECT_TWO_SIDED = 1 << 6,   /* As ground, it faces up whatever its winding. */
    /* Blocks only the lines whose query names one of its layers, as weapon clip does. A mask with
     * more than half of its bits set, such as the default, leaves layers out and names none. */
    SL_OBJECT_BLOCKS_SIGHT_BY_LAYER = 1 << 7,
    /* For interest, what blocks sight is opaque unless it is translucent, as glass is. A box mover
     * is opaque only if it is flagged so. */
    SL_OBJECT_TRANSLUCENT = 1 << 8,
    SL_OBJECT_OPAQUE = 1 << 9, /* Whatever else it is. Smoke has this flag alone. */
    /* Snap and random points put a body on it only inside a cluster, and so not on its roof. */
    SL_OBJECT_INDOORS = 1 << 10,
    SL_OBJECT_SOLID = SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_BLOCKS_MOVEMENT | SL_OBJECT_GROUND,
    /* An object with none of these is a marker. */
    SL_OBJECT_PHYSICAL = SL_OBJECT_SOLID | SL_OBJECT_BLOCKS_SIGHT_BY_LAYER | SL_OBJECT_OPAQUE,
} sl_object_flag;

/* Names are never NULL. They are the scene's bytes, in whatever encoding it used. */

typedef struct sl_system_info {
    const char *name;
    int32_t parent; /* A system or SL_OUTDOORS. */
} sl_system_info;

typedef struct sl_cluster_info {
    const char *name;
    int32_t system;
    uint32_t flags; /* sl_cluster_flag */
    sl_box bounds;
} sl_cluster_info;

typedef struct sl_portal_info {
    const char *name;
    uint32_t flags;      /* sl_portal_flag */
    int32_t clusters[2]; /* SL_NONE on a side that leads nowhere. */
    sl_box bounds;
} sl_portal_info;

typedef struct sl_object_info {
    const char *name;
    int32_t system;
    uint32_t flags; /* sl_object_flag */
    uint32_t layers;
    sl_box bounds;
    /* Triangles are numbered through the objects, in order. This stops at UINT32_MAX, and results
     * give no number that is over INT32_MAX. */
    uint32_t first_triangle;
    uint32_t triangle_count;
    sl_optional_index ground_of; /* The system that it is tied to. */
} sl_object_info;

typedef struct sl_description {
    uint64_t hash; /* Of the content: equal scenes give equal hashes. Never 0. */
    sl_axis up;
    float tolerance;
    sl_box bounds; /* Of all objects and clusters; zeros when there are none. */
    size_t triangle_count;
    size_t ground_triangle_count;
    size_t tfrag_count;

    const sl_system_info *systems;
    size_t system_count;
    const sl_cluster_info *clusters;
    size_t cluster_count;
    const sl_portal_info *portals;
    size_t portal_count;
    const sl_object_info *objects;
    size_t object_count;
    const char *const *surface_names;
    size_t surface_count;
    const sl_tfrag_block_info *tfrag_blocks; /* None if the tfrags were cut from its triangles. */
    size_t tfrag_block_count;
    const sl_billboard_set_info *billboard_sets;
    size_t billboard_set_count;
    const char *layer_names[SL_LAYER_COUNT]; /* By bit; empty where unnamed. */

    const char *const *warnings; /* Things that load but are probably mistakes. */
    size_t warning_count;

    sl_ff7_kind ff7; /* Whose rules ground and walk follow. */

    const sl_volume_info *volumes;
    size_t volume_count;
    sl_key_table object_keys;
    sl_key_table volume_keys;

    float step; /* For walkers and characters that are given none. */
} sl_description;

#endif
