/* Making, clipping and comparing cones, for the kernels. The corners that stay are found with bit
 * masks, since a branch on each would often be mispredicted. */
#ifndef SL_QUERIES_VISIBILITY_CONE_H
#define SL_QUERIES_VISIBILITY_CONE_H

#include "math/f64x4.h"
#include "queries/visibility/view.h"

/* Four points or directions. */
typedef struct vec3x4 {
    f64x4 x, y, z;
} vec3x4;

WIDE_INLINE vec3x4 vec3x4_load(const double *x, const double *y, const double *z, size_t first) {
    return (vec3x4){f64x4_load(x + first), f64x4_load(y + first), f64x4_load(z + first)};
}

WIDE_INLINE vec3x4 vec3x4_splat(sl_vec3 v) {
    return (vec3x4){f64x4_splat(v.x), f64x4_splat(v.y), f64x4_splat(v.z)};
}

WIDE_INLINE vec3x4 vec3x4_sub(vec3x4 a, vec3x4 b) {
    return (vec3x4){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE vec3x4 vec3x4_abs(vec3x4 v) {
    return (vec3x4){f64x4_abs(v.x), f64x4_abs(v.y), f64x4_abs(v.z)};
}

WIDE_INLINE f64x4 vec3x4_dot(vec3x4 a, sl_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

WIDE_INLINE vec3x4 vec3x4_cross(vec3x4 a, vec3x4 b) {
    return (vec3x4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* |x| + |y| + |z| */
WIDE_INLINE f64x4 vec3x4_size(vec3x4 v) {
    return f64x4_abs(v.x) + f64x4_abs(v.y) + f64x4_abs(v.z);
}

WIDE_INLINE void set_planes(sl_plane_packet *packet, vec3x4 normals) {
    f64x4_store(packet->x, normals.x);
    f64x4_store(packet->y, normals.y);
    f64x4_store(packet->z, normals.z);
    f64x4_store(packet->margin, SL_ANGLE_EPSILON * vec3x4_size(normals));
}

WIDE_INLINE vec3x4 corners_from(sl_cone cone, size_t first) {
    return vec3x4_load(cone.x, cone.y, cone.z, first);
}

/* The inward normals of four sides. Past the last side, they are zero. */
WIDE_INLINE vec3x4 sides_from(sl_cone cone, size_t first) {
    vec3x4 corners = corners_from(cone, first);
    return vec3x4_cross(corners, vec3x4_sub(corners_from(cone, first + 1), corners));
}

/* How far outside those sides a corner may lie by rounding. The constant allows for the error in
 * the direction of a narrow side. */
WIDE_INLINE f64x4 margins_of(vec3x4 sides) {
    return 1e-14 + 4 * SL_ANGLE_EPSILON * vec3x4_size(sides);
}

/* Copies whole groups, and at least one. */
WIDE_INLINE void copy_corners(double *to, const double *from, size_t count) {
    size_t first = 0;
    do {
        f64x4_store(to + first, f64x4_load(from + first));
        f64x4_store(to + first + 4, f64x4_load(from + first + 4));
    } while ((first += SL_CORNER_GROUP) < count);
}

/* The direction must not be zero, unless that corner is then overwritten. */
WIDE_INLINE sl_vec3 put_corner(sl_corner_rows *rows, size_t place, sl_vec3 direction) {
    sl_vec3 corner = sl_scale(direction, 1 / sl_largest_coordinate(direction));
    rows->x[place] = corner.x;
    rows->y[place] = corner.y;
    rows->z[place] = corner.z;
    return corner;
}

WIDE_INLINE sl_cone close_cone(sl_corner_rows *rows, size_t count, sl_vec3 first) {
    for (size_t i = 0; i < SL_CORNER_GROUP; i += 4) {
        f64x4_store(rows->x + count + i, f64x4_splat(first.x));
        f64x4_store(rows->y + count + i, f64x4_splat(first.y));
        f64x4_store(rows->z + count + i, f64x4_splat(first.z));
    }
    return (sl_cone){rows->x, rows->y, rows->z, count};
}

/* Puts four corners at once. None may be zero. */
WIDE_INLINE void put_corners(sl_corner_rows *rows, size_t first, vec3x4 directions) {
    vec3x4 sizes = vec3x4_abs(directions);
    f64x4 scale = 1 / f64x4_max(sizes.x, f64x4_max(sizes.y, sizes.z));
    f64x4_store(rows->x + first, directions.x * scale);
    f64x4_store(rows->y + first, directions.y * scale);
    f64x4_store(rows->z + first, directions.z * scale);
}

WIDE_INLINE f64x4 reversed(f64x4 values) {
    return __builtin_shufflevector(values, values, 3, 2, 1, 0);
}

WIDE_INLINE vec3x4 corners_of(const sl_edge_packet *edges, size_t first, sl_vec3 eye) {
    return vec3x4_sub(vec3x4_load(edges->x, edges->y, edges->z, first), vec3x4_splat(eye));
}

/* The cone from the eye through a portal. The edges' padding repeats its first corner. */
WIDE_INLINE sl_cone cone_through(const sl_edge_packet *edges, size_t packet_count, sl_vec3 eye,
                                 bool from_front, sl_corner_rows *rows) {
    for (size_t i = 0; i < packet_count; i++) {
        vec3x4 corners = corners_of(&edges[from_front ? packet_count - 1 - i : i], from_front, eye);
        put_corners(rows, 4 * i,
                    from_front
                        ? (vec3x4){reversed(corners.x), reversed(corners.y), reversed(corners.z)}
                        : corners);
    }
    return close_cone(rows, 4 * packet_count, (sl_vec3){rows->x[0], rows->y[0], rows->z[0]});
}

/* Allows for rounding, so that a cone contains what was clipped from it. */
WIDE_INLINE bool cone_contains(sl_cone outer, sl_cone inner) {
    for (size_t first = 0; first < outer.count; first += 4) {
        vec3x4 sides = sides_from(outer, first);
        for (size_t i = 0; i < inner.count; i++) {
            if (f64x4_below(vec3x4_dot(sides, sl_cone_corner(inner, i)), -margins_of(sides))) {
                return false;
            }
        }
    }
    return true;
}

WIDE_INLINE sl_vec3 crossing_of(sl_cone cone, const double *values, size_t inner, size_t outer) {
    return sl_sub(sl_scale(sl_cone_corner(cone, outer), values[inner]),
                  sl_scale(sl_cone_corner(cone, inner), values[outer]));
}

WIDE_INLINE void rotate_row(double *to, const double *from, size_t count, size_t start) {
    copy_corners(to, from + start, count - start);
    copy_corners(to + count - start, from, start);
}

/* The corners that stay are consecutive. The result is those, then the places where the cone
 * leaves and re-enters the plane's side. It has no corners if it is flat. */
WIDE_INLINE sl_cone clip_by_plane(sl_cone cone, sl_vec3 normal, double margin,
                                  sl_corner_rows *rows) {
    size_t count = cone.count;
    double values[SL_CONE_MAX_CORNERS + 1];
    uint64_t outside = 0;
    uint64_t inside = 0;
    size_t first = 0;
    do {
        for (size_t i = first; i < first + SL_CORNER_GROUP; i += 4) {
            f64x4 value = vec3x4_dot(corners_from(cone, i), normal);
            f64x4_store(values + i, value);
            outside |= f64x4_below(value, f64x4_splat(-margin)) << i;
            inside |= f64x4_below(f64x4_splat(margin), value) << i;
        }
    } while ((first += SL_CORNER_GROUP) < count);
    uint64_t all = ((uint64_t)1 << count) - 1;
    outside &= all;
    uint64_t after_outside = (outside << 1 | outside >> (count - 1)) & all;
    uint64_t starts = after_outside & ~outside;
    if (outside != 0 && inside == 0) {
        return (sl_cone){.x = cone.x};
    }
    /* Rounding can split corners almost on the plane into two runs. Nothing is clipped then. */
    if (__builtin_popcountll(starts) != 1 || count == SL_CONE_MAX_CORNERS) {
        return cone;
    }
    size_t start = (size_t)__builtin_ctzll(starts);
    size_t end = (size_t)__builtin_ctzll(outside & ~after_outside);
    size_t last = (end > 0 ? end : count) - 1;
    size_t kept = count - (size_t)__builtin_popcountll(outside);
    rotate_row(rows->x, cone.x, count, start);
    rotate_row(rows->y, cone.y, count, start);
    rotate_row(rows->z, cone.z, count, start);
    /* A corner on the plane is its own crossing. */
    put_corner(rows, kept, crossing_of(cone, values, last, end));
    kept += inside >> last & 1;
    put_corner(rows, kept, crossing_of(cone, values, start, (start > 0 ? start : count) - 1));
    kept += inside >> start & 1;
    return close_cone(rows, kept < 3 ? 0 : kept, sl_cone_corner(cone, start));
}

/* The part inside four planes. It lies in one of the buffers, or is the cone itself. */
WIDE_INLINE sl_cone clip_by_packet(sl_cone cone, const sl_plane_packet *packet,
                                   sl_corner_rows buffers[2]) {
    vec3x4 normals = vec3x4_load(packet->x, packet->y, packet->z, 0);
    f64x4 highest = f64x4_splat(-INFINITY);
    f64x4 deepest = f64x4_splat(-INFINITY);
    size_t first = 0;
    do {
        for (size_t i = first; i < first + 4; i++) {
            f64x4 value = vec3x4_dot(normals, sl_cone_corner(cone, i));
            highest = f64x4_max(highest, value);
            deepest = f64x4_max(deepest, -value);
        }
    } while ((first += 4) < cone.count);
    uint64_t cutting = f64x4_below(f64x4_load(packet->margin), deepest);
    if (cutting & ~f64x4_below(f64x4_load(packet->margin), highest)) {
        return (sl_cone){.x = cone.x};
    }
    for (; cutting != 0 && cone.count > 0; cutting &= cutting - 1) {
        int i = __builtin_ctzll(cutting);
        cone = clip_by_plane(cone, (sl_vec3){packet->x[i], packet->y[i], packet->z[i]},
                             packet->margin[i], &buffers[cone.x == buffers[0].x]);
    }
    return cone;
}

#endif
