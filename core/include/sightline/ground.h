/* Ground.
 *
 * The candidates are the ground triangles over or under a point that face up, edges and corners
 * included, and that pass the limits. `above` and `below` allow 4 float steps of rounding. Of
 * equal heights, the first triangle in the scene wins. */
#ifndef SIGHTLINE_GROUND_H
#define SIGHTLINE_GROUND_H

#include <sightline/ff7.h>
#include <sightline/volumes.h>

typedef enum sl_ground_pick {
    /* Without `above`: the lowest floor from the point up to the world's tolerance over it, and
     * else the highest under it. So a floor that is fed back gives itself. */
    SL_PICK_HIGHEST = 0,
    SL_PICK_NEAREST = 1,
    SL_PICK_LOWEST = 2,
    SL_PICK_ALL = 3,
} sl_ground_pick;

typedef enum sl_ground_status {
    SL_GROUND_FOUND = 0,
    SL_GROUND_NONE = 1,
    SL_GROUND_INVALID = 2, /* A coordinate is NaN, infinite or beyond SL_MAX_COORDINATE. */
    /* There is ground, and its floor is given, but a walker cannot stand there: an outer probe
     * failed, or FF7's rules forbid the triangle. */
    SL_GROUND_BLOCKED = 3,
} sl_ground_status;

enum {
    /* The centre, then less and more x, then less and more of the other level axis. */
    SL_PROBE_COUNT = 5,
    /* A walker's memory of the last six triangles that it stood on. The words are opaque, and good
     * for any world with the same hash. All zeros is an empty memory. */
    SL_MEMORY_WORDS = 8,
};

typedef struct sl_ground_query {
    const float *points;
    size_t count;
    sl_ground_pick pick;
    sl_optional_float above; /* Not negative. Default unlimited, but see SL_PICK_HIGHEST. */
    sl_optional_float below; /* Not negative. Default unlimited. */
    sl_optional_float max_slope_degrees; /* 0 to 90. Default unlimited. */
    sl_optional_mask layers;             /* Default all. */
    const int32_t *surfaces;             /* The surfaces that count. None listed: all do. */
    size_t surface_count;
    bool normals; /* Also give normals. */
    bool ids;     /* Also give objects, triangles and surfaces. */

    /* Neither probes nor memories go with SL_PICK_ALL. */
    float probe_radius; /* If not 0, a point is found only if the four this far around it are. */
    bool remember;      /* Also give memories. Sending some implies it. */
    /* NULL, or SL_MEMORY_WORDS for each point, from an earlier ground or walk result. Their
     * triangles are tried first, within `above` and `below` only where those are set. */
    const uint32_t *memories;
    sl_ff7_options ff7;
    bool liquids; /* Also give the liquid over each floor. */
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

    const uint8_t *probe_statuses; /* With a probe radius, SL_PROBE_COUNT for each point. */
    const float *probe_heights;
    const uint32_t *memories; /* SL_MEMORY_WORDS for each point. */
    const uint8_t *stale;     /* With memories: 1 where the one sent was ignored, and else 0. */
    /* With ids on an FF7 world map, each floor's terrain word, as in sl_ff7_scene; else NULL. */
    const uint32_t *terrains;

    /* With liquids, for each floor. Where it is dry: SL_VOLUME_NONE, SL_NONE and NaN. */
    const uint8_t *liquids; /* sl_volume_kind */
    const int32_t *liquid_volumes;
    const float *liquid_heights; /* Of the surface. */

    const int32_t *object_triangles; /* With ids, as in sl_sight_result. */
} sl_ground_result;

#endif
