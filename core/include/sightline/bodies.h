/* Sweeping a shape through the world, and moving a character.
 *
 * Both meet what blocks movement, from either side, and shut doors. A shape may touch things, and
 * may sink into them by its skin: 1/1024 of its radius or least half-width, or 2^-21 of its largest
 * coordinate if that is more. A shape that is thinner than 8 skins is widened to that. */
#ifndef SIGHTLINE_BODIES_H
#define SIGHTLINE_BODIES_H

#include <sightline/selection.h>

typedef enum sl_sweep_status {
    SL_SWEEP_CLEAR = 0,
    SL_SWEEP_BLOCKED = 1,
    SL_SWEEP_INSIDE = 2,  /* At its origin, it overlaps something by more than two skins. */
    SL_SWEEP_INVALID = 3, /* A coordinate is NaN, infinite or beyond SL_MAX_COORDINATE. */
} sl_sweep_status;

/* Give a radius, a radius and a height, or a box. An origin that equals its target asks whether the
 * shape fits there. */
typedef struct sl_sweep_query {
    const float *origins;
    const float *targets;
    size_t count;
    float radius;     /* Of a sphere around each point. */
    float height;     /* At least two radii: an upright capsule, with its feet at each point. */
    const float *box; /* From each point: the least x, y and z, and then the greatest. */
    size_t box_count; /* 6, or 0 for no box. */

    sl_optional_mask layers; /* These are as in sl_sight_query. */
    sl_doors shut;
    sl_objects ignored;
    sl_objects at_origins;
    sl_objects at_targets;
} sl_sweep_query;

/* Where nothing was met: NaN, three zeros for the normal, and SL_NONE. A shape that is inside has
 * the fraction 0, and the face that it overlaps most. */
typedef struct sl_sweep_result {
    size_t count;
    const uint8_t *statuses; /* sl_sweep_status */
    const float *fractions;  /* 0 at the origin, 1 at the target. */
    const float *points;     /* Triples: where it touches. */
    const float *normals;    /* Unit triples, pointing from there toward the shape. */
    const int32_t *objects;  /* These are as in sl_sight_result. */
    const int32_t *triangles;
    const int32_t *surfaces;
    const int32_t *doors;
    const uint64_t *movers;
    const int32_t *object_triangles;
} sl_sweep_result;

#endif
