/* Lines and floors in a world on the benchmark's landscape, alone or against Embree. */
#ifndef BENCH_OUTDOORS_H
#define BENCH_OUTDOORS_H

#include "bench/embree.h"
#include "bench/landscape.h"
#include "bench/measure.h"

enum {
    OUTDOOR_SIDE = 4097,
    OUTDOOR_ITEMS = 32768,
};

typedef enum ray_kind {
    ANY_LINES,
    NEAREST_HITS,
    FLOORS,
} ray_kind;

typedef struct outdoors {
    sl_pool pool;
    const sl_height_field *field;
    sl_world *world;
    sl_scratch *scratch;
    double build_ns;
    float reach; /* Of a line, along each axis. */
    float lift;  /* Over eye height, of a point whose floor is sought. */

    embree *peer;
    rng random;
    ray_kind kind;
    float origins[2][OUTDOOR_ITEMS][3]; /* Those that are timed, then those that warm up. */
    float targets[2][OUTDOOR_ITEMS][3];
    float peer_fractions[OUTDOOR_ITEMS];
    const uint8_t *statuses;
    const float *values; /* Fractions or heights, if the query gives them. */
    size_t asked, met, differences;
} outdoors;

/* It has a landscape, but no world yet. */
outdoors *outdoors_create(size_t side, float reach);
void outdoors_build(outdoors *run, const sl_scene *scene);
void outdoors_free(outdoors *run);

/* Takes over the peer. The remark says how many items met something, and how many differ. */
figures outdoors_compare(outdoors *run, ray_kind kind, embree *peer);

/* Ends a line of a table on standard error with the time for an item of each kind. */
void outdoors_print_times(outdoors *run);

#endif
