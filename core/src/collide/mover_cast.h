/* One segment through the movers' tree, and on through the tree of each mesh that it meets. */
#ifndef SL_MOVER_CAST_H
#define SL_MOVER_CAST_H

#include "collide/filter.h"
#include "math/kernel.h"

typedef struct sl_mover_cast {
    const sl_context *context;
    const sl_filter *filter;
    size_t item;            /* Whose bodies are ignored. */
    const float *from, *to; /* Within twice SL_MAX_COORDINATE. */
    float fraction;         /* Nothing beyond it matters. A visit may lower it. */
    sl_visitor *visit;
    void *data;
} sl_mover_cast;

/* Visits at least the faces that the segment comes within rounding of. */
typedef void sl_mover_kernel(sl_mover_cast *cast);

SL_DECLARE_KERNEL(sl_mover_kernel, sl_cast_movers);

#endif
