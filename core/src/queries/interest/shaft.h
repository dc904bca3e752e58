/* The shaft between two regions holds every line from one to the other.
 *
 * Take a set of occluder polygons that touches neither region, and whose border lies outside the
 * shaft. A line can move anywhere in the shaft without crossing that border, so all lines cross the
 * set an odd number of times, or all an even number. If the central line's count is odd, every line
 * is blocked. The set is found by a flood from one polygon, across each edge in the shaft. */
#ifndef SL_QUERIES_INTEREST_SHAFT_H
#define SL_QUERIES_INTEREST_SHAFT_H

#include "base/sparse_set.h"
#include "math/kernel.h"
#include "queries/interest/region.h"
#include "world/context.h"

enum {
    SL_SHAFT_LANES = 16,
    SL_MAX_PLACED_EDGES = 256, /* A placed polygon or a patch with more hides nothing. */
};

/* What is known of a shaft. A point or a direction takes three rows. */
enum {
    SL_SHAFT_ORIGIN, /* The eye's centre. The rest is relative to it, and so keeps its digits. */
    SL_SHAFT_EYE_HALF_SIZE = SL_SHAFT_ORIGIN + 3,
    SL_SHAFT_EYE_SWEEP = SL_SHAFT_EYE_HALF_SIZE + 3,
    SL_SHAFT_BODY_CENTER = SL_SHAFT_EYE_SWEEP + 3,
    SL_SHAFT_BODY_HALF_SIZE = SL_SHAFT_BODY_CENTER + 3,
    SL_SHAFT_BODY_SWEEP = SL_SHAFT_BODY_HALF_SIZE + 3,
    /* Unit vectors at right angles: along the central line, to its side, and above it. */
    SL_SHAFT_FORWARD = SL_SHAFT_BODY_SWEEP + 3,
    SL_SHAFT_SIDE = SL_SHAFT_FORWARD + 3,
    SL_SHAFT_ABOVE = SL_SHAFT_SIDE + 3,
    /* Four planes hold both regions, and so the shaft. They face along +side, -side, +above and
     * -above. A point's distance from one, in units of slack, is a * (side or above) + b *
     * forward - c. Each has those three rows. */
    SL_SHAFT_PLANES = SL_SHAFT_ABOVE + 3,
    SL_SHAFT_NEAR = SL_SHAFT_PLANES + 12, /* The shaft's two ends, along the central line. */
    SL_SHAFT_FAR,
    SL_SHAFT_LENGTH,
    SL_SHAFT_ERROR, /* Of any distance, besides what the size of a polygon adds. */
    SL_SHAFT_ROWS,
};

/* Shafts are prepared together, one in each lane. */
typedef struct sl_shafts {
    _Alignas(64) float rows[SL_SHAFT_ROWS][SL_SHAFT_LANES];
    sl_float4 weights; /* Of the axes. */
} sl_shafts;

/* The regions must be apart. */
static inline void sl_shafts_put(sl_shafts *shafts, size_t lane, const sl_region *eye,
                                 const sl_region *body) {
    const sl_float4 given[] = {eye->center,     eye->half_size,
                               eye->sweep,      body->center - eye->center,
                               body->half_size, body->sweep};
    for (int i = 0; i < 6; i++) {
        for (int axis = 0; axis < 3; axis++) {
            shafts->rows[3 * i + axis][lane] = given[i][axis];
        }
    }
}

/* Completes the first `count` lanes, for occluders whose edges may be misplaced by `error`. */
typedef void sl_shafts_kernel(sl_shafts *shafts, size_t count, sl_axis up, float error);

SL_DECLARE_KERNEL(sl_shafts_kernel, sl_prepare_shafts);

/* Which occluders count. */
typedef struct sl_occluder_filter {
    const sl_context *context;
    uint32_t layers;
    const sl_sparse_set *shut_doors;
    float lookahead;
} sl_occluder_filter;

/* A polygon of the static mesh, of a mover's or of a fixed one. */
typedef struct sl_occluder {
    int32_t slot;    /* The mover's, SL_NONE for the static mesh, or from sl_fixed_slot. */
    int32_t polygon; /* In a height field, a triangle. */
} sl_occluder;

/* Turns a fixed mesh's index into a slot, and back. */
static inline int32_t sl_fixed_slot(int32_t index) {
    return SL_NONE - 1 - index;
}

/* The slot must not be the static mesh's. */
static inline const sl_placed_mesh *sl_slot_mesh(const sl_context *context, int32_t slot) {
    return slot < SL_NONE ? &context->world->fixed.meshes[sl_fixed_slot(slot)]
                          : &sl_state_mover(context->state, slot)->placed;
}

typedef struct sl_proof {
    /* Positive if every line is blocked. Each region can then move this far and stay hidden. */
    float slack;
    bool lasts;           /* It uses nothing that an instance can change. */
    sl_occluder occluder; /* One that the central line crosses. */
} sl_proof;

static inline bool sl_polygon_counts(const sl_occluder_filter *filter,
                                     const sl_occluder_polygon *polygon) {
    if (polygon->kind == SL_OCCLUDER_DOOR) {
        return sl_sparse_set_has(filter->shut_doors, (uint32_t)polygon->owner);
    }
    return (polygon->layers & filter->layers) &&
           (polygon->kind == SL_OCCLUDER_FIXED ||
            sl_mover_set_find(&filter->context->state->movers, polygon->owner, 0) == SL_NONE);
}

/* How far a sample of terrain may be moved to meet another tile's. */
static inline float sl_seam_reach(const sl_world_data *world) {
    return world->terrain.count > 1 ? world->description.tolerance / 2 : 0;
}

/* Prepares shafts for the static mesh and the terrain. */
static inline void sl_shafts_prepare(sl_shafts *shafts, size_t count, const sl_context *context) {
    SL_KERNEL(context->scratch->path, sl_prepare_shafts)
    (shafts, count, context->world->description.up,
     sl_maxf(sl_occluders_of(&context->world->mesh)->widest_seam, sl_seam_reach(context->world)));
}

#endif
