/* The sweep query. */
#ifndef SL_QUERIES_CHARACTER_SWEEP_H
#define SL_QUERIES_CHARACTER_SWEEP_H

#include "math/convex.h"
#include "world/context.h"

/* Checks the sizes of an upright capsule, and makes it. */
sl_status sl_capsule_from(float radius, float height, sl_convex *capsule, sl_error *error);

sl_status sl_query_sweep(const sl_context *context, const sl_sweep_query *query,
                         sl_sweep_result *result, sl_error *error);

#endif
