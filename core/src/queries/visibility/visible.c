/* The visible and views queries: the objects and movers that cameras see. */
#include "fail.h"
#include "queries/lists.h"
#include "queries/options.h"
#include "queries/visibility/cluster_links.h"
#include "queries/visibility/queries.h"
#include "queries/visibility/visibility.h"

/* What one camera sees, over all its faces. */
typedef struct visible_set {
    sl_sparse_set nodes;
    sl_sparse_set objects;
    sl_sparse_set mover_slots;
    uint32_t layers;
    bool widened;
} visible_set;

static void free_visible_set(void *memory) {
    visible_set *seen = memory;
    sl_sparse_set_free(&seen->nodes);
    sl_sparse_set_free(&seen->objects);
    sl_sparse_set_free(&seen->mover_slots);
}

static void add_members(sl_visibility *visibility, uint32_t node, const sl_view *view,
                        visible_set *seen) {
    const sl_world_data *world = visibility->context.world;
    const sl_state *state = visibility->context.state;
    sl_work *work = visibility->traversal.work;
    const sl_lists *members = &world->graph.members;
    SL_FOR_COUNTED(i, members->starts[node], members->starts[node + 1], work) {
        uint32_t index = members->items[i];
        const sl_object_info *object = &world->description.objects[index];
        if (!sl_sparse_set_has(&seen->objects, index) && (object->layers & seen->layers) &&
            !sl_object_has_moved(state, object, (int32_t)index) &&
            sl_visibility_shows(visibility, view, &object->bounds)) {
            sl_sparse_set_add(&seen->objects, index);
        }
    }
    if (!state->cluster_links) {
        return;
    }
    const sl_cluster_link *links = state->cluster_links->links.all.items;
    for (int32_t i = sl_hash_table_get(&state->cluster_links->first_by_node, node);
         i != SL_NONE && sl_work_add(work, 1); i = links[i].next) {
        uint32_t slot = (uint32_t)links[i].mover;
        const sl_placed_mesh *mover = &sl_state_mover(state, links[i].mover)->placed;
        if (!sl_sparse_set_has(&seen->mover_slots, slot) && (mover->layers & seen->layers) &&
            sl_visibility_shows(visibility, view, &mover->bounds)) {
            sl_sparse_set_add(&seen->mover_slots, slot);
        }
    }
}

static void add_last_traversal(sl_visibility *visibility, visible_set *seen) {
    const sl_traversal *traversal = &visibility->traversal;
    const sl_view *views = traversal->views.items;
    SL_FOR_COUNTED(i, 0, traversal->reached.members.count, traversal->work) {
        uint32_t node = (uint32_t)traversal->reached.members.items[i];
        sl_sparse_set_add(&seen->nodes, node);
        for (int32_t j = traversal->node_views.items[node].expanded; j != SL_NONE;
             j = views[j].next) {
            add_members(visibility, node, &views[j], seen);
        }
    }
    add_members(visibility, sl_unclustered_node(&traversal->world->graph), &views[0], seen);
    seen->widened |= traversal->widened;
}

/* A movable object that has moved has a mover's slot, but is listed as an object. */
static bool append_seen(const sl_context *context, visible_set *seen, sl_result_lists *lists) {
    size_t first = lists->movers.count;
    size_t count = seen->mover_slots.members.count;
    if (!SL_RESERVE(lists->movers, first + count)) {
        return false;
    }
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        const sl_placed_mesh *mover =
            &sl_state_mover(context->state, seen->mover_slots.members.items[i])->placed;
        if (mover->object == SL_MOVER) {
            lists->movers.items[lists->movers.count++] = mover->id;
        } else {
            sl_sparse_set_add(&seen->objects, (uint32_t)mover->object);
        }
    }
    sl_sort_ids(lists->movers.items + first, lists->movers.count - first);
    return sl_append_objects(context, &seen->objects, lists);
}

/* Traverses every face, and appends the visible objects and movers, ascending. NULL when memory ran
 * out or the call was stopped. */
static visible_set *find_visible(sl_visibility *visibility, uint32_t layers,
                                 sl_result_lists *lists) {
    static const sl_workspace_type type = {sizeof(visible_set), free_visible_set};
    const sl_context *context = &visibility->context;
    visible_set *seen = sl_scratch_workspace(context->scratch, &type);
    if (!seen || !sl_link_movers(context) ||
        !sl_sparse_set_reset(&seen->nodes, context->world->graph.outdoors + 1) ||
        !sl_sparse_set_reset(&seen->objects, context->world->description.object_count) ||
        !sl_sparse_set_reset(&seen->mover_slots, context->state->movers.slots.all.count)) {
        return NULL;
    }
    seen->layers = layers;
    seen->widened = false;
    for (int face = 0; face < sl_visibility_face_count(visibility); face++) {
        if (!sl_visibility_traverse(visibility, face)) {
            return NULL;
        }
        add_last_traversal(visibility, seen);
    }
    return append_seen(context, seen, lists) ? seen : NULL;
}

sl_status sl_query_visible(const sl_context *context, const sl_visible_query *query,
                           sl_visible_result *result, sl_error *error) {
    sl_visibility *visibility;
    SL_TRY(sl_visibility_prepare(context, query, &visibility, error));
    sl_result_lists *lists = sl_result_lists_begin(context->scratch);
    visible_set *seen =
        lists ? find_visible(visibility, sl_layers_or_all(query->layers), lists) : NULL;
    if (!seen || !sl_append_clusters(context, &seen->nodes, lists) ||
        !sl_append_clusters(context, &visibility->start_nodes, lists)) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_visible_result){
        .objects = lists->objects.items,
        .object_count = lists->objects.count,
        .clusters = lists->clusters.items,
        .cluster_count = seen->nodes.members.count,
        .start_clusters = lists->clusters.items + seen->nodes.members.count,
        .start_cluster_count = visibility->start_nodes.members.count,
        .widened = seen->widened,
        .movers = lists->movers.items,
        .mover_count = lists->movers.count,
    };
    return SL_OK;
}

/* False when memory ran out or the call was stopped. */
static bool append_view(sl_visibility *visibility, const sl_views_query *query, size_t index,
                        sl_result_lists *lists, uint8_t *status) {
    const sl_context *context = &visibility->context;
    sl_camera camera = sl_cameras_get(&query->cameras, index);
    sl_projection projection;
    *status = SL_VIEW_INVALID;
    if (sl_projection_from_camera(&projection, &camera, context->world->description.up, NULL) !=
        SL_OK) {
        return sl_work_add(&context->scratch->work, 1);
    }
    int32_t system = query->systems ? query->systems[index] : SL_AUTOMATIC;
    uint32_t layers = sl_layers_or_all(query->layers) &
                      (query->camera_layers ? query->camera_layers[index] : UINT32_MAX);
    visible_set *seen = sl_visibility_set_camera(visibility, &projection, system)
                            ? find_visible(visibility, layers, lists)
                            : NULL;
    if (!seen) {
        return false;
    }
    *status = seen->widened ? SL_VIEW_WIDENED : SL_VIEW_EXACT;
    return !query->clusters || sl_append_clusters(context, &seen->nodes, lists);
}

sl_status sl_query_views(const sl_context *context, const sl_views_query *query,
                         sl_views_result *result, sl_error *error) {
    size_t count = query->cameras.count;
    sl_visibility *visibility;
    SL_TRY(sl_cameras_check(&query->cameras, context->world->description.up, error));
    SL_TRY(sl_check_systems(context, query->systems, count, error));
    SL_TRY(sl_visibility_begin(context, &query->shut, &visibility, error));
    sl_columns *columns = &context->scratch->columns;
    sl_result_lists *lists = sl_result_lists_begin(context->scratch);
    uint8_t *statuses = sl_columns_take(columns, count, 1);
    uint32_t *first_objects = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    uint32_t *first_movers = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    uint32_t *first_clusters = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    if (!lists || columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    first_objects[0] = first_movers[0] = first_clusters[0] = 0;
    for (size_t i = 0; i < count; i++) {
        if (!append_view(visibility, query, i, lists, &statuses[i])) {
            return SL_FAIL_MEMORY(error);
        }
        SL_TRY(sl_result_lists_check(lists, error));
        first_objects[i + 1] = (uint32_t)lists->objects.count;
        first_movers[i + 1] = (uint32_t)lists->movers.count;
        first_clusters[i + 1] = (uint32_t)lists->clusters.count;
    }
    *result = (sl_views_result){
        .count = count,
        .statuses = statuses,
        .seen = {first_objects, lists->objects.items, first_movers, lists->movers.items},
        .first_clusters = query->clusters ? first_clusters : NULL,
        .clusters = query->clusters ? lists->clusters.items : NULL,
    };
    return SL_OK;
}
