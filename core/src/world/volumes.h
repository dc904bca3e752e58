/* A world's liquids and triggers. Each is the space that a mesh winds around. */
#ifndef SL_WORLD_VOLUMES_H
#define SL_WORLD_VOLUMES_H

#include "accel/bvh.h"

#include <sightline/volumes.h>

/* Masks of kinds. */
enum {
    SL_HARMFUL_LIQUIDS = 1 << SL_VOLUME_SLIME | 1 << SL_VOLUME_LAVA,
    SL_LIQUIDS = 1 << SL_VOLUME_WATER | SL_HARMFUL_LIQUIDS,
    SL_ALL_VOLUMES = SL_LIQUIDS | 1 << SL_VOLUME_TRIGGER,
};

typedef struct sl_volume_mesh {
    const sl_bvh_node *tree; /* Of its triangles, counted from its first. */
    bool is_flat;            /* It has no inside, and can only be touched. */
} sl_volume_mesh;

typedef struct sl_volumes {
    uint32_t kinds;          /* Of all of them together. */
    const sl_bvh_node *tree; /* Of their bounds. NULL if there are none. */
    const sl_volume_mesh *meshes;
    const sl_triangle *triangles;
    size_t triangle_count;
} sl_volumes;

#endif
