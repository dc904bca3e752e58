#include "queries/visibility/locate.h"

#include "fail.h"
#include "queries/visibility/systems.h"

enum {
    /* An object in more clusters is treated as unclustered, which can only show it more. */
    MAX_HOMES = 256
};

/* SL_AUTOMATIC unless the highest ground at or under the point is tied to a system. */
static int32_t system_by_ground(const sl_world *world, sl_scratch *scratch, sl_vec3 point) {
    if (!world->has_tied_ground) {
        return SL_AUTOMATIC;
    }
    float rounded[3];
    sl_vec3_store(rounded, point);
    int32_t triangle = sl_ground_under(world, scratch, rounded);
    sl_optional_index tie = {0};
    if (triangle != SL_NONE) {
        tie = world->description.objects[world->triangle_objects[triangle]].ground_of;
    }
    return tie.set ? tie.value : SL_AUTOMATIC;
}

/* Stops once there are too many. */
static void find_overlapped(const sl_graph *graph, const sl_box *box, sl_sparse_set *overlapped) {
    uint32_t cursor = 0;
    int32_t cluster;
    while (overlapped->members.count <= MAX_HOMES &&
           (cluster = sl_box_tree_next(&graph->volume_tree, box, &cursor)) != SL_NONE) {
        if (sl_box_overlaps(box, &graph->volumes[cluster])) {
            sl_sparse_set_add(overlapped, (uint32_t)cluster);
        }
    }
}

/* Joins the system's clusters that it overlaps, and its parent's for as long as it sticks out. */
static void climb(const sl_world *world, sl_scratch *scratch, const sl_box *box, int32_t system) {
    const sl_sparse_set *overlapped = &scratch->starts;
    for (; system != SL_OUTDOORS; system = world->description.systems[system].parent) {
        const sl_volume_shape *volumes[MAX_HOMES];
        size_t count = 0;
        for (size_t i = 0; i < overlapped->members.count; i++) {
            int32_t cluster = overlapped->members.items[i];
            if (world->description.clusters[cluster].system == system) {
                sl_sparse_set_add(&scratch->clusters, (uint32_t)cluster);
                volumes[count++] = &world->graph.volumes[cluster];
            }
        }
        if (!sl_box_sticks_out(box, volumes, count, &scratch->pieces)) {
            return;
        }
    }
    sl_sparse_set_add(&scratch->clusters, world->graph.outdoors);
}

/* Climbs from each innermost system that it overlaps, and returns the one nearest its centre. */
static int32_t climb_from_innermost(const sl_world *world, sl_scratch *scratch, const sl_box *box) {
    const sl_sparse_set *overlapped = &scratch->starts;
    int32_t nearest = SL_OUTDOORS;
    double least_gap = INFINITY;
    for (size_t i = 0; i < overlapped->members.count; i++) {
        int32_t cluster = overlapped->members.items[i];
        int32_t system = world->description.clusters[cluster].system;
        if (sl_has_cluster_inside(world, overlapped, system)) {
            continue;
        }
        if (!sl_sparse_set_has(&scratch->clusters, (uint32_t)cluster)) {
            climb(world, scratch, box, system);
        }
        double gap = sl_volume_gap(&world->graph.volumes[cluster], sl_box_center(box));
        nearest = gap < least_gap ? system : nearest;
        least_gap = sl_min(gap, least_gap);
    }
    if (nearest == SL_OUTDOORS) {
        sl_sparse_set_add(&scratch->clusters, world->graph.outdoors);
    }
    return nearest;
}

static bool place(const sl_world *world, sl_scratch *scratch, const sl_box *box, int32_t *system) {
    const sl_graph *graph = &world->graph;
    if (!sl_sparse_set_reset(&scratch->starts, graph->outdoors) ||
        !sl_sparse_set_reset(&scratch->clusters, graph->outdoors + 2)) {
        return false;
    }
    find_overlapped(graph, box, &scratch->starts);
    if (scratch->starts.members.count > MAX_HOMES) {
        sl_sparse_set_add(&scratch->clusters, graph->outdoors + 1);
        *system = *system == SL_AUTOMATIC ? SL_OUTDOORS : *system;
    } else if (*system == SL_AUTOMATIC) {
        *system = climb_from_innermost(world, scratch, box);
    } else {
        climb(world, scratch, box, *system);
    }
    return true;
}

bool sl_place_box(const sl_world *world, sl_scratch *scratch, const sl_box *box, int32_t *system) {
    if (*system == SL_AUTOMATIC) {
        *system = system_by_ground(world, scratch, sl_box_center(box));
    }
    return place(world, scratch, box, system);
}

static sl_status locate_point(const sl_world *world, sl_scratch *scratch, const float point[3],
                              uint8_t *status, int32_t *system) {
    sl_box box = sl_box_around(sl_vec3_load(point));
    *system = system_by_ground(world, scratch, sl_vec3_load(point));
    *status = *system == SL_AUTOMATIC ? SL_LOCATE_BY_CLUSTER : SL_LOCATE_BY_GROUND;
    if (!place(world, scratch, &box, system) ||
        !sl_append_clusters(world, &scratch->clusters, &scratch->lists.clusters)) {
        return SL_NO_MEMORY;
    }
    return scratch->lists.clusters.count > SL_MAX_LISTED ? SL_LIMIT : SL_OK;
}

sl_status sl_world_locate(const sl_world *world, sl_scratch *scratch, const sl_locate_query *query,
                          sl_locate_result *result, sl_error *error) {
    *result = (sl_locate_result){0};
    SL_TRY(sl_check_points(query->points, query->count, error));
    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    uint8_t *statuses = sl_columns_take(columns, query->count, 1);
    int32_t *systems = sl_columns_take(columns, query->count, sizeof *systems);
    uint32_t *firsts = sl_columns_take(columns, query->count + 1, sizeof *firsts);
    if (columns->out_of_memory) {
        return SL_FAIL_MEMORY(error);
    }
    scratch->lists.clusters.count = firsts[0] = 0;
    for (size_t i = 0; i < query->count; i++) {
        statuses[i] = SL_LOCATE_INVALID;
        systems[i] = SL_OUTDOORS;
        if (sl_point_is_valid(&query->points[3 * i])) {
            SL_TRY(sl_explain_list_failure(
                locate_point(world, scratch, &query->points[3 * i], &statuses[i], &systems[i]),
                error));
        }
        firsts[i + 1] = (uint32_t)scratch->lists.clusters.count;
    }
    *result =
        (sl_locate_result){query->count, statuses, systems, firsts, scratch->lists.clusters.items};
    return SL_OK;
}
