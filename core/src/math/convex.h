/* A sphere, an upright capsule or a box against one triangle, in doubles. All is in plan, where z
 * is up. */
#ifndef SL_MATH_CONVEX_H
#define SL_MATH_CONVEX_H

#include "math/plan.h"

/* About its centre. With a radius, it is the points within that of an upright axis, which reaches
 * `half.z` each way. With none, it is a box. */
typedef struct sl_convex {
    sl_vec3 half;
    double radius;
} sl_convex;

/* Half of its bounds. */
static inline sl_vec3 sl_convex_extent(const sl_convex *shape) {
    return sl_add(shape->half, (sl_vec3){shape->radius, shape->radius, shape->radius});
}

typedef struct sl_facet {
    sl_vec3 corners[3];
    sl_vec3 normal; /* Of unit length, or zero if it has no area. */
} sl_facet;

/* Sets the normal. */
static inline void sl_facet_finish(sl_facet *facet) {
    const sl_vec3 *corners = facet->corners;
    facet->normal =
        sl_normalize(sl_cross(sl_sub(corners[1], corners[0]), sl_sub(corners[2], corners[0])));
}

static inline void sl_facet_load(sl_facet *facet, sl_plan_axes axes, const sl_triangle *triangle) {
    sl_triangle_to_plan(facet->corners, axes, triangle);
    sl_facet_finish(facet);
}

/* Whether a contact with that unit normal is on the facet's face, and not on an edge or corner. */
static inline bool sl_is_on_face(const sl_facet *facet, sl_vec3 normal) {
    return fabs(sl_dot(facet->normal, normal)) > 1 - 0x1p-30;
}

typedef struct sl_separation {
    double gap;     /* Negative if they overlap. */
    sl_vec3 normal; /* Of unit length, toward the shape. */
    sl_vec3 point;  /* On the facet. */
} sl_separation;

/* The facet's height over or under a point, or NaN if it is not there. */
double sl_facet_height(const sl_facet *facet, sl_vec3 point);

/* For a shape with a radius: its gap from the facet's plane. That from the facet is no less, unless
 * both are negative. */
static inline double sl_capsule_plane_gap(const sl_convex *shape, sl_vec3 center,
                                          const sl_facet *facet) {
    return fabs(sl_dot(facet->normal, sl_sub(center, facet->corners[0]))) -
           fabs(facet->normal.z) * shape->half.z - shape->radius;
}

/* For a shape with a radius. An axis that pierces the facet is sent out by the shorter way. */
sl_separation sl_capsule_separation(const sl_convex *shape, sl_vec3 center, const sl_facet *facet);

typedef struct sl_convex_motion {
    sl_convex shape;
    sl_vec3 from; /* Of its centre. */
    sl_vec3 by;
    double shrink; /* Taken off every side of the shape. */
} sl_convex_motion;

/* The fraction of the motion at which the shape first touches the facet, or infinity if that is
 * past the limit. If they overlap from the start, it is the depth, negated. A finite answer comes
 * with the normal, and does not depend on the limit. */
double sl_convex_cast(const sl_convex_motion *motion, const sl_facet *facet, double limit,
                      sl_vec3 *normal);

/* Where a box that overlaps the facet does so. */
sl_vec3 sl_box_contact_point(sl_vec3 half, sl_vec3 center, const sl_facet *facet);

#endif
