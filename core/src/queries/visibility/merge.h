/* Merging a node's views into their convex hulls, for the walk's kernel. The views that come in
 * through neighbouring portals usually tile a convex shape, and then nothing is lost. */
#ifndef SL_QUERIES_VISIBILITY_MERGE_H
#define SL_QUERIES_VISIBILITY_MERGE_H

#include "queries/visibility/outline.h"

/* With these, merging adds a few percent to the clusters reached in Quake 3 maps. */
enum {
    KEPT_VIEWS = 5
};
static const double allowed_growth = 1.1;

/* The views that a node passes on in one turn. */
typedef struct departure {
    int32_t views[SL_MAX_PENDING_VIEWS];
    uint32_t count;
} departure;

/* With a corner count of 0, the view gets a copy of the outline. Returns its index, or SL_NONE when
 * memory ran out. */
WIDE_INLINE int32_t store_view(sl_traversal *walk, sl_view view, sl_outline outline) {
    size_t room = view.corner_count ? 0 : sl_outline_room(outline.count);
    if (!SL_RESERVE(walk->corners, walk->corners.count + 2 * room + SL_CORNER_GROUP) ||
        !SL_RESERVE(walk->views, walk->views.count + 1)) {
        walk->out_of_memory = true;
        return SL_NONE;
    }
    if (room > 0) {
        double *x = walk->corners.items + walk->corners.count;
        copy_corners(x, outline.x, outline.count);
        copy_corners(x + room, outline.y, outline.count);
        x[room - 1] = outline.x[0];
        x[2 * room - 1] = outline.y[0];
        view.first_corner = (uint32_t)walk->corners.count;
        view.corner_count = (uint32_t)outline.count;
        walk->corners.count += 2 * room;
    }
    walk->views.items[walk->views.count] = view;
    return (int32_t)walk->views.count++;
}

/* The greatest value of the half at any of the points, and which has it. */
typedef struct summit {
    double value;
    size_t point;
} summit;

/* Each value carries its point's number in its last bits. */
WIDE_INLINE summit summit_of(sl_outline points, sl_half half) {
    quad best = quad_splat(-INFINITY);
    quad_bits numbers = {0, 1, 2, 3};
    for (size_t first = 0; first < points.count; first += SL_CORNER_GROUP) {
        for (size_t i = first; i < first + SL_CORNER_GROUP; i += 4, numbers += 4) {
            quad_bits value = (quad_bits)half_values(half, points, i);
            best = quad_max(best, (quad)((value & -SL_MAX_MERGED_CORNERS) | numbers));
        }
    }
    summit found = {quad_greatest(best), 0};
    uint64_t bits;
    memcpy(&bits, &found.value, sizeof bits);
    found.point = bits % SL_MAX_MERGED_CORNERS;
    return found;
}

WIDE_INLINE sl_outline corners_of(sl_traversal *walk, const int32_t *views, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        sl_outline outline = sl_traversal_outline(walk, &walk->views.items[views[i]]);
        copy_corners(walk->merged_x + total, outline.x, outline.count);
        copy_corners(walk->merged_y + total, outline.y, outline.count);
        total += outline.count;
    }
    sl_outline first = sl_traversal_outline(walk, &walk->views.items[views[0]]);
    for (size_t i = 0; i < SL_CORNER_GROUP; i += 4) {
        quad_store(walk->merged_x + total + i, quad_splat(first.x[0]));
        quad_store(walk->merged_y + total + i, quad_splat(first.y[0]));
    }
    return (sl_outline){walk->merged_x, walk->merged_y, total};
}

/* Quickhull: each edge is bent out to the point farthest outside it, until none is. Gives no
 * corners once twice the area passes the limit, or there are too many. */
WIDE_INLINE sl_outline hull_of(sl_outline points, double *area, double limit,
                               sl_corner_rows *rows) {
    /* A slant, since many corners share an x or a y. The 4 keeps the values from 0. */
    size_t from = summit_of(points, (sl_half){-1, -0.37, 4}).point;
    size_t ahead[SL_VIEW_MAX_CORNERS] = {from, summit_of(points, (sl_half){1, 0.37, 4}).point};
    size_t count = 0;
    *area = 0;
    for (size_t waiting = 2; waiting > 0;) {
        size_t to = ahead[waiting - 1];
        double a = points.y[to] - points.y[from];
        double b = points.x[from] - points.x[to];
        summit farthest =
            summit_of(points, (sl_half){a, b, -a * points.x[from] - b * points.y[from]});
        if (farthest.value <= SL_HAIR * (fabs(a) + fabs(b))) {
            rows->x[count] = points.x[from];
            rows->y[count++] = points.y[from];
            from = to;
            waiting--;
        } else if ((*area += farthest.value) <= limit &&
                   count + waiting < SL_VIEW_MAX_CORNERS - 1) {
            ahead[waiting++] = farthest.point;
        } else {
            return (sl_outline){rows->x, rows->y, 0};
        }
    }
    return close_outline(rows, count < 3 ? 0 : count, rows->x[0], rows->y[0]);
}

typedef struct rectangle {
    double left, right, bottom, top;
} rectangle;

WIDE_INLINE rectangle bounds_of(sl_outline points) {
    quad sides[4] = {-quad_load(points.x), quad_load(points.x), -quad_load(points.y),
                     quad_load(points.y)};
    for (size_t i = 4; i < sl_outline_room(points.count) - 1; i += 4) {
        sides[0] = quad_max(sides[0], -quad_load(points.x + i));
        sides[1] = quad_max(sides[1], quad_load(points.x + i));
        sides[2] = quad_max(sides[2], -quad_load(points.y + i));
        sides[3] = quad_max(sides[3], quad_load(points.y + i));
    }
    return (rectangle){-quad_greatest(sides[0]), quad_greatest(sides[1]), -quad_greatest(sides[2]),
                       quad_greatest(sides[3])};
}

WIDE_INLINE rectangle joined(rectangle a, rectangle b) {
    return (rectangle){sl_min(a.left, b.left), sl_max(a.right, b.right), sl_min(a.bottom, b.bottom),
                       sl_max(a.top, b.top)};
}

WIDE_INLINE double rectangle_area(rectangle r) {
    return (r.right - r.left) * (r.top - r.bottom);
}

/* Puts one view in place of the first of them, unless twice its area would pass the limit. */
static bool merge_views(sl_traversal *walk, int32_t *views, size_t count, double limit) {
    sl_outline points = corners_of(walk, views, count);
    double area;
    sl_outline hull = hull_of(points, &area, limit, &walk->cuts[0]);
    if (hull.count == 0 && limit < INFINITY) {
        return false;
    }
    if (hull.count == 0) {
        rectangle r = bounds_of(points);
        quad_store(walk->cuts[0].x, (quad){r.left, r.right, r.right, r.left});
        quad_store(walk->cuts[0].y, (quad){r.bottom, r.bottom, r.top, r.top});
        hull = close_outline(&walk->cuts[0], 4, r.left, r.bottom);
    }
    sl_view merged = walk->views.items[views[0]];
    merged.corner_count = 0;
    merged.merged = true;
    for (size_t i = 1; i < count; i++) {
        const sl_view *view = &walk->views.items[views[i]];
        merged.whole |= view->whole;
        merged.from_parent &= view->from_parent;
        merged.entered &= view->entered;
    }
    int32_t index = store_view(walk, merged, hull);
    views[0] = index != SL_NONE ? index : views[0];
    return true;
}

/* Merges the two views whose joined bounds add the least, again and again. */
static void merge_neighbors(sl_traversal *walk, departure *all) {
    rectangle bounds[SL_MAX_PENDING_VIEWS];
    for (uint32_t i = 0; i < all->count; i++) {
        bounds[i] = bounds_of(sl_traversal_outline(walk, &walk->views.items[all->views[i]]));
    }
    while (all->count > KEPT_VIEWS) {
        uint32_t best = 1;
        double least = INFINITY;
        for (uint32_t i = 1; i < all->count; i++) {
            for (uint32_t j = 0; j < i; j++) {
                double growth = rectangle_area(joined(bounds[i], bounds[j])) -
                                rectangle_area(bounds[i]) - rectangle_area(bounds[j]);
                best = growth < least ? j * SL_MAX_PENDING_VIEWS + i : best;
                least = sl_min(least, growth);
            }
        }
        uint32_t kept = best / SL_MAX_PENDING_VIEWS;
        uint32_t gone = best % SL_MAX_PENDING_VIEWS;
        int32_t pair[2] = {all->views[kept], all->views[gone]};
        merge_views(walk, pair, 2, INFINITY);
        all->views[kept] = pair[0];
        bounds[kept] = joined(bounds[kept], bounds[gone]);
        all->views[gone] = all->views[--all->count];
        bounds[gone] = bounds[all->count];
    }
}

/* Replaces the views with fewer that cover them. */
WIDE_INLINE void merge(sl_traversal *walk, departure *all) {
    double total = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        total += outline_area(sl_traversal_outline(walk, &walk->views.items[all->views[i]]));
    }
    if (merge_views(walk, all->views, all->count, allowed_growth * total)) {
        all->count = 1;
    } else if (all->count > KEPT_VIEWS) {
        merge_neighbors(walk, all);
    }
}

#endif
