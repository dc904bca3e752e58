/* The visible query: where the walk starts, and which objects its views show. */
#include "fail.h"
#include "portals/doors.h"
#include "query/scratch.h"

/* Whether a shut door parts the cluster from another that holds the eye on the eye's side. */
static bool is_shut_off(const sl_world *world, const sl_scratch *scratch, int32_t cluster,
                        sl_vec3 eye) {
    const sl_graph *graph = &world->graph;
    for (uint32_t i = graph->exit_starts[cluster]; i < graph->exit_starts[cluster + 1]; i++) {
        const sl_exit *exit = &graph->exits[i];
        if (sl_marks_has(&scratch->shut, exit->portal) &&
            sl_marks_has(&scratch->clusters, exit->neighbor) &&
            sl_plane_distance(exit->plane, eye) < 0) {
            return true;
        }
    }
    return false;
}

/* Whether one of the holders is in a system nested in this one. */
static bool has_inner_holder(const sl_world *world, const sl_marks *holders, int32_t system) {
    const sl_description *description = &world->description;
    for (size_t i = 0; i < holders->members.count; i++) {
        int32_t inner = description->clusters[holders->members.items[i]].system;
        while (inner != SL_OUTDOORS) {
            inner = description->systems[inner].parent;
            if (inner == system) {
                return true;
            }
        }
    }
    return false;
}

static bool find_start(const sl_world *world, sl_scratch *scratch, sl_optional_index system,
                       sl_vec3 eye) {
    sl_marks *holders = &scratch->clusters;
    sl_marks *starts = &scratch->starts;
    size_t node_count = world->graph.outdoors + 1;
    if (!sl_marks_reset(holders, node_count) || !sl_marks_reset(starts, node_count)) {
        return false;
    }
    const sl_cluster_info *clusters = world->description.clusters;
    uint32_t cursor = 0;
    int32_t cluster;
    while ((cluster = sl_graph_next_holder(&world->graph, eye, &cursor)) != SL_NONE) {
        if (!system.set || clusters[cluster].system == system.value) {
            sl_marks_add(holders, (uint32_t)cluster);
        }
    }
    /* Doors that disagree about the eye's side could rule out every holder; then they rule none. */
    for (int heed_doors = 1; heed_doors >= 0 && starts->members.count == 0; heed_doors--) {
        for (size_t i = 0; i < holders->members.count; i++) {
            cluster = holders->members.items[i];
            if (!(heed_doors && is_shut_off(world, scratch, cluster, eye)) &&
                !has_inner_holder(world, holders, clusters[cluster].system)) {
                sl_marks_add(starts, (uint32_t)cluster);
            }
        }
    }
    if (starts->members.count == 0) {
        sl_marks_add(starts, world->graph.outdoors);
    }
    sl_marks_sort(starts);
    return true;
}

static void show_members(sl_scratch *scratch, uint32_t list, const sl_view *view, uint32_t layers) {
    const sl_walk *walk = &scratch->walk;
    const sl_lens *lens = walk->lens;
    const sl_lists *members = &walk->world->graph.members;
    /* What has the whole of one face of an all-round view has the whole of all six. */
    bool any_direction = lens->all_round && view->whole;
    scratch->pyramid.count = 0;
    for (uint32_t i = members->starts[list]; i < members->starts[list + 1]; i++) {
        uint32_t index = members->items[i];
        const sl_object_info *object = &walk->world->description.objects[index];
        if (sl_marks_has(&scratch->objects, index) || !(object->layers & layers) ||
            (lens->range < INFINITY &&
             sl_box_distance_squared(&object->bounds, lens->eye) > lens->range * lens->range)) {
            continue;
        }
        if (!any_direction && scratch->pyramid.count == 0) {
            sl_outline outline = sl_walk_outline(walk, view);
            sl_pyramid_from_outline(&scratch->pyramid, lens, &outline);
        }
        if (sl_pyramid_admits(&scratch->pyramid, lens->eye, &object->bounds)) {
            sl_marks_add(&scratch->objects, index);
        }
    }
}

static void gather(sl_scratch *scratch, uint32_t layers) {
    const sl_walk *walk = &scratch->walk;
    for (size_t i = 0; i < walk->reached.members.count; i++) {
        uint32_t node = (uint32_t)walk->reached.members.items[i];
        const sl_visit *visit = &walk->visits.items[node];
        sl_marks_add(&scratch->clusters, node);
        for (int32_t j = visit->passed; j != SL_NONE; j = walk->views.items[j].next) {
            show_members(scratch, node, &walk->views.items[j], layers);
        }
    }
    show_members(scratch, walk->world->graph.outdoors + 1, &walk->views.items[0], layers);
}

/* Copies sorted nodes as clusters, where the outdoors is -1 and so comes first. */
static const int32_t *as_clusters(const sl_world *world, const sl_marks *nodes, int32_t *clusters) {
    size_t count = nodes->members.count;
    bool outdoors = sl_marks_has(nodes, world->graph.outdoors);
    clusters[0] = SL_OUTDOORS;
    memcpy(clusters + outdoors, nodes->members.items, (count - outdoors) * sizeof *clusters);
    return clusters;
}

static bool walk_faces(const sl_world *world, sl_scratch *scratch, sl_lens *lens, uint32_t layers,
                       bool *widened) {
    sl_walk *walk = &scratch->walk;
    walk->world = world;
    walk->lens = lens;
    walk->shut = &scratch->shut;
    if (!sl_marks_reset(&scratch->clusters, world->graph.outdoors + 1) ||
        !sl_marks_reset(&scratch->objects, world->description.object_count)) {
        return false;
    }
    for (int face = 0; face < (lens->all_round ? SL_ALL_ROUND_FACES : 1); face++) {
        if (lens->all_round) {
            sl_lens_turn(lens, face);
        }
        if (!sl_walk_run(walk, scratch->starts.members.items, scratch->starts.members.count)) {
            return false;
        }
        gather(scratch, layers);
        *widened |= walk->widened;
    }
    sl_marks_sort(&scratch->clusters);
    sl_marks_sort(&scratch->objects);
    return true;
}

sl_status sl_world_visible(const sl_world *world, sl_scratch *scratch,
                           const sl_visible_query *query, sl_visible_result *result,
                           sl_error *error) {
    *result = (sl_visible_result){0};
    const sl_description *description = &world->description;
    if (query->system.set && (query->system.value < SL_OUTDOORS ||
                              query->system.value >= (int32_t)description->system_count)) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no system %d; the world has %zu",
                       query->system.value, description->system_count);
    }
    SL_TRY(sl_lens_from_camera(&scratch->lens, &query->camera, description->up, error));
    SL_TRY(sl_doors_find(world, &query->shut, &scratch->shut, error));
    uint32_t layers = query->layers.set ? query->layers.value : UINT32_MAX;
    bool widened = false;
    if (!find_start(world, scratch, query->system, scratch->lens.eye) ||
        !walk_faces(world, scratch, &scratch->lens, layers, &widened) ||
        !SL_RESERVE(scratch->indices,
                    scratch->clusters.members.count + scratch->starts.members.count)) {
        return SL_FAIL_MEMORY(error);
    }
    size_t cluster_count = scratch->clusters.members.count;
    *result = (sl_visible_result){
        .objects = scratch->objects.members.items,
        .object_count = scratch->objects.members.count,
        .clusters = as_clusters(world, &scratch->clusters, scratch->indices.items),
        .cluster_count = cluster_count,
        .start_clusters =
            as_clusters(world, &scratch->starts, scratch->indices.items + cluster_count),
        .start_cluster_count = scratch->starts.members.count,
        .widened = widened,
    };
    return SL_OK;
}
