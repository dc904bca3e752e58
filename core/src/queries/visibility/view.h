/* Views: convex polygons on the screen, which portals narrow. */
#ifndef SL_QUERIES_VISIBILITY_VIEW_H
#define SL_QUERIES_VISIBILITY_VIEW_H

#include "math/box.h"
#include "queries/projection.h"

enum {
    /* A view with this many is narrowed no further. Each corner needs a bit of a 64-bit mask. */
    SL_VIEW_MAX_CORNERS = 63,
    SL_CORNER_GROUP = 8, /* Corners are read this many at a time. */
};

/* In screen units. It is far above the rounding error of a clipped corner, and far below the
 * spacing of floats. */
#define SL_SCREEN_EPSILON 1e-12

/* Allows for the rounding error in a short edge's direction. */
#define SL_EDGE_EPSILON 1e-14

/* The points on the screen where a * x + b * y + c >= 0. */
typedef struct sl_half_plane {
    double a, b, c;
} sl_half_plane;

/* A view's polygon. The corners run anticlockwise, and each row is padded with the first corner to
 * the length that sl_outline_room gives. */
typedef struct sl_outline {
    const double *x;
    const double *y;
    size_t count;
} sl_outline;

/* Whole groups, and one more corner to close the last edge. */
static inline size_t sl_outline_room(size_t count) {
    return (count + SL_CORNER_GROUP - 1) / SL_CORNER_GROUP * SL_CORNER_GROUP + 1;
}

/* The inner side of an edge, widened for rounding. */
static inline sl_half_plane sl_outline_edge(sl_outline outline, size_t i) {
    double a = outline.y[i] - outline.y[i + 1];
    double b = outline.x[i + 1] - outline.x[i];
    double margin = SL_EDGE_EPSILON + 4 * SL_SCREEN_EPSILON * (fabs(a) + fabs(b));
    return (sl_half_plane){a, b, margin - a * outline.x[i] - b * outline.y[i]};
}

/* The planes that bound what a view shows, relative to the eye. */
typedef struct sl_view_frustum {
    sl_plane planes[SL_VIEW_MAX_CORNERS + 6];
    size_t count;
} sl_view_frustum;

void sl_view_frustum_from_outline(sl_view_frustum *frustum, const sl_projection *projection,
                                  sl_outline outline);

/* False if the box lies wholly outside one of the planes. */
static inline bool sl_view_frustum_touches(const sl_view_frustum *frustum, sl_vec3 eye,
                                           const sl_box *box) {
    sl_vec3 center = sl_sub(sl_box_center(box), eye);
    sl_vec3 half_size = sl_box_half_size(box);
    for (size_t i = 0; i < frustum->count; i++) {
        sl_plane plane = frustum->planes[i];
        if (sl_plane_distance(plane, center) > sl_dot(sl_abs(plane.normal), half_size)) {
            return false;
        }
    }
    return true;
}

#endif
