/* The views that each node holds during a walk, and the order in which nodes pass them on. */
#include "portals/walk.h"

static void enqueue(sl_walk *walk, uint32_t node) {
    const sl_graph *graph = &walk->world->graph;
    /* Front to back, so that a node has most of its views before it passes any on. Outdoors goes
     * last for the same reason. */
    sl_queued_node entry = {INFINITY, node};
    if (node != graph->outdoors) {
        sl_vec3 offset = sl_sub(graph->volumes[node].center, walk->lens->eye);
        entry.distance = sl_dot(offset, offset);
    }
    sl_queued_node *heap = walk->queue.items;
    size_t place = walk->queue.count++;
    for (; place > 0 && entry.distance < heap[(place - 1) / 2].distance; place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = entry;
}

uint32_t sl_walk_next(sl_walk *walk) {
    sl_queued_node *heap = walk->queue.items;
    uint32_t node = heap[0].node;
    size_t count = --walk->queue.count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1].distance < heap[child].distance;
        if (heap[count].distance <= heap[child].distance) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[count];
    walk->visits.items[node].queued = false;
    return node;
}

/* The facing rule limits a view from the parent, so it stands in only for others like it. */
static bool covers(const sl_view *outer, const sl_outline *outer_outline, const sl_view *inner,
                   const sl_outline *inner_outline) {
    return (!outer->from_parent || inner->from_parent) &&
           (outer->whole || (!inner->whole && sl_outline_contains(outer_outline, inner_outline)));
}

static void drop_covered(sl_walk *walk, sl_visit *visit, const sl_view *view,
                         const sl_outline *outline) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < visit->view_count; i++) {
        const sl_view *held = &walk->views.items[visit->views[i]];
        sl_outline held_outline = sl_walk_outline(walk, held);
        visit->views[kept] = visit->views[i];
        kept += !covers(view, outline, held, &held_outline);
    }
    visit->view_count = kept;
}

static double rectangle_area(sl_rectangle r) {
    return (r.max.x - r.min.x) * (r.max.y - r.min.y);
}

/* The held view whose bounds, joined with these, would add the least. */
static const sl_view *best_partner(const sl_walk *walk, const sl_visit *visit, sl_rectangle a) {
    const sl_view *best = &walk->views.items[visit->views[0]];
    double least = INFINITY;
    for (uint32_t i = 0; i < visit->view_count; i++) {
        const sl_view *held = &walk->views.items[visit->views[i]];
        double growth =
            rectangle_area(sl_rectangle_join(a, held->bounds)) - rectangle_area(held->bounds);
        best = growth < least ? held : best;
        least = sl_min(growth, least);
    }
    return best;
}

/* Widens the view to its hull with a partner. */
static sl_outline merge(sl_walk *walk, sl_view *view, const sl_outline *outline,
                        const sl_view *partner) {
    sl_outline other = sl_walk_outline(walk, partner);
    memcpy(walk->merged_points, outline->corners, outline->count * sizeof(sl_vec2));
    memcpy(walk->merged_points + outline->count, other.corners, other.count * sizeof(sl_vec2));
    sl_vec2 *hull = walk->merged_hull;
    sl_outline merged =
        sl_outline_of(hull, sl_hull(hull, walk->merged_points, outline->count + other.count));
    if (merged.count > SL_VIEW_MAX_CORNERS / 8 || merged.count < 3) {
        hull[0] = merged.bounds.min;
        hull[1] = (sl_vec2){merged.bounds.max.x, merged.bounds.min.y};
        hull[2] = merged.bounds.max;
        hull[3] = (sl_vec2){merged.bounds.min.x, merged.bounds.max.y};
        merged.count = 4;
    }
    view->corner_count = 0;
    view->portal = view->portal == partner->portal ? view->portal : SL_NONE;
    view->whole |= partner->whole;
    view->from_parent &= partner->from_parent;
    view->entered &= partner->entered;
    walk->widened = true;
    return merged;
}

static void hold(sl_walk *walk, sl_visit *visit, sl_view view, const sl_outline *outline) {
    if (view.corner_count == 0) {
        if (!SL_RESERVE(walk->corners, walk->corners.count + outline->count)) {
            walk->out_of_memory = true;
            return;
        }
        view.first_corner = (uint32_t)walk->corners.count;
        view.corner_count = (uint32_t)outline->count;
        memcpy(&walk->corners.items[view.first_corner], outline->corners,
               outline->count * sizeof(sl_vec2));
        walk->corners.count += outline->count;
    }
    view.bounds = outline->bounds;
    view.pending = true;
    if (!SL_PUSH(walk->views, view)) {
        walk->out_of_memory = true;
        return;
    }
    visit->views[visit->view_count++] = (uint32_t)walk->views.count - 1;
    if (!visit->queued) {
        visit->queued = true;
        enqueue(walk, view.node);
    }
}

void sl_walk_offer(sl_walk *walk, sl_view view, const sl_outline *outline) {
    sl_visit *visit = &walk->visits.items[view.node];
    if (sl_marks_add(&walk->reached, view.node)) {
        *visit = (sl_visit){0};
    }
    /* Views only shrink along a path, so this also ends every cycle. */
    for (uint32_t i = 0; i < visit->view_count; i++) {
        const sl_view *held = &walk->views.items[visit->views[i]];
        sl_outline held_outline = sl_walk_outline(walk, held);
        if (covers(held, &held_outline, &view, outline)) {
            return;
        }
    }
    drop_covered(walk, visit, &view, outline);
    if (visit->view_count < SL_VIEWS_PER_NODE) {
        hold(walk, visit, view, outline);
        return;
    }
    const sl_view *partner = best_partner(walk, visit, outline->bounds);
    sl_outline merged = merge(walk, &view, outline, partner);
    uint32_t slot = 0;
    while (&walk->views.items[visit->views[slot]] != partner) {
        slot++;
    }
    visit->views[slot] = visit->views[--visit->view_count];
    drop_covered(walk, visit, &view, &merged);
    hold(walk, visit, view, &merged);
}
