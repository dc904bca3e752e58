/* Reading back what an instance has changed. */
#ifndef SIGHTLINE_STATE_H
#define SIGHTLINE_STATE_H

#include <sightline/selection.h>

typedef struct sl_doors_query {
    sl_doors doors; /* None listed: every door. */
} sl_doors_query;

typedef struct sl_doors_result {
    size_t count;
    const int32_t *portals; /* Ascending, with no repeats. */
    const uint8_t *shut;    /* 1 or 0. */
} sl_doors_result;

/* The world's movable objects that are not removed, ascending, and then the movers by rising id.
 * The columns are those of sl_movers_update. */
typedef struct sl_movers_result {
    size_t count;
    const int32_t *objects; /* SL_MOVER for a mover. */
    const uint64_t *ids;    /* 0 for an object. */
    const float *positions;
    const float *rotations;
    const float *scales;
    const float *boxes;
    const int32_t *meshes;
    const uint32_t *flags;
    const uint32_t *layers;
    const int32_t *systems; /* Where each has been put; never SL_AUTOMATIC. */
    const float *bounds;    /* Six each, in the world. */
    const float *velocities;
    const int32_t *teams;
} sl_movers_result;

#endif
