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

/* Whether some cluster holds the point. */
bool sl_is_indoors(const sl_walker *walker, sl_vec3 point);

/* Whether nothing is over the point, or nothing is under it. */
bool sl_is_in_the_open(sl_walker *walker, sl_vec3 point);

/* Whether a body's middle, or a point of its side, bottom or top, is in no cluster. Gives the
 * offset to that. */
bool sl_sticks_out(const sl_walker *walker, sl_vec3 middle, sl_vec3 *offset);

/* For a point of a convex polygon that is in no cluster. Writes planes whose fronts together hold
 * it and no cluster's part of the polygon. Returns their count, which is over `most` if that many
 * are not enough.
 */
size_t sl_bound_outdoors(const sl_walker *walker, const sl_vec3 *corners, size_t count,
                         sl_vec3 point, sl_plane *planes, size_t most);

/* Whether a body is in a solid, or is outside the level for a floor with those flags. */
static inline bool sl_is_off_limits(sl_walker *walker, uint32_t floor_flags, sl_vec3 middle) {
    return ((floor_flags & SL_OBJECT_INDOORS) && sl_sticks_out(walker, middle, &(sl_vec3){0})) ||
           sl_brush_at(walker, middle) || sl_is_in_closed_mesh(walker, middle);
}

#endif
