#ifndef SL_COLLIDE_BRUSHES_H
#define SL_COLLIDE_BRUSHES_H

#include "collide/filter.h"

/* A brush that holds the point, to within the margin, or NULL. Its object must pass the filter,
 * whose bodies are those of its first item, and must not have moved. */
const sl_brush *sl_find_brush(const sl_context *context, const sl_filter *filter, sl_vec3 point,
                              double margin);

#endif
