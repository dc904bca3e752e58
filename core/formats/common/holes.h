/* Polygons with holes. */
#ifndef SL_HOLES_H
#define SL_HOLES_H

#include "faces.h"

/* A polygon's corners, as indices of vertices. */
typedef struct sl_outline {
    uint32_t corners[SL_MAX_FACE_CORNERS];
    size_t count;
} sl_outline;

/* Joins each hole to the outline by a cut, which adds its corners and two more. They must fit.
 * The holes lie end to end in `corners`, and may run either way round. A hole that is not inside
 * the outline is left out. */
void sl_cut_holes(sl_outline *outline, const float *vertices, const uint32_t *corners,
                  const size_t *sizes, size_t hole_count);

#endif
