/* Dividing the places where people stand into zones. */
#ifndef SL_BUILD_OCCLUDERS_ZONES_H
#define SL_BUILD_OCCLUDERS_ZONES_H

#include "world/zones.h"

typedef struct sl_point_run {
    float (*points)[3];
    size_t count;
} sl_point_run;

/* Makes up to `wanted` zones, and reorders the points so that each zone has a run of them. There
 * must be a point. */
void sl_zones_divide(sl_zones *zones, sl_point_run all, size_t wanted,
                     sl_point_run members[SL_MAX_ZONES]);

#endif
