/* Whether a point is inside a mesh, although it may be far from every face.
 *
 * Meshes need not be closed or wound one way, and one face that is seen from behind may be a deck
 * or a fence. So a point is inside only if the nearest face is seen from behind above it, toward
 * the four upper corners and all around it. A crate needs no bottom. */
#ifndef SL_COLLIDE_ENCLOSURE_H
#define SL_COLLIDE_ENCLOSURE_H

#include "collide/filter.h"

/* In world space, with the front of a mover's face on its outside. */
static inline sl_triangle sl_face_triangle_as_wound(sl_face face) {
    return sl_face_has_moved(face) ? sl_place_triangle_as_wound(face.placed, face.triangle)
                                   : sl_face_triangle(face);
}

/* All points are in the world's axes. The first three give the nearest of those faces, or none. */

/* Inside any mesh, or under faces of several objects that together make one. */
sl_face sl_find_enclosing_mesh(const sl_context *context, const sl_filter *filter,
                               const float point[3]);

/* Only among movers and moved objects: all of them, or only the boxes and spheres. */
sl_face sl_find_enclosing_mover(const sl_context *context, const sl_filter *filter,
                                const float point[3], bool with_meshes);

/* Only in one object that is where it was loaded and has a bottom. This is for a caller that would
 * put a body out through the wall, which must not happen in a hut whose walls are single sheets. */
sl_face sl_find_enclosing_object(const sl_context *context, const sl_filter *filter,
                                 const float point[3]);

/* Whether a mover would hold the point if its sides were closed. */
bool sl_is_under_top_of(const sl_context *context, const sl_filter *filter,
                        const sl_placed_mesh *mover, const float point[3]);

#endif
