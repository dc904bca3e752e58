/* Clipping and comparing outlines, for the traversal's kernel. The corners that stay are found with
 * bit masks, since a branch on each would often be mispredicted. */
#ifndef SL_QUERIES_VISIBILITY_OUTLINE_H
#define SL_QUERIES_VISIBILITY_OUTLINE_H

#include "math/f64x4.h"
#include "queries/visibility/traversal.h"

/* Four half-planes, and how far outside each a corner may lie by rounding. */
typedef struct half_plane_packet {
    double a[4], b[4], c[4], margin[4];
} half_plane_packet;

WIDE_INLINE f64x4 distances_from(sl_half_plane half, sl_outline outline, size_t first) {
    return half.a * f64x4_load(outline.x + first) + half.b * f64x4_load(outline.y + first) + half.c;
}

/* Copies whole groups, and at least one. */
WIDE_INLINE void copy_corners(double *to, const double *from, size_t count) {
    size_t first = 0;
    do {
        f64x4_store(to + first, f64x4_load(from + first));
        f64x4_store(to + first + 4, f64x4_load(from + first + 4));
    } while ((first += SL_CORNER_GROUP) < count);
}

WIDE_INLINE sl_outline close_outline(sl_corner_rows *rows, size_t count, double x, double y) {
    for (size_t i = 0; i < SL_CORNER_GROUP; i += 4) {
        f64x4_store(rows->x + count + i, f64x4_splat(x));
        f64x4_store(rows->y + count + i, f64x4_splat(y));
    }
    return (sl_outline){rows->x, rows->y, count};
}

/* Twice the area. */
WIDE_INLINE double outline_area(sl_outline outline) {
    f64x4 sum = f64x4_splat(0);
    for (size_t first = 0; first < outline.count; first += SL_CORNER_GROUP) {
        for (size_t i = first; i < first + SL_CORNER_GROUP; i += 4) {
            sum += (f64x4_load(outline.x + i) - outline.x[0]) *
                       (f64x4_load(outline.y + i + 1) - outline.y[0]) -
                   (f64x4_load(outline.y + i) - outline.y[0]) *
                       (f64x4_load(outline.x + i + 1) - outline.x[0]);
        }
    }
    return f64x4_sum(sum);
}

/* Allows for rounding, so that an outline contains what was clipped from it. */
WIDE_INLINE bool outline_contains(sl_outline outer, sl_outline inner) {
    for (size_t edge = 0; edge < outer.count; edge++) {
        sl_half_plane half = sl_outline_edge(outer, edge);
        for (size_t first = 0; first < inner.count; first += SL_CORNER_GROUP) {
            if (f64x4_below(distances_from(half, inner, first), f64x4_splat(0)) |
                f64x4_below(distances_from(half, inner, first + 4), f64x4_splat(0))) {
                return false;
            }
        }
    }
    return true;
}

WIDE_INLINE void put_crossing(sl_corner_rows *rows, size_t place, sl_outline outline,
                              const double *values, size_t inner, size_t outer) {
    double fraction = values[inner] / (values[inner] - values[outer]);
    rows->x[place] = outline.x[inner] + (outline.x[outer] - outline.x[inner]) * fraction;
    rows->y[place] = outline.y[inner] + (outline.y[outer] - outline.y[inner]) * fraction;
}

/* The corners that stay are consecutive. The result is those, then the points where the outline
 * leaves and re-enters the half-plane. It has no corners if it has no area. */
WIDE_INLINE sl_outline clip_by_half_plane(sl_outline outline, sl_half_plane half, double margin,
                                          sl_corner_rows *rows) {
    size_t count = outline.count;
    double values[SL_VIEW_MAX_CORNERS + 1];
    uint64_t outside = 0;
    uint64_t inside = 0;
    size_t first = 0;
    do {
        for (size_t i = first; i < first + SL_CORNER_GROUP; i += 4) {
            f64x4 value = distances_from(half, outline, i);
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
        return (sl_outline){outline.x, outline.y, 0};
    }
    /* Rounding can split corners almost on the line into two runs. Nothing is clipped then. */
    if (__builtin_popcountll(starts) != 1 || count == SL_VIEW_MAX_CORNERS) {
        return outline;
    }
    size_t start = (size_t)__builtin_ctzll(starts);
    size_t end = (size_t)__builtin_ctzll(outside & ~after_outside);
    size_t last = (end > 0 ? end : count) - 1;
    size_t kept = count - (size_t)__builtin_popcountll(outside);
    copy_corners(rows->x, outline.x + start, count - start);
    copy_corners(rows->y, outline.y + start, count - start);
    copy_corners(rows->x + count - start, outline.x, start);
    copy_corners(rows->y + count - start, outline.y, start);
    /* A corner on the line is its own crossing. */
    put_crossing(rows, kept, outline, values, last, end);
    kept += inside >> last & 1;
    put_crossing(rows, kept, outline, values, start, (start > 0 ? start : count) - 1);
    kept += inside >> start & 1;
    return close_outline(rows, kept < 3 ? 0 : kept, outline.x[start], outline.y[start]);
}

/* The part inside four half-planes. It lies in one of the buffers, or is the outline itself. */
WIDE_INLINE sl_outline clip_by_packet(sl_outline outline, const half_plane_packet *packet,
                                      sl_corner_rows buffers[2]) {
    f64x4 highest = f64x4_splat(-INFINITY);
    f64x4 deepest = f64x4_splat(-INFINITY);
    size_t first = 0;
    do {
#pragma GCC unroll 8
        for (size_t i = first; i < first + SL_CORNER_GROUP; i++) {
            f64x4 value = f64x4_load(packet->a) * outline.x[i] +
                          f64x4_load(packet->b) * outline.y[i] + f64x4_load(packet->c);
            highest = f64x4_max(highest, value);
            deepest = f64x4_max(deepest, -value);
        }
    } while ((first += SL_CORNER_GROUP) < outline.count);
    uint64_t cutting = f64x4_below(f64x4_load(packet->margin), deepest);
    if (cutting & ~f64x4_below(f64x4_load(packet->margin), highest)) {
        return (sl_outline){outline.x, outline.y, 0};
    }
    for (; cutting != 0 && outline.count > 0; cutting &= cutting - 1) {
        int i = __builtin_ctzll(cutting);
        outline =
            clip_by_half_plane(outline, (sl_half_plane){packet->a[i], packet->b[i], packet->c[i]},
                               packet->margin[i], &buffers[outline.x == buffers[0].x]);
    }
    return outline;
}

#endif
