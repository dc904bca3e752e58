/* How the systems of a list of clusters nest. */
#ifndef SL_QUERIES_VISIBILITY_SYSTEMS_H
#define SL_QUERIES_VISIBILITY_SYSTEMS_H

#include "base/sparse_set.h"
#include "world/world.h"

/* Makes `outer` the set of all ancestors of the clusters' systems. False when memory ran out. */
static inline bool sl_find_outer_systems(const sl_description *world, const int32_t *clusters,
                                         size_t count, sl_sparse_set *outer) {
    if (!sl_sparse_set_reset(outer, world->system_count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        int32_t system = world->clusters[clusters[i]].system;
        do {
            system = world->systems[system].parent;
        } while (system != SL_OUTDOORS && sl_sparse_set_add(outer, (uint32_t)system));
    }
    return true;
}

#endif
