/* Finds the triangles that stop most lines between two sets of points, by trying some. */
#ifndef SL_BUILD_OCCLUDERS_TRIALS_H
#define SL_BUILD_OCCLUDERS_TRIALS_H

#include "build/occluders/zones.h"
#include "world/world.h"

enum {
    SL_TRIAL_LINES = 192,
#ifdef SIGHTLINE_SANITIZED
    /* Trial lines change no answer, and would take nearly half of a sanitized run's time. */
    SL_MAX_TRIAL_STEPS = 1 << 18,
#else
    /* Several times what a real level takes. It ends the trials in a dense heap of triangles. */
    SL_MAX_TRIAL_STEPS = 1 << 23,
#endif
};

typedef struct sl_trials sl_trials;

typedef struct sl_trial_outcome {
    uint32_t triangles[SL_BVH_WIDTH];
    size_t count;
    size_t stopped; /* Of as many new lines as were tried, about how many they would stop. */
    uint64_t steps; /* Of all trials so far. */
} sl_trial_outcome;

/* Lives in the pool. NULL when memory ran out. */
sl_trials *sl_trials_create(sl_pool *pool, const sl_world_data *world);

sl_trial_outcome sl_trials_run(sl_trials *trials, sl_point_run from, sl_point_run to);

#endif
