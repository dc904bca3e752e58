#ifndef SL_COLLIDE_BRUSHES_H
#define SL_COLLIDE_BRUSHES_H

#include "collide/filter.h"
#include "math/kernel.h"

typedef const sl_brush *sl_brush_kernel(const sl_context *context, const sl_filter *filter,
                                        sl_vec3 point, double margin);

SL_DECLARE_KERNEL(sl_brush_kernel, sl_find_brush);

/* A brush that holds the point, to within the margin, or NULL. Its object must pass the filter,
 * whose bodies are those of its first item, and must not have moved. */
static inline const sl_brush *sl_find_brush(const sl_context *context, const sl_filter *filter,
                                            sl_vec3 point, double margin) {
    return context->world->brushes.tree
               ? SL_KERNEL(context->scratch->path, sl_find_brush)(context, filter, point, margin)
               : NULL;
}

#endif
