/* Merging a node's views into their convex hulls. The views that come in through neighbouring
 * portals usually tile a convex shape, and then nothing is lost. */
#include "portals/walk.h"

/* With these, merging adds about 2% to the clusters reached in Quake 3 maps. */
enum {
    KEPT_VIEWS = 5
};
static const double allowed_growth = 1.1;

static sl_outline hull_of(sl_walk *walk, const int32_t *views, size_t count) {
    size_t point_count = 0;
    sl_rectangle bounds = walk->views.items[views[0]].bounds;
    for (size_t i = 0; i < count; i++) {
        const sl_view *view = &walk->views.items[views[i]];
        bounds = sl_rectangle_join(bounds, view->bounds);
        if (point_count + view->corner_count <= SL_VIEW_MAX_CORNERS / 4) {
            memcpy(walk->merged_points + point_count, &walk->corners.items[view->first_corner],
                   view->corner_count * sizeof(sl_vec2));
        }
        point_count += view->corner_count;
    }
    sl_vec2 *hull = walk->merged_hull;
    size_t corner_count = point_count <= SL_VIEW_MAX_CORNERS / 4
                              ? sl_hull(hull, walk->merged_points, point_count)
                              : 0;
    if (corner_count < 3) {
        hull[0] = bounds.min;
        hull[1] = (sl_vec2){bounds.max.x, bounds.min.y};
        hull[2] = bounds.max;
        hull[3] = (sl_vec2){bounds.min.x, bounds.max.y};
        corner_count = 4;
    }
    return (sl_outline){hull, corner_count, bounds};
}

/* Returns the new view, or the first if memory ran out. */
static int32_t store_merged(sl_walk *walk, const int32_t *views, size_t count,
                            const sl_outline *hull) {
    sl_view merged = walk->views.items[views[0]];
    merged.corner_count = 0;
    merged.merged = true;
    for (size_t i = 1; i < count; i++) {
        const sl_view *view = &walk->views.items[views[i]];
        merged.whole |= view->whole;
        merged.from_parent &= view->from_parent;
        merged.entered &= view->entered;
    }
    int32_t index = sl_walk_store(walk, merged, hull);
    return index != SL_NONE ? index : views[0];
}

static double area_of(const sl_walk *walk, int32_t view) {
    sl_outline outline = sl_walk_outline(walk, &walk->views.items[view]);
    return sl_outline_area(&outline);
}

static double rectangle_area(sl_rectangle r) {
    return (r.max.x - r.min.x) * (r.max.y - r.min.y);
}

/* Moves to the end the two views whose joined bounds would add the least. */
static void choose_pair(const sl_walk *walk, sl_departure *views) {
    uint32_t best[2] = {0, 1};
    double least = INFINITY;
    for (uint32_t i = 1; i < views->count; i++) {
        sl_rectangle a = walk->views.items[views->views[i]].bounds;
        for (uint32_t j = 0; j < i; j++) {
            sl_rectangle b = walk->views.items[views->views[j]].bounds;
            double growth =
                rectangle_area(sl_rectangle_join(a, b)) - rectangle_area(a) - rectangle_area(b);
            if (growth < least) {
                least = growth;
                best[0] = i;
                best[1] = j;
            }
        }
    }
    for (uint32_t i = 0; i < 2; i++) {
        int32_t chosen = views->views[best[i]];
        views->views[best[i]] = views->views[views->count - 1 - i];
        views->views[views->count - 1 - i] = chosen;
    }
}

void sl_walk_merge(sl_walk *walk, sl_departure *views) {
    double total = 0;
    for (uint32_t i = 0; i < views->count; i++) {
        total += area_of(walk, views->views[i]);
    }
    sl_outline hull = hull_of(walk, views->views, views->count);
    if (sl_outline_area(&hull) <= allowed_growth * total) {
        views->views[0] = store_merged(walk, views->views, views->count, &hull);
        views->count = 1;
    }
    for (; views->count > KEPT_VIEWS; views->count--) {
        choose_pair(walk, views);
        int32_t *pair = &views->views[views->count - 2];
        hull = hull_of(walk, pair, 2);
        pair[0] = store_merged(walk, pair, 2, &hull);
    }
}
