/* The flat, convex polygon that a face makes with those before and after it. A wall's triangles
 * mostly come one after another. */
#ifndef SL_QUERIES_CHARACTER_FLAT_POLYGON_H
#define SL_QUERIES_CHARACTER_FLAT_POLYGON_H

#include "collide/filter.h"

enum {
    SL_MAX_FLAT_CORNERS = 6
};

typedef struct sl_flat_polygon {
    sl_vec3 corners[SL_MAX_FLAT_CORNERS];
    int count;
    sl_vec3 normal; /* Of unit length. */
} sl_flat_polygon;

sl_flat_polygon sl_flat_polygon_of(const sl_triangle *triangle);

/* Only faces of the same object join, and no corner is more than `flatness` off the face's plane.
 */
sl_flat_polygon sl_flat_polygon_around(sl_face face, double flatness);

#endif
