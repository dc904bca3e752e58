/* Which clusters each object belongs to. */
#include "build/build.h"
#include "queries/visibility/cluster_overlap.h"

#include <stdlib.h>

typedef struct member_census {
    const sl_world *world;
    sl_pairs pairs;
    uint32_t *last_members; /* By node: the last object that joined, plus one. */
    bool *has_clusters;     /* By system. */
    sl_pieces pending;
    bool out_of_memory;
} member_census;

static bool has_joined(const member_census *census, uint32_t object, int32_t cluster) {
    return census->last_members[cluster] == object + 1;
}

static void join(member_census *census, uint32_t object, uint32_t node) {
    if (!has_joined(census, object, (int32_t)node)) {
        census->last_members[node] = object + 1;
        census->out_of_memory |= !SL_PUSH(census->pairs, (sl_pair){node, object});
    }
}

/* With a piece, the box is its bounds. Without, the box is the shape. */
static void join_overlapped(member_census *census, uint32_t object, int32_t system,
                            const sl_box *box, const sl_piece *piece) {
    const sl_graph *graph = &census->world->graph;
    uint32_t cursor = 0;
    int32_t cluster;
    while ((cluster = sl_box_tree_next(&graph->volume_tree, box, &cursor)) != SL_NONE) {
        const sl_volume_shape *volume = &graph->volumes[cluster];
        if (!has_joined(census, object, cluster) &&
            census->world->description.clusters[cluster].system == system &&
            (piece ? sl_piece_overlaps(piece, volume) : sl_box_overlaps(box, volume))) {
            join(census, object, (uint32_t)cluster);
        }
    }
}

/* Returns whether the object sticks out of the system's clusters. */
static bool join_system(member_census *census, uint32_t object, int32_t system) {
    const sl_world *world = census->world;
    const sl_object_info *info = &world->description.objects[object];
    bool sticks_out = false;
    sl_piece piece;
    for (uint32_t i = 0; i < info->triangle_count; i++) {
        const sl_triangle *triangle = &world->triangles[info->first_triangle + i];
        sl_box box = sl_triangle_box(triangle);
        sl_piece_from_triangle(&piece, triangle);
        join_overlapped(census, object, system, &box, &piece);
        sticks_out = sticks_out || sl_piece_sticks_out(&piece, world, system, &census->pending);
    }
    if (info->triangle_count == 0) {
        join_overlapped(census, object, system, &info->bounds, NULL);
        for (int face = 0; face < 6 && !sticks_out; face++) {
            sl_piece_from_box_face(&piece, &info->bounds, face);
            sticks_out = sl_piece_sticks_out(&piece, world, system, &census->pending);
        }
    }
    return sticks_out;
}

static void place_object(member_census *census, uint32_t index, const sl_object *object) {
    const sl_world *world = census->world;
    if (object->flags & SL_OBJECT_UNCLUSTERED) {
        join(census, index, world->graph.outdoors + 1);
        return;
    }
    for (size_t i = 0; i < object->cluster_count; i++) {
        join(census, index, (uint32_t)object->clusters[i]);
    }
    for (int32_t system = object->system; system != SL_OUTDOORS;
         system = world->description.systems[system].parent) {
        if (census->has_clusters[system] && !join_system(census, index, system)) {
            return;
        }
    }
    join(census, index, world->graph.outdoors);
}

static sl_status keep_stated_clusters(sl_build *build, sl_pairs *pairs) {
    const sl_scene *scene = build->scene;
    pairs->count = 0;
    for (uint32_t i = 0; i < scene->object_count; i++) {
        for (size_t next = 0; next < scene->objects[i].cluster_count; next++) {
            bool stored = SL_PUSH(*pairs, (sl_pair){i, (uint32_t)scene->objects[i].clusters[next]});
            SL_TRY(sl_build_check_pairs(build, pairs, stored, "objects in clusters"));
        }
    }
    return sl_build_lists(build, pairs, scene->object_count, &build->world->graph.stated_clusters);
}

sl_status sl_build_members(sl_build *build) {
    const sl_scene *scene = build->scene;
    sl_world *world = build->world;
    size_t list_count = world->graph.outdoors + 2;
    member_census census = {
        .world = world,
        .last_members = sl_pool_allocate(&build->temporary, list_count, sizeof(uint32_t)),
        .has_clusters =
            sl_pool_allocate(&build->temporary, world->description.system_count, sizeof(bool)),
    };
    if (!census.last_members || !census.has_clusters) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        census.has_clusters[scene->clusters[i].system] = true;
    }
    sl_status status = SL_OK;
    for (uint32_t i = 0; i < scene->object_count && status == SL_OK; i++) {
        if (!(scene->objects[i].flags & SL_OBJECT_HIDDEN)) {
            place_object(&census, i, &scene->objects[i]);
            status = sl_build_check_pairs(build, &census.pairs,
                                          !census.out_of_memory && !census.pending.out_of_memory,
                                          "objects in clusters");
        }
    }
    if (status == SL_OK) {
        status = sl_build_lists(build, &census.pairs, list_count, &world->graph.members);
    }
    if (status == SL_OK) {
        status = keep_stated_clusters(build, &census.pairs);
    }
    free(census.pairs.items);
    free(census.pending.items);
    return status;
}
