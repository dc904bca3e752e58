/* Proves a whole shaft blocked by one set of polygons, as shaft.h describes. */
#ifndef SL_QUERIES_INTEREST_FLOOD_H
#define SL_QUERIES_INTEREST_FLOOD_H

#include "queries/interest/patches.h"

enum {
    SL_FLOOD_MAX_POLYGONS = 96,
};

/* The polygons that a flood took. Another flood from any of them would end in the same way. */
typedef struct sl_flooded {
    size_t count;
    int32_t polygons[SL_FLOOD_MAX_POLYGONS];
} sl_flooded;

/* Each floods from a polygon, which need not be on the central line. */
typedef sl_proof sl_flood_kernel(const sl_occluder_filter *filter, const sl_shafts *shafts,
                                 size_t lane, int32_t polygon, sl_flooded *flooded);
typedef sl_proof sl_patch_flood_kernel(sl_patches *patches, const sl_shafts *shafts, size_t lane,
                                       int32_t patch, sl_flooded *flooded);
typedef sl_proof sl_placed_flood_kernel(const sl_occluder_filter *filter, sl_region eye,
                                        sl_region body, sl_occluder start, sl_flooded *flooded);

SL_DECLARE_KERNEL(sl_flood_kernel, sl_flood);
SL_DECLARE_KERNEL(sl_patch_flood_kernel, sl_flood_patches);
SL_DECLARE_KERNEL(sl_placed_flood_kernel, sl_flood_placed);

#endif
