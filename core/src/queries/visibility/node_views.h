/* The views that each node holds during a traversal, for the traversal's kernel. */
#ifndef SL_QUERIES_VISIBILITY_NODE_VIEWS_H
#define SL_QUERIES_VISIBILITY_NODE_VIEWS_H

#include "queries/visibility/merge.h"
#include "queries/visibility/queue.h"

enum {
    /* Past either of these, the traversal widens. */
    MAX_CONES_IN_NODE = 4,
    MAX_CORNER_NUMBERS = 1 << 22,
    /* Past either of these, a node gets the whole view, which covers every later one. */
    MAX_EXPANSIONS = 8,
    MAX_VIEWS = 1 << 20,
};

WIDE_INLINE bool reserve_views(sl_traversal *traversal, size_t count) {
    traversal->out_of_memory |= !SL_RESERVE(traversal->views, traversal->views.count + count) ||
                                !SL_RESERVE(traversal->arcs, traversal->views.count + count);
    return !traversal->out_of_memory;
}

WIDE_INLINE bool reserve_cone(sl_traversal *traversal) {
    size_t room = 3 * sl_cone_room(SL_CONE_MAX_CORNERS) + SL_CORNER_GROUP;
    traversal->out_of_memory |= !SL_RESERVE(traversal->corners, traversal->corners.count + room);
    return !traversal->out_of_memory;
}

WIDE_INLINE void store_cone(sl_traversal *traversal, sl_view *view, sl_cone cone) {
    size_t room = sl_cone_room(cone.count);
    double *row = traversal->corners.items + traversal->corners.count;
    const double *rows[3] = {cone.x, cone.y, cone.z};
    for (int i = 0; i < 3; i++, row += room) {
        copy_corners(row, rows[i], cone.count);
        row[room - 1] = rows[i][0];
    }
    view->first_corner = (uint32_t)traversal->corners.count;
    view->corner_count = (uint8_t)cone.count;
    traversal->corners.count += 3 * room;
    traversal->must_widen |=
        cone.count == SL_CONE_MAX_CORNERS || traversal->corners.count > MAX_CORNER_NUMBERS;
}

/* Turns every view into arcs, for the rest of the traversal. */
static void widen(sl_traversal *traversal) {
    for (size_t i = 0; i < traversal->views.count; i++) {
        sl_cone cone = sl_traversal_cone(traversal, &traversal->views.items[i]);
        traversal->arcs.items[i] = arcs_of_cone(&traversal->arc_axes, cone);
    }
    sl_work_add(traversal->work, traversal->views.count);
    traversal->widened = true;
}

WIDE_INLINE void widen_if_needed(sl_traversal *traversal) {
    if (traversal->must_widen && !traversal->widened) {
        widen(traversal);
    }
}

/* Moves the node's pending views to the batch, and to its list of those expanded. */
WIDE_INLINE void begin_expansion(sl_traversal *traversal, uint32_t node, view_batch *batch) {
    sl_node_views *own = &traversal->node_views.items[node];
    sl_view *views = traversal->views.items;
    if (traversal->widened && views[own->pending].next != SL_NONE) {
        merge(traversal, node, own->pending, batch);
    } else {
        batch->count = 0;
        for (int32_t i = own->pending; i != SL_NONE; i = views[i].next) {
            batch->views[batch->count++] = i;
        }
    }
    batch->ordinary = true;
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->ordinary &= views[batch->views[i]].entered;
        views[batch->views[i]].next = own->expanded;
        own->expanded = batch->views[i];
    }
    own->pending = SL_NONE;
    own->expansions++;
}

/* A view from the parent enters fewer portals, so it can cover only another from the parent. */
static bool is_covered(const sl_traversal *traversal, int32_t list, int32_t index) {
    const sl_view *view = &traversal->views.items[index];
    const sl_arcs *arcs = traversal->arcs.items;
    for (int32_t i = list; i != SL_NONE; i = traversal->views.items[i].next) {
        const sl_view *held = &traversal->views.items[i];
        if ((!held->from_parent || view->from_parent) &&
            (held->whole ||
             (!view->whole &&
              (traversal->widened ? arcs_contain(&arcs[i], &arcs[index])
                                  : cone_contains(sl_traversal_cone(traversal, held),
                                                  sl_traversal_cone(traversal, view)))))) {
            return true;
        }
    }
    return false;
}

/* Where the next view is written before it is offered. Room must have been reserved. */
WIDE_INLINE sl_view *next_view(sl_traversal *traversal) {
    return &traversal->views.items[traversal->views.count];
}

WIDE_INLINE sl_arcs *next_arcs(sl_traversal *traversal) {
    return &traversal->arcs.items[traversal->views.count];
}

static void make_whole(sl_traversal *traversal, sl_view *view) {
    view->merged = view->whole = true;
    view->from_parent = view->entered = false;
    view->first_corner = traversal->views.items[0].first_corner;
    view->corner_count = traversal->views.items[0].corner_count;
    traversal->must_widen = true;
    widen_if_needed(traversal);
    *next_arcs(traversal) = traversal->arcs.items[0];
}

WIDE_INLINE void prefetch_exits(const sl_graph *graph, uint32_t node) {
    uint32_t first = graph->exit_starts[node];
    const sl_exit_rows *rows = &graph->exit_rows;
    const float *each[] = {rows->x, rows->y, rows->z, rows->front, rows->back};
    for (int i = 0; i < 5; i++) {
        __builtin_prefetch(each[i] + first);
    }
    __builtin_prefetch(&graph->polyhedra[node].center);
}

/* A node that is reached for the first time is queued, so it must then be given a view. */
WIDE_INLINE sl_node_views *reach(sl_traversal *traversal, uint32_t node) {
    sl_node_views *own = &traversal->node_views.items[node];
    if (sl_sparse_set_add(&traversal->reached, node)) {
        *own = (sl_node_views){.pending = SL_NONE, .expanded = SL_NONE};
        prefetch_exits(&traversal->world->graph, node);
        enqueue(traversal, node);
    }
    return own;
}

/* Gives the next view to its node, unless the node has one that contains it. Views only shrink
 * along a path, so this also ends every cycle. */
static void offer_view(sl_traversal *traversal, sl_node_views *own) {
    int32_t index = (int32_t)traversal->views.count;
    sl_view *view = next_view(traversal);
    /* Pending arcs may be many, and are left to the merge. */
    bool compares_pending = own->pending != SL_NONE &&
                            (!traversal->widened || traversal->views.items[own->pending].whole);
    if (is_covered(traversal, own->expanded, index) ||
        (compares_pending && is_covered(traversal, own->pending, index))) {
        return;
    }
    if (own->expanded != SL_NONE && own->pending == SL_NONE) {
        enqueue(traversal, view->node);
    }
    if (own->expansions >= MAX_EXPANSIONS || index >= MAX_VIEWS) {
        make_whole(traversal, view);
    }
    view->next = own->pending;
    own->pending = index;
    traversal->views.count++;
    traversal->must_widen |= ++own->received > MAX_CONES_IN_NODE;
}

#endif
