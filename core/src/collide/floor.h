/* Vertical rays: the floors over and under points. */
#ifndef SL_FLOOR_H
#define SL_FLOOR_H

#include "base/sparse_set.h"
#include "math/plan.h"
#include "world/context.h"

/* Which floors count, and which of them is picked. */
typedef struct sl_ground_rules {
    sl_ground_pick pick;
    double above;
    double below;
    double tolerance; /* How far over `above` a floor still counts, besides rounding. */
    uint32_t layers;
    const sl_sparse_set *surfaces; /* NULL for all. */
    double min_up;                 /* Of the unit normal. 0 allows any slope. */
} sl_ground_rules;

typedef struct sl_floor {
    float height;
    sl_face face;
} sl_floor;

#define SL_NO_FLOOR ((sl_floor){NAN, SL_NO_FACE})

typedef SL_ARRAY(sl_floor) sl_floors;

/* Where there is no floor: NaN and no face. */
typedef struct sl_floor_columns {
    uint8_t *statuses; /* sl_ground_status */
    float *heights;
    sl_face_column faces;
} sl_floor_columns;

/* Picks one floor for each point. If the work is stopped, only the first is sure to be written. */
void sl_find_floors(const sl_context *context, const sl_ground_rules *rules, const float *points,
                    size_t count, const sl_floor_columns *found);

sl_floor sl_find_floor(const sl_context *context, const sl_ground_rules *rules,
                       const float point[3]);

/* The same, leaving out everything that has moved. */
sl_floor sl_find_static_floor(const sl_context *context, const sl_ground_rules *rules,
                              const float point[3]);

/* Appends all the floors at a valid point, in no order. False when memory ran out. */
bool sl_list_floors(const sl_context *context, const sl_ground_rules *rules, const float point[3],
                    sl_floors *floors);

/* By surface and slope. */
bool sl_ground_rules_allow(const sl_ground_rules *rules, sl_axis up, const sl_triangle *triangle,
                           int32_t surface);

/* For a triangle of the static mesh: by those, by layer, and by whether its object has moved. */
bool sl_ground_allows(const sl_context *context, const sl_ground_rules *rules, int32_t triangle);

/* Whether sl_ground_allows can rule out a triangle. */
static inline bool sl_ground_is_selective(const sl_context *context, const sl_ground_rules *rules) {
    return rules->min_up > 0 || rules->layers != UINT32_MAX || rules->surfaces ||
           sl_any_object_has_moved(context->state);
}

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

/* `best` may be no floor. */
static inline bool sl_floor_is_better(sl_ground_pick pick, const sl_ground_range *range,
                                      sl_floor floor, sl_floor best) {
    double gain = (double)floor.height - best.height;
    if (pick == SL_PICK_NEAREST) {
        gain = fabs(best.height - range->level) - fabs(floor.height - range->level);
    } else if (pick == SL_PICK_LOWEST || sl_minf(floor.height, best.height) >= range->ceiling) {
        /* Over the ceiling the lower wins, so that a floor that is fed back gives itself and never
         * climbs to one just above. */
        gain = -gain;
    }
    return best.face.triangle == SL_NONE || gain > 0 ||
           (gain == 0 && sl_face_precedes(floor.face, best.face));
}

#endif
