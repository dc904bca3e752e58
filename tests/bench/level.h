/* A level under test, and fresh queries on it. */
#ifndef BENCH_LEVEL_H
#define BENCH_LEVEL_H

#include "oracle/places.h"

#include <sightline/sightline.h>

enum {
    LEVEL_POINTS = 8192
};

typedef struct level {
    const char *path;
    const char *name;
    char own_file[64];
    sl_scene *scene;
    sl_world *world;
    sl_scratch *scratch;
    oracle reference;
    places standing;
    float points[LEVEL_POINTS][3];
    rng random;
} level;

/* The path "terrain" stands for hills that the benchmark makes. */
level *level_load(const char *path);
void level_free(level *map);

/* Whether it has portals, between clusters of the kind that the oracle can walk. */
static inline bool level_has_cells(const level *map) {
    return map->scene->portal_count > 0 && map->scene->clusters[0].planes;
}

/* Standing points at eye height, each moved a little, so that none is ever asked twice. */
void level_points(level *map, float *points, size_t count);

/* Lines between such points, of which nine in ten are clear. */
void level_clear_lines(level *map, float *origins, float *targets, size_t count);

#endif
