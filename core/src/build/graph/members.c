/* Which clusters each object belongs to. */
#include "build/build.h"
#include "queries/visibility/cluster_overlap.h"

#include <stdlib.h>

typedef struct member_search {
    const sl_world_data *world;
    sl_pairs pairs;
    uint32_t *last_members; /* By node: the last object added, plus one. */
    bool *has_clusters;     /* By system. */
    sl_polygon_stack pending;
    sl_work work; /* A build has no limit on it. */
    bool out_of_memory;
} member_search;

static bool is_member(const member_search *search, uint32_t object, int32_t cluster) {
    return search->last_members[cluster] == object + 1;
}

static void add_member(member_search *search, uint32_t object, uint32_t node) {
    if (!is_member(search, object, (int32_t)node)) {
        search->last_members[node] = object + 1;
        search->out_of_memory |= !SL_PUSH(search->pairs, (sl_pair){node, object});
    }
}

/* With a polygon, the box is its bounds. Without, the box is the shape. */
static void add_to_overlapped(member_search *search, uint32_t object, int32_t system,
                              const sl_box *box, const sl_convex_polygon *polygon) {
    const sl_graph *graph = &search->world->graph;
    sl_box_search nearby;
    sl_box_search_begin(&nearby, graph->volume_tree, box);
    for (int32_t cluster; (cluster = sl_box_search_next(&nearby)) != SL_NONE;) {
        const sl_volume_shape *volume = &graph->volumes[cluster];
        if (!is_member(search, object, cluster) &&
            search->world->description.clusters[cluster].system == system &&
            (polygon ? sl_convex_polygon_overlaps(polygon, volume)
                     : sl_box_overlaps(box, volume))) {
            add_member(search, object, (uint32_t)cluster);
        }
    }
}

/* Returns whether the object sticks out of the system's clusters. */
static bool add_to_system(member_search *search, uint32_t object, int32_t system) {
    const sl_world_data *world = search->world;
    const sl_object_info *info = &world->description.objects[object];
    bool sticks_out = false;
    sl_convex_polygon polygon;
    for (uint32_t i = 0; i < info->triangle_count; i++) {
        const sl_triangle *triangle = &world->mesh.triangles[info->first_triangle + i];
        sl_box box = sl_triangle_box(triangle);
        sl_convex_polygon_from_triangle(&polygon, triangle);
        add_to_overlapped(search, object, system, &box, &polygon);
        sticks_out = sticks_out || sl_convex_polygon_sticks_out(&polygon, world, system,
                                                                &search->pending, &search->work);
    }
    if (info->triangle_count == 0) {
        add_to_overlapped(search, object, system, &info->bounds, NULL);
        for (int face = 0; face < 6 && !sticks_out; face++) {
            sl_convex_polygon_from_box_face(&polygon, &info->bounds, face);
            sticks_out = sl_convex_polygon_sticks_out(&polygon, world, system, &search->pending,
                                                      &search->work);
        }
    }
    return sticks_out;
}

static void place_object(member_search *search, uint32_t index, const sl_object *object) {
    const sl_world_data *world = search->world;
    if (object->flags & SL_OBJECT_UNCLUSTERED) {
        add_member(search, index, sl_unclustered_node(&world->graph));
        return;
    }
    for (size_t i = 0; i < object->cluster_count; i++) {
        add_member(search, index, (uint32_t)object->clusters[i]);
    }
    for (int32_t system = object->system; system != SL_OUTDOORS;
         system = world->description.systems[system].parent) {
        if (search->has_clusters[system] && !add_to_system(search, index, system)) {
            return;
        }
    }
    add_member(search, index, world->graph.outdoors);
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
    sl_world_data *world = build->world;
    size_t list_count = world->graph.outdoors + 2;
    member_search search = {
        .world = world,
        .last_members = sl_pool_allocate(&build->temporary, list_count, sizeof(uint32_t)),
        .has_clusters =
            sl_pool_allocate(&build->temporary, world->description.system_count, sizeof(bool)),
    };
    if (!search.last_members || !search.has_clusters) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t i = 0; i < scene->cluster_count; i++) {
        search.has_clusters[scene->clusters[i].system] = true;
    }
    sl_status status = SL_OK;
    for (uint32_t i = 0; i < scene->object_count && status == SL_OK; i++) {
        if (!(scene->objects[i].flags & SL_OBJECT_HIDDEN)) {
            place_object(&search, i, &scene->objects[i]);
            status = sl_build_check_pairs(build, &search.pairs,
                                          !search.out_of_memory && !search.pending.out_of_memory,
                                          "objects in clusters");
        }
    }
    if (status == SL_OK) {
        status = sl_build_lists(build, &search.pairs, list_count, &world->graph.members);
    }
    if (status == SL_OK) {
        status = keep_stated_clusters(build, &search.pairs);
    }
    free(search.pairs.items);
    free(search.pending.items);
    return status;
}
