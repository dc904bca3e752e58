/* The geometry of a world as it was loaded, in the world's space: to draw it or write it out. */
#ifndef SIGHTLINE_GEOMETRY_H
#define SIGHTLINE_GEOMETRY_H

#include <sightline/base.h>

/* A run of triangles, numbered as in the description and in results. */

typedef struct sl_triangles_query {
    size_t first;
    size_t count; /* 0, or more than remain: all that remain. */
    /* An object whose mesh is shared. The triangles are then that mesh's, counted from its first,
     * and in its own space. */
    sl_optional_index mesh_of;
} sl_triangles_query;

typedef struct sl_triangles_result {
    size_t count;
    const float *vertices; /* Nine for each, anticlockwise from the front. */
    const int32_t *surfaces;
    /* 1 for each that is marked translucent, whatever its object's flags. NULL if the world has
     * none. */
    const uint8_t *translucent;
} sl_triangles_result;

/* Where a run of objects puts the meshes that they share. */

typedef struct sl_placements_query {
    size_t first;
    size_t count; /* 0, or more than remain: all that remain. */
} sl_placements_query;

typedef struct sl_placements_result {
    size_t count;
    /* Objects with the same number here share a mesh. It is less than the world's count of objects.
     * SL_NONE where an object shares none. */
    const int32_t *meshes;
    const double
        *matrices; /* Three rows of four, from the mesh's space to the world's, or zeros. */
    /* The first object that has the same height field, or SL_NONE. Its matrix then places that. */
    const int32_t *height_fields;
} sl_placements_result;

/* A run of the samples of an object's height field, row by row, as in sl_height_field. */

typedef struct sl_samples_query {
    int32_t object;
    size_t first;
    size_t count; /* 0, or more than remain: all that remain. */
} sl_samples_query;

typedef struct sl_samples_result {
    size_t count;
    uint32_t columns, rows;
    double column_spacing, row_spacing;
    double scale;
    /* The object's. It is SL_NONE if its triangles have their own surfaces or translucency. */
    int32_t surface;
    const float *values; /* NaN where no triangle touches the sample. */
    /* 1 where the cell that begins at the sample has no triangle, or there is no such cell. */
    const uint8_t *cell_holes;
} sl_samples_result;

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
