/* One scene as two worlds, the first flattened and the second stored in some other way. They must
 * give the same answers, bit for bit. */
#ifndef TEST_TWINS_H
#define TEST_TWINS_H

#include "support/soup.h"

enum {
    TWIN_ITEMS = 300
};

typedef struct twins {
    rng *random;
    /* The function that makes them sets these. */
    scene_builder builder;
    sl_world *worlds[2];
    soup kind;             /* Its size is that of the queries. */
    size_t object_count;   /* That both have. */
    int32_t first_counted; /* Items that meet an earlier object prove nothing. */
    int32_t changed[3];    /* Objects to move, to remove, and to give to a mover. */

    sl_instance *instances[2];
    const sl_world *asked[2];
    sl_scratch *scratches[2]; /* Of the portable path, and of each path in turn. */
    size_t triangle_count;
    float points[2][3 * TWIN_ITEMS];
    size_t found; /* Items that met something. */
} twins;

typedef void twins_function(twins *self);

/* Makes twins for each round, and compares them on every vector path. In every third round, an
 * instance has changed them. */
void twins_compare(twins_function *make, twins_function *compare, uint64_t seed, int rounds);

twins_function twins_compare_sight, twins_compare_ground, twins_compare_walks, twins_compare_snaps,
    twins_compare_sweeps, twins_compare_moves, twins_compare_places, twins_compare_geometry;

#endif
