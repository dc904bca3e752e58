/* Queries with every option drawn at random. A few are invalid. */
#ifndef TEST_RANDOM_QUERIES_H
#define TEST_RANDOM_QUERIES_H

#include "support/random.h"

#include <sightline/description.h>
#include <sightline/queries.h>
#include <sightline/updates.h>

enum {
    MOST_POINTS = 100,
    MOVER_COUNT = 24,
};

typedef struct query_maker {
    rng *random;
    const sl_description *described;

    /* What the queries point to. */
    float origins[3 * MOST_POINTS];
    float targets[3 * MOST_POINTS];
    float looks[4 * MOST_POINTS];
    uint8_t colors[4 * MOST_POINTS];
    uint32_t memories[SL_MEMORY_WORDS * MOST_POINTS]; /* The caller's to fill. */
    int32_t objects[MOST_POINTS];
    int32_t systems[MOST_POINTS];
    uint64_t movers[MOST_POINTS];
    float boxes[6 * MOVER_COUNT];
    uint32_t flags[MOVER_COUNT];
    int32_t surface;
    int32_t door;
} query_maker;

/* Call before each round of queries. */
void choose_items(query_maker *self);

/* Solid boxes, large enough for lines, points and walkers to meet them often. */
sl_movers_update some_movers(query_maker *self);

sl_sight_query some_sight(query_maker *self);
sl_ground_query some_ground(query_maker *self);
sl_walk_query some_walk(query_maker *self);
sl_snap_query some_snap(query_maker *self);
sl_random_points_query some_random_points(query_maker *self);
sl_sweep_query some_sweep(query_maker *self);
sl_move_query some_move(query_maker *self);
sl_visible_query some_visible(query_maker *self);
sl_clip_query some_clip(query_maker *self);
sl_clip_views_query some_clip_views(query_maker *self);
sl_tfrags_query some_tfrags(query_maker *self);
sl_billboards_query some_billboards(query_maker *self);

#endif
