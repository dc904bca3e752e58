#include "math/convex.h"

enum {
    /* Newton's method gains at least a bit in each step, and usually takes 1 to 5. */
    MAX_NEWTON_STEPS = 64,
    MAX_AXES = 13,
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

/* Along one axis: the box overlaps the facet while its centre has gone from `low` to `high`. */
typedef struct shadow {
    sl_vec3 axis;
    double low, high, speed;
} shadow;

/* a, b and c are the corners along the axis, from the box's centre. */
static shadow shadow_of(sl_vec3 axis, double a, double b, double c, double reach, double speed) {
    return (shadow){axis, sl_min(a, sl_min(b, c)) - reach, sl_max(a, sl_max(b, c)) + reach, speed};
}

/* The box's own axes, and their cross products with the edges. An edge that is square to one of
 * the box's axes would only repeat another of them. Returns the end of the list. */
static shadow *add_shadows(shadow *next, const sl_vec3 v[3], sl_vec3 half, sl_vec3 by) {
    *next++ = shadow_of((sl_vec3){1, 0, 0}, v[0].x, v[1].x, v[2].x, half.x, by.x);
    *next++ = shadow_of((sl_vec3){0, 1, 0}, v[0].y, v[1].y, v[2].y, half.y, by.y);
    *next++ = shadow_of((sl_vec3){0, 0, 1}, v[0].z, v[1].z, v[2].z, half.z, by.z);
    for (int i = 0; i < 3; i++) {
        sl_vec3 edge = sl_sub(v[(i + 1) % 3], v[i]);
        sl_vec3 size = sl_abs(edge);
        sl_vec3 on = sl_cross(edge, v[i]);
        sl_vec3 off = sl_cross(edge, v[(i + 2) % 3]);
        sl_vec3 speed = sl_cross(edge, by);
        *next = shadow_of((sl_vec3){0, -edge.z, edge.y}, on.x, on.x, off.x,
                          size.z * half.y + size.y * half.z, speed.x);
        next += size.y * size.z > 0;
        *next = shadow_of((sl_vec3){edge.z, 0, -edge.x}, on.y, on.y, off.y,
                          size.z * half.x + size.x * half.z, speed.y);
        next += size.z * size.x > 0;
        *next = shadow_of((sl_vec3){-edge.y, edge.x, 0}, on.z, on.z, off.z,
                          size.y * half.x + size.x * half.y, speed.z);
        next += size.x * size.y > 0;
    }
    return next;
}

/* By how much a box that starts in the facet must shrink to be free. */
static double depth_in(const shadow *each, const shadow *end, sl_vec3 *normal) {
    double least = INFINITY;
    for (; each < end; each++) {
        sl_vec3 size = sl_abs(each->axis);
        double depth = sl_min(each->high, -each->low) / (size.x + size.y + size.z);
        if (depth < least) {
            least = depth;
            *normal = sl_scale(each->axis, each->high <= -each->low ? 1 : -1);
        }
    }
    *normal = sl_normalize(*normal);
    return least;
}

/* By separating axes. The facet's normal is first, so that it wins a tie. */
static double cast_box(const sl_convex_motion *motion, const sl_facet *facet, double limit,
                       sl_vec3 *normal) {
    double shrink = motion->shrink;
    sl_vec3 half = sl_sub(motion->shape.half, (sl_vec3){shrink, shrink, shrink});
    sl_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = sl_sub(facet->corners[i], motion->from);
    }
    shadow shadows[MAX_AXES];
    double height = sl_dot(facet->normal, corners[0]);
    shadows[0] = shadow_of(facet->normal, height, height, height,
                           sl_dot(sl_abs(facet->normal), half), sl_dot(facet->normal, motion->by));
    if (shadows->speed != 0 &&
        sl_min(shadows->low / shadows->speed, shadows->high / shadows->speed) > limit) {
        return INFINITY;
    }
    bool has_area = sl_dot(facet->normal, facet->normal) > 0;
    const shadow *end = add_shadows(shadows + has_area, corners, half, motion->by);
    const shadow *last_entered = shadows;
    double entry = -INFINITY;
    double exit = limit;
    bool stays_apart = false;
    for (const shadow *each = shadows; each < end; each++) {
        /* With no speed, these are infinite, or NaN where it stays apart. */
        double first = each->low / each->speed;
        double second = each->high / each->speed;
        stays_apart |= (each->speed == 0) & ((each->low >= 0) | (each->high <= 0));
        last_entered = sl_min(first, second) > entry ? each : last_entered;
        entry = sl_max(sl_min(first, second), entry);
        exit = sl_min(sl_max(first, second), exit);
    }
    if (stays_apart || entry > exit || exit < 0) {
        return INFINITY;
    }
    if (entry >= 0) {
        *normal = sl_normalize(sl_scale(last_entered->axis, -copysign(1, last_entered->speed)));
        return entry;
    }
    double depth = depth_in(shadows, end, normal);
    return depth > 0 ? -depth : INFINITY;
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
