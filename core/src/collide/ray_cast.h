/* One segment, with a visit to each face that it may meet. */
#ifndef SL_COLLIDE_RAY_CAST_H
#define SL_COLLIDE_RAY_CAST_H

#include "collide/filter.h"
#include "math/kernel.h"

typedef struct sl_ray_cast {
    const sl_context *context;
    const sl_filter *filter;
    size_t item;            /* Whose bodies are ignored. */
    const float *from, *to; /* Within twice SL_MAX_COORDINATE. */
    float fraction;         /* Nothing beyond it matters. A visit may lower it. */
    sl_visitor *visit;
    void *data;
} sl_ray_cast;

/* Visits at least the faces that the segment comes within rounding of: if asked, those of the
 * objects as loaded and of the doors, and then those of the meshes in the tree. */
typedef void sl_ray_kernel(sl_ray_cast *cast, bool loaded, sl_placed_tree meshes);

SL_DECLARE_KERNEL(sl_ray_kernel, sl_cast_ray);

#endif
