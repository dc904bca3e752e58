/* A convex polygon as seen from above, widened by a radius: where one face keeps a body's centre
 * from being. All is in plan. */
#ifndef SL_QUERIES_CHARACTER_PLACES_OUTLINE_H
#define SL_QUERIES_CHARACTER_PLACES_OUTLINE_H

#include "vec3.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    SL_MAX_OUTLINE_CORNERS = 5, /* Of a triangle that has been cut twice. */
    SL_MAX_QUADRANT_SIDES = 8,
    SL_MAX_OUTLINE_PLANES = 4 * SL_MAX_QUADRANT_SIDES + SL_MAX_OUTLINE_CORNERS,
};

typedef struct sl_outline {
    sl_vec3 corners[SL_MAX_OUTLINE_CORNERS]; /* In either order. They may lie on one line. */
    int count;
    double radius; /* Negative to narrow it. */
} sl_outline;

/* Whether the point is inside a polygon. One on an edge may count either way. */
bool sl_plan_holds(const sl_vec3 *corners, size_t count, sl_vec3 point);

/* How far inside the widened outline the point is. Negative outside. */
double sl_outline_depth(const sl_outline *outline, sl_vec3 point);

/* Writes upright planes that touch the widened outline and face it, and returns their count. Each
 * quarter turn of a round corner gets `quadrant_sides` of them: 1, 2, 4 or 8. */
int sl_outline_planes(const sl_outline *outline, int quadrant_sides,
                      sl_plane planes[SL_MAX_OUTLINE_PLANES]);

/* The same for only the part that holds a point: the polygon, the strip along an edge or the disc
 * around a corner. Most discs lie within other strips, so this cuts far fewer polygons. A disc's
 * planes are up to 0.5% too far out, except for the one toward `exact`. */
int sl_outline_planes_at(const sl_outline *outline, sl_vec3 point, sl_vec3 exact,
                         sl_plane planes[SL_MAX_OUTLINE_PLANES]);

#endif
