/* Bodies that run about a level, as players of Quake do. Every tick is worked out beforehand. */
#ifndef BENCH_RUNNERS_H
#define BENCH_RUNNERS_H

#include "bench/level.h"

enum {
    TICKS_A_SECOND = 64
};

/* In Quake's units. */
enum {
    RUNNER_SPEED = 320,
    RUNNER_RADIUS = 15,
    RUNNER_HEIGHT = 56,
    RUNNER_EYE_HEIGHT = 50,
    RUNNER_STEP = 18,
};

typedef struct runners {
    size_t count;
    size_t tick_count;
    float unit;  /* One of Quake's units, in the level's. */
    sl_box body; /* About the feet: 30 by 30 by 56 units, 1 unit off the ground. */
    uint64_t *ids;
    sl_box *boxes;
    float *feet, *eyes, *velocities; /* Triples, by tick and then by body. */
} runners;

/* They start at random standing points, run at 320 units a second, and turn when stopped. */
runners runners_create(level *map, size_t count, size_t tick_count);
void runners_destroy(runners *bodies);

/* One tick of `feet`, `eyes` or `velocities`. */
static inline const float *runners_at(const runners *bodies, const float *column, size_t tick) {
    return column + 3 * bodies->count * tick;
}

/* Adds the bodies at tick 0, with ids from 0, and moves them at any other. It has no flags. */
sl_movers_update runners_update(const runners *bodies, size_t tick);

#endif
