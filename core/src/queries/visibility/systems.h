/* How the systems of a set of clusters nest. */
#ifndef SL_QUERIES_VISIBILITY_SYSTEMS_H
#define SL_QUERIES_VISIBILITY_SYSTEMS_H

#include "base/sparse_set.h"
#include "world/world.h"

/* Whether one of the clusters is in a system nested in this one. */
static inline bool sl_has_cluster_inside(const sl_world *world, const sl_sparse_set *clusters,
                                         int32_t system) {
    const sl_description *description = &world->description;
    for (size_t i = 0; description->system_count > 1 && i < clusters->members.count; i++) {
        int32_t inner = description->clusters[clusters->members.items[i]].system;
        while (inner != SL_OUTDOORS) {
            inner = description->systems[inner].parent;
            if (inner == system) {
                return true;
            }
        }
    }
    return false;
}

#endif
