/* A walker that takes tiny steps, and plain tests of the places where walks and snaps end. */
#ifndef ORACLE_WALK_H
#define ORACLE_WALK_H

#include "oracle/liquids.h"

/* It keeps no distance from walls, and falls into every gap. */
typedef struct oracle_walker {
    double step, drop, height;
    double max_slope_degrees;
    const int32_t *surfaces; /* As in a query. */
    size_t surface_count;
    double pace;        /* The length of a tiny step. */
    double precision;   /* A step in which anything changes is halved until it is this short. */
    double overhang;    /* How far past its edges walkable ground carries. */
    double skin;        /* How far short of a wall it stops. */
    double least_break; /* A smaller step or fall does not count as one. */
    const oracle_liquids *liquids; /* May be NULL. */
    double wade, lava_wade;        /* The depths of any liquid, and of lava, that stop it. */
    bool is_leaving_surface;       /* Then every surface is allowed. The oracle sets this. */
} oracle_walker;

/* A bit for each of its two depths that a point of a floor is past. */
int oracle_wetness(const oracle *reference, const oracle_walker *walker, oracle_point floor);

typedef struct oracle_walk_end {
    sl_walk_status status;
    oracle_point point;
    /* Steps, falls and strides break its way into runs of walkable ground. */
    int run_count;
    double shortest_run; /* The first is not measured. */
} oracle_walk_end;

/* The start must be on a floor, with nothing between that and the walker's head. */
oracle_walk_end oracle_walk_line(const oracle *reference, const oracle_walker *walker,
                                 oracle_point start, oracle_point target);

/* A copy with only the triangles within a level distance of the point. Free its triangles. */
oracle oracle_around(const oracle *reference, oracle_point point, double distance);

/* Whether a triangle with any of the flags crosses the line. Doors are open. */
bool oracle_is_between(const oracle *reference, uint32_t flags, oracle_point from, oracle_point to);

/* Of the ground straight over or under the point and within `margin` of its height: SL_WALK_REACHED
 * if the walker may stand on any, else what is wrong with it, or SL_WALK_NO_GROUND. */
sl_walk_status oracle_footing(const oracle *reference, const oracle_walker *walker,
                              oracle_point point, double margin);

/* Whether a level disc that holds the point, and the overhang around it, can miss all walkable
 * ground from `down` below the point to a step above it. It tries a few hundred places. */
bool oracle_disc_fits(const oracle *reference, const oracle_walker *walker, oracle_point point,
                      double diameter, double down);

/* To the nearest ground that is no steeper than that. Infinite if there is none. */
double oracle_ground_distance(const oracle *reference, oracle_point point,
                              double max_slope_degrees);

#endif
