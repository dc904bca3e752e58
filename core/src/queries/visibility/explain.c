/* The explain query: why one object is visible or not. */
#include "fail.h"
#include "queries/doors.h"
#include "queries/visibility/visibility.h"

/* The object's homes are in scratch->clusters. */
typedef struct inquiry {
    const sl_world *world;
    sl_scratch *scratch;
    sl_box bounds;
    uint32_t layers;

    sl_verdict verdict;
    int32_t last_view; /* Of the chain, in the last walk. Or SL_NONE. */
    int32_t stopping_portal;
} inquiry;

static void take_object(inquiry *asked, int32_t object) {
    const sl_graph *graph = &asked->world->graph;
    asked->bounds = asked->world->description.objects[object].bounds;
    asked->layers = asked->world->description.objects[object].layers;
    for (uint32_t node = 0; node <= graph->outdoors + 1; node++) {
        for (uint32_t i = graph->members.starts[node]; i < graph->members.starts[node + 1]; i++) {
            if (graph->members.items[i] == (uint32_t)object) {
                sl_sparse_set_add(&asked->scratch->clusters, node);
            }
        }
    }
}

static sl_status find_subject(inquiry *asked, const sl_explain_query *query, sl_error *error) {
    const sl_world *world = asked->world;
    bool is_mover = query->object == SL_MOVER;
    if (!is_mover &&
        (query->object < 0 || query->object >= (int32_t)world->description.object_count)) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no object %d; the world has %zu",
                       query->object, world->description.object_count);
    }
    if (!sl_sparse_set_reset(&asked->scratch->clusters, world->graph.outdoors + 2)) {
        return SL_FAIL_MEMORY(error);
    }
    const sl_mover_set *crowd = world->changes ? &world->changes->crowd : NULL;
    int32_t slot = crowd ? sl_mover_set_find(crowd, query->object, query->mover) : SL_NONE;
    if (slot != SL_NONE) {
        const sl_mover *mover = &crowd->movers.all.items[slot];
        const sl_cluster_link *homes = crowd->homes.all.items;
        asked->bounds = mover->bounds;
        asked->layers = mover->state.layers;
        for (int32_t i = mover->first_home; i != SL_NONE; i = homes[i].sibling) {
            sl_sparse_set_add(&asked->scratch->clusters, (uint32_t)homes[i].node);
        }
    } else if (is_mover) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no mover %llu",
                       (unsigned long long)query->mover);
    } else {
        take_object(asked, query->object);
    }
    return SL_OK;
}

/* Judges by the last walk. SL_VERDICT_NO_WAY stands for any way of stopping short. */
static void judge(inquiry *asked) {
    sl_scratch *scratch = asked->scratch;
    const sl_traversal *walk = &scratch->walk;
    asked->last_view = SL_NONE;
    asked->verdict = SL_VERDICT_OUT_OF_VIEW;
    if (!sl_visibility_shows(scratch, &walk->views.items[0], &asked->bounds)) {
        return;
    }
    bool unclustered = sl_sparse_set_has(&scratch->clusters, asked->world->graph.outdoors + 1);
    asked->verdict = unclustered ? SL_VERDICT_VISIBLE : SL_VERDICT_NO_WAY;
    for (size_t i = 0; i < walk->reached.members.count; i++) {
        int32_t node = walk->reached.members.items[i];
        int32_t view = sl_sparse_set_has(&scratch->clusters, (uint32_t)node)
                           ? walk->visits.items[node].passed
                           : SL_NONE;
        for (; view != SL_NONE && asked->verdict != SL_VERDICT_VISIBLE;
             view = walk->views.items[view].next) {
            asked->last_view = view;
            asked->verdict = sl_visibility_shows(scratch, &walk->views.items[view], &asked->bounds)
                                 ? SL_VERDICT_VISIBLE
                                 : SL_VERDICT_BESIDE_VIEW;
        }
    }
}

/* Leaves in the scratch the walk of a face that shows the object, or else one that is turned to it.
 */
static bool walk_toward(inquiry *asked) {
    int best = 0;
    for (int face = 0; face <= sl_visibility_face_count(asked->scratch); face++) {
        bool again = face == sl_visibility_face_count(asked->scratch);
        if (!sl_visibility_walk(asked->world, asked->scratch, again ? best : face)) {
            return false;
        }
        judge(asked);
        if (asked->verdict == SL_VERDICT_VISIBLE) {
            break;
        }
        best = asked->verdict == SL_VERDICT_OUT_OF_VIEW ? best : face;
    }
    return true;
}

/* Walks as if every door were open. If that shows the object, the first shut one is to blame. */
static sl_status blame_a_door(inquiry *asked, const sl_doors *shut, sl_error *error) {
    sl_scratch *scratch = asked->scratch;
    SL_TRY(sl_doors_find(asked->world, &(sl_doors){0}, &scratch->shut, error));
    if (!walk_toward(asked)) {
        return SL_FAIL_MEMORY(error);
    }
    SL_TRY(sl_doors_find_shut(asked->world, shut, &scratch->shut, error));
    const sl_view *views = scratch->walk.views.items;
    int32_t view = asked->verdict == SL_VERDICT_VISIBLE ? asked->last_view : SL_NONE;
    for (; view != SL_NONE; view = views[view].previous) {
        if (views[view].portal != SL_NONE &&
            sl_sparse_set_has(&scratch->shut, (uint32_t)views[view].portal)) {
            asked->verdict = SL_VERDICT_DOOR_SHUT;
            asked->stopping_portal = views[view].portal;
            asked->last_view = views[view].previous;
        }
    }
    return asked->verdict == SL_VERDICT_DOOR_SHUT || walk_toward(asked) ? SL_OK
                                                                        : SL_FAIL_MEMORY(error);
}

static void stop_at(inquiry *asked, uint32_t exit_index, int32_t node) {
    const sl_traversal *walk = &asked->scratch->walk;
    const sl_exit *exit = &asked->world->graph.exits[exit_index];
    bool from_parent = true;
    asked->last_view = walk->visits.items[node].passed;
    for (int32_t i = asked->last_view; i != SL_NONE; i = walk->views.items[i].next) {
        from_parent &= walk->views.items[i].from_parent;
    }
    asked->stopping_portal = (int32_t)exit->portal;
    asked->verdict =
        sl_sparse_set_has(walk->shut, exit->portal) ? SL_VERDICT_DOOR_SHUT
        : from_parent && !sl_exit_faces(exit, sl_plane_distance(exit->plane, walk->lens->eye))
            ? SL_VERDICT_PORTAL_FACES_AWAY
            : SL_VERDICT_PORTAL_UNSEEN;
}

/* Spreads from the nodes reached, breadth first, each remembering the portal by which it left them.
 */
static bool find_stop(inquiry *asked) {
    const sl_graph *graph = &asked->world->graph;
    sl_sparse_set *spread = &asked->scratch->walk.reached;
    struct {
        int32_t node;
        uint32_t exit;
    } *left_by = sl_columns_take(&asked->scratch->columns, graph->outdoors + 1, sizeof *left_by);
    size_t reached_count = spread->members.count;
    for (size_t next = 0; left_by && next < spread->members.count; next++) {
        int32_t node = spread->members.items[next];
        bool beyond = next >= reached_count;
        if (beyond && sl_sparse_set_has(&asked->scratch->clusters, (uint32_t)node)) {
            stop_at(asked, left_by[node].exit, left_by[node].node);
            break;
        }
        for (uint32_t i = graph->exit_starts[node]; i < graph->exit_starts[node + 1]; i++) {
            if (sl_sparse_set_add(spread, graph->exits[i].neighbor)) {
                left_by[graph->exits[i].neighbor].node = beyond ? left_by[node].node : node;
                left_by[graph->exits[i].neighbor].exit = beyond ? left_by[node].exit : i;
            }
        }
        const sl_lists *takers = &graph->view_takers;
        for (uint32_t i = takers->starts[node]; beyond && i < takers->starts[node + 1]; i++) {
            if (sl_sparse_set_add(spread, takers->items[i])) {
                left_by[takers->items[i]] = left_by[node];
            }
        }
    }
    return left_by;
}

static bool write_result(const inquiry *asked, sl_explain_result *result) {
    sl_scratch *scratch = asked->scratch;
    const sl_view *views = scratch->walk.views.items;
    size_t count = 0;
    for (int32_t i = asked->last_view; i != SL_NONE; i = views[i].previous) {
        count++;
    }
    int32_t *clusters = sl_columns_take(&scratch->columns, count, sizeof *clusters);
    int32_t *portals = sl_columns_take(&scratch->columns, count, sizeof *portals);
    sl_indices *homes = &scratch->lists.clusters;
    homes->count = 0;
    if (!clusters || !portals || !sl_append_clusters(asked->world, &scratch->clusters, homes)) {
        return false;
    }
    bool walked = asked->verdict != SL_VERDICT_HIDDEN && asked->verdict != SL_VERDICT_OTHER_LAYERS;
    *result = (sl_explain_result){
        asked->verdict,         count,        clusters,     portals,
        asked->stopping_portal, homes->items, homes->count, walked && scratch->walk.widened};
    for (int32_t i = asked->last_view; i != SL_NONE; i = views[i].previous) {
        bool outdoors = views[i].node == asked->world->graph.outdoors;
        clusters[--count] = outdoors ? SL_OUTDOORS : (int32_t)views[i].node;
        portals[count] = views[i].portal;
    }
    return true;
}

sl_status sl_world_explain(const sl_world *world, sl_scratch *scratch,
                           const sl_explain_query *query, sl_explain_result *result,
                           sl_error *error) {
    *result = (sl_explain_result){0};
    inquiry asked = {world, scratch, .last_view = SL_NONE, .stopping_portal = SL_NONE};
    SL_TRY(sl_visibility_prepare(world, scratch, &query->view, error));
    SL_TRY(find_subject(&asked, query, error));
    sl_columns_reset(&scratch->columns);
    if (scratch->clusters.members.count == 0) {
        asked.verdict = SL_VERDICT_HIDDEN;
    } else if (query->view.layers.set && !(query->view.layers.value & asked.layers)) {
        asked.verdict = SL_VERDICT_OTHER_LAYERS;
    } else if (!walk_toward(&asked)) {
        return SL_FAIL_MEMORY(error);
    }
    if (asked.verdict >= SL_VERDICT_BESIDE_VIEW && scratch->shut.members.count > 0) {
        SL_TRY(blame_a_door(&asked, &query->view.shut, error));
    }
    if (asked.verdict == SL_VERDICT_NO_WAY && !find_stop(&asked)) {
        return SL_FAIL_MEMORY(error);
    }
    bool asked_outdoors = query->view.system.set && query->view.system.value == SL_OUTDOORS;
    if (asked.verdict == SL_VERDICT_NO_WAY && !asked_outdoors &&
        sl_sparse_set_has(&scratch->starts, world->graph.outdoors)) {
        asked.verdict = SL_VERDICT_EYE_IN_NO_CLUSTER;
    }
    return write_result(&asked, result) ? SL_OK : SL_FAIL_MEMORY(error);
}
