/* Different occluders may block different parts of a shaft. The parts are the shafts between
 * pieces of the two regions. They are flooded together, one in each lane, so that a polygon is
 * tested only once. */
#ifndef SL_QUERIES_INTEREST_PARTS_H
#define SL_QUERIES_INTEREST_PARTS_H

#include "queries/interest/patches.h"

enum {
    SL_PART_HALVINGS = 4,
    SL_ALL_PARTS = (1 << SL_SHAFT_LANES) - 1,
    /* Past these, a flood fails for the parts that need more. */
    SL_PARTS_MAX_POLYGONS = 48,
    SL_PARTS_MAX_EDGES = 256,
    SL_MAX_SEEDS = 4,
};

/* Polygons of the static mesh whose floods blocked some parts. */
typedef struct sl_seeds {
    int32_t polygons[SL_MAX_SEEDS];
    uint8_t count;
} sl_seeds;

/* An edge that touches some part, and leads to another polygon. */
typedef struct sl_near_edge {
    float clearances[SL_SHAFT_LANES];
    int32_t neighbor;
    int32_t tested_neighbor; /* Its place among the tested polygons, or SL_NONE if not known. */
    uint32_t touched;        /* A bit for each part. */
} sl_near_edge;

typedef struct sl_tested_polygon {
    float limits[SL_SHAFT_LANES]; /* On each part's slack, from all but its near edges. */
    uint32_t first_edge, end_edge;
    bool is_fixed;
    /* A bit for each part: */
    uint32_t usable;  /* Its limit is positive. */
    uint32_t crossed; /* Its central line crosses the polygon. */
    uint32_t flooded; /* Some flood has taken the polygon. */
    uint32_t members; /* The present one has. */
    uint32_t spread;  /* And it has gone on from there. */
} sl_tested_polygon;

typedef struct sl_parts {
    sl_shafts shafts;
    const sl_shafts *whole; /* In one lane, a shaft that holds them all. */
    size_t whole_lane;
    /* A point's heights above its central line and a part's differ by at most `height_shift`, and
     * `height_tilt` for each unit from its origin along each axis. */
    float height_shift, height_tilt[3];
    float slacks[SL_SHAFT_LANES]; /* The best so far. */
    uint32_t blocked;             /* A bit for each that is positive. */
    bool lasts;
    sl_seeds seeds;
    sl_patches patches;
    size_t polygon_count, edge_count;
    int32_t polygon_ids[SL_PARTS_MAX_POLYGONS];
    sl_tested_polygon polygons[SL_PARTS_MAX_POLYGONS];
    sl_near_edge edges[SL_PARTS_MAX_EDGES];
} sl_parts;

/* Floods from a polygon of the static mesh or a patch, and then from those that this reaches. */
typedef void sl_parts_kernel(const sl_occluder_filter *filter, sl_parts *parts, int32_t polygon);

SL_DECLARE_KERNEL(sl_parts_kernel, sl_flood_parts);

#endif
