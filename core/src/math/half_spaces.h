/* The nearest point that is in several half-spaces. */
#ifndef SL_MATH_HALF_SPACES_H
#define SL_MATH_HALF_SPACES_H

#include "vec3.h"

#include <stdbool.h>
#include <stddef.h>

/* Moves the point to the nearest that is in front of all the planes, whose normals have length 1.
 * If there is none, it returns false and gives the origin. */
bool sl_project_into(const sl_plane *planes, size_t count, sl_vec3 *point);

#endif
