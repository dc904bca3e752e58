/* The columns that say which triangle each hit or floor is on. */
#ifndef SL_QUERIES_IDENTITY_H
#define SL_QUERIES_IDENTITY_H

#include "base/scratch.h"

/* While a query runs, a number below the world's count is one of its triangles, and those above
 * count on through scratch->facets. */
static inline const sl_triangle *sl_scratch_triangle(const sl_world *world,
                                                     const sl_scratch *scratch, int32_t facet) {
    size_t own = world->description.triangle_count;
    return (size_t)facet < own ? &world->triangles[facet]
                               : &scratch->facets.items[(size_t)facet - own].triangle;
}

typedef struct sl_identities {
    int32_t *objects;
    int32_t *surfaces;
    uint64_t *movers; /* NULL unless the instance has any. */
} sl_identities;

/* Turns such numbers, or SL_NONE, into triangles in place. False when memory ran out. */
bool sl_identify(const sl_world *world, sl_scratch *scratch, int32_t *facets, size_t count,
                 sl_identities *identities);

#endif
