/* Floods views through portals, from the nodes where the traversal starts. */
#include "queries/visibility/pass_arcs.h"

WIDE_INLINE void pass_through(sl_traversal *traversal, const view_batch *batch, seen_exit *exits,
                              size_t count) {
    size_t first = 0;
    while (first < count && !traversal->widened && !traversal->out_of_memory) {
        pass_cones(traversal, batch, &exits[first]);
        widen_if_needed(traversal);
        first += exits[first].views == 0;
    }
    if (traversal->widened) {
        pass_arcs(traversal, batch, exits + first, count - first);
    }
}

static uint32_t depth_of(const sl_world_data *world, uint32_t node) {
    return node == world->graph.outdoors
               ? 0
               : world->graph.system_depths[world->description.clusters[node].system];
}

static void pass_to_linked_node(sl_traversal *traversal, const view_batch *batch, uint32_t node,
                                uint32_t target) {
    for (uint32_t i = 0; i < batch->count && reserve_views(traversal, 1); i++) {
        int32_t index = batch->views[i];
        if (has_passed_through(traversal, index, target)) {
            continue;
        }
        sl_view *view = next_view(traversal);
        *view = traversal->views.items[index];
        view->node = target;
        view->previous = index;
        view->portal = SL_NONE;
        view->from_parent = depth_of(traversal->world, target) > depth_of(traversal->world, node);
        view->entered = false;
        if (traversal->widened) {
            *next_arcs(traversal) = traversal->arcs.items[index];
        }
        offer_view(traversal, reach(traversal, target));
        widen_if_needed(traversal);
    }
}

WIDE_INLINE void expand_node(sl_traversal *traversal, uint32_t node) {
    const sl_graph *graph = &traversal->world->graph;
    view_batch batch;
    begin_expansion(traversal, node, &batch);
    uint32_t end = graph->exit_starts[node + 1];
    for (uint32_t first = graph->exit_starts[node]; first < end; first += EXIT_BATCH) {
        seen_exit exits[EXIT_BATCH];
        uint32_t tried = end - first < EXIT_BATCH ? end - first : EXIT_BATCH;
        size_t count = find_exits(traversal, &batch, first, tried, exits);
        if (!sl_work_add(traversal->work, tried + count * batch.count) ||
            !reserve_views(traversal, count * batch.count)) {
            return;
        }
        pass_through(traversal, &batch, exits, count);
    }
    const sl_lists *linked = &graph->linked_nodes;
    for (uint32_t i = linked->starts[node];
         i < linked->starts[node + 1] && sl_work_add(traversal->work, batch.count); i++) {
        pass_to_linked_node(traversal, &batch, node, linked->items[i]);
    }
}

/* The sides of a camera's screen, and its cone. */
static void set_screen(sl_traversal *traversal, sl_view *view) {
    const sl_projection *projection = &traversal->projection;
    sl_vec3 corners[4];
    sl_projection_corners(projection, corners);
    sl_vec3 first = put_corner(traversal->buffers, 0, corners[0]);
    for (size_t i = 1; i < 4; i++) {
        put_corner(traversal->buffers, i, corners[i]);
    }
    store_cone(traversal, view, close_cone(traversal->buffers, 4, first));
    f64x4 x = {1, -1, 0, 0};
    f64x4 y = {0, 0, 1, -1};
    sl_vec3 across = projection->across;
    sl_vec3 upward = projection->upward;
    set_planes(&traversal->camera_sides,
               (vec3x4){projection->depth.x + x * across.x + y * upward.x,
                        projection->depth.y + x * across.y + y * upward.y,
                        projection->depth.z + x * across.z + y * upward.z});
}

bool WIDE_NAME(sl_flood_portals)(sl_traversal *traversal, const int32_t *start_nodes,
                                 size_t start_count) {
    sl_view whole = {.previous = SL_NONE, .portal = SL_NONE, .whole = true};
    if (!reserve_cone(traversal)) {
        return false;
    }
    if (!traversal->projection.all_round) {
        set_screen(traversal, &whole);
    }
    for (size_t i = 0;
         i < start_count && reserve_views(traversal, 1) && sl_work_add(traversal->work, 1); i++) {
        whole.node = (uint32_t)start_nodes[i];
        *next_view(traversal) = whole;
        offer_view(traversal, reach(traversal, whole.node));
    }
    while (traversal->queued_count > 0 && !traversal->out_of_memory &&
           sl_work_add(traversal->work, 1)) {
        expand_node(traversal, dequeue(traversal));
    }
    return !traversal->out_of_memory && !sl_work_is_stopped(traversal->work);
}
