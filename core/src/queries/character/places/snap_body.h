/* Whether a point that snap has found will do for a body, and among liquids. */
#ifndef SL_QUERIES_CHARACTER_PLACES_SNAP_BODY_H
#define SL_QUERIES_CHARACTER_PLACES_SNAP_BODY_H

#include "queries/character/cutting.h"
#include "queries/character/places/room.h"

typedef struct sl_snap_body {
    sl_room room;
    sl_vec3 given;                          /* In plan. */
    float feet[3];                          /* Of the last place that fitted. */
    sl_plane planes[SL_MAX_OUTLINE_PLANES]; /* In the world's axes. */
} sl_snap_body;

/* A convex part of a face, in the world's axes. */
typedef struct sl_ground_polygon {
    sl_face face;
    uint32_t flags;
    sl_corner_run corners;
} sl_ground_polygon;

/* Whether the body can stand at a point of a polygon. If not, gives a volume that holds the point
 * or else divides the polygon, and in which it cannot. That may have no planes, and be all space.
 */
bool sl_snap_body_fits(sl_snap_body *body, sl_corners *corners, sl_ground_polygon polygon,
                       sl_vec3 point, sl_cutter *useless);

/* The same for whether the point is out of the liquids that the walker keeps out of. */
bool sl_snap_is_dry(sl_snap_body *body, sl_corners *corners, sl_ground_polygon polygon,
                    sl_vec3 point, sl_cutter *useless);

/* Gives the face that it already stands on, if the given point is a place for it. On a slope the
 * nearest ground is uphill of the feet, so snapping them again would otherwise move them. */
sl_face sl_snap_body_stays(sl_snap_body *body);

#endif
