/* Merging a node's views into their convex hulls, for the traversal's kernel. The views that come
 * in through neighbouring portals usually tile a convex shape, and then nothing is lost. */
#ifndef SL_QUERIES_VISIBILITY_MERGE_H
#define SL_QUERIES_VISIBILITY_MERGE_H

#include "queries/visibility/outline.h"

/* With these two limits, merging adds a few percent to the clusters reached in Quake 3 maps. */
enum {
    KEPT_VIEWS = 5
};
static const double allowed_growth = 1.1;

/* The views that a node passes on in one expansion. */
typedef struct view_batch {
    int32_t views[SL_MAX_PENDING_VIEWS];
    uint32_t count;
} view_batch;

/* With a corner count of 0, the view gets a copy of the outline. Returns its index, or SL_NONE when
 * memory ran out. */
WIDE_INLINE int32_t store_view(sl_traversal *traversal, sl_view view, sl_outline outline) {
    size_t room = view.corner_count ? 0 : sl_outline_room(outline.count);
    if (!SL_RESERVE(traversal->corners, traversal->corners.count + 2 * room + SL_CORNER_GROUP) ||
        !SL_RESERVE(traversal->views, traversal->views.count + 1)) {
        traversal->out_of_memory = true;
        return SL_NONE;
    }
    if (room > 0) {
        double *x = traversal->corners.items + traversal->corners.count;
        copy_corners(x, outline.x, outline.count);
        copy_corners(x + room, outline.y, outline.count);
        x[room - 1] = outline.x[0];
        x[2 * room - 1] = outline.y[0];
        view.first_corner = (uint32_t)traversal->corners.count;
        view.corner_count = (uint32_t)outline.count;
        traversal->corners.count += 2 * room;
    }
    traversal->views.items[traversal->views.count] = view;
    return (int32_t)traversal->views.count++;
}

/* The point that is farthest along a half-plane's normal, and a * x + b * y + c there. */
typedef struct support_point {
    double value;
    size_t point;
} support_point;

_Static_assert((SL_MAX_MERGED_CORNERS & (SL_MAX_MERGED_CORNERS - 1)) == 0, "used as a bit mask");

/* Each value's lowest bits are replaced with its point's index, so one maximum finds both. */
WIDE_INLINE support_point support_of(sl_outline points, sl_half_plane half) {
    f64x4 best = f64x4_splat(-INFINITY);
    f64x4_bits numbers = {0, 1, 2, 3};
    for (size_t first = 0; first < points.count; first += SL_CORNER_GROUP) {
        for (size_t i = first; i < first + SL_CORNER_GROUP; i += 4, numbers += 4) {
            f64x4_bits value = (f64x4_bits)distances_from(half, points, i);
            best = f64x4_max(best, (f64x4)((value & -SL_MAX_MERGED_CORNERS) | numbers));
        }
    }
    support_point found = {f64x4_greatest(best), 0};
    uint64_t bits;
    memcpy(&bits, &found.value, sizeof bits);
    found.point = bits % SL_MAX_MERGED_CORNERS;
    return found;
}

WIDE_INLINE sl_outline corners_of(sl_traversal *traversal, const int32_t *views, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        sl_outline outline = sl_traversal_outline(traversal, &traversal->views.items[views[i]]);
        copy_corners(traversal->merged_x + total, outline.x, outline.count);
        copy_corners(traversal->merged_y + total, outline.y, outline.count);
        total += outline.count;
    }
    sl_outline first = sl_traversal_outline(traversal, &traversal->views.items[views[0]]);
    for (size_t i = 0; i < SL_CORNER_GROUP; i += 4) {
        f64x4_store(traversal->merged_x + total + i, f64x4_splat(first.x[0]));
        f64x4_store(traversal->merged_y + total + i, f64x4_splat(first.y[0]));
    }
    return (sl_outline){traversal->merged_x, traversal->merged_y, total};
}

/* Quickhull: each edge is split at the point farthest outside it, until no point is outside. Gives
 * no corners if twice the area passes the limit, or if there would be too many. */
WIDE_INLINE sl_outline hull_of(sl_outline points, double limit, sl_corner_rows *rows) {
    /* The first direction is oblique, since many corners share an x or a y. Adding 4 keeps the
     * values positive. */
    size_t from = support_of(points, (sl_half_plane){-1, -0.37, 4}).point;
    size_t ahead[SL_VIEW_MAX_CORNERS] = {from,
                                         support_of(points, (sl_half_plane){1, 0.37, 4}).point};
    size_t count = 0;
    double area = 0;
    for (size_t waiting = 2; waiting > 0;) {
        size_t to = ahead[waiting - 1];
        double a = points.y[to] - points.y[from];
        double b = points.x[from] - points.x[to];
        support_point farthest =
            support_of(points, (sl_half_plane){a, b, -a * points.x[from] - b * points.y[from]});
        if (farthest.value <= SL_SCREEN_EPSILON * (fabs(a) + fabs(b))) {
            rows->x[count] = points.x[from];
            rows->y[count++] = points.y[from];
            from = to;
            waiting--;
        } else if ((area += farthest.value) <= limit && count + waiting < SL_VIEW_MAX_CORNERS - 1) {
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
    f64x4 sides[4] = {-f64x4_load(points.x), f64x4_load(points.x), -f64x4_load(points.y),
                      f64x4_load(points.y)};
    for (size_t i = 4; i < sl_outline_room(points.count) - 1; i += 4) {
        sides[0] = f64x4_max(sides[0], -f64x4_load(points.x + i));
        sides[1] = f64x4_max(sides[1], f64x4_load(points.x + i));
        sides[2] = f64x4_max(sides[2], -f64x4_load(points.y + i));
        sides[3] = f64x4_max(sides[3], f64x4_load(points.y + i));
    }
    return (rectangle){-f64x4_greatest(sides[0]), f64x4_greatest(sides[1]),
                       -f64x4_greatest(sides[2]), f64x4_greatest(sides[3])};
}

WIDE_INLINE rectangle joined(rectangle a, rectangle b) {
    return (rectangle){sl_min(a.left, b.left), sl_max(a.right, b.right), sl_min(a.bottom, b.bottom),
                       sl_max(a.top, b.top)};
}

WIDE_INLINE double rectangle_area(rectangle r) {
    return (r.right - r.left) * (r.top - r.bottom);
}

/* Replaces views[0] with the views' hull, unless twice its area would pass the limit. */
static bool merge_views(sl_traversal *traversal, int32_t *views, size_t count, double limit) {
    sl_outline points = corners_of(traversal, views, count);
    sl_outline hull = hull_of(points, limit, &traversal->buffers[0]);
    if (hull.count == 0 && limit < INFINITY) {
        return false;
    }
    if (hull.count == 0) {
        rectangle r = bounds_of(points);
        f64x4_store(traversal->buffers[0].x, (f64x4){r.left, r.right, r.right, r.left});
        f64x4_store(traversal->buffers[0].y, (f64x4){r.bottom, r.bottom, r.top, r.top});
        hull = close_outline(&traversal->buffers[0], 4, r.left, r.bottom);
    }
    sl_view merged = traversal->views.items[views[0]];
    merged.corner_count = 0;
    merged.merged = true;
    for (size_t i = 1; i < count; i++) {
        const sl_view *view = &traversal->views.items[views[i]];
        merged.whole |= view->whole;
        merged.from_parent &= view->from_parent;
        merged.entered &= view->entered;
    }
    int32_t index = store_view(traversal, merged, hull);
    views[0] = index != SL_NONE ? index : views[0];
    return true;
}

/* Repeatedly merges the two views whose joint bounding rectangle adds the least area. */
static void merge_neighbors(sl_traversal *traversal, view_batch *all) {
    rectangle bounds[SL_MAX_PENDING_VIEWS];
    for (uint32_t i = 0; i < all->count; i++) {
        bounds[i] =
            bounds_of(sl_traversal_outline(traversal, &traversal->views.items[all->views[i]]));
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
        merge_views(traversal, pair, 2, INFINITY);
        all->views[kept] = pair[0];
        bounds[kept] = joined(bounds[kept], bounds[gone]);
        all->views[gone] = all->views[--all->count];
        bounds[gone] = bounds[all->count];
    }
}

/* Replaces the views with fewer that cover them. */
WIDE_INLINE void merge(sl_traversal *traversal, view_batch *all) {
    double total = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        total +=
            outline_area(sl_traversal_outline(traversal, &traversal->views.items[all->views[i]]));
    }
    if (merge_views(traversal, all->views, all->count, allowed_growth * total)) {
        all->count = 1;
    } else if (all->count > KEPT_VIEWS) {
        merge_neighbors(traversal, all);
    }
}

#endif
