/* The explain query: why one object is visible or not. */
#include "fail.h"
#include "queries/lists.h"
#include "queries/visibility/cluster_links.h"
#include "queries/visibility/queries.h"
#include "queries/visibility/visibility.h"

typedef struct explanation {
    sl_visibility *visibility;
    sl_sparse_set *nodes; /* Those that the object belongs to. */
    sl_box bounds;
    uint32_t layers;

    sl_verdict verdict;
    int32_t last_view; /* The end of the reported path, in the last traversal. Or SL_NONE. */
    int32_t stopping_portal;
} explanation;

static void free_nodes(void *nodes) {
    sl_sparse_set_free(nodes);
}

static void find_static_object(explanation *why, const sl_context *context, int32_t object) {
    const sl_graph *graph = &context->world->graph;
    sl_work *work = &context->scratch->work;
    why->bounds = context->world->description.objects[object].bounds;
    why->layers = context->world->description.objects[object].layers;
    SL_FOR_COUNTED(node, 0, sl_unclustered_node(graph) + 1, work) {
        SL_FOR_COUNTED(i, graph->members.starts[node], graph->members.starts[node + 1], work) {
            if (graph->members.items[i] == (uint32_t)object) {
                sl_sparse_set_add(why->nodes, (uint32_t)node);
            }
        }
    }
}

static sl_status find_object(explanation *why, const sl_context *context,
                             const sl_explain_query *query, sl_error *error) {
    static const sl_workspace_type type = {sizeof(sl_sparse_set), free_nodes};
    const sl_world_data *world = context->world;
    bool is_mover = query->object == SL_MOVER;
    if (!is_mover &&
        (query->object < 0 || query->object >= (int32_t)world->description.object_count)) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no object %d; the world has %zu",
                       query->object, world->description.object_count);
    }
    why->nodes = sl_scratch_workspace(context->scratch, &type);
    if (!why->nodes || !sl_sparse_set_reset(why->nodes, sl_unclustered_node(&world->graph) + 1)) {
        return SL_FAIL_MEMORY(error);
    }
    int32_t slot = sl_mover_set_find(&context->state->movers, query->object, query->mover);
    if (slot != SL_NONE) {
        if (!sl_link_movers(context)) {
            return SL_FAIL_MEMORY(error);
        }
        const sl_cluster_links *all = context->state->cluster_links;
        const sl_cluster_link *links = all->links.all.items;
        why->bounds = sl_state_mover(context->state, slot)->placed.bounds;
        why->layers = sl_state_mover(context->state, slot)->placed.layers;
        for (int32_t i = all->movers.items[slot].first_link; i != SL_NONE;
             i = links[i].next_of_mover) {
            sl_sparse_set_add(why->nodes, (uint32_t)links[i].node);
        }
    } else if (is_mover) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no mover %llu",
                       (unsigned long long)query->mover);
    } else {
        find_static_object(why, context, query->object);
    }
    return SL_OK;
}

/* Traverses. For now, SL_VERDICT_NO_WAY stands for any reason that no view reached the object's
 * nodes. Like the other bools here, it is false when memory ran out or the call was stopped. */
static bool find_verdict(explanation *why) {
    const sl_traversal *traversal = &why->visibility->traversal;
    uint32_t unclustered = sl_unclustered_node(&traversal->world->graph);
    if (!sl_visibility_traverse(why->visibility)) {
        return false;
    }
    why->last_view = SL_NONE;
    why->verdict = SL_VERDICT_OUT_OF_VIEW;
    if (!sl_visibility_view_of(why->visibility, unclustered, &why->bounds)) {
        return true;
    }
    why->verdict =
        sl_sparse_set_has(why->nodes, unclustered) ? SL_VERDICT_VISIBLE : SL_VERDICT_NO_WAY;
    SL_FOR_COUNTED(i, 0, traversal->reached.members.count, traversal->work) {
        uint32_t node = (uint32_t)traversal->reached.members.items[i];
        if (why->verdict != SL_VERDICT_VISIBLE && sl_sparse_set_has(why->nodes, node)) {
            const sl_view *view = sl_visibility_view_of(why->visibility, node, &why->bounds);
            why->verdict = view ? SL_VERDICT_VISIBLE : SL_VERDICT_BESIDE_VIEW;
            why->last_view = view ? (int32_t)(view - traversal->views.items)
                                  : traversal->node_views.items[node].expanded;
        }
    }
    return true;
}

/* Traverses with every door open. If that shows the object, the first shut door on the path is the
 * cause. */
static bool find_shut_door(explanation *why) {
    sl_traversal *traversal = &why->visibility->traversal;
    const sl_sparse_set *shut_doors = traversal->shut_doors;
    traversal->shut_doors = NULL;
    if (!find_verdict(why)) {
        return false;
    }
    traversal->shut_doors = shut_doors;
    const sl_view *views = traversal->views.items;
    int32_t view = why->verdict == SL_VERDICT_VISIBLE ? why->last_view : SL_NONE;
    for (; view != SL_NONE && sl_work_add(traversal->work, 1); view = views[view].previous) {
        if (views[view].portal != SL_NONE &&
            sl_traversal_is_shut(traversal, (uint32_t)views[view].portal)) {
            why->verdict = SL_VERDICT_DOOR_SHUT;
            why->stopping_portal = views[view].portal;
            why->last_view = views[view].previous;
        }
    }
    return why->verdict == SL_VERDICT_DOOR_SHUT || find_verdict(why);
}

/* An exit from a node that the traversal reached to one that it did not. */
typedef struct frontier_exit {
    int32_t node;
    uint32_t exit;
} frontier_exit;

static void stop_at(explanation *why, frontier_exit frontier) {
    const sl_traversal *traversal = &why->visibility->traversal;
    const sl_exit *exit = &traversal->world->graph.exits[frontier.exit];
    bool from_parent = true;
    why->last_view = traversal->node_views.items[frontier.node].expanded;
    for (int32_t i = why->last_view; i != SL_NONE; i = traversal->views.items[i].next) {
        from_parent &= traversal->views.items[i].from_parent;
    }
    bool faces_eye = sl_exit_faces(exit, sl_plane_distance(exit->plane, traversal->projection.eye));
    why->stopping_portal = (int32_t)exit->portal;
    why->verdict = sl_traversal_is_shut(traversal, exit->portal) ? SL_VERDICT_DOOR_SHUT
                   : from_parent && !faces_eye                   ? SL_VERDICT_PORTAL_FACES_AWAY
                                                                 : SL_VERDICT_PORTAL_UNSEEN;
}

/* Searches breadth first from the nodes reached to one of the object's, and reports the portal by
 * which that route leaves them. It adds to the traversal's set of nodes reached. */
static bool find_stopping_portal(explanation *why) {
    sl_traversal *traversal = &why->visibility->traversal;
    const sl_graph *graph = &traversal->world->graph;
    sl_sparse_set *queue = &traversal->reached;
    frontier_exit *left_by = sl_columns_take(&why->visibility->context.scratch->columns,
                                             graph->outdoors + 1, sizeof *left_by);
    size_t reached_count = queue->members.count;
    for (size_t next = 0; left_by && next < queue->members.count && sl_work_add(traversal->work, 1);
         next++) {
        int32_t node = queue->members.items[next];
        bool beyond = next >= reached_count;
        if (beyond && sl_sparse_set_has(why->nodes, (uint32_t)node)) {
            stop_at(why, left_by[node]);
            break;
        }
        SL_FOR_COUNTED(i, graph->exit_starts[node], graph->exit_starts[node + 1], traversal->work) {
            if (sl_sparse_set_add(queue, graph->exits[i].neighbor)) {
                left_by[graph->exits[i].neighbor] =
                    beyond ? left_by[node] : (frontier_exit){node, (uint32_t)i};
            }
        }
        const sl_lists *linked = &graph->linked_nodes;
        SL_FOR_COUNTED(i, linked->starts[node], beyond ? linked->starts[node + 1] : 0,
                       traversal->work) {
            if (sl_sparse_set_add(queue, linked->items[i])) {
                left_by[linked->items[i]] = left_by[node];
            }
        }
    }
    return left_by;
}

static bool write_result(const explanation *why, const sl_context *context,
                         sl_explain_result *result) {
    const sl_traversal *traversal = &why->visibility->traversal;
    const sl_view *views = traversal->views.items;
    size_t count = 0;
    for (int32_t i = why->last_view; i != SL_NONE && sl_work_add(traversal->work, 1);
         i = views[i].previous) {
        count++;
    }
    int32_t *clusters = sl_columns_take(&context->scratch->columns, count, sizeof *clusters);
    int32_t *portals = sl_columns_take(&context->scratch->columns, count, sizeof *portals);
    sl_result_lists *lists = sl_result_lists_begin(context->scratch);
    if (!clusters || !portals || !lists || !sl_append_clusters(context, why->nodes, lists)) {
        return false;
    }
    bool traversed = why->verdict != SL_VERDICT_HIDDEN && why->verdict != SL_VERDICT_OTHER_LAYERS;
    *result = (sl_explain_result){why->verdict,
                                  count,
                                  clusters,
                                  portals,
                                  why->stopping_portal,
                                  lists->clusters.items,
                                  lists->clusters.count,
                                  .widened = traversed && traversal->widened};
    for (int32_t i = why->last_view; count > 0; i = views[i].previous) {
        clusters[--count] = sl_node_cluster(&context->world->graph, views[i].node);
        portals[count] = views[i].portal;
    }
    return true;
}

sl_status sl_query_explain(const sl_context *context, const sl_explain_query *query,
                           sl_explain_result *result, sl_error *error) {
    explanation why = {.last_view = SL_NONE, .stopping_portal = SL_NONE};
    SL_TRY(sl_visibility_prepare(context, &query->view, &why.visibility, error));
    SL_TRY(find_object(&why, context, query, error));
    if (why.nodes->members.count == 0) {
        why.verdict = SL_VERDICT_HIDDEN;
    } else if (query->view.layers.set && !(query->view.layers.value & why.layers)) {
        why.verdict = SL_VERDICT_OTHER_LAYERS;
    } else if (!find_verdict(&why)) {
        return SL_FAIL_MEMORY(error);
    }
    bool any_shut = why.visibility->traversal.shut_doors->members.count > 0;
    if ((why.verdict >= SL_VERDICT_BESIDE_VIEW && any_shut && !find_shut_door(&why)) ||
        (why.verdict == SL_VERDICT_NO_WAY && !find_stopping_portal(&why))) {
        return SL_FAIL_MEMORY(error);
    }
    bool asked_outdoors = query->view.system.set && query->view.system.value == SL_OUTDOORS;
    if (why.verdict == SL_VERDICT_NO_WAY && !asked_outdoors &&
        sl_sparse_set_has(&why.visibility->start_nodes, context->world->graph.outdoors)) {
        why.verdict = SL_VERDICT_EYE_IN_NO_CLUSTER;
    }
    return write_result(&why, context, result) ? SL_OK : SL_FAIL_MEMORY(error);
}
