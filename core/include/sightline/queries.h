/* Queries and their results, common to the library and the client.
 *
 * A query filled with zeros has every default. Points are x, y, z triples in the world's own axes
 * and units. A result column that was not asked for is NULL. Later versions add fields at the end
 * of these structs, so initialise them by field name. */
#ifndef SIGHTLINE_QUERIES_H
#define SIGHTLINE_QUERIES_H

#include <sightline/camera.h>

/* Doors to treat as shut for one query. A name shuts every door that has it. An unknown name or
 * index is SL_NOT_FOUND, and a portal that is no door is SL_INVALID. */
typedef struct sl_doors {
    const int32_t *portals;
    size_t portal_count;
    const char *const *names;
    size_t name_count;
} sl_doors;

/* Sight.
 *
 * A line is blocked when it crosses a triangle or a shut door from either side, edges and corners
 * included. A triangle does not block when an end lies on its plane: within 4 float steps, at the
 * size of the largest coordinate of that end and the triangle. */

typedef enum sl_sight_form {
    SL_SIGHT_PAIRS = 0,       /* From origin i to target i. */
    SL_SIGHT_ONE_TO_MANY = 1, /* From a single origin to each target. */
    SL_SIGHT_ALL_PAIRS = 2,   /* Between every two origins. There are no targets and no hits. */
} sl_sight_form;

typedef enum sl_sight_status {
    SL_SIGHT_CLEAR = 0,
    SL_SIGHT_BLOCKED = 1,
    SL_SIGHT_INVALID = 2, /* A coordinate is NaN, infinite or beyond SL_MAX_COORDINATE. */
} sl_sight_status;

typedef struct sl_sight_query {
    sl_sight_form form;
    const float *origins;
    const float *targets;
    size_t count;            /* Lines; for all pairs, points. */
    sl_optional_mask layers; /* An object counts if it has any of them. Default all. */
    bool hits;               /* Also find each line's nearest hit. */
    sl_doors shut;
} sl_sight_query;

typedef struct sl_sight_result {
    size_t count;
    const uint8_t *statuses; /* sl_sight_status. For all pairs, clear or invalid for each point. */

    /* With hits. Where nothing was hit: NaN, three zeros and SL_NONE. */
    const float *fractions; /* 0 at the origin, 1 at the target. */
    const float *normals;   /* Unit triples, turned toward the origin. */
    const int32_t *objects;
    const int32_t *triangles;
    const int32_t *surfaces;
    const int32_t *doors; /* The portal, where the hit is on a shut door and so on no object. */

    /* For all pairs: i sees j when bit j % 8 of matrix[i * row_bytes + j / 8] is set. */
    const uint8_t *matrix;
    size_t row_bytes; /* (count + 7) / 8 */
} sl_sight_result;

/* Ground.
 *
 * The candidates are the ground triangles over or under a point that face up, edges and corners
 * included, and that pass the limits. `above` and `below` allow 4 float steps of rounding. Of
 * equal heights, the first triangle in the scene wins. */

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
} sl_ground_result;

/* Visibility through clusters and portals. Triangles hide nothing here. */

typedef struct sl_visible_query {
    sl_camera camera;
    sl_optional_index system; /* Where to start, or SL_OUTDOORS. Default: the innermost system. */
    sl_optional_mask layers;  /* Default all. */
    sl_doors shut;
} sl_visible_query;

/* Each list is ascending and has no repeats. Lists of clusters may begin with SL_OUTDOORS. */
typedef struct sl_visible_result {
    const int32_t *objects;
    size_t object_count;
    const int32_t *clusters;
    size_t cluster_count;
    const int32_t *start_clusters;
    size_t start_cluster_count;
    bool widened; /* Views were merged, so the lists may hold extras. They never lack anything. */
} sl_visible_result;

/* Clip: which tfrags are drawn, and which of those need clipping. */

/* The numbers are those of Ratchet & Clank's renderer. */
typedef enum sl_draw_mode {
    SL_MODE_CLIPPED = 0x02, /* LOD 0. A corner is past the guard band, or the near or far plane. */
    SL_MODE_LOD2 = 0x06,
    SL_MODE_LOD1_COLLAPSING = 0x08,
    SL_MODE_LOD1_MORPHING = 0x0A,
    SL_MODE_LOD0_COLLAPSING = 0x0E,
    SL_MODE_LOD0_MORPHING = 0x10,
    SL_MODE_LOD0 = 0x14,
} sl_draw_mode;

typedef struct sl_clip_query {
    sl_camera camera;
    sl_optional_float draw_distance; /* A depth. Default unlimited. */
    sl_optional_float guard_band;    /* In view widths, at least 1. Default 4. */
    sl_optional_float lod_base; /* LODs change at 2, 4 and 6 times this depth. Default: never. */
} sl_clip_query;

/* The tfrags that are not culled, ascending. */
typedef struct sl_clip_result {
    size_t count;
    const int32_t *tfrags;
    const uint8_t *modes; /* sl_draw_mode */
    const uint8_t *lods;  /* 0, the finest, to 2. */
} sl_clip_result;

/* The contents of a run of tfrags. */

typedef struct sl_tfrags_query {
    size_t first;
    size_t count;  /* 0, or more than remain: all that remain. */
    bool vertices; /* Also give the triangles' vertices. */
} sl_tfrags_query;

typedef struct sl_tfrags_result {
    size_t count;
    const float *spheres; /* Four each: the centre and the radius. */
    const float *corners; /* 24 each: eight points. */

    /* The i-th has the triangles from first_triangles[i] up to first_triangles[i + 1]. */
    const uint32_t *first_triangles;
    size_t triangle_count;
    const int32_t *triangles;
    const float *vertices; /* Nine for each triangle, anticlockwise from the front. */
} sl_tfrags_result;

#endif
