/* Segments, boxes and points against height fields. */
#ifndef SL_COLLIDE_HEIGHT_CAST_H
#define SL_COLLIDE_HEIGHT_CAST_H

#include "collide/floor.h"
#include "collide/tree_cast.h"

/* A segment, thickened by a box, against one height field. */
typedef struct sl_height_cast {
    const sl_placed_mesh *placed;
    sl_vec3 from, to, half_size;
    const float *fraction; /* NULL, or nothing beyond it matters. A visit may lower it. */
    sl_visitor *visit;
    void *data;
    sl_work *work;
} sl_height_cast;

/* Visits at least the faces that the shape comes within rounding of. Returns false if a visit did,
 * or if the work was stopped. */
typedef bool sl_height_cast_kernel(const sl_height_cast *cast);

enum {
    SL_CELL_RAY_STACK = SL_BVH_WIDTH * (SL_HEIGHT_LEVELS + 1),
    SL_HEIGHT_WAVE_LINES = 32,
};

/* The part of a shape that is within a field's bounds, with its traversal stack. */
typedef struct sl_cell_ray {
    float4 origin, direction, inverse, padding;
    const sl_placed_mesh *placed;
    const sl_height_tree *tree;
    double first, share; /* Of the whole segment. */
    float limit;         /* The share of the part past which nothing matters. */
    int32_t flip;        /* Makes lanes run from the farthest child to the nearest. */
    uint32_t depth;
    uint32_t stack[SL_CELL_RAY_STACK]; /* Squares' codes. */
} sl_cell_ray;

/* The working memory of one of the lines that go through the terrain together. */
typedef struct sl_height_line {
    size_t item;
    sl_cell_ray in_tile;
    sl_ray in_world;
    sl_bvh_cursor tiles;
} sl_height_line;

/* A batch of segments against all the terrain that a filter accepts. */
typedef struct sl_terrain_cast {
    const sl_context *context;
    const sl_filter *filter;
    sl_segments segments;
    const uint8_t *statuses;
    /* The nearest hits so far, which visits may lower. NULL to try only the clear segments. */
    const float *fractions;
    size_t *item;      /* Is set to the segment that a visit is for. */
    sl_visitor *visit; /* Returning false ends only that segment. */
    void *data;
} sl_terrain_cast;

typedef void sl_terrain_cast_kernel(const sl_terrain_cast *cast,
                                    sl_height_line lines[SL_HEIGHT_WAVE_LINES]);

/* For each valid point, replaces the floor for which the terrain has a better one. */
typedef void sl_terrain_pick_kernel(const sl_context *context, const sl_ground_rules *rules,
                                    const float *points, size_t count,
                                    const sl_floor_columns *best);

SL_DECLARE_KERNEL(sl_height_cast_kernel, sl_cast_heights);
SL_DECLARE_KERNEL(sl_terrain_cast_kernel, sl_cast_terrain);
SL_DECLARE_KERNEL(sl_terrain_pick_kernel, sl_pick_terrain);

#endif
