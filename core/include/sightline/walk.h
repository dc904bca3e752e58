/* Walking, and finding places to stand.
 *
 * A walker goes straight toward its target, as seen from above, on the highest ground within its
 * step and drop. Its body reaches from its step to its height, and is stopped by whatever blocks
 * movement and by shut doors. It crosses cracks no wider than the world's tolerance, and crosses or
 * stands over any gap that is narrower than its radius. Anywhere else, a ground query finds the
 * floor at its end.
 *
 * A walker that stands on a floor and does not move stays on it, unless a mover lifts it. One that
 * starts inside a mover, under a low ceiling, too near a wall, on a steep face, on a surface that
 * is not allowed or in a liquid can walk out. */
#ifndef SIGHTLINE_WALK_H
#define SIGHTLINE_WALK_H

#include <sightline/ground.h>
#include <sightline/selection.h>

/* After a slide, it tells what last stood in the way. */
typedef enum sl_walk_status {
    SL_WALK_REACHED = 0,   /* A target in a crack is moved onto the floor beside it. */
    SL_WALK_WALL = 1,      /* Also a lintel, a low ceiling, a shut door or a locked triangle. */
    SL_WALK_LEDGE = 2,     /* The ground ends, or falls by more than the drop. */
    SL_WALK_SLOPE = 3,     /* The ground is too steep. */
    SL_WALK_SURFACE = 4,   /* The ground has a surface that is not allowed. */
    SL_WALK_NO_GROUND = 5, /* There is nothing to stand on at the start. */
    SL_WALK_INVALID = 6,   /* A coordinate is NaN, infinite or beyond SL_MAX_COORDINATE. */
    SL_WALK_LIMIT = 7,     /* It used up one walk's work. Walk on from where it ended. */
    SL_WALK_BAD_MESH = 8,  /* An FF7 field has a bad link or a triangle with no area here. */
    SL_WALK_LIQUID = 9,    /* Lava or slime, or a liquid that is deeper than it wades. */
} sl_walk_status;

enum {
    /* In one result. Beyond either, the query is refused with SL_LIMIT. */
    SL_MAX_PATH_POINTS = 1 << 22,
    SL_MAX_RANDOM_POINTS = 1 << 22,
};

/* Lengths are in the world's units, and not negative. */
typedef struct sl_walk_query {
    const float
        *starts; /* The feet. They settle up by the step, or down by the height or the drop. */
    const float *targets; /* Their heights play no part. */
    size_t count;
    float step;             /* The most that it climbs at once. With 0, the world's. */
    sl_optional_float drop; /* The most that it falls at once; may be infinite. Default the step. */
    float height;           /* With 0, it is just taller than its step. */
    float radius;           /* Kept from walls. Its centre still goes up to a ledge. */
    /* 0 to 90. Default unlimited, though a face steeper than 80 degrees is always a wall. */
    sl_optional_float max_slope_degrees;
    sl_optional_mask layers; /* Other objects are neither ground nor in the way. Default all. */
    const int32_t *surfaces; /* Those that it may stand on. None listed: all. */
    size_t surface_count;
    bool slide; /* Go on along whatever stops it, while that brings it nearer. */
    bool paths; /* Also give the points along the way. */
    bool ids;   /* Also say what stopped it. */

    sl_doors shut;      /* Besides those that the instance has shut. */
    sl_objects ignored; /* By every walker. Unknown ids and SL_NONE match nothing. */
    sl_objects bodies;  /* Each list is empty or has an entry for each walker, which it ignores. */

    /* As in sl_ground_query, except that a floor within a step of the feet wins over a memory. */
    bool remember;
    const uint32_t *memories;

    sl_ff7_options ff7;
    /* In an FF7 field, NULL or the triangle that each starts on; SL_NONE where it is not known. */
    const int32_t *start_triangles;

    sl_optional_float wade; /* The deepest liquid that it walks in. Default unlimited. */
    bool allow_lava;        /* Without it, it enters no lava or slime. */
} sl_walk_query;

typedef struct sl_walk_result {
    size_t count;
    const uint8_t *statuses; /* sl_walk_status */
    const float *ends;       /* Triples. With no ground, the start. NaN if invalid. */

    /* What it stands on there, or SL_NONE. */
    const int32_t *objects;
    const int32_t *triangles;
    const int32_t *surfaces;
    const uint64_t *movers; /* As in sl_sight_result. */

    /* With ids, what stopped it. Where nothing did: three zeros and SL_NONE. */
    const float *stop_normals;   /* Level unit triples, pointing back to the walker. */
    const int32_t *stop_objects; /* SL_NONE at a ledge or a door. */
    const int32_t *stop_doors;
    const uint64_t *stop_movers; /* If the instance has movers. */

    /* With paths: walker i passes the points from first_points[i] up to first_points[i + 1], and
     * goes straight between them. They include its start and end, and the foot and top of a step.
     */
    const uint32_t *first_points;
    size_t point_count;
    const float *points;

    const uint32_t *memories; /* These three are as in sl_ground_result. */
    const uint8_t *stale;
    const uint32_t *terrains;
    const int32_t *object_triangles; /* As in sl_sight_result. */
} sl_walk_result;

/* The nearest point on the ground, in all three dimensions, with nothing that blocks movement in
 * between. Shut doors and movers are in the way, except for a mover that holds the point. A floor
 * does not hide itself, so a point that has sunk under one comes back up. Of equally near points,
 * that on the first triangle in the scene wins. By FF7's rules nothing is in the way.
 *
 * With a radius or a height, it is the nearest place where that body fits, which is never in a
 * solid or outside the level. From a point that is, it looks through walls. The answer is the feet
 * of a capsule that rests on the ground, so on a slope they are a little over the floor. */
typedef struct sl_snap_query {
    const float *points;
    size_t count;
    sl_optional_float distance;          /* Not negative. Default unlimited. */
    sl_optional_float max_slope_degrees; /* These are as in sl_ground_query. */
    sl_optional_mask layers;             /* Other objects are neither ground nor in the way. */
    const int32_t *surfaces;
    size_t surface_count;
    sl_ff7_options ff7;
    bool through_walls; /* Ignore what lies in between, to rescue a point from inside a wall. */

    float radius;
    float height;  /* With 0, two radii. */
    float step;    /* It may rest on the edge of anything lower, such as a stair. */
    sl_doors shut; /* The rest are as in sl_walk_query. */
    sl_objects ignored;
    sl_objects bodies;
    sl_optional_float wade;
    bool allow_lava;
} sl_snap_query;

/* Where nothing was found: NaN and SL_NONE. */
typedef struct sl_snap_result {
    size_t count;
    const uint8_t *statuses; /* sl_ground_status */
    const float *points;     /* Triples, at which a ground query finds that floor. */
    const float *distances;
    const int32_t *objects;
    const int32_t *triangles;
    const int32_t *surfaces;
    const uint64_t *movers;          /* As in sl_sight_result. */
    const int32_t *object_triangles; /* As in sl_sight_result. */
} sl_snap_result;

/* Places where a body fits, as snap gives them, that it can walk to from a center without leaving a
 * circle around that. They are spread evenly by area, and both are as seen from above. The points
 * depend only on the world, the query and the center's index. */
typedef struct sl_random_points_query {
    const float *centers; /* Feet, which settle as a walker's do. */
    size_t count;
    float distance; /* The circle's radius. Over 0. */
    uint32_t points_each;
    uint64_t seed;

    float step; /* These are as in sl_walk_query. */
    sl_optional_float drop;
    float height;
    float radius;
    sl_optional_float max_slope_degrees;
    sl_optional_mask layers;
    const int32_t *surfaces;
    size_t surface_count;
    sl_doors shut;
    sl_objects ignored;
    sl_objects bodies;
    sl_optional_float wade;
    bool allow_lava;
} sl_random_points_query;

/* Center i has the points from first_points[i] up to first_points[i + 1]: as many as were asked for
 * if it has SL_GROUND_FOUND, and otherwise none. */
typedef struct sl_random_points_result {
    size_t count;
    const uint8_t *statuses; /* sl_ground_status */
    const uint32_t *first_points;
    size_t point_count;
    const float *points; /* Triples. */
} sl_random_points_result;

#endif
