/* Convex volumes as lists of outward planes, and the polygons cut from them. */
#ifndef SL_Q3_HULL_H
#define SL_Q3_HULL_H

#include "map.h"
#include "math/polygon.h"

/* A point this near a plane lies on it. Any more, and real portals start to vanish. */
#define SL_Q3_EPSILON 0.01

typedef struct sl_q3_polygon {
    size_t count;
    sl_vec3 vertices[SL_MAX_PORTAL_VERTICES + 1]; /* Clipping may add one. */
} sl_q3_polygon;

/* Covers any map. It runs anticlockwise from the front. */
void sl_q3_polygon_on(sl_q3_polygon *polygon, sl_plane plane);

/* Keeps what is behind the plane, or all of a polygon that lies in it. `result` may be the
 * polygon itself. It is left empty if nothing remains, and after a failure. */
void sl_q3_polygon_clip(sl_q3_map *map, sl_q3_polygon *result, const sl_q3_polygon *polygon,
                        sl_plane plane, double epsilon);

/* Marks the planes that bound the hull: those without which it would grow by more than `margin`.
 * Of equal planes the first is marked. Returns false if the planes enclose nothing. */
bool sl_q3_hull_mark(sl_q3_map *map, bool *bounding, const sl_plane *planes, size_t count,
                     double margin);

/* The face that lies in one of the hull's planes. */
void sl_q3_hull_face(sl_q3_map *map, sl_q3_polygon *face, const sl_plane *planes, size_t count,
                     size_t index);

#endif
