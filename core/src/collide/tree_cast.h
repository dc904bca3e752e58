/* Batches of segments against one tree of a flattened mesh. */
#ifndef SL_COLLIDE_TREE_CAST_H
#define SL_COLLIDE_TREE_CAST_H

#include "collide/segment.h"
#include "math/kernel.h"
#include "world/occluder_cache.h"

enum {
    SL_WAVE_LINES = 96,
    SL_WAVE_DEPTH = SL_BVH_MAX_DEPTH + 2, /* With an entry under the root's and one over the top. */
    /* The nearest box is sought among this many at the top of a traversal stack. */
    SL_STACK_WINDOW = 8,
    /* A higher stack gives only its top, so that the tree's depth bounds its size. */
    SL_STACK_CROWDED = 64,
    SL_STACK_SIZE = SL_STACK_CROWDED + (SL_BVH_MAX_DEPTH + 3) * SL_BVH_WIDTH,
};

typedef struct sl_tree_cast {
    sl_segments segments;
    const sl_placed_mesh *placed;
    const sl_triangle_tree *tree;
    uint32_t layers;
    /* NULL for always, or says whether a triangle that a segment meets may block it. */
    bool (*accepts)(const void *data, size_t item, uint32_t triangle);
    /* NULL for never, or says whether an end that rests on a triangle is on ground. */
    bool (*is_on_ground)(const void *data, uint32_t triangle, const float end[3]);
    const void *data;
    sl_work *work;
} sl_tree_cast;

/* The sizes that scale the margins of the test against triangles. */
typedef struct sl_ray_extent {
    float length;         /* The direction's largest coordinate. */
    float reach;          /* That, and much more for any padding. */
    float rounding_share; /* Of the margins that an end which rests on a triangle needs, or less. */
} sl_ray_extent;

/* A segment, prepared for the tests against boxes and triangles. */
typedef struct sl_ray {
    float origin[4];
    float target[3];
    uint32_t index;
    float direction[4];
    float inverse[4];
    float entry_offset[4]; /* A box's entry is at plane * inverse + entry_offset. */
    float exit_offset[4];
    uint32_t entry_rows[4]; /* Byte offsets in a node. */
    sl_ray_extent extent;
    float limit; /* The fraction past which nothing matters. */
} sl_ray;

typedef struct sl_verdicts {
    uint32_t possible; /* A bit for each of a leaf's triangles that may block. */
    uint32_t certain;
} sl_verdicts;

typedef struct sl_leaf_visit {
    const sl_ray *ray;
    const sl_triangle_leaf *leaf;
} sl_leaf_visit;

typedef struct sl_wave_frame {
    const uint32_t *children;
    uint32_t untried;
} sl_wave_frame;

/* The working memory of the rays that traverse the tree together. */
typedef struct sl_wave {
    sl_ray rays[SL_WAVE_LINES];
    /* For any hit, each ray's traversal stack has nodes with untried children. */
    sl_wave_frame frames[SL_WAVE_DEPTH * SL_WAVE_LINES];
    /* For the nearest hit, it has single boxes, each ranked by where the ray enters it. */
    uint32_t boxes[SL_WAVE_LINES * SL_STACK_SIZE];
    float limits[SL_WAVE_LINES]; /* The rays', side by side. */
    uint16_t ranks[SL_WAVE_LINES * SL_STACK_SIZE];
} sl_wave;

/* Turns SL_SIGHT_CLEAR into SL_SIGHT_BLOCKED or SL_SIGHT_INVALID where that is so. */
typedef void sl_any_hit_kernel(const sl_tree_cast *cast, sl_wave *wave, uint8_t *statuses);

/* For segments that are not invalid, replaces each hit for which this tree has a better one. */
typedef void sl_nearest_hit_kernel(const sl_tree_cast *cast, sl_wave *wave,
                                   const sl_hit_columns *best);

/* Makes each status SL_SIGHT_BLOCKED that the cache proves so. All must start as SL_SIGHT_CLEAR. */
typedef void sl_occluder_kernel(const sl_occluder_cache *cache, const sl_tree_cast *cast,
                                uint8_t *statuses);

/* For up to SL_WAVE_LINES visits to the leaves of a tree that has no planes. */
typedef void sl_corners_kernel(const sl_triangle *triangles, const sl_leaf_visit *visits,
                               size_t count, uint32_t layers, sl_verdicts *found);

SL_DECLARE_KERNEL(sl_corners_kernel, sl_cross_corners);
SL_DECLARE_KERNEL(sl_any_hit_kernel, sl_any_hit);
SL_DECLARE_KERNEL(sl_nearest_hit_kernel, sl_nearest_hit);
SL_DECLARE_KERNEL(sl_occluder_kernel, sl_cast_occluders);

#endif
