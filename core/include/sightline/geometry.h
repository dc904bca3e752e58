/* The geometry of a world as it was loaded, in the world's space: to draw it or write it out. */
#ifndef SIGHTLINE_GEOMETRY_H
#define SIGHTLINE_GEOMETRY_H

#include <sightline/base.h>

/* A run of triangles, numbered as in the description and in results. */

typedef struct sl_triangles_query {
    size_t first;
    size_t count; /* 0, or more than remain: all that remain. */
} sl_triangles_query;

typedef struct sl_triangles_result {
    size_t count;
    const float *vertices; /* Nine for each, anticlockwise from the front. */
    const int32_t *surfaces;
    /* 1 for each that is marked translucent, whatever its object's flags. NULL if the world has
     * none. */
    const uint8_t *translucent;
} sl_triangles_result;

/* What the description leaves out of clusters, portals and objects. Each `first` column has one
 * more entry than there are such parts: part i has the items from first[i] up to first[i + 1]. */
typedef struct sl_shapes_result {
    size_t cluster_count;
    const uint32_t *first_planes;
    const double *planes; /* a, b, c, d each, with a unit normal. Inside, ax + by + cz + d < 0. */

    size_t portal_count;
    const uint32_t *first_corners;
    const float *corners; /* Triples: a convex outline, anticlockwise from the front. */

    size_t object_count;
    const uint32_t *first_clusters;
    const int32_t *clusters; /* Those that the scene stated for the object. */
} sl_shapes_result;

#endif
