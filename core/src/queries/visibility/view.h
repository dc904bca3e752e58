/* The two shapes of a view, which is a set of directions from the eye. A traversal starts with
 * cones, which are exact. If a node gets too many, it goes on with arcs, which merge cheaply. */
#ifndef SL_QUERIES_VISIBILITY_VIEW_H
#define SL_QUERIES_VISIBILITY_VIEW_H

#include "world/graph.h"

enum {
    /* A cone with this many is narrowed no further. Each corner needs a bit of a 64-bit mask. */
    SL_CONE_MAX_CORNERS = 63,
    SL_CORNER_GROUP = 8, /* Corners are read this many at a time. */
};

/* An angle that is far above the rounding error of a clipped corner, and far below the spacing of
 * floats. */
#define SL_ANGLE_EPSILON 1e-12

/* A convex pyramid. Each corner is a direction, whose largest coordinate is 1 or -1. The cross
 * product of a corner and the next points inward, or is zero where a corner is repeated. Each row
 * is padded with the first corner to the length that sl_cone_room gives. */
typedef struct sl_cone {
    const double *x, *y, *z;
    size_t count;
} sl_cone;

/* Whole groups, and one more corner to close the last side. */
static inline size_t sl_cone_room(size_t count) {
    return (count + SL_CORNER_GROUP - 1) / SL_CORNER_GROUP * SL_CORNER_GROUP + 1;
}

static inline sl_vec3 sl_cone_corner(sl_cone cone, size_t i) {
    return (sl_vec3){cone.x[i], cone.y[i], cone.z[i]};
}

/* Room for a cone, and for the whole groups that are written past its end. */
typedef struct sl_corner_rows {
    double x[SL_CONE_MAX_CORNERS + 1 + 2 * SL_CORNER_GROUP];
    double y[SL_CONE_MAX_CORNERS + 1 + 2 * SL_CORNER_GROUP];
    double z[SL_CONE_MAX_CORNERS + 1 + 2 * SL_CORNER_GROUP];
} sl_corner_rows;

/* Four planes through the eye, each of which keeps the side of its normal, and how far outside each
 * a corner may lie by rounding. */
typedef struct sl_plane_packet {
    double x[4], y[4], z[4], margin[4];
} sl_plane_packet;

enum {
    SL_ARCS = 2 * SL_ARC_AXES
};

/* The directions whose angle around each axis is from `low` to `high`. An edge that runs along one
 * of the axes has a single angle there, so arcs follow most edges of a building exactly.
 *
 * With a = u . direction and b = w . direction, the angle is
 *     sign(b) * (1 - a / (|a| + |b|)) * SL_QUARTER_TURN.
 * An arc that would pass the end of that range is the whole turn. So each axis has a second arc,
 * SL_ARC_AXES further on, whose angles start half a turn away. */
typedef struct sl_arcs {
    int16_t low[SL_ARCS];
    int16_t high[SL_ARCS];
} sl_arcs;

enum {
    SL_QUARTER_TURN = 1 << 14,
    SL_HALF_TURN = 1 << 15,
};

#endif
