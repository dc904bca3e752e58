/* Passing widened views through a node's portals, for the traversal's kernel. */
#ifndef SL_QUERIES_VISIBILITY_PASS_ARCS_H
#define SL_QUERIES_VISIBILITY_PASS_ARCS_H

#include "queries/visibility/pass_cones.h"

WIDE_INLINE uint32_t overlapping_views(const sl_traversal *traversal, const view_batch *batch,
                                       const sl_arcs *arcs) {
    uint32_t views = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        views |= (uint32_t)arcs_overlap(&traversal->arcs.items[batch->views[i]], arcs) << i;
    }
    return views;
}

/* Whether some of the portal may be off the screen or beyond the far plane. */
WIDE_INLINE bool needs_clipping(const sl_traversal *traversal, const seen_exit *seen,
                                const sl_arcs *arcs) {
    sl_plane far = traversal->projection.far_plane;
    if (isfinite(far.offset)) {
        const sl_box *box = &traversal->world->description.portals[seen->exit->portal].bounds;
        if (sl_plane_distance(far, sl_sub(sl_box_center(box), traversal->projection.eye)) >
            -sl_dot(sl_abs(far.normal), sl_box_half_size(box))) {
            return true;
        }
    }
    return !arcs_contain(&traversal->arcs.items[0], arcs);
}

WIDE_INLINE sl_arcs arcs_of_portal(const sl_traversal *traversal, const seen_exit *seen) {
    if (seen->in_doorway) {
        return traversal->arcs.items[0];
    }
    arc_builder builder = arcs_begin();
    size_t packet = 0;
    do {
        arcs_add(&builder, &traversal->arc_axes,
                 corners_of(&seen->exit->edges[packet], 0, traversal->projection.eye));
    } while (++packet < seen->exit->packet_count);
    return arcs_end(&builder);
}

/* The screen's edges follow none of the world's axes, so arcs alone would cut a portal there only
 * loosely. */
static void clip_to_screen(sl_traversal *traversal, const view_batch *batch, seen_exit *seen,
                           sl_arcs *opening) {
    if (!seen->in_doorway && fits_in_cone(seen->exit)) {
        sl_cone cone = cone_of_portal(traversal, seen);
        *opening = arcs_of_cone(&traversal->arc_axes, cone);
        seen->views &= cone.count > 0 ? overlapping_views(traversal, batch, opening) : 0;
    }
}

WIDE_INLINE void offer_arcs(sl_traversal *traversal, const view_batch *batch, const seen_exit *seen,
                            sl_arcs opening) {
    sl_arcs *arcs = traversal->arcs.items;
    uint32_t views = seen->views;
    if (views == 0) {
        return;
    }
    sl_node_views *own = reach(traversal, seen->exit->neighbor);
    if (own->expanded != SL_NONE || seen->in_doorway || traversal->views.count >= MAX_VIEWS) {
        for (; views != 0; views &= views - 1) {
            int32_t index = batch->views[__builtin_ctz(views)];
            continue_view(traversal, index, seen);
            *next_arcs(traversal) = arcs_intersection(arcs[index], opening);
            offer_view(traversal, own);
        }
        return;
    }
    /* Usually the neighbour has passed nothing on yet, and takes every view unchecked. */
    sl_view *all = traversal->views.items;
    sl_view passed = {.node = seen->exit->neighbor,
                      .portal = (int32_t)seen->exit->portal,
                      .entered = seen->enters_neighbor};
    int32_t count = (int32_t)traversal->views.count;
    int32_t last = own->pending;
    do {
        int32_t index = batch->views[__builtin_ctz(views)];
        arcs[count] = arcs_intersection(arcs[index], opening);
        all[count] = passed;
        all[count].previous = index;
        all[count].next = last;
        last = count++;
    } while ((views &= views - 1) != 0);
    own->pending = last;
    traversal->views.count = (size_t)count;
}

/* Each step is a loop of its own, so that the processor can overlap the exits' arithmetic. */
WIDE_INLINE void pass_arcs(sl_traversal *traversal, const view_batch *batch, seen_exit *exits,
                           size_t count) {
    sl_arcs openings[EXIT_BATCH];
    for (size_t i = 0; i < count; i++) {
        openings[i] = arcs_of_portal(traversal, &exits[i]);
    }
    uint32_t met = 0;
    uint32_t cut = 0;
    for (size_t i = 0; i < count; i++) {
        exits[i].views &= overlapping_views(traversal, batch, &openings[i]);
        met |= (uint32_t)(exits[i].views != 0) << i;
        cut |= (uint32_t)needs_clipping(traversal, &exits[i], &openings[i]) << i;
    }
    for (cut &= met; cut != 0; cut &= cut - 1) {
        clip_to_screen(traversal, batch, &exits[__builtin_ctz(cut)], &openings[__builtin_ctz(cut)]);
    }
    for (; met != 0; met &= met - 1) {
        int i = __builtin_ctz(met);
        offer_arcs(traversal, batch, &exits[i], openings[i]);
    }
}

#endif
