/* The two ways to draw random points, and what they share. */
#ifndef SL_QUERIES_CHARACTER_PLACES_SAMPLER_H
#define SL_QUERIES_CHARACTER_PLACES_SAMPLER_H

#include "golden_ratio.h"
#include "queries/character/places/height_bounds.h"

typedef struct sl_weighted_polygon {
    const sl_free_polygon *polygon;
    double area_so_far; /* As seen from above, with its own. */
} sl_weighted_polygon;

typedef struct sl_sampler_memory {
    sl_reach_memory reach;
    sl_height_bounds bounds;
    sl_floors floors;
    SL_ARRAY(sl_weighted_polygon) polygons;
    SL_ARRAY(float) points;
} sl_sampler_memory;

typedef struct sl_sampler {
    sl_walker walker;
    const sl_random_points_query *query;
    sl_sampler_memory *memory;

    /* These belong to one centre. */
    sl_vec3 center;    /* In plan. */
    sl_vec3 low, high; /* The corners of a rectangle that holds the ground in the circle. */
    sl_reach reach;
    bool has_bounds;
    bool has_lacked_room; /* At some point that was drawn. */
    uint64_t state;
} sl_sampler;

/* SplitMix64. */
static inline uint64_t sl_next_bits(uint64_t *state) {
    uint64_t bits = *state += SL_GOLDEN_RATIO;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

static inline double sl_next_fraction(sl_sampler *draw) {
    return (double)(sl_next_bits(&draw->state) >> 11) * 0x1p-53;
}

/* Rounds a point of a floor, and writes the feet if the body can stand there. */
bool sl_try_place(sl_sampler *draw, sl_face floor, uint32_t flags, sl_vec3 *point, double knee,
                  float feet[3]);

/* Draws the points from all the floors in the circle. False if they are better drawn from a flood,
 * because there is little ground or the flood has had to run to its end. */
bool sl_draw_from_floors(sl_sampler *draw, float *points);

/* Returns how many points it wrote: all or none, unless the walker must stop. */
size_t sl_draw_from_flood(sl_sampler *draw, float *points);

#endif
