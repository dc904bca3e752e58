/* Finds which triangles of a soup meet along each edge. */
#ifndef SL_BUILD_OCCLUDERS_STITCH_H
#define SL_BUILD_OCCLUDERS_STITCH_H

#include "array.h"
#include "base/work.h"
#include "math/box.h"

/* One side of a triangle, or the part of it between two T-junctions. */
typedef struct sl_half_edge {
    uint32_t from, to; /* Vertices. */
    uint32_t triangle;
    int32_t twin; /* The half-edge between the same vertices that it is joined to, or SL_NONE. */
} sl_half_edge;

/* Set the first four fields, and zero the rest. */
typedef struct sl_stitching {
    const sl_triangle *triangles;
    /* For each triangle. Where several meet, those with equal classes are joined first. */
    const uint64_t *classes;
    size_t triangle_count;
    double tolerance; /* No seam that is wider is closed. */

    SL_ARRAY(sl_vec3) vertices;
    SL_ARRAY(sl_half_edge) edges; /* Each triangle's are together, and form a closed loop. */
    double widest_seam;
} sl_stitching;

/* False when memory ran out, or the work was stopped. Free it either way. */
bool sl_stitch(sl_stitching *mesh, sl_work *work);

void sl_stitching_free(sl_stitching *mesh);

#endif
