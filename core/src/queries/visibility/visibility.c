#include "queries/visibility/visibility.h"

#include "fail.h"
#include "queries/doors.h"
#include "queries/visibility/systems.h"

/* Whether a shut door parts the cluster from another that holds the eye on the eye's side. */
static bool is_shut_off(const sl_world *world, const sl_scratch *scratch, int32_t cluster,
                        sl_vec3 eye) {
    const sl_graph *graph = &world->graph;
    for (uint32_t i = graph->exit_starts[cluster]; i < graph->exit_starts[cluster + 1]; i++) {
        const sl_exit *exit = &graph->exits[i];
        if (sl_sparse_set_has(&scratch->shut, exit->portal) &&
            sl_sparse_set_has(&scratch->clusters, exit->neighbor) &&
            sl_plane_distance(exit->plane, eye) < 0) {
            return true;
        }
    }
    return false;
}

bool sl_visibility_start(const sl_world *world, sl_scratch *scratch, int32_t system) {
    sl_vec3 eye = scratch->lens.eye;
    sl_sparse_set *holders = &scratch->clusters;
    sl_sparse_set *starts = &scratch->starts;
    size_t node_count = world->graph.outdoors + 1;
    if (!sl_sparse_set_reset(holders, node_count) || !sl_sparse_set_reset(starts, node_count)) {
        return false;
    }
    const sl_cluster_info *clusters = world->description.clusters;
    uint32_t cursor = 0;
    int32_t cluster;
    while ((cluster = sl_graph_next_holder(&world->graph, eye, &cursor)) != SL_NONE) {
        if (system == SL_AUTOMATIC || clusters[cluster].system == system) {
            sl_sparse_set_add(holders, (uint32_t)cluster);
        }
    }
    /* Doors that disagree about the eye's side could rule out every holder; then they rule none. */
    for (int heed_doors = 1; heed_doors >= 0 && starts->members.count == 0; heed_doors--) {
        for (size_t i = 0; i < holders->members.count; i++) {
            cluster = holders->members.items[i];
            if (!(heed_doors && is_shut_off(world, scratch, cluster, eye)) &&
                !sl_has_cluster_inside(world, holders, clusters[cluster].system)) {
                sl_sparse_set_add(starts, (uint32_t)cluster);
            }
        }
    }
    if (starts->members.count == 0) {
        sl_sparse_set_add(starts, world->graph.outdoors);
    }
    sl_sparse_set_sort(starts);
    return true;
}

sl_status sl_visibility_check_system(const sl_world *world, int32_t system, sl_error *error) {
    if (system < SL_AUTOMATIC || system >= (int32_t)world->description.system_count) {
        return SL_FAIL(error, SL_NOT_FOUND, "there is no system %d; the world has %zu", system,
                       world->description.system_count);
    }
    return SL_OK;
}

sl_status sl_visibility_prepare(const sl_world *world, sl_scratch *scratch,
                                const sl_visible_query *query, sl_error *error) {
    int32_t system = query->system.set ? query->system.value : SL_AUTOMATIC;
    SL_TRY(sl_visibility_check_system(world, system, error));
    SL_TRY(sl_projection_from_camera(&scratch->lens, &query->camera, world->description.up, error));
    SL_TRY(sl_doors_find_shut(world, &query->shut, &scratch->shut, error));
    return sl_visibility_start(world, scratch, system) ? SL_OK : SL_FAIL_MEMORY(error);
}

bool sl_visibility_walk(const sl_world *world, sl_scratch *scratch, int face) {
    sl_traversal *walk = &scratch->walk;
    walk->world = world;
    walk->lens = &scratch->lens;
    walk->shut = &scratch->shut;
    if (scratch->lens.all_round) {
        sl_projection_turn(&scratch->lens, face);
    }
    scratch->pyramid_view = NULL;
    return sl_traversal_begin(walk) &&
           SL_KERNEL(scratch, sl_spread)(walk, scratch->starts.members.items,
                                         scratch->starts.members.count);
}

bool sl_visibility_shows(sl_scratch *scratch, const sl_view *view, const sl_box *box) {
    const sl_projection *lens = &scratch->lens;
    if (lens->range < INFINITY &&
        sl_box_distance_squared(box, lens->eye) > lens->range * lens->range) {
        return false;
    }
    if (scratch->pyramid_view != view) {
        sl_pyramid_from_outline(&scratch->pyramid, lens,
                                sl_traversal_outline(&scratch->walk, view));
        scratch->pyramid_view = view;
    }
    return sl_pyramid_admits(&scratch->pyramid, lens->eye, box);
}

static void show_members(sl_scratch *scratch, uint32_t node, const sl_view *view, uint32_t layers) {
    const sl_world *world = scratch->walk.world;
    const sl_lists *members = &world->graph.members;
    for (uint32_t i = members->starts[node]; i < members->starts[node + 1]; i++) {
        uint32_t index = members->items[i];
        const sl_object_info *object = &world->description.objects[index];
        if (!sl_sparse_set_has(&scratch->objects, index) && (object->layers & layers) &&
            !sl_object_has_left(world, (int32_t)index) &&
            sl_visibility_shows(scratch, view, &object->bounds)) {
            sl_sparse_set_add(&scratch->objects, index);
        }
    }
    if (!world->changes) {
        return;
    }
    const sl_mover_set *crowd = &world->changes->crowd;
    const sl_cluster_link *homes = crowd->homes.all.items;
    for (int32_t i = sl_hash_table_get(&crowd->first_homes, node); i != SL_NONE;
         i = homes[i].next) {
        uint32_t slot = (uint32_t)homes[i].mover;
        const sl_mover *mover = &crowd->movers.all.items[slot];
        if (!sl_sparse_set_has(&scratch->movers, slot) && (mover->state.layers & layers) &&
            sl_visibility_shows(scratch, view, &mover->bounds)) {
            sl_sparse_set_add(&scratch->movers, slot);
        }
    }
}

static void gather(sl_scratch *scratch, uint32_t layers) {
    const sl_traversal *walk = &scratch->walk;
    for (size_t i = 0; i < walk->reached.members.count; i++) {
        uint32_t node = (uint32_t)walk->reached.members.items[i];
        sl_sparse_set_add(&scratch->clusters, node);
        for (int32_t j = walk->visits.items[node].passed; j != SL_NONE;
             j = walk->views.items[j].next) {
            show_members(scratch, node, &walk->views.items[j], layers);
        }
    }
    show_members(scratch, walk->world->graph.outdoors + 1, &walk->views.items[0], layers);
}

static bool append_seen(const sl_world *world, sl_scratch *scratch) {
    sl_ids *ids = &scratch->lists.movers;
    sl_indices *objects = &scratch->lists.objects;
    size_t first = ids->count;
    size_t mover_count = scratch->movers.members.count;
    if (!SL_RESERVE(*ids, first + mover_count + 1) ||
        !SL_RESERVE(*objects, objects->count + scratch->objects.members.count + mover_count + 1)) {
        return false;
    }
    for (size_t i = 0; world->changes && i < mover_count; i++) {
        const sl_mover *mover =
            &world->changes->crowd.movers.all.items[scratch->movers.members.items[i]];
        if (mover->object == SL_MOVER) {
            ids->items[ids->count++] = mover->id;
        } else {
            sl_sparse_set_add(&scratch->objects, (uint32_t)mover->object);
        }
    }
    sl_sort_ids(ids->items + first, ids->count - first);
    sl_sparse_set_sort(&scratch->objects);
    memcpy(objects->items + objects->count, scratch->objects.members.items,
           scratch->objects.members.count * sizeof *objects->items);
    objects->count += scratch->objects.members.count;
    return true;
}

bool sl_visibility_around(const sl_world *world, sl_scratch *scratch, uint32_t layers,
                          bool *widened) {
    if (!sl_sparse_set_reset(&scratch->clusters, world->graph.outdoors + 1) ||
        !sl_sparse_set_reset(&scratch->objects, world->description.object_count) ||
        !sl_sparse_set_reset(&scratch->movers,
                             world->changes ? world->changes->crowd.movers.all.count : 0)) {
        return false;
    }
    *widened = false;
    for (int face = 0; face < sl_visibility_face_count(scratch); face++) {
        if (!sl_visibility_walk(world, scratch, face)) {
            return false;
        }
        gather(scratch, layers);
        *widened |= scratch->walk.widened;
    }
    return append_seen(world, scratch);
}
