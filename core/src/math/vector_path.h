#ifndef SL_MATH_VECTOR_PATH_H
#define SL_MATH_VECTOR_PATH_H

#include <sightline/world.h>

/* Resolves SL_VECTOR_AUTO, and fails if the machine lacks the path. It sets `chosen` only on
 * success. */
sl_status sl_choose_vector_path(sl_vector_path wanted, sl_vector_path *chosen, sl_error *error);

#endif
