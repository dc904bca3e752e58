/* Ground.
 *
 * The candidates are the ground triangles over or under a point that face up, edges and corners
 * included, and that pass the limits. `above` and `below` allow 4 float steps of rounding. Of
 * equal heights, the first triangle in the scene wins. */
#ifndef SIGHTLINE_GROUND_H
#define SIGHTLINE_GROUND_H

#include <sightline/base.h>

typedef enum sl_ground_pick {
    SL_PICK_HIGHEST = 0,
    SL_PICK_NEAREST = 1,
    SL_PICK_LOWEST = 2,
    SL_PICK_ALL = 3,
} sl_ground_pick;

typedef enum sl_ground_status {
    SL_GROUND_FOUND = 0,
    SL_GROUND_NONE = 1,
    SL_GROUND_INVALID = 2, /* A coordinate is NaN, infinite or beyond SL_MAX_COORDINATE. */
} sl_ground_status;

typedef struct sl_ground_query {
    const float *points;
    size_t count;
    sl_ground_pick pick;
    sl_optional_float above; /* Not negative. Default 0 for highest, unlimited for the others. */
    sl_optional_float below; /* Not negative. Default unlimited. */
    sl_optional_float max_slope_degrees; /* 0 to 90. Default unlimited. */
    sl_optional_mask layers;             /* Default all. */
    const int32_t *surfaces;             /* The surfaces that count. None listed: all do. */
    size_t surface_count;
    bool normals; /* Also give normals. */
    bool ids;     /* Also give objects, triangles and surfaces. */
} sl_ground_query;

typedef struct sl_ground_result {
    size_t count;
    const uint8_t *statuses; /* sl_ground_status, one for each point. */

    /* For SL_PICK_ALL: point i has the floors from first_floors[i] up to first_floors[i + 1],
     * highest first. Otherwise NULL: point i has floor i, which is NaN, three zeros and SL_NONE
     * unless it was found. */
    const uint32_t *first_floors;
    size_t floor_count;
    const float *heights;
    const float *normals; /* Unit triples. */
    const int32_t *objects;
    const int32_t *triangles;
    const int32_t *surfaces;
    const uint64_t *movers; /* With ids, as in sl_sight_result. */
} sl_ground_result;

#endif
