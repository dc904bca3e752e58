/* The views that each node holds during a traversal, for the traversal's kernel. */
#ifndef SL_QUERIES_VISIBILITY_NODE_VIEWS_H
#define SL_QUERIES_VISIBILITY_NODE_VIEWS_H

#include "queries/visibility/merge.h"
#include "queries/visibility/queue.h"

enum {
    /* Past either limit, a node gets the whole screen, which covers every later view. */
    MAX_EXPANSIONS = 8,
    MAX_STORED_NUMBERS = 1 << 24,
};

WIDE_INLINE void push(sl_traversal *traversal, int32_t *list, uint16_t *count, int32_t view) {
    traversal->views.items[view].next = *list;
    *list = view;
    ++*count;
}

WIDE_INLINE void take_pending(sl_traversal *traversal, sl_node_views *own, view_batch *taken) {
    assert(own->pending_count <= SL_MAX_PENDING_VIEWS);
    taken->count = 0;
    for (int32_t i = own->pending; i != SL_NONE; i = traversal->views.items[i].next) {
        taken->views[taken->count++] = i;
    }
    own->pending = SL_NONE;
    own->pending_count = 0;
    if (traversal->widened && taken->count > 1) {
        merge(traversal, taken);
    }
}

WIDE_INLINE void begin_expansion(sl_traversal *traversal, uint32_t node, view_batch *batch) {
    sl_node_views *own = &traversal->node_views.items[node];
    take_pending(traversal, own, batch);
    own->expansions++;
    for (uint32_t i = 0; i < batch->count; i++) {
        push(traversal, &own->expanded, &own->expanded_count, batch->views[i]);
    }
}

/* A view from the parent enters fewer portals, so it can cover only another from the parent. */
static bool is_covered(const sl_traversal *traversal, int32_t list, sl_view view,
                       sl_outline outline) {
    for (int32_t i = list; i != SL_NONE; i = traversal->views.items[i].next) {
        const sl_view *held = &traversal->views.items[i];
        if ((!held->from_parent || view.from_parent) &&
            (held->whole ||
             (!view.whole && outline_contains(sl_traversal_outline(traversal, held), outline)))) {
            return true;
        }
    }
    return false;
}

static void merge_pending(sl_traversal *traversal, sl_node_views *own) {
    view_batch fewer;
    take_pending(traversal, own, &fewer);
    for (uint32_t i = 0; i < fewer.count; i++) {
        push(traversal, &own->pending, &own->pending_count, fewer.views[i]);
    }
}

/* Gives a view to its node, unless the node has one that contains it. */
WIDE_INLINE void add_view(sl_traversal *traversal, sl_view view, sl_outline outline) {
    sl_node_views *own = &traversal->node_views.items[view.node];
    if (sl_sparse_set_add(&traversal->reached, view.node)) {
        *own = (sl_node_views){.pending = SL_NONE, .expanded = SL_NONE};
        enqueue(traversal, view.node);
    } else if ((own->expanded != SL_NONE && is_covered(traversal, own->expanded, view, outline)) ||
               (!traversal->widened && is_covered(traversal, own->pending, view, outline))) {
        /* Views only shrink along a path, so this also ends every cycle. */
        return;
    } else if (own->pending == SL_NONE) {
        enqueue(traversal, view.node);
    }
    if (own->expansions >= MAX_EXPANSIONS || traversal->corners.count > MAX_STORED_NUMBERS) {
        view = (sl_view){.corner_count = traversal->views.items[0].corner_count,
                         .node = view.node,
                         .previous = view.previous,
                         .portal = view.portal,
                         .merged = true,
                         .whole = true};
        traversal->widened = true;
    }
    int32_t index = store_view(traversal, view, outline);
    if (index == SL_NONE) {
        return;
    }
    push(traversal, &own->pending, &own->pending_count, index);
    traversal->widened |= own->pending_count + own->expanded_count > SL_EXACT_VIEWS;
    if (own->pending_count == SL_MAX_PENDING_VIEWS) {
        merge_pending(traversal, own);
    }
}

#endif
