/* Which clusters each tfrag belongs to: those that its box would, in each of its objects' place. */
#include "build/build.h"
#include "queries/visibility/locate.h"

#include <stdlib.h>

enum {
    /* A tfrag in more clusters is treated as unclustered, which can only show it more. */
    MAX_HOMES = 256
};

typedef struct home_search {
    sl_build *build;
    sl_scratch *scratch;
    sl_pairs pairs;
    /* For the tfrag in hand. */
    sl_sparse_set homes;
    sl_sparse_set systems; /* Each plus one, for the outdoors. */
    sl_sparse_set objects;
} home_search;

static sl_box bounds_of(const sl_world *world, size_t tfrag) {
    const sl_tfrags *tfrags = &world->tfrags;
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
            int32_t item = all->items[i];
            sl_box box =
                sl_triangle_box(item >= 0 ? &world->triangles[item] : &tfrags->coarse[~item]);
            sl_box_add_box(&bounds, &box);
        }
    }
    return bounds;
}

static bool join_system(home_search *search, const sl_box *bounds, int32_t system) {
    if (!sl_sparse_set_add(&search->systems, (uint32_t)(system + 1))) {
        return true;
    }
    if (!sl_place_box(search->build->world, search->scratch, bounds, &system)) {
        return false;
    }
    const sl_sparse_set *nodes = &search->scratch->clusters;
    for (size_t i = 0; i < nodes->members.count; i++) {
        sl_sparse_set_add(&search->homes, (uint32_t)nodes->members.items[i]);
    }
    return true;
}

static bool join_object(home_search *search, const sl_box *bounds, const sl_object *object) {
    for (size_t i = 0; i < object->cluster_count && i <= MAX_HOMES; i++) {
        sl_sparse_set_add(&search->homes, (uint32_t)object->clusters[i]);
    }
    if ((object->flags & SL_OBJECT_UNCLUSTERED) || object->cluster_count > MAX_HOMES) {
        sl_sparse_set_add(&search->homes, search->build->world->graph.outdoors + 1);
    }
    return join_system(search, bounds, object->system);
}

/* `system` serves if it has no triangles. False when memory ran out. */
static bool place_tfrag(home_search *search, uint32_t tfrag, int32_t system) {
    sl_world *world = search->build->world;
    uint32_t unclustered = world->graph.outdoors + 1;
    const sl_tfrag_triangles *finest = &world->tfrags.lods[0];
    sl_box *bounds = &world->tfrags.bounds[tfrag];
    *bounds = bounds_of(world, tfrag);
    bool fits = sl_sparse_set_reset(&search->homes, unclustered + 1) &&
                sl_sparse_set_reset(&search->systems, world->description.system_count + 1) &&
                sl_sparse_set_reset(&search->objects, world->description.object_count);
    for (uint32_t i = finest->firsts[tfrag]; fits && i < finest->firsts[tfrag + 1]; i++) {
        int32_t object = world->triangle_objects[finest->items[i]];
        fits = !sl_sparse_set_add(&search->objects, (uint32_t)object) ||
               join_object(search, bounds, &search->build->scene->objects[object]);
    }
    if (!fits || (search->objects.members.count == 0 && !join_system(search, bounds, system))) {
        return false;
    }
    if (search->homes.members.count > MAX_HOMES || sl_sparse_set_has(&search->homes, unclustered)) {
        return SL_PUSH(search->pairs, (sl_pair){unclustered, tfrag});
    }
    for (size_t i = 0; fits && i < search->homes.members.count; i++) {
        fits = SL_PUSH(search->pairs, (sl_pair){(uint32_t)search->homes.members.items[i], tfrag});
    }
    return fits;
}

static sl_status place_all(home_search *search) {
    sl_build *build = search->build;
    sl_world *world = build->world;
    const sl_description *description = &world->description;
    world->tfrags.bounds = sl_pool_allocate(&world->pool, description->tfrag_count, sizeof(sl_box));
    if (!world->tfrags.bounds) {
        return SL_FAIL_MEMORY(build->error);
    }
    SL_TRY(sl_scratch_create(SL_VECTOR_PORTABLE, &search->scratch, build->error));
    size_t next_block = 0;
    int32_t system = SL_OUTDOORS;
    for (uint32_t tfrag = 0; tfrag < description->tfrag_count; tfrag++) {
        while (next_block < description->tfrag_block_count &&
               description->tfrag_blocks[next_block].first_tfrag == tfrag) {
            system = build->scene->tfrag_blocks[next_block++].system;
        }
        bool stored = place_tfrag(search, tfrag, system);
        SL_TRY(sl_build_check_pairs(build, &search->pairs, stored, "tfrags in clusters"));
    }
    return sl_build_lists(build, &search->pairs, world->graph.outdoors + 2, &world->tfrags.by_node);
}

sl_status sl_tfrags_find_homes(sl_build *build) {
    home_search search = {.build = build};
    sl_status status = place_all(&search);
    sl_scratch_destroy(search.scratch);
    free(search.pairs.items);
    sl_sparse_set_free(&search.homes);
    sl_sparse_set_free(&search.systems);
    sl_sparse_set_free(&search.objects);
    return status;
}
