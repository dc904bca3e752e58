/* Points at which no body may be, although no face is near: in a solid, or outside a level. All
 * points are in plan. */
#ifndef SL_QUERIES_CHARACTER_PLACES_SOLIDS_H
#define SL_QUERIES_CHARACTER_PLACES_SOLIDS_H

#include "queries/character/places/room.h"

/* A brush that holds the point and blocks the walker, or NULL. */
const sl_brush *sl_brush_at(const sl_walker *walker, sl_vec3 point);

/* Whether it is inside a mesh that blocks the walker. */
bool sl_is_in_mesh(const sl_walker *walker, sl_vec3 point);

/* Whether some cluster holds the point. */
bool sl_is_indoors(const sl_walker *walker, sl_vec3 point);

/* Whether nothing is over the point, or nothing is under it. */
bool sl_is_in_the_open(const sl_walker *walker, sl_vec3 point);

/* Whether a body's middle, or a point of its side, bottom or top, is in no cluster. Gives the
 * offset to that. */
bool sl_sticks_out(const sl_walker *walker, sl_vec3 middle, sl_vec3 *offset);

/* For a point of a convex polygon that is in no cluster. Writes planes whose fronts together hold
 * it and no cluster's part of the polygon. Returns their count, which is over `most` if that many
 * are not enough.
 */
size_t sl_bound_outdoors(const sl_walker *walker, const sl_vec3 *corners, size_t count,
                         sl_vec3 point, sl_plane *planes, size_t most);

/* Whether a body that is `lift` over a point of the room's floor is in a solid, or is outside the
 * level for a floor with those flags. */
bool sl_is_off_limits(const sl_room *room, uint32_t floor_flags, sl_vec3 point, double lift);

#endif
