/* Views: convex polygons on the screen, which portals narrow. */
#ifndef SL_VIEW_H
#define SL_VIEW_H

#include "math/box.h"
#include "math/hull.h"
#include "query/lens.h"

enum {
    /* Twice a portal's. A view that reaches it is narrowed no further. */
    SL_VIEW_MAX_CORNERS = 512
};

/* The half of the screen where a * x + b * y + c is not negative. */
typedef struct sl_half {
    double a, b, c;
} sl_half;

typedef struct sl_rectangle {
    sl_vec2 min, max;
} sl_rectangle;

static inline sl_rectangle sl_rectangle_join(sl_rectangle a, sl_rectangle b) {
    return (sl_rectangle){{sl_min(a.min.x, b.min.x), sl_min(a.min.y, b.min.y)},
                          {sl_max(a.max.x, b.max.x), sl_max(a.max.y, b.max.y)}};
}

typedef struct sl_outline {
    const sl_vec2 *corners; /* Anticlockwise. */
    size_t count;
    sl_rectangle bounds;
} sl_outline;

sl_outline sl_outline_of(const sl_vec2 *corners, size_t count);

/* Twice the area. */
double sl_outline_area(const sl_outline *outline);

/* Allows for rounding, so that an outline contains what was cut from it. */
bool sl_outline_contains(const sl_outline *outer, const sl_outline *inner);

/* Returns the part inside every half, which has no corners if it has no area. It lies in one of
 * the buffers, or is the outline itself. */
sl_outline sl_outline_cut(const sl_outline *outline, const sl_half *halves, size_t half_count,
                          sl_vec2 buffers[2][SL_VIEW_MAX_CORNERS]);

/* The planes that bound what a view shows, relative to the eye. */
typedef struct sl_pyramid {
    sl_plane planes[SL_VIEW_MAX_CORNERS + 6];
    size_t count;
} sl_pyramid;

void sl_pyramid_from_outline(sl_pyramid *pyramid, const sl_lens *lens, const sl_outline *outline);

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
