#include "queries/visibility/visibility.h"

#include "fail.h"
#include "queries/options.h"
#include "queries/visibility/systems.h"

sl_status sl_check_systems(const sl_context *context, const int32_t *systems, size_t count,
                           sl_error *error) {
    size_t total = context->world->description.system_count;
    SL_FOR_COUNTED(i, 0, systems ? count : 0, &context->scratch->work) {
        if (systems[i] < SL_AUTOMATIC || systems[i] >= (int32_t)total) {
            return SL_FAIL(error, SL_NOT_FOUND, "there is no system %d; the world has %zu",
                           systems[i], total);
        }
    }
    return SL_OK;
}

static void free_visibility(void *memory) {
    sl_visibility *visibility = memory;
    sl_traversal_free(&visibility->traversal);
    sl_sparse_set_free(&visibility->eye_clusters);
    sl_sparse_set_free(&visibility->outer_systems);
    sl_sparse_set_free(&visibility->start_nodes);
}

sl_status sl_visibility_begin(const sl_context *context, const sl_doors *shut,
                              sl_visibility **visibility, sl_error *error) {
    static const sl_workspace_type type = {sizeof(sl_visibility), free_visibility};
    sl_visibility *begun = *visibility = sl_scratch_workspace(context->scratch, &type);
    if (!begun) {
        return SL_FAIL_MEMORY(error);
    }
    begun->context = *context;
    begun->traversal.world = context->world;
    begun->traversal.work = &context->scratch->work;
    return sl_doors_find_shut(context, shut, &begun->traversal.shut_doors, error);
}

static void find_eye_clusters(sl_visibility *visibility, int32_t system) {
    const sl_world_data *world = visibility->context.world;
    sl_work *work = visibility->traversal.work;
    sl_vec3 eye = visibility->traversal.projection.eye;
    sl_box box = sl_box_around(eye);
    sl_box_search search;
    sl_box_search_begin(&search, world->graph.cluster_tree, &box);
    for (int32_t cluster;
         (cluster = sl_box_search_next(&search)) != SL_NONE && sl_work_add(work, 1);) {
        if ((system == SL_AUTOMATIC || world->description.clusters[cluster].system == system) &&
            sl_polyhedron_contains(&world->graph.polyhedra[cluster], eye)) {
            sl_sparse_set_add(&visibility->eye_clusters, (uint32_t)cluster);
        }
    }
    sl_work_add(work, search.cursor.steps);
}

/* Whether the eye is past one of the cluster's shut doors, in a neighbour that contains it too. */
static bool is_behind_shut_door(const sl_visibility *visibility, int32_t cluster) {
    const sl_traversal *traversal = &visibility->traversal;
    const sl_graph *graph = &traversal->world->graph;
    SL_FOR_COUNTED(i, graph->exit_starts[cluster], graph->exit_starts[cluster + 1],
                   traversal->work) {
        const sl_exit *exit = &graph->exits[i];
        if (sl_traversal_is_shut(traversal, exit->portal) &&
            sl_sparse_set_has(&visibility->eye_clusters, exit->neighbor) &&
            sl_plane_distance(exit->plane, traversal->projection.eye) < 0) {
            return true;
        }
    }
    return false;
}

/* The eye's clusters in the innermost systems. */
static void add_start_nodes(sl_visibility *visibility, bool heed_doors) {
    const sl_cluster_info *clusters = visibility->context.world->description.clusters;
    SL_FOR_COUNTED(i, 0, visibility->eye_clusters.members.count, visibility->traversal.work) {
        int32_t cluster = visibility->eye_clusters.members.items[i];
        if (!sl_sparse_set_has(&visibility->outer_systems, (uint32_t)clusters[cluster].system) &&
            !(heed_doors && is_behind_shut_door(visibility, cluster))) {
            sl_sparse_set_add(&visibility->start_nodes, (uint32_t)cluster);
        }
    }
}

bool sl_visibility_set_camera(sl_visibility *visibility, const sl_projection *projection,
                              int32_t system) {
    const sl_world_data *world = visibility->context.world;
    sl_sparse_set *eye_clusters = &visibility->eye_clusters;
    sl_sparse_set *starts = &visibility->start_nodes;
    size_t node_count = world->graph.outdoors + 1;
    if (!sl_sparse_set_reset(eye_clusters, node_count) ||
        !sl_sparse_set_reset(starts, node_count)) {
        return false;
    }
    visibility->traversal.projection = *projection;
    find_eye_clusters(visibility, system);
    if (!sl_find_outer_systems(&world->description, eye_clusters->members.items,
                               eye_clusters->members.count, &visibility->outer_systems)) {
        return false;
    }
    add_start_nodes(visibility, true);
    /* If doors disagree about the eye's side and rule out every cluster, they are ignored. */
    if (starts->members.count == 0) {
        add_start_nodes(visibility, false);
    }
    if (starts->members.count == 0) {
        sl_sparse_set_add(starts, world->graph.outdoors);
    }
    sl_sparse_set_sort(starts);
    return !sl_work_is_stopped(visibility->traversal.work);
}

sl_status sl_visibility_prepare(const sl_context *context, const sl_visible_query *query,
                                sl_visibility **visibility, sl_error *error) {
    int32_t system = query->system.set ? query->system.value : SL_AUTOMATIC;
    sl_projection projection;
    SL_TRY(sl_check_systems(context, &system, 1, error));
    SL_TRY(sl_projection_from_camera(&projection, &query->camera, context->world->description.up,
                                     error));
    SL_TRY(sl_visibility_begin(context, &query->shut, visibility, error));
    return sl_visibility_set_camera(*visibility, &projection, system) ? SL_OK
                                                                      : SL_FAIL_MEMORY(error);
}

bool sl_visibility_traverse(sl_visibility *visibility) {
    sl_traversal *traversal = &visibility->traversal;
    return sl_traversal_begin(traversal) &&
           SL_KERNEL(visibility->context.scratch->path,
                     sl_flood_portals)(traversal, visibility->start_nodes.members.items,
                                       visibility->start_nodes.members.count);
}
