/* The views that each node holds during a walk, and the order in which nodes pass them on. */
#include "portals/walk.h"

enum {
    /* The work limits. Past either, a node gets the whole view, after which it takes no other. */
    MAX_TURNS = 8,
    MAX_CORNERS = 1 << 23,
};

/* How many clusters come before this one, front to back. Outdoors goes last. */
static uint32_t rank_of(const sl_graph *graph, uint32_t node, sl_vec3 eye) {
    if (node == graph->outdoors) {
        return node;
    }
    uint32_t rank = 0;
    for (uint32_t index = graph->volumes[node].order_step; index != 0;) {
        const sl_order_step *step = &graph->order_steps[index];
        rank += step->others & -(uint32_t)(sl_plane_distance(step->plane, eye) > 0);
        index = step->above;
    }
    return rank;
}

static void enqueue(sl_walk *walk, uint32_t node) {
    uint64_t entry = (uint64_t)rank_of(&walk->world->graph, node, walk->lens->eye) << 32 | node;
    uint64_t *heap = walk->queue.items;
    size_t place = walk->queue.count++;
    for (; place > 0 && entry < heap[(place - 1) / 2]; place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = entry;
}

static uint32_t dequeue(sl_walk *walk) {
    uint64_t *heap = walk->queue.items;
    uint32_t node = (uint32_t)heap[0];
    size_t count = --walk->queue.count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += heap[child + 1] < heap[child];
        if (heap[count] <= heap[child]) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[count];
    return node;
}

int32_t sl_walk_store(sl_walk *walk, sl_view view, const sl_outline *outline) {
    if (!SL_RESERVE(walk->corners,
                    walk->corners.count + (view.corner_count ? 0 : outline->count)) ||
        !SL_RESERVE(walk->views, walk->views.count + 1)) {
        walk->out_of_memory = true;
        return SL_NONE;
    }
    if (view.corner_count == 0) {
        view.first_corner = (uint32_t)walk->corners.count;
        view.corner_count = (uint32_t)outline->count;
        memcpy(&walk->corners.items[view.first_corner], outline->corners,
               outline->count * sizeof(sl_vec2));
        walk->corners.count += outline->count;
    }
    view.bounds = outline->bounds;
    walk->views.items[walk->views.count] = view;
    return (int32_t)walk->views.count++;
}

static void take_pending(sl_walk *walk, uint32_t node, sl_departure *taken) {
    sl_visit *visit = &walk->visits.items[node];
    taken->node = node;
    taken->count = 0;
    for (int32_t i = visit->pending; i != SL_NONE; i = walk->views.items[i].next) {
        taken->views[taken->count++] = i;
    }
    visit->pending = SL_NONE;
    visit->pending_count = 0;
    if (walk->widened && taken->count > 1) {
        sl_walk_merge(walk, taken);
    }
}

static void push(sl_walk *walk, int32_t *list, uint16_t *count, int32_t view) {
    walk->views.items[view].next = *list;
    *list = view;
    ++*count;
}

void sl_walk_next(sl_walk *walk, sl_departure *leaving) {
    take_pending(walk, dequeue(walk), leaving);
    sl_visit *visit = &walk->visits.items[leaving->node];
    visit->turns++;
    for (uint32_t i = 0; i < leaving->count; i++) {
        push(walk, &visit->passed, &visit->passed_count, leaving->views[i]);
    }
}

/* The facing rule limits a view from the parent, so it stands in only for others like it. */
static bool is_covered(const sl_walk *walk, int32_t list, const sl_view *view,
                       const sl_outline *outline) {
    for (int32_t i = list; i != SL_NONE; i = walk->views.items[i].next) {
        const sl_view *held = &walk->views.items[i];
        sl_outline held_outline = sl_walk_outline(walk, held);
        if ((!held->from_parent || view->from_parent) &&
            (held->whole || (!view->whole && sl_outline_contains(&held_outline, outline)))) {
            return true;
        }
    }
    return false;
}

void sl_walk_offer(sl_walk *walk, sl_view view, const sl_outline *outline) {
    sl_visit *visit = &walk->visits.items[view.node];
    if (sl_marks_add(&walk->reached, view.node)) {
        *visit = (sl_visit){.pending = SL_NONE, .passed = SL_NONE};
    }
    /* Views only shrink along a path, so this also ends every cycle. */
    if (is_covered(walk, visit->passed, &view, outline) ||
        (!walk->widened && is_covered(walk, visit->pending, &view, outline))) {
        return;
    }
    sl_outline screen;
    if (visit->turns >= MAX_TURNS || walk->corners.count > MAX_CORNERS) {
        screen = sl_walk_outline(walk, &walk->views.items[0]);
        outline = &screen;
        view = (sl_view){.corner_count = (uint32_t)screen.count,
                         .node = view.node,
                         .previous = view.previous,
                         .portal = view.portal,
                         .merged = true,
                         .whole = true};
        walk->widened = true;
    }
    int32_t index = sl_walk_store(walk, view, outline);
    if (index == SL_NONE) {
        return;
    }
    if (visit->pending == SL_NONE) {
        enqueue(walk, view.node);
    }
    push(walk, &visit->pending, &visit->pending_count, index);
    walk->widened |= visit->pending_count + visit->passed_count > SL_EXACT_VIEWS;
    if (visit->pending_count == SL_MAX_PENDING_VIEWS) {
        sl_departure fewer;
        take_pending(walk, view.node, &fewer);
        for (uint32_t i = 0; i < fewer.count; i++) {
            push(walk, &visit->pending, &visit->pending_count, fewer.views[i]);
        }
    }
}
