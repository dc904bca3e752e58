/* Points at which no body may be, although no face is near: in a solid, or outside a level. All
 * points are in plan. */
#ifndef SL_QUERIES_CHARACTER_PLACES_SOLIDS_H
#define SL_QUERIES_CHARACTER_PLACES_SOLIDS_H

#include "queries/character/walker.h"

/* A brush that holds the point and blocks the walker, or NULL. */
const sl_brush *sl_brush_at(const sl_walker *walker, sl_vec3 point);

/* Whether the faces around the point are seen from behind. It holds wherever a sweep finds a body
 * to be inside a mesh. */
bool sl_is_in_closed_mesh(sl_walker *walker, sl_vec3 point);

/* False only if no cluster holds any of a convex polygon. */
bool sl_may_be_indoors(const sl_walker *walker, const sl_vec3 *corners, size_t count);

/* Whether a point is outside the level, for a body that stands on a floor with those flags. */
static inline bool sl_is_outside_level(const sl_walker *walker, uint32_t floor_flags,
                                       sl_vec3 point) {
    return (floor_flags & SL_OBJECT_INDOORS) && !sl_may_be_indoors(walker, &point, 1);
}

/* Any of these, for the middle of such a body. */
static inline bool sl_is_off_limits(sl_walker *walker, uint32_t floor_flags, sl_vec3 middle) {
    return sl_is_outside_level(walker, floor_flags, middle) || sl_brush_at(walker, middle) ||
           sl_is_in_closed_mesh(walker, middle);
}

#endif
