/* Which clusters each tfrag belongs to: its box is located in the system of each of its objects. */
#include "build/tfrags/tfrags.h"
#include "queries/visibility/locate.h"

#include <stdlib.h>

typedef struct cluster_search {
    const sl_world_data *world;
    sl_tfrags *tfrags;
    sl_locator locator;
    sl_work *work; /* It is never stopped. */
    sl_pairs pairs;
    /* For the current tfrag. */
    sl_sparse_set nodes;
    sl_sparse_set systems; /* Each plus one, since the outdoors is -1. */
    sl_sparse_set objects;
} cluster_search;

static sl_box bounds_of(const sl_world_data *world, const sl_tfrags *tfrags, size_t tfrag) {
    const sl_tfrag_corners *corners = &tfrags->corners[tfrag];
    sl_box bounds = sl_box_empty();
    for (int i = 0; i < 8; i++) {
        sl_box_add_point(&bounds, (const float[]){corners->rows[0][i], corners->rows[1][i],
                                                  corners->rows[2][i]});
    }
    /* Nothing promises that a block's corners enclose its triangles. */
    for (int lod = 0; world->description.tfrag_block_count > 0 && lod < SL_LOD_COUNT; lod++) {
        const sl_tfrag_triangles *all = &tfrags->lods[lod];
        for (uint32_t i = all->firsts[tfrag]; i < all->firsts[tfrag + 1]; i++) {
            sl_triangle triangle = sl_tfrag_triangle(world, tfrags, all->items[i]);
            sl_box box = sl_triangle_box(&triangle);
            sl_box_add_box(&bounds, &box);
        }
    }
    return bounds;
}

static bool add_system(cluster_search *search, const sl_box *bounds, int32_t system) {
    if (!sl_sparse_set_add(&search->systems, (uint32_t)(system + 1))) {
        return true;
    }
    if (!sl_locator_run(&search->locator, search->world, bounds, &system, search->work)) {
        return false;
    }
    const sl_sparse_set *nodes = &search->locator.nodes;
    for (size_t i = 0; i < nodes->members.count; i++) {
        sl_sparse_set_add(&search->nodes, (uint32_t)nodes->members.items[i]);
    }
    return true;
}

static bool add_object(cluster_search *search, const sl_box *bounds, int32_t index) {
    const sl_object_info *object = &search->world->description.objects[index];
    const sl_lists *stated = &search->world->graph.stated_clusters;
    size_t count = stated->starts[index + 1] - stated->starts[index];
    for (size_t i = 0; i < count && i <= SL_MAX_CLUSTER_LINKS; i++) {
        sl_sparse_set_add(&search->nodes, stated->items[stated->starts[index] + i]);
    }
    if ((object->flags & SL_OBJECT_UNCLUSTERED) || count > SL_MAX_CLUSTER_LINKS) {
        sl_sparse_set_add(&search->nodes, sl_unclustered_node(&search->world->graph));
    }
    return add_system(search, bounds, object->system);
}

/* `system` is for a tfrag with no triangles. False when memory ran out. */
static bool place_tfrag(cluster_search *search, uint32_t tfrag, int32_t system) {
    const sl_world_data *world = search->world;
    uint32_t unclustered = sl_unclustered_node(&world->graph);
    const sl_tfrag_triangles *finest = &search->tfrags->lods[0];
    sl_box *bounds = &search->tfrags->bounds[tfrag];
    *bounds = bounds_of(world, search->tfrags, tfrag);
    bool stored = sl_sparse_set_reset(&search->nodes, unclustered + 1) &&
                  sl_sparse_set_reset(&search->systems, world->description.system_count + 1) &&
                  sl_sparse_set_reset(&search->objects, world->description.object_count);
    for (uint32_t i = finest->firsts[tfrag]; stored && i < finest->firsts[tfrag + 1]; i++) {
        int32_t object = sl_face_object(sl_numbered_face(world, finest->items[i]));
        stored = !sl_sparse_set_add(&search->objects, (uint32_t)object) ||
                 add_object(search, bounds, object);
    }
    if (!stored || (search->objects.members.count == 0 && !add_system(search, bounds, system))) {
        return false;
    }
    if (search->nodes.members.count > SL_MAX_CLUSTER_LINKS ||
        sl_sparse_set_has(&search->nodes, unclustered)) {
        return SL_PUSH(search->pairs, (sl_pair){unclustered, tfrag});
    }
    for (size_t i = 0; stored && i < search->nodes.members.count; i++) {
        stored = SL_PUSH(search->pairs, (sl_pair){(uint32_t)search->nodes.members.items[i], tfrag});
    }
    return stored;
}

static sl_status place_all(cluster_search *search, const sl_tfrag_block *blocks, sl_error *error) {
    const sl_description *description = &search->world->description;
    sl_tfrags *tfrags = search->tfrags;
    tfrags->bounds = sl_pool_allocate(&tfrags->pool, description->tfrag_count, sizeof(sl_box));
    bool stored = tfrags->bounds;
    size_t next_block = 0;
    int32_t system = SL_OUTDOORS;
    for (uint32_t tfrag = 0; stored && tfrag < description->tfrag_count; tfrag++) {
        while (next_block < description->tfrag_block_count &&
               description->tfrag_blocks[next_block].first_tfrag == tfrag) {
            system = blocks[next_block++].system;
        }
        stored = place_tfrag(search, tfrag, system);
        if (search->pairs.count > SL_MAX_PAIRS) {
            return SL_FAIL(error, SL_LIMIT, "the world passes the limit of %d tfrags in clusters",
                           SL_MAX_PAIRS);
        }
    }
    return stored && sl_group_pairs(&tfrags->pool, &search->pairs,
                                    search->world->graph.outdoors + 2, &tfrags->by_node)
               ? SL_OK
               : SL_FAIL_MEMORY(error);
}

sl_status sl_tfrags_link_clusters(sl_tfrags *tfrags, const sl_world_data *world,
                                  const sl_tfrag_block *blocks, sl_work *work, sl_error *error) {
    cluster_search search = {world, tfrags, .work = work};
    sl_status status = place_all(&search, blocks, error);
    sl_locator_free(&search.locator);
    free(search.pairs.items);
    sl_sparse_set_free(&search.nodes);
    sl_sparse_set_free(&search.systems);
    sl_sparse_set_free(&search.objects);
    return status;
}
