/* The views that each node holds during a walk, for the walk's kernel. */
#ifndef SL_QUERIES_VISIBILITY_VISITS_H
#define SL_QUERIES_VISIBILITY_VISITS_H

#include "queries/visibility/merge.h"
#include "queries/visibility/queue.h"

enum {
    /* The work limits. Past either, a node gets the whole view, after which it takes no other. */
    MAX_TURNS = 8,
    MAX_STORED_NUMBERS = 1 << 24,
};

WIDE_INLINE void push(sl_traversal *walk, int32_t *list, uint16_t *count, int32_t view) {
    walk->views.items[view].next = *list;
    *list = view;
    ++*count;
}

WIDE_INLINE void take_pending(sl_traversal *walk, sl_visit *visit, departure *taken) {
    taken->count = 0;
    for (int32_t i = visit->pending; i != SL_NONE; i = walk->views.items[i].next) {
        taken->views[taken->count++] = i;
    }
    visit->pending = SL_NONE;
    visit->pending_count = 0;
    if (walk->widened && taken->count > 1) {
        merge(walk, taken);
    }
}

WIDE_INLINE void take_turn(sl_traversal *walk, uint32_t node, departure *leaving) {
    sl_visit *visit = &walk->visits.items[node];
    take_pending(walk, visit, leaving);
    visit->turns++;
    for (uint32_t i = 0; i < leaving->count; i++) {
        push(walk, &visit->passed, &visit->passed_count, leaving->views[i]);
    }
}

/* The facing rule limits a view from the parent, so it stands in only for others like it. */
static bool is_covered(const sl_traversal *walk, int32_t list, sl_view view, sl_outline outline) {
    for (int32_t i = list; i != SL_NONE; i = walk->views.items[i].next) {
        const sl_view *held = &walk->views.items[i];
        if ((!held->from_parent || view.from_parent) &&
            (held->whole ||
             (!view.whole && outline_contains(sl_traversal_outline(walk, held), outline)))) {
            return true;
        }
    }
    return false;
}

static void thin_out(sl_traversal *walk, sl_visit *visit) {
    departure fewer;
    take_pending(walk, visit, &fewer);
    for (uint32_t i = 0; i < fewer.count; i++) {
        push(walk, &visit->pending, &visit->pending_count, fewer.views[i]);
    }
}

/* Gives a view to its node, unless the node has one that contains it. */
WIDE_INLINE void offer(sl_traversal *walk, sl_view view, sl_outline outline) {
    sl_visit *visit = &walk->visits.items[view.node];
    if (sl_sparse_set_add(&walk->reached, view.node)) {
        *visit = (sl_visit){.pending = SL_NONE, .passed = SL_NONE};
        enqueue(walk, view.node);
    } else if ((visit->passed != SL_NONE && is_covered(walk, visit->passed, view, outline)) ||
               (!walk->widened && is_covered(walk, visit->pending, view, outline))) {
        /* Views only shrink along a path, so this also ends every cycle. */
        return;
    } else if (visit->pending == SL_NONE) {
        enqueue(walk, view.node);
    }
    if (visit->turns >= MAX_TURNS || walk->corners.count > MAX_STORED_NUMBERS) {
        view = (sl_view){.corner_count = walk->views.items[0].corner_count,
                         .node = view.node,
                         .previous = view.previous,
                         .portal = view.portal,
                         .merged = true,
                         .whole = true};
        walk->widened = true;
    }
    int32_t index = store_view(walk, view, outline);
    if (index == SL_NONE) {
        return;
    }
    push(walk, &visit->pending, &visit->pending_count, index);
    walk->widened |= visit->pending_count + visit->passed_count > SL_EXACT_VIEWS;
    if (visit->pending_count == SL_MAX_PENDING_VIEWS) {
        thin_out(walk, visit);
    }
}

#endif
