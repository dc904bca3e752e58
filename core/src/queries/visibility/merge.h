/* Merging a node's views once they are arcs, for the traversal's kernel. The views that come in
 * through neighbouring portals often tile a rectangle, and then little is lost. */
#ifndef SL_QUERIES_VISIBILITY_MERGE_H
#define SL_QUERIES_VISIBILITY_MERGE_H

#include "queries/visibility/arcs.h"
#include "queries/visibility/traversal.h"

enum {
    /* Beyond this many, views are merged even if they fit badly. */
    KEPT_VIEWS = 16,
    KEPT_GROUPS = KEPT_VIEWS / WIDE_LANES,
};

/* The views that a node passes on in one expansion. */
typedef struct view_batch {
    int32_t views[KEPT_VIEWS + 1];
    uint32_t count;
    bool ordinary; /* All came in through a face of the cluster, and so none from the parent. */
} view_batch;

/* For each of some views, two of its arcs. */
typedef struct rectangles {
    wide left, right, bottom, top;
} rectangles;

WIDE_INLINE rectangles joined(rectangles a, rectangles b) {
    return (rectangles){wide_min(a.left, b.left), wide_max(a.right, b.right),
                        wide_min(a.bottom, b.bottom), wide_max(a.top, b.top)};
}

WIDE_INLINE wide area_of(rectangles r) {
    return (r.right - r.left) * (r.top - r.bottom);
}

/* The two main axes that lie most across the way to the node, each as the arc whose range ends
 * farther from there. */
WIDE_INLINE void choose_arcs(const sl_traversal *traversal, uint32_t node, int chosen[2]) {
    const sl_graph *graph = &traversal->world->graph;
    sl_vec3 way = node == graph->outdoors
                      ? traversal->projection.depth
                      : sl_sub(graph->polyhedra[node].center, traversal->projection.eye);
    double along[3];
    int ahead = 0;
    for (int i = 0; i < 3; i++) {
        along[i] = sl_dot(graph->main_axes[i], way);
        ahead = fabs(along[i]) > fabs(along[ahead]) ? i : ahead;
    }
    int next = ahead == 2 ? 0 : ahead + 1;
    int last = 3 - ahead - next;
    chosen[0] = next + (along[last] < 0 ? SL_ARC_AXES : 0);
    chosen[1] = last + (along[ahead] < 0 ? SL_ARC_AXES : 0);
}

/* The first of the kept views that joins the new one without adding area. Otherwise a new place, or
 * if there is none, the view that adds least. */
WIDE_INLINE uint32_t choose_place(const rectangles *kept, uint32_t count, rectangles added) {
    wide growths[KEPT_GROUPS];
    uint32_t fitting = 1U << count;
    for (uint32_t i = 0; i == 0 || i * WIDE_LANES < count; i++) {
        rectangles both = joined(kept[i], added);
        wide widest = wide_max(both.right - both.left, both.top - both.bottom);
        growths[i] = area_of(both) - (area_of(kept[i]) + area_of(added));
        /* A whole turn says nothing of where a view is. */
        fitting |= wide_at_most(wide_max(growths[i], widest - (float)SL_HALF_TURN), wide_splat(0))
                   << i * WIDE_LANES;
    }
    uint32_t place = (uint32_t)__builtin_ctz(fitting);
    if (place == KEPT_VIEWS) {
        float each[KEPT_VIEWS];
        memcpy(each, growths, sizeof each);
        place = 0;
        for (uint32_t i = 1; i < KEPT_VIEWS; i++) {
            place = each[i] < each[place] ? i : place;
        }
    }
    return place;
}

WIDE_INLINE wide replace_lane(wide old, uint32_t lane, wide value) {
    wide_int chosen = wide_lane_numbers() == (int32_t)lane;
    return (wide)(((wide_int)value & chosen) | ((wide_int)old & ~chosen));
}

/* Widens one view to cover another, which may be itself. */
WIDE_INLINE void absorb(sl_traversal *traversal, int32_t into, int32_t from) {
    sl_view *wider = &traversal->views.items[into];
    const sl_view *other = &traversal->views.items[from];
    sl_arcs *arcs = traversal->arcs.items;
    arcs[into] = arcs_hull(arcs[into], arcs[from]);
    wider->merged |= into != from;
    wider->whole |= other->whole;
    wider->from_parent &= other->from_parent;
    wider->entered &= other->entered;
}

/* Fills the batch with views that cover those of the list. */
WIDE_INLINE void merge(sl_traversal *traversal, uint32_t node, int32_t list, view_batch *batch) {
    int chosen[2];
    choose_arcs(traversal, node, chosen);
    rectangles kept[KEPT_GROUPS];
    for (int i = 0; i < KEPT_GROUPS; i++) {
        kept[i] = (rectangles){wide_splat(INT16_MAX), wide_splat(INT16_MIN), wide_splat(INT16_MAX),
                               wide_splat(INT16_MIN)};
    }
    uint32_t count = 0;
    for (int32_t view = list; view != SL_NONE; view = traversal->views.items[view].next) {
        const sl_arcs *arcs = &traversal->arcs.items[view];
        rectangles added = {wide_splat(arcs->low[chosen[0]]), wide_splat(arcs->high[chosen[0]]),
                            wide_splat(arcs->low[chosen[1]]), wide_splat(arcs->high[chosen[1]])};
        uint32_t place = choose_place(kept, count, added);
        rectangles *group = &kept[KEPT_GROUPS == 1 ? 0 : place / WIDE_LANES];
        rectangles both = joined(*group, added);
        uint32_t lane = place % WIDE_LANES;
        *group = (rectangles){replace_lane(group->left, lane, both.left),
                              replace_lane(group->right, lane, both.right),
                              replace_lane(group->bottom, lane, both.bottom),
                              replace_lane(group->top, lane, both.top)};
        batch->views[count] = view;
        count += place == count;
        absorb(traversal, batch->views[place], view);
    }
    batch->count = count;
}

#endif
