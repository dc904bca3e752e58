/* Views: convex polygons on the screen, which portals narrow. */
#ifndef SL_QUERIES_VISIBILITY_VIEW_H
#define SL_QUERIES_VISIBILITY_VIEW_H

#include "math/box.h"
#include "queries/projection.h"

enum {
    /* A view that reaches it is narrowed no further. Each corner needs a bit of a word. */
    SL_VIEW_MAX_CORNERS = 63,
    SL_CORNER_GROUP = 8, /* Corners are read this many at a time. */
};

/* In screen units. A corner that cutting has put on an edge misses it by far less, and a view that
 * is this thin shows nothing that floats could place. */
#define SL_HAIR 1e-12

/* A short edge has a vague direction, which this allows for. */
#define SL_EDGE_NOISE 1e-14

/* The half of the screen where a * x + b * y + c is not negative. */
typedef struct sl_half {
    double a, b, c;
} sl_half;

/* The corners run anticlockwise. The first is then repeated, to fill the last group and one more
 * place. */
typedef struct sl_outline {
    const double *x;
    const double *y;
    size_t count;
} sl_outline;

/* The length of each of its rows. */
static inline size_t sl_outline_room(size_t count) {
    return (count + SL_CORNER_GROUP - 1) / SL_CORNER_GROUP * SL_CORNER_GROUP + 1;
}

/* The inner side of an edge, widened for rounding. */
static inline sl_half sl_outline_edge(sl_outline outline, size_t i) {
    double a = outline.y[i] - outline.y[i + 1];
    double b = outline.x[i + 1] - outline.x[i];
    double margin = SL_EDGE_NOISE + 4 * SL_HAIR * (fabs(a) + fabs(b));
    return (sl_half){a, b, margin - a * outline.x[i] - b * outline.y[i]};
}

/* The planes that bound what a view shows, relative to the eye. */
typedef struct sl_pyramid {
    sl_plane planes[SL_VIEW_MAX_CORNERS + 6];
    size_t count;
} sl_pyramid;

void sl_pyramid_from_outline(sl_pyramid *pyramid, const sl_projection *lens, sl_outline outline);

/* False if the box lies wholly outside one of the planes. */
static inline bool sl_pyramid_admits(const sl_pyramid *pyramid, sl_vec3 eye, const sl_box *box) {
    sl_vec3 center = sl_sub(sl_box_center(box), eye);
    sl_vec3 half_size = sl_box_half_size(box);
    for (size_t i = 0; i < pyramid->count; i++) {
        sl_plane plane = pyramid->planes[i];
        if (sl_plane_distance(plane, center) > sl_dot(sl_abs(plane.normal), half_size)) {
            return false;
        }
    }
    return true;
}

#endif
