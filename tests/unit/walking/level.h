/* A level with a random walker in it, for the property tests. */
#ifndef TEST_LEVEL_H
#define TEST_LEVEL_H

#include "oracle/places.h"
#include "oracle/points.h"
#include "oracle/walk.h"

#include <sightline/sightline.h>

typedef struct level {
    sl_world *world;
    sl_scratch *scratch;
    sl_scratch *second_scratch; /* For a query about a result that is still in use. */
    oracle reference;
    oracle near; /* The part around the start that a walk can touch. */
    oracle_point near_centre;
    oracle_liquids liquids;
    places standing;
    rng *random;
    int up;
    float size;    /* About a person's height. */
    double margin; /* The world's tolerance, or 40 float steps if that is more. */
    sl_walk_query query;
    float start[3], target[3];
} level;

typedef struct outcome {
    sl_walk_status status;
    float end[3];
    float normal[3];
} outcome;

void level_open(level *map, const sl_scene *scene, float size, rng *random);
void level_close(level *map);

/* SIGHTLINE_TEST_STEPS replaces the count. */
size_t level_step_count(size_t usual);

/* Gives the walker random limits. */
void level_choose_walker(level *map);

/* Moves the start. Returns whether the walker's centre has room to stand there. */
bool level_start_at(level *map, const float start[3]);

/* Moves the start to a random place that has such room, and is not too steep. */
void level_start_anywhere(level *map);

/* Sets a target at most that far from the start along each axis, and at most 6 sizes. */
void level_aim(level *map, float reach);

sl_walk_result level_walk(const level *map, const sl_walk_query *query);
outcome outcome_of(const sl_walk_result *result);

/* The same walker, for the oracle. */
oracle_walker level_walker(const level *map);

/* Whether feet are past one of its limits, even if they are moved by a little. */
bool level_is_well_in_liquid(const level *map, const float feet[3]);

/* Fails the test, with all that is needed to repeat the walk. */
void level_fail(const level *map, const char *why, outcome ours, oracle_walk_end theirs);

static inline oracle_point raised(const level *map, oracle_point p, double height) {
    return plus(p, (oracle_point){0, map->up == 1 ? height : 0, map->up == 2 ? height : 0});
}

static inline double height_of(const level *map, oracle_point p) {
    return map->up == 1 ? p.y : p.z;
}

static inline oracle_point level_part(const level *map, oracle_point p) {
    return raised(map, p, -height_of(map, p));
}

static inline double distance_between(oracle_point a, oracle_point b) {
    return sqrt(inner(minus(a, b), minus(a, b)));
}

static inline double level_distance(const level *map, oracle_point a, oracle_point b) {
    return distance_between(level_part(map, a), level_part(map, b));
}

/* A level vector, turned by a right angle. */
static inline oracle_point sideways(const level *map, oracle_point p) {
    return outer(p, raised(map, (oracle_point){0, 0, 0}, 1));
}

#endif
