/* A mesh's opaque triangles as a connected surface: welded, with T-junctions closed, and with
 * coplanar neighbours merged into polygons. */
#ifndef SL_WORLD_OCCLUDER_MESH_H
#define SL_WORLD_OCCLUDER_MESH_H

#include "math/box.h"
#include "pool.h"

#include <sightline/description.h>

enum {
    /* A proof's slack counts a step up or down as this many level ones. Most proofs are limited
     * by a floor or a ceiling, and most movement is level, so proofs then last longer. */
    SL_CLIMB_WEIGHT = 4,
    SL_EDGE_PADDING = 16, /* Words after the last row, so that whole vectors can be read. */
};

/* A polygon's edges are stored as these rows, each as long as its count of edges. */
enum {
    SL_EDGE_FROM,                  /* x, y and z. */
    SL_EDGE_TO = SL_EDGE_FROM + 3, /* x, y and z. */
    /* As 32-bit words: the polygon that has the same edge, or SL_NONE. The relation is mutual. */
    SL_EDGE_NEIGHBOR = SL_EDGE_TO + 3,
    SL_EDGE_ROWS,
};

typedef enum sl_occluder_kind {
    SL_OCCLUDER_FIXED,   /* No instance can change it. */
    SL_OCCLUDER_MOVABLE, /* Its owner is an object. */
    SL_OCCLUDER_DOOR,    /* Its owner is a portal. */
} sl_occluder_kind;

/* It may be concave, have holes, and be gently curved. Its edges have no order or direction. */
typedef struct sl_occluder_polygon {
    float center[3], half_size[3]; /* Of its bounds. */
    float normal[3];
    float offset;        /* Its plane is normal . (point - center) = offset. */
    float thickness;     /* No vertex is farther from that plane. */
    float height_weight; /* Turns a height over that plane into slack. */
    uint32_t first_edge;
    uint32_t edge_count;
    uint32_t layers;
    sl_occluder_kind kind;
    int32_t owner;
} sl_occluder_polygon;

typedef struct sl_occluder_mesh {
    sl_pool pool;
    const sl_occluder_polygon *polygons;
    size_t polygon_count;
    const float *edges;
    /* By triangle, or SL_NONE. In the static mesh, the doors' triangles follow its own, and then
     * those of the fixed meshes that are welded to it. */
    const int32_t *polygon_of;
    float widest_seam; /* That was closed. No edge has moved by more. */
} sl_occluder_mesh;

static inline float sl_height_weight(const float normal[3], sl_axis up) {
    float rise = normal[up == SL_AXIS_Y ? 1 : 2];
    return 1 / sqrtf(1 + 0x1p-18F - rise * rise * (1 - 1.0F / (SL_CLIMB_WEIGHT * SL_CLIMB_WEIGHT)));
}

static inline bool sl_flags_are_opaque(uint32_t flags) {
    return (flags & SL_OBJECT_OPAQUE) ||
           (flags & (SL_OBJECT_BLOCKS_SIGHT | SL_OBJECT_TRANSLUCENT)) == SL_OBJECT_BLOCKS_SIGHT;
}

#endif
