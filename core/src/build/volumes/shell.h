/* Making a volume's shell of the mesh that was given for it. Triangles meet where their corners are
 * equal, since many formats repeat a vertex for each face. */
#ifndef SL_BUILD_VOLUMES_SHELL_H
#define SL_BUILD_VOLUMES_SHELL_H

#include "array.h"
#include "math/box.h"

typedef SL_ARRAY(sl_triangle) sl_triangle_array;

typedef struct sl_shell_shape {
    bool is_flat;   /* It lies in a plane, or its faces come in pairs that enclose nothing. */
    bool is_closed; /* Each upright line that enters it also leaves it. */
    bool has_walls; /* Much of it is upright, so it was hardly meant as a liquid's surface. */
} sl_shell_shape;

/* These take the triangles from `first` on, and return false when memory ran out. */

/* Turns over the triangles that are wound against most of their neighbours. */
bool sl_shell_orient(sl_triangle_array *triangles, size_t first, sl_axis up, sl_shell_shape *shape);

/* Replaces a surface by the shell of all that lies under it, down to a height. A surface that
 * covers nothing from above is left as it is. */
bool sl_shell_extrude(sl_triangle_array *triangles, size_t first, sl_axis up, float bottom);

#endif
