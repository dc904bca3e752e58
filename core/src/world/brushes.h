/* The convex solids that fill objects, in world space. */
#ifndef SL_WORLD_BRUSHES_H
#define SL_WORLD_BRUSHES_H

#include "accel/bvh.h"

typedef struct sl_brush {
    const sl_plane *planes; /* Unit normals, pointing out. */
    uint32_t plane_count;
    int32_t object;
} sl_brush;

typedef struct sl_brush_set {
    const sl_brush *brushes;
    const sl_bvh_node *tree; /* NULL if there are none. */
} sl_brush_set;

#endif
