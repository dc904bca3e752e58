/* Cutting and comparing outlines, for the walk's kernel. Which corners stay is worked out in bits,
 * since a branch on each would mostly be mispredicted. */
#ifndef SL_QUERIES_VISIBILITY_OUTLINE_H
#define SL_QUERIES_VISIBILITY_OUTLINE_H

#include "math/wide_quad.h"
#include "queries/visibility/traversal.h"

/* Four halves, and how far outside each a corner may lie by rounding. */
typedef struct half_group {
    double a[4], b[4], c[4], margin[4];
} half_group;

WIDE_INLINE quad half_values(sl_half half, sl_outline outline, size_t first) {
    return half.a * quad_load(outline.x + first) + half.b * quad_load(outline.y + first) + half.c;
}

/* Copies whole groups, and at least one. */
WIDE_INLINE void copy_corners(double *to, const double *from, size_t count) {
    size_t first = 0;
    do {
        quad_store(to + first, quad_load(from + first));
        quad_store(to + first + 4, quad_load(from + first + 4));
    } while ((first += SL_CORNER_GROUP) < count);
}

WIDE_INLINE sl_outline close_outline(sl_corner_rows *rows, size_t count, double x, double y) {
    for (size_t i = 0; i < SL_CORNER_GROUP; i += 4) {
        quad_store(rows->x + count + i, quad_splat(x));
        quad_store(rows->y + count + i, quad_splat(y));
    }
    return (sl_outline){rows->x, rows->y, count};
}

/* Twice the area. */
WIDE_INLINE double outline_area(sl_outline outline) {
    quad sum = quad_splat(0);
    for (size_t first = 0; first < outline.count; first += SL_CORNER_GROUP) {
        for (size_t i = first; i < first + SL_CORNER_GROUP; i += 4) {
            sum += (quad_load(outline.x + i) - outline.x[0]) *
                       (quad_load(outline.y + i + 1) - outline.y[0]) -
                   (quad_load(outline.y + i) - outline.y[0]) *
                       (quad_load(outline.x + i + 1) - outline.x[0]);
        }
    }
    return quad_sum(sum);
}

/* Allows for rounding, so that an outline contains what was cut from it. */
WIDE_INLINE bool outline_contains(sl_outline outer, sl_outline inner) {
    for (size_t edge = 0; edge < outer.count; edge++) {
        sl_half half = sl_outline_edge(outer, edge);
        for (size_t first = 0; first < inner.count; first += SL_CORNER_GROUP) {
            if (quad_below(half_values(half, inner, first), quad_splat(0)) |
                quad_below(half_values(half, inner, first + 4), quad_splat(0))) {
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

/* The corners that stay form one run. The result is that run, then where the outline leaves the
 * half, and where it comes back. It has no corners if it has no area. */
WIDE_INLINE sl_outline cut_once(sl_outline outline, sl_half half, double margin,
                                sl_corner_rows *rows) {
    size_t count = outline.count;
    double values[SL_VIEW_MAX_CORNERS + 1];
    uint64_t outside = 0;
    uint64_t inside = 0;
    size_t first = 0;
    do {
        for (size_t i = first; i < first + SL_CORNER_GROUP; i += 4) {
            quad value = half_values(half, outline, i);
            quad_store(values + i, value);
            outside |= quad_below(value, quad_splat(-margin)) << i;
            inside |= quad_below(quad_splat(margin), value) << i;
        }
    } while ((first += SL_CORNER_GROUP) < count);
    uint64_t all = ((uint64_t)1 << count) - 1;
    outside &= all;
    uint64_t after_outside = (outside << 1 | outside >> (count - 1)) & all;
    uint64_t starts = after_outside & ~outside;
    if (outside != 0 && inside == 0) {
        return (sl_outline){outline.x, outline.y, 0};
    }
    /* Rounding could make two runs, of corners that are all but on the line. */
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

/* Returns the part inside four halves. It lies in one of the buffers, or is the outline itself. */
WIDE_INLINE sl_outline cut_by_group(sl_outline outline, const half_group *halves,
                                    sl_corner_rows buffers[2]) {
    quad highest = quad_splat(-INFINITY);
    quad deepest = quad_splat(-INFINITY);
    size_t first = 0;
    do {
#pragma GCC unroll 8
        for (size_t i = first; i < first + SL_CORNER_GROUP; i++) {
            quad value = quad_load(halves->a) * outline.x[i] + quad_load(halves->b) * outline.y[i] +
                         quad_load(halves->c);
            highest = quad_max(highest, value);
            deepest = quad_max(deepest, -value);
        }
    } while ((first += SL_CORNER_GROUP) < outline.count);
    uint64_t cutting = quad_below(quad_load(halves->margin), deepest);
    if (cutting & ~quad_below(quad_load(halves->margin), highest)) {
        return (sl_outline){outline.x, outline.y, 0};
    }
    for (; cutting != 0 && outline.count > 0; cutting &= cutting - 1) {
        int i = __builtin_ctzll(cutting);
        outline = cut_once(outline, (sl_half){halves->a[i], halves->b[i], halves->c[i]},
                           halves->margin[i], &buffers[outline.x == buffers[0].x]);
    }
    return outline;
}

#endif
