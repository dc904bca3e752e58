/* Runs of points against the ground. */
#ifndef SL_GROUND_KERNEL_H
#define SL_GROUND_KERNEL_H

#include "ground/floor.h"
#include "query/marks.h"
#include "world/world.h"

typedef SL_ARRAY(sl_floor) sl_floors;

/* A checked query. */
typedef struct sl_ground_rules {
    sl_ground_pick pick;
    double above;
    double below;
    bool selective; /* Whether any of the following rules out a triangle. */
    uint32_t layers;
    const sl_marks *surfaces; /* NULL for all. */
    double min_up;            /* Of the unit normal. */
} sl_ground_rules;

bool sl_ground_allows(const sl_world *world, const sl_ground_rules *rules, uint32_t triangle);

typedef struct sl_ground_columns {
    uint8_t *statuses;
    /* For a pick of one floor. */
    float *heights;
    int32_t *triangles;
    /* For all floors. Each point's are appended unsorted, and end at its entry of `ends`. */
    sl_floors *floors;
    uint32_t *ends;
} sl_ground_columns;

/* Returns SL_NO_MEMORY or SL_LIMIT if the floors do not fit. */
typedef sl_status sl_ground_kernel(const sl_world *world, const sl_ground_rules *rules,
                                   const float *points, size_t count,
                                   const sl_ground_columns *columns);

sl_ground_kernel sl_ground_portable, sl_ground_avx2, sl_ground_avx512;

#endif
