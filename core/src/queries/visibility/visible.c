/* The visible and views queries: the objects and movers that cameras see. */
#include "base/spread.h"
#include "fail.h"
#include "queries/lists.h"
#include "queries/options.h"
#include "queries/visibility/cluster_links.h"
#include "queries/visibility/queries.h"
#include "queries/visibility/visibility.h"

#include <stdlib.h>

/* What one camera sees. */
typedef struct visible_set {
    sl_sparse_set objects;
    sl_sparse_set mover_slots;
    uint32_t layers;
} visible_set;

static void free_visible_set(void *memory) {
    visible_set *seen = memory;
    sl_sparse_set_free(&seen->objects);
    sl_sparse_set_free(&seen->mover_slots);
}

static void add_members(sl_visibility *visibility, uint32_t node, visible_set *seen) {
    const sl_world_data *world = visibility->context.world;
    const sl_state *state = visibility->context.state;
    sl_work *work = visibility->traversal.work;
    const sl_lists *members = &world->graph.members;
    SL_FOR_COUNTED(i, members->starts[node], members->starts[node + 1], work) {
        uint32_t index = members->items[i];
        const sl_object_info *object = &world->description.objects[index];
        if (!sl_sparse_set_has(&seen->objects, index) && (object->layers & seen->layers) &&
            !sl_object_has_moved(state, object, (int32_t)index) &&
            sl_visibility_view_of(visibility, node, &object->bounds)) {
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
            sl_visibility_view_of(visibility, node, &mover->bounds)) {
            sl_sparse_set_add(&seen->mover_slots, slot);
        }
    }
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

/* Traverses, and appends the visible objects and movers, ascending. False when memory ran
 * out or the call was stopped. */
static bool find_visible(sl_visibility *visibility, uint32_t layers, sl_result_lists *lists) {
    static const sl_workspace_type type = {sizeof(visible_set), free_visible_set};
    const sl_context *context = &visibility->context;
    visible_set *seen = sl_scratch_workspace(context->scratch, &type);
    if (!seen || !sl_link_movers(context) || !sl_visibility_traverse(visibility) ||
        !sl_sparse_set_reset(&seen->objects, context->world->description.object_count) ||
        !sl_sparse_set_reset(&seen->mover_slots, context->state->movers.slots.all.count)) {
        return false;
    }
    seen->layers = layers;
    const sl_sparse_set *reached = &visibility->traversal.reached;
    SL_FOR_COUNTED(i, 0, reached->members.count, &context->scratch->work) {
        add_members(visibility, (uint32_t)reached->members.items[i], seen);
    }
    add_members(visibility, sl_unclustered_node(&context->world->graph), seen);
    return append_seen(context, seen, lists);
}

sl_status sl_query_visible(const sl_context *context, const sl_visible_query *query,
                           sl_visible_result *result, sl_error *error) {
    sl_visibility *visibility;
    SL_TRY(sl_visibility_prepare(context, query, &visibility, error));
    sl_result_lists *lists = sl_result_lists_begin(context->scratch);
    sl_traversal *traversal = &visibility->traversal;
    if (!lists || !find_visible(visibility, sl_layers_or_all(query->layers), lists) ||
        !sl_append_clusters(context, &traversal->reached, lists) ||
        !sl_append_clusters(context, &visibility->start_nodes, lists)) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_visible_result){
        .objects = lists->objects.items,
        .object_count = lists->objects.count,
        .clusters = lists->clusters.items,
        .cluster_count = traversal->reached.members.count,
        .start_clusters = lists->clusters.items + traversal->reached.members.count,
        .start_cluster_count = visibility->start_nodes.members.count,
        .widened = traversal->widened,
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
    sl_traversal *traversal = &visibility->traversal;
    if (!sl_visibility_set_camera(visibility, &projection, system) ||
        !find_visible(visibility, layers, lists)) {
        return false;
    }
    *status = traversal->widened ? SL_VIEW_WIDENED : SL_VIEW_EXACT;
    return !query->clusters || sl_append_clusters(context, &traversal->reached, lists);
}

/* The lists of a thread that helps. */
typedef struct helper_lists {
    sl_result_lists lists;
    struct helper_lists *next;
} helper_lists;

typedef struct shared_views {
    const sl_context *context;
    const sl_views_query *query;
    sl_result_lists *lists; /* The caller's. */
    _Atomic(helper_lists *) helpers;

    /* For each view. Its counts are at [view + 1] until they are summed. */
    sl_result_lists **sources;
    uint8_t *statuses;
    uint32_t *first_objects, *first_movers, *first_clusters;
} shared_views;

static sl_result_lists *add_helper(shared_views *self) {
    helper_lists *added = calloc(1, sizeof *added);
    if (!added) {
        return NULL;
    }
    added->next = atomic_exchange(&self->helpers, added);
    return sl_result_lists_reset(&added->lists) ? &added->lists : NULL;
}

static sl_status append_views(void *shared, sl_scratch *scratch, sl_items *items, sl_error *error) {
    shared_views *self = shared;
    sl_context context = {self->context->world, self->context->state, scratch};
    sl_visibility *visibility;
    SL_TRY(sl_visibility_begin(&context, &self->query->shut, &visibility, error));
    sl_result_lists *lists = scratch == self->context->scratch ? self->lists : add_helper(self);
    if (!lists) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i; sl_items_take(items, &i);) {
        sl_result_lists before = *lists;
        if (!append_view(visibility, self->query, i, lists, &self->statuses[i])) {
            return SL_FAIL_MEMORY(error);
        }
        SL_TRY(sl_result_lists_check(lists, error));
        self->sources[i] = lists;
        self->first_objects[i + 1] = (uint32_t)(lists->objects.count - before.objects.count);
        self->first_movers[i + 1] = (uint32_t)(lists->movers.count - before.movers.count);
        self->first_clusters[i + 1] = (uint32_t)(lists->clusters.count - before.clusters.count);
    }
    return SL_OK;
}

/* Moves a view's run from the end of one list to its place in another, which may be the same. */
#define MOVE_RUN(whole, source, firsts, view)                                                      \
    do {                                                                                           \
        size_t length = (firsts)[(view) + 1] - (firsts)[view];                                     \
        (source).count -= length;                                                                  \
        memmove((whole).items + (firsts)[view], (source).items + (source).count,                   \
                length * sizeof *(whole).items);                                                   \
    } while (0)

/* Puts the runs in order in the caller's lists. Going backward overwrites none of its own. */
static sl_status join_views(shared_views *self, size_t count, sl_error *error) {
    sl_result_lists *whole = self->lists;
    sl_result_lists total = {0};
    self->first_objects[0] = self->first_movers[0] = self->first_clusters[0] = 0;
    for (size_t i = 1; i <= count; i++) {
        total.objects.count = self->first_objects[i] += self->first_objects[i - 1];
        total.movers.count = self->first_movers[i] += self->first_movers[i - 1];
        total.clusters.count = self->first_clusters[i] += self->first_clusters[i - 1];
        SL_TRY(sl_result_lists_check(&total, error));
    }
    if (!self->helpers) {
        return SL_OK;
    }
    if (!SL_RESERVE(whole->objects, total.objects.count) ||
        !SL_RESERVE(whole->movers, total.movers.count) ||
        !SL_RESERVE(whole->clusters, total.clusters.count)) {
        return SL_FAIL_MEMORY(error);
    }
    for (size_t i = count; i-- > 0;) {
        MOVE_RUN(whole->objects, self->sources[i]->objects, self->first_objects, i);
        MOVE_RUN(whole->movers, self->sources[i]->movers, self->first_movers, i);
        MOVE_RUN(whole->clusters, self->sources[i]->clusters, self->first_clusters, i);
    }
    return SL_OK;
}

sl_status sl_query_views(const sl_context *context, const sl_views_query *query,
                         sl_views_result *result, sl_error *error) {
    size_t count = query->cameras.count;
    SL_TRY(sl_cameras_check(&query->cameras, context->world->description.up, error));
    SL_TRY(sl_check_systems(context, query->systems, count, error));
    sl_columns *columns = &context->scratch->columns;
    sl_result_lists *lists = sl_result_lists_begin(context->scratch);
    shared_views shared = {context, query, .lists = lists};
    shared.sources = sl_columns_take(columns, count, sizeof(sl_result_lists *));
    shared.statuses = sl_columns_take(columns, count, 1);
    shared.first_objects = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    shared.first_movers = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    shared.first_clusters = sl_columns_take(columns, count + 1, sizeof(uint32_t));
    if (!lists || columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    sl_status status = sl_spread(context->scratch, count, append_views, &shared, error);
    status = status == SL_OK ? join_views(&shared, count, error) : status;
    for (helper_lists *each = shared.helpers, *next; each; each = next) {
        next = each->next;
        sl_result_lists_free(&each->lists);
        free(each);
    }
    SL_TRY(status);
    *result = (sl_views_result){
        .count = count,
        .statuses = shared.statuses,
        .seen = {shared.first_objects, lists->objects.items, shared.first_movers,
                 lists->movers.items},
        .first_clusters = query->clusters ? shared.first_clusters : NULL,
        .clusters = query->clusters ? lists->clusters.items : NULL,
    };
    return SL_OK;
}
