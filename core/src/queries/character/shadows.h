/* What is hidden from a point by faces that block movement. */
#ifndef SL_QUERIES_CHARACTER_SHADOWS_H
#define SL_QUERIES_CHARACTER_SHADOWS_H

#include "queries/character/enclosures.h"
#include "queries/character/flat_polygon.h"

enum {
    SL_MAX_SHADOW_PLANES = SL_MAX_FLAT_CORNERS + 1,
    SL_CACHED_SHADOWS = 32,
};

/* A convex volume that one flat piece of wall hides. It is in front of all the planes, which have
 * unit normals.
 */
typedef struct sl_shadow {
    sl_plane planes[SL_MAX_SHADOW_PLANES];
    int count;
} sl_shadow;

typedef struct sl_viewpoint {
    const sl_context *context;
    sl_filter filter; /* For what blocks movement. */
    sl_enclosures *enclosures;
    sl_vec3 eye;
    double margin; /* Each face is widened by this, so that no seam lets anything show. */
    sl_shadow cache[SL_CACHED_SHADOWS]; /* The latest found, which are tried first. */
    size_t found;
    size_t last_used; /* Things come in order of distance, so this one often hides the next. */
} sl_viewpoint;

/* Set the first three fields beforehand. False when memory ran out. */
bool sl_viewpoint_move(sl_viewpoint *view, const float point[3]);

/* Whether one of the cached shadows holds all the points. */
bool sl_viewpoint_hides(sl_viewpoint *view, const sl_vec3 *points, size_t count);
bool sl_viewpoint_hides_box(sl_viewpoint *view, const sl_box *box);

/* Finds a shadow that holds a point on a ground triangle. False if the point is in plain view. */
bool sl_find_shadow(sl_viewpoint *view, const sl_triangle *ground, sl_vec3 point,
                    sl_shadow *shadow);

#endif
