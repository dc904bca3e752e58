#include "queries/visibility/locate.h"

#include "fail.h"
#include "queries/lists.h"
#include "queries/options.h"
#include "queries/visibility/queries.h"
#include "queries/visibility/systems.h"

#include <stdlib.h>

int32_t sl_system_by_ground(const sl_context *context, const sl_box *box) {
    const sl_world_data *world = context->world;
    if (!world->has_tied_ground) {
        return SL_AUTOMATIC;
    }
    float rounded[3];
    sl_vec3_store(rounded, sl_box_center(box));
    sl_ground_rules rules = {.pick = SL_PICK_HIGHEST,
                             .below = INFINITY,
                             .tolerance = world->description.tolerance,
                             .layers = UINT32_MAX};
    sl_face floor = sl_find_static_floor(context, &rules, rounded).face;
    sl_optional_index tie = {0};
    if (floor.triangle != SL_NONE) {
        tie = world->description.objects[sl_face_object(floor)].ground_of;
    }
    return tie.set ? tie.value : SL_AUTOMATIC;
}

/* Stops once there are too many. */
static void find_overlapped(sl_locator *locator, const sl_graph *graph, const sl_box *box,
                            sl_work *work) {
    int32_t *found = locator->overlapped;
    size_t count = 0;
    sl_box_search search;
    sl_box_search_begin(&search, graph->cluster_tree, box);
    int32_t cluster;
    while (count <= SL_MAX_CLUSTER_LINKS && (cluster = sl_box_search_next(&search)) != SL_NONE &&
           sl_work_add(work, graph->polyhedra[cluster].plane_count)) {
        if (sl_box_overlaps(box, &graph->polyhedra[cluster])) {
            size_t place = count++;
            for (; place > 0 && found[place - 1] > cluster; place--) {
                found[place] = found[place - 1];
            }
            found[place] = cluster;
        }
    }
    sl_work_add(work, search.cursor.steps);
    locator->overlapped_count = count;
}

/* Adds the system's overlapped clusters, and each ancestor's for as long as the box sticks out. */
static void add_system(sl_locator *locator, const sl_world_data *world, const sl_box *box,
                       int32_t system, sl_work *work) {
    for (; system != SL_OUTDOORS && sl_work_add(work, 1 + locator->overlapped_count);
         system = world->description.systems[system].parent) {
        const sl_polyhedron *polyhedra[SL_MAX_CLUSTER_LINKS];
        size_t count = 0;
        for (size_t i = 0; i < locator->overlapped_count; i++) {
            int32_t cluster = locator->overlapped[i];
            if (world->description.clusters[cluster].system == system) {
                sl_sparse_set_add(&locator->nodes, (uint32_t)cluster);
                polyhedra[count++] = &world->graph.polyhedra[cluster];
            }
        }
        if (!sl_box_sticks_out(box, polyhedra, count, &locator->pending, work)) {
            return;
        }
    }
    sl_sparse_set_add(&locator->nodes, world->graph.outdoors);
}

/* Adds each innermost system that the box overlaps, and gives the one whose cluster is nearest the
 * box's centre. The first cluster wins a tie. False when memory ran out. */
static bool add_innermost_systems(sl_locator *locator, const sl_world_data *world,
                                  const sl_box *box, int32_t *nearest, sl_work *work) {
    if (!sl_find_outer_systems(&world->description, locator->overlapped, locator->overlapped_count,
                               &locator->outer_systems)) {
        return false;
    }
    double least_gap = INFINITY;
    for (size_t i = 0; i < locator->overlapped_count; i++) {
        int32_t cluster = locator->overlapped[i];
        int32_t system = world->description.clusters[cluster].system;
        if (sl_sparse_set_has(&locator->outer_systems, (uint32_t)system)) {
            continue;
        }
        if (!sl_sparse_set_has(&locator->nodes, (uint32_t)cluster)) {
            add_system(locator, world, box, system, work);
        }
        double gap = sl_polyhedron_gap(&world->graph.polyhedra[cluster], sl_box_center(box));
        *nearest = gap < least_gap ? system : *nearest;
        least_gap = sl_min(gap, least_gap);
    }
    return true;
}

bool sl_locator_run(sl_locator *locator, const sl_world_data *world, const sl_box *box,
                    int32_t *system, sl_work *work) {
    uint32_t unclustered = sl_unclustered_node(&world->graph);
    if (!sl_sparse_set_reset(&locator->nodes, unclustered + 1)) {
        return false;
    }
    locator->pending.out_of_memory = false;
    find_overlapped(locator, &world->graph, box, work);
    bool automatic = *system == SL_AUTOMATIC;
    *system = automatic ? SL_OUTDOORS : *system;
    if (locator->overlapped_count > SL_MAX_CLUSTER_LINKS) {
        sl_sparse_set_add(&locator->nodes, unclustered);
    } else if (!automatic || locator->overlapped_count == 0) {
        add_system(locator, world, box, *system, work);
    } else if (!add_innermost_systems(locator, world, box, system, work)) {
        return false;
    }
    return !locator->pending.out_of_memory && !sl_work_is_stopped(work);
}

void sl_locator_free(void *locator) {
    sl_locator *freed = locator;
    sl_sparse_set_free(&freed->nodes);
    sl_sparse_set_free(&freed->outer_systems);
    free(freed->pending.items);
}

sl_sparse_set *sl_locate_box(const sl_context *context, const sl_box *box, int32_t *system) {
    static const sl_workspace_type type = {sizeof(sl_locator), sl_locator_free};
    sl_locator *locator = sl_scratch_workspace(context->scratch, &type);
    return locator && sl_locator_run(locator, context->world, box, system, &context->scratch->work)
               ? &locator->nodes
               : NULL;
}

sl_status sl_query_locate(const sl_context *context, const sl_locate_query *query,
                          sl_locate_result *result, sl_error *error) {
    SL_TRY(sl_check_points(query->points, query->count, error));
    sl_columns *columns = &context->scratch->columns;
    sl_result_lists *lists = sl_result_lists_begin(context->scratch);
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    int32_t *systems = sl_columns_take(columns, query->count, sizeof *systems);
    uint32_t *firsts = sl_columns_take(columns, query->count + 1, sizeof *firsts);
    if (!lists || columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    firsts[0] = 0;
    SL_FOR_COUNTED(i, 0, query->count, &context->scratch->work) {
        statuses[i] = SL_LOCATE_INVALID;
        systems[i] = SL_OUTDOORS;
        if (sl_point_is_valid(&query->points[3 * i])) {
            sl_box box = sl_box_around(sl_vec3_load(&query->points[3 * i]));
            systems[i] = sl_system_by_ground(context, &box);
            statuses[i] = systems[i] == SL_AUTOMATIC ? SL_LOCATE_BY_CLUSTER : SL_LOCATE_BY_GROUND;
            sl_sparse_set *nodes = sl_locate_box(context, &box, &systems[i]);
            if (!nodes || !sl_append_clusters(context, nodes, lists)) {
                return SL_FAIL_MEMORY(error);
            }
            SL_TRY(sl_result_lists_check(lists, error));
        }
        firsts[i + 1] = (uint32_t)lists->clusters.count;
    }
    *result = (sl_locate_result){query->count, statuses, systems, firsts,
                                 .clusters = lists->clusters.items};
    return SL_OK;
}
