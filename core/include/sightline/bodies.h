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

typedef enum sl_move_status {
    SL_MOVE_GROUNDED = 0,
    SL_MOVE_AIRBORNE = 1,
    SL_MOVE_STEEP = 2, /* It leans on ground that is past the slope limit, and slides down it. */
    /* It has no way out of what it overlaps, or of a mover's way, so it did not move itself. */
    SL_MOVE_CRUSHED = 3,
    /* A coordinate is NaN, infinite or beyond SL_MAX_COORDINATE, or the displacement is longer
     * than SL_MAX_MOVE_RADII radii along some axis. */
    SL_MOVE_INVALID = 4,
} sl_move_status;

enum {
    SL_MAX_MOVE_RADII = 4096,
    /* A mover that goes farther between two moves of a character pushes nothing on its way. */
    SL_MAX_PUSH_HEIGHTS = 16,
    SL_MAX_MOVE_CONTACTS = 16, /* That are reported for one character. */
    /* Around one character. Beyond it the query is refused with SL_LIMIT. */
    SL_MAX_MOVE_TRIANGLES = 1 << 18,
};

/* One tick of each character, which is an upright capsule. The caller owns gravity and jumping.
 *
 * A character is carried by the mover that it stood on, is pushed ahead of other movers and out of
 * what it overlaps, and then slides, climbs steps and keeps to the ground unless it is rising.
 * Ground that does not block movement holds it up, and can be passed from below.
 *
 * An instance remembers the feet that it has answered with, and knows them again to within 1/16 of
 * the radius. Other feet are carried and pushed by its last update alone, and only until a known
 * character has been moved. A mover that is added again neither carries nor pushes on its way. */
typedef struct sl_move_query {
    const float *feet; /* The capsule's lowest point. */
    const float *displacements;
    size_t count;
    float radius;
    float height; /* At least two radii. */

    float step;                          /* These are as in sl_walk_query. */
    sl_optional_float max_slope_degrees; /* But the default is 50. */
    sl_optional_mask layers;
    sl_doors shut;
    sl_objects ignored;
    sl_objects bodies;
} sl_move_query;

typedef struct sl_move_result {
    size_t count;
    const uint8_t *statuses; /* sl_move_status */
    const float *feet;       /* Triples. NaN if invalid. */

    /* The ground, if it is grounded or steep. Otherwise three zeros and SL_NONE. */
    const float *normals;
    const int32_t *objects;
    const int32_t *triangles;
    const int32_t *object_triangles;
    const int32_t *surfaces;
    const uint64_t *movers; /* As in sl_sight_result. */

    /* Character i touched the contacts from first_contacts[i] up to first_contacts[i + 1]: what
     * pushed or stopped it, in order, and then what else it touches at its end. */
    const uint32_t *first_contacts;
    size_t contact_count;
    const float *contact_normals; /* Unit triples, pointing toward the character. */
    const int32_t *contact_objects;
    const int32_t *contact_surfaces;
    const int32_t *contact_doors;
    const uint64_t *contact_movers; /* If the instance has movers. */

    /* Likewise the volumes that it touched anywhere along its way, ascending. */
    const uint32_t *first_volumes;
    const int32_t *volumes;
} sl_move_result;

#endif
