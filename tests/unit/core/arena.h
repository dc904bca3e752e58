/* A scene for interest, written in its own coordinates: Z is up, and everything happens within
 * ARENA_REACH of the origin. Each arena has another unit, place, heading and up axis. */
#ifndef TEST_ARENA_H
#define TEST_ARENA_H

#include "support/audit.h"
#include "support/scene_builder.h"

enum {
    ARENA_REACH = 16,
    ARENA_VIEWERS = 4, /* Their ids start at 0. */
    ARENA_BODIES = 14, /* Likewise, so the first are the viewers' own. */
};

typedef struct arena {
    rng random;
    double unit;
    oracle_point origin; /* In the world. */
    double heading;
    double tolerance, float_step; /* In its own unit. */
    scene_builder parts;
    audit *audit;
} arena;

typedef struct arena_kind {
    void (*build)(arena *self);
    void (*change)(arena *self, int tick); /* May be NULL. */
    bool has_seams;
    bool keeps_axes;     /* So that boxes stay boxes. */
    bool mingles;        /* Otherwise viewers start at negative x, and bodies at positive x. */
    double least_hidden; /* The share of the pairs with no clear line that must be hidden. */
} arena_kind;

/* Plays many arenas of that kind. In each, bodies seek the edge of what a viewer sees, in ever
 * smaller steps, while the options change. */
void arena_play(const arena_kind *kind, uint64_t seed);

bool arena_one_in(arena *self, size_t count);
double arena_between(arena *self, double low, double high);
oracle_point arena_anywhere(arena *self, double reach);

/* These give the world's coordinates. */
void arena_point(const arena *self, oracle_point point, float placed[3]);
void arena_vector(const arena *self, oracle_point vector, float placed[3]);
void arena_placement(const arena *self, oracle_point origin, double rows[12]);
sl_box arena_box(const arena *self, oracle_point min, oracle_point max);

sl_object *arena_polygon(arena *self, const oracle_point *corners, size_t count);
sl_object *arena_wall(arena *self, double x, double y0, double y1, double z0, double z1);

#endif
