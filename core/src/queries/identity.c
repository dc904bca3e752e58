#include "queries/identity.h"

bool sl_identify(const sl_world *world, sl_scratch *scratch, int32_t *facets, size_t count,
                 sl_identities *identities) {
    sl_columns *columns = &scratch->columns;
    int32_t *objects = sl_columns_take(columns, count, sizeof *objects);
    int32_t *surfaces = sl_columns_take(columns, count, sizeof *surfaces);
    uint64_t *movers =
        sl_has_mover_ids(world) ? sl_columns_take(columns, count, sizeof *movers) : NULL;
    if (columns->out_of_memory) {
        return false;
    }
    int32_t own = (int32_t)world->description.triangle_count;
    for (size_t i = 0; i < count; i++) {
        uint64_t id = 0;
        if (facets[i] < own) {
            objects[i] = facets[i] == SL_NONE ? SL_NONE : world->triangle_objects[facets[i]];
            surfaces[i] = facets[i] == SL_NONE ? SL_NONE : world->triangle_surfaces[facets[i]];
        } else {
            const sl_facet *facet = &scratch->facets.items[facets[i] - own];
            objects[i] = sl_facet_object(world, facet);
            surfaces[i] = sl_facet_surface(world, facet);
            facets[i] = facet->index;
            id = facet->mover->id;
        }
        if (movers) {
            movers[i] = id;
        }
    }
    *identities = (sl_identities){objects, surfaces, movers};
    return true;
}
