/* What a ground query allows, and which of two floors it prefers. */
#ifndef SL_COLLIDE_FLOOR_H
#define SL_COLLIDE_FLOOR_H

#include "base/sparse_set.h"
#include "math/plan.h"
#include "world/world.h"

/* A checked query. */
typedef struct sl_ground_rules {
    sl_ground_pick pick;
    double above;
    double below;
    double tolerance; /* How far over `above` a floor still counts, besides rounding. */
    bool selective;   /* Whether sl_ground_allows can rule out a triangle. */
    uint32_t layers;
    const sl_sparse_set *surfaces; /* NULL for all. */
    double min_up;                 /* Of the unit normal. */
} sl_ground_rules;

/* The rules may refer to scratch->surfaces. */
sl_status sl_ground_rules_from(sl_ground_rules *rules, const sl_world *world, sl_scratch *scratch,
                               const sl_ground_query *query, sl_error *error);

/* By surface and slope. */
bool sl_ground_rules_allow(const sl_world *world, const sl_ground_rules *rules,
                           const sl_triangle *triangle, int32_t surface);

/* For the world's own triangles: by those, by layer, and by whether its object is still there. */
bool sl_ground_allows(const sl_world *world, const sl_ground_rules *rules, uint32_t triangle);

/* The heights that count at one point. */
typedef struct sl_ground_range {
    double level;
    double ceiling; /* Without the tolerance and the slack. */
    double highest;
    double lowest;
} sl_ground_range;

static inline sl_ground_range sl_ground_range_at(const sl_ground_rules *rules, const float *point,
                                                 int up) {
    double slack = sl_rounding_slack(sl_point_size(point));
    double ceiling = point[up] + rules->above;
    return (sl_ground_range){point[up], ceiling, ceiling + rules->tolerance + slack,
                             point[up] - rules->below - slack};
}

static inline bool sl_ground_range_holds(const sl_ground_range *range, float height) {
    return height <= range->highest && height >= range->lowest;
}

static inline bool sl_floor_is_better(sl_ground_pick pick, const sl_ground_range *range,
                                      sl_floor floor, sl_floor best) {
    double gain = (double)floor.height - best.height;
    if (pick == SL_PICK_NEAREST) {
        gain = fabs(best.height - range->level) - fabs(floor.height - range->level);
    } else if (pick == SL_PICK_LOWEST || sl_minf(floor.height, best.height) >= range->ceiling) {
        /* Over the ceiling the lower wins, so that a floor fed back gives itself and never climbs
         * to one a hair above. */
        gain = -gain;
    }
    return gain > 0 || (gain == 0 && floor.triangle < best.triangle);
}

/* The world's own highest ground triangle at or under a point, or SL_NONE. */
int32_t sl_ground_under(const sl_world *world, sl_scratch *scratch, const float point[3]);

/* Whether there is a floor at a valid point, to within rounding. */
bool sl_is_on_ground(const sl_world *world, sl_scratch *scratch, const float point[3]);

/* Lets moving objects improve on the best floor at a valid point or, with NULL, appends all of
 * their floors there to scratch->floors. Fails only with SL_NO_MEMORY or SL_LIMIT. */
sl_status sl_ground_add_movers(const sl_world *world, sl_scratch *scratch,
                               const sl_ground_rules *rules, const float point[3], sl_floor *best);

#endif
