#include "math/convex.h"

enum {
    /* Newton's method gains at least a bit in each step, and usually takes 1 to 5. */
    MAX_NEWTON_STEPS = 64,
    MAX_CLIPPED_CORNERS = 24, /* Each of six planes adds one, or more only through rounding. */
};

static double clamp(double value, double low, double high) {
    return sl_min(sl_max(value, low), high);
}

/* Whether the point is over the facet, as seen along its normal. */
static bool is_over(const sl_facet *facet, sl_vec3 point) {
    sl_vec3 a = sl_sub(facet->corners[0], point);
    sl_vec3 b = sl_sub(facet->corners[1], point);
    sl_vec3 c = sl_sub(facet->corners[2], point);
    double first = sl_dot(sl_cross(a, b), facet->normal);
    double second = sl_dot(sl_cross(b, c), facet->normal);
    double third = sl_dot(sl_cross(c, a), facet->normal);
    return sl_min(first, sl_min(second, third)) >= 0 && first + second + third > 0;
}

double sl_facet_height(const sl_facet *facet, sl_vec3 point) {
    const sl_vec3 *corner = facet->corners;
    point.z = corner->z - sl_plan_dot(facet->normal, sl_sub(point, *corner)) / facet->normal.z;
    return facet->normal.z != 0 && is_over(facet, point) ? point.z : NAN;
}

/* The point of an edge that is nearest to an upright axis about the origin. */
static sl_vec3 nearest_on_edge(sl_vec3 from, sl_vec3 edge, double half) {
    double level = sl_plan_dot(edge, edge);
    double whole = level + edge.z * edge.z;
    double toward = -sl_plan_dot(from, edge);
    double along = half > 0 && level > 0 ? clamp(toward / level, 0, 1) : 0;
    double height = from.z + along * edge.z;
    if (fabs(height) >= half && whole > 0) {
        along = clamp((toward + (copysign(half, height) - from.z) * edge.z) / whole, 0, 1);
    }
    return sl_add(from, sl_scale(edge, along));
}

static sl_separation outline_separation(const sl_convex *shape, sl_vec3 center,
                                        const sl_facet *facet, sl_vec3 side) {
    double half = shape->half.z;
    double least = INFINITY;
    sl_vec3 nearest = {0, 0, 0};
    for (int i = 0, last = 2; i < 3; last = i++) {
        sl_vec3 point = nearest_on_edge(sl_sub(facet->corners[last], center),
                                        sl_sub(facet->corners[i], facet->corners[last]), half);
        double beyond = point.z - clamp(point.z, -half, half);
        double squared = sl_plan_dot(point, point) + beyond * beyond;
        nearest = squared < least ? point : nearest;
        least = sl_min(squared, least);
    }
    double distance = sqrt(least);
    sl_vec3 away = {-nearest.x, -nearest.y, clamp(nearest.z, -half, half) - nearest.z};
    if (distance > 0x1p-30 * shape->radius) {
        side = sl_scale(away, 1 / distance);
    } else if (sl_dot(side, side) == 0) {
        side.z = 1;
    }
    return (sl_separation){distance - shape->radius, side, sl_add(center, nearest)};
}

sl_separation sl_capsule_separation(const sl_convex *shape, sl_vec3 center, const sl_facet *facet) {
    double height = sl_dot(facet->normal, sl_sub(center, facet->corners[0]));
    sl_vec3 side = height < 0 ? sl_scale(facet->normal, -1) : facet->normal;
    /* Of the axis's end that is nearer to the plane, or through it. */
    double end_height = fabs(height) - fabs(side.z) * shape->half.z;
    sl_vec3 point = center;
    if (end_height >= 0) {
        point.z -= side.z < 0 ? -shape->half.z : shape->half.z;
        point = sl_sub(point, sl_scale(side, end_height));
    } else {
        point.z -= fabs(height) / side.z;
    }
    return is_over(facet, point) ? (sl_separation){end_height - shape->radius, side, point}
                                 : outline_separation(shape, center, facet, side);
}

/* The gap is a convex function of the fraction, so Newton's method never passes its first zero. It
 * starts where the shape reaches the facet's plane, which is the answer for a hit on the face. */
static double cast_capsule(const sl_convex_motion *motion, const sl_facet *facet, double limit,
                           sl_vec3 *normal) {
    const sl_convex *shape = &motion->shape;
    double height = sl_dot(facet->normal, sl_sub(motion->from, facet->corners[0]));
    double rise = sl_dot(facet->normal, motion->by);
    double gap = sl_capsule_plane_gap(shape, motion->from, facet) + motion->shrink;
    double closing = height < 0 ? rise : -rise;
    double fraction = 0;
    for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
        if (gap > 0 && (closing <= 0 || (fraction += gap / closing) > limit)) {
            return INFINITY;
        }
        sl_separation apart = sl_capsule_separation(
            shape, sl_add(motion->from, sl_scale(motion->by, fraction)), facet);
        *normal = apart.normal;
        gap = apart.gap + motion->shrink;
        closing = -sl_dot(apart.normal, motion->by);
        if (gap <= 0x1p-30 * shape->radius) {
            return fraction > 0 || (gap >= 0 && closing > 0) ? fraction : gap < 0 ? gap : INFINITY;
        }
    }
    return fraction;
}

/* A box against a facet, by separating axes. The corners are measured from the box's centre. */
typedef struct axis_search {
    sl_vec3 corners[3];
    sl_vec3 half, by;
    double entry, exit; /* The fractions between which no axis so far separates them. */
    sl_vec3 entry_normal;
    bool wants_depth;
    double depth; /* By which the box must shrink to be free at the start. */
    sl_vec3 depth_normal;
} axis_search;

/* False once they are known to miss. */
WIDE_INLINE bool try_axis(axis_search *search, sl_vec3 axis) {
    double a = sl_dot(axis, search->corners[0]);
    double b = sl_dot(axis, search->corners[1]);
    double c = sl_dot(axis, search->corners[2]);
    double reach = sl_dot(sl_abs(axis), search->half);
    double low = sl_min(a, sl_min(b, c)) - reach;
    double high = sl_max(a, sl_max(b, c)) + reach;
    if (search->wants_depth) {
        double depth = sl_min(high, -low) / (fabs(axis.x) + fabs(axis.y) + fabs(axis.z));
        if (depth < search->depth) {
            search->depth = depth;
            search->depth_normal = sl_scale(axis, high <= -low ? 1 : -1);
        }
    }
    double speed = sl_dot(axis, search->by);
    if (speed == 0) {
        return low < 0 && high > 0;
    }
    double entry = (speed > 0 ? low : high) / speed;
    if (entry > search->entry) {
        search->entry = entry;
        search->entry_normal = sl_scale(axis, speed > 0 ? -1 : 1);
    }
    search->exit = sl_min(search->exit, (speed > 0 ? high : low) / speed);
    return search->entry <= search->exit && search->exit > -0x1p-1000;
}

/* An edge that is square to one of the box's axes would only repeat another of them. */
WIDE_INLINE bool try_axes(axis_search *search, sl_vec3 normal) {
    bool may_meet = (sl_dot(normal, normal) == 0 || try_axis(search, normal)) &&
                    try_axis(search, (sl_vec3){1, 0, 0}) && try_axis(search, (sl_vec3){0, 1, 0}) &&
                    try_axis(search, (sl_vec3){0, 0, 1});
    for (int i = 0, last = 2; may_meet && i < 3; last = i++) {
        sl_vec3 edge = sl_sub(search->corners[i], search->corners[last]);
        may_meet = (edge.y * edge.z == 0 || try_axis(search, (sl_vec3){0, -edge.z, edge.y})) &&
                   (edge.z * edge.x == 0 || try_axis(search, (sl_vec3){edge.z, 0, -edge.x})) &&
                   (edge.x * edge.y == 0 || try_axis(search, (sl_vec3){-edge.y, edge.x, 0}));
    }
    return may_meet;
}

static double cast_box(const sl_convex_motion *motion, const sl_facet *facet, double limit,
                       sl_vec3 *normal) {
    double shrink = motion->shrink;
    axis_search search = {.half = sl_sub(motion->shape.half, (sl_vec3){shrink, shrink, shrink}),
                          .by = motion->by,
                          .entry = -INFINITY,
                          .exit = limit,
                          .depth = INFINITY};
    for (int i = 0; i < 3; i++) {
        search.corners[i] = sl_sub(facet->corners[i], motion->from);
    }
    if (!try_axes(&search, facet->normal)) {
        return INFINITY;
    }
    if (search.entry >= 0) {
        *normal = sl_normalize(search.entry_normal);
        return search.entry;
    }
    search.wants_depth = true;
    try_axes(&search, facet->normal);
    *normal = sl_normalize(search.depth_normal);
    return search.depth > 0 ? -search.depth : INFINITY;
}

double sl_convex_cast(const sl_convex_motion *motion, const sl_facet *facet, double limit,
                      sl_vec3 *normal) {
    return motion->shape.radius > 0 ? cast_capsule(motion, facet, limit, normal)
                                    : cast_box(motion, facet, limit, normal);
}

/* Keeps the part of a polygon where axis . point <= reach, and returns its count of corners. */
static int clip(sl_vec3 *kept, const sl_vec3 *corners, int count, sl_vec3 axis, double reach) {
    int kept_count = 0;
    for (int i = 0, last = count - 1; i < count && kept_count + 2 <= MAX_CLIPPED_CORNERS;
         last = i++) {
        double before = sl_dot(axis, corners[last]) - reach;
        double here = sl_dot(axis, corners[i]) - reach;
        if ((before > 0) != (here > 0)) {
            kept[kept_count++] = sl_lerp(corners[last], corners[i], before / (before - here));
        }
        if (here <= 0) {
            kept[kept_count++] = corners[i];
        }
    }
    return kept_count;
}

/* The mean of the corners of the facet's part in the box. */
sl_vec3 sl_box_contact_point(sl_vec3 half, sl_vec3 center, const sl_facet *facet) {
    static const sl_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    sl_vec3 corners[MAX_CLIPPED_CORNERS];
    sl_vec3 halfway[MAX_CLIPPED_CORNERS];
    int count = 3;
    for (int i = 0; i < 3; i++) {
        corners[i] = sl_sub(facet->corners[i], center);
    }
    for (int i = 0; i < 3; i++) {
        count = clip(halfway, corners, count, axes[i], sl_dot(axes[i], half));
        count = clip(corners, halfway, count, sl_scale(axes[i], -1), sl_dot(axes[i], half));
    }
    sl_vec3 sum = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        sum = sl_add(sum, corners[i]);
    }
    return count > 0 ? sl_add(center, sl_scale(sum, 1.0 / count)) : center;
}
