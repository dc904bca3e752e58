/* Whether a point is inside a mesh, although it may be far from every face.
 *
 * Meshes need not be closed or wound one way, so the test is strict: in each of 14
 * directions, the nearest face of that object must be seen from behind. A room, whose floor faces
 * up, never passes. */
#ifndef SL_COLLIDE_ENCLOSURE_H
#define SL_COLLIDE_ENCLOSURE_H

#include "collide/filter.h"

/* In world space, with the front of a mover's face on its outside. */
static inline sl_triangle sl_face_triangle_as_wound(sl_face face) {
    return sl_face_has_moved(face) ? sl_place_triangle_as_wound(face.placed, face.triangle)
                                   : sl_face_triangle(face);
}

/* Each gives the nearest of those faces, or no face. The point is in the world's axes. */

/* Among movers and moved objects: all of them, or only the boxes and spheres. */
sl_face sl_find_enclosing_mover(const sl_context *context, const sl_filter *filter,
                                const float point[3], bool with_meshes);

/* In the object that is nearest above the point, of those that are where they were loaded. */
sl_face sl_find_enclosing_object(const sl_context *context, const sl_filter *filter,
                                 const float point[3]);

#endif
