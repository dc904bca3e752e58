/* A walker that takes tiny steps, and the nearest ground by looking at all of it. */
#ifndef ORACLE_WALK_H
#define ORACLE_WALK_H

#include "oracle/oracle.h"

/* It has no radius. */
typedef struct oracle_walker {
    double step, drop, height;
    double max_slope_degrees;
    const int32_t *surfaces; /* As in a query. */
    size_t surface_count;
    bool doors_are_shut;
    double pace;       /* The length of one tiny step. */
    double overhang;   /* How far past its edges a floor carries. */
    bool hides_slopes; /* A steep face has no overhang, and does not count within one. */
} oracle_walker;

typedef struct oracle_walk_end {
    sl_walk_status status;
    oracle_point point;
} oracle_walk_end;

oracle_walk_end oracle_tiptoe(const oracle *twin, const oracle_walker *walker, oracle_point start,
                              oracle_point target);

/* Whether an upright triangle that blocks movement crosses the line. */
bool oracle_wall_between(const oracle *twin, oracle_point from, oracle_point to);

/* To the nearest ground that is no steeper than that. Infinite if there is none. */
double oracle_ground_distance(const oracle *twin, oracle_point point, double max_slope_degrees);

#endif
