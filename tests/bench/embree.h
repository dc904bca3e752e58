/* Embree as the peer: robust, with a high-quality build, on one thread. */
#ifndef BENCH_EMBREE_H
#define BENCH_EMBREE_H

#include "oracle/oracle.h"

#include <sightline/sightline.h>

typedef struct embree embree;

enum {
    EMBREE_MODES = 3 /* Single rays, and packets of 8 and of 16. */
};

const char *embree_version(void);

/* Nine floats a triangle. Embree may use the instructions of that vector path, and no wider. */
embree *embree_from_vertices(const float *vertices, size_t triangle_count, sl_vector_path path);

/* The same, built on that many threads. */
embree *embree_on_threads(const float *vertices, size_t triangle_count, sl_vector_path path,
                          size_t threads);

/* As a grid, from 16-bit samples with no holes, and with Z up. */
embree *embree_from_height_field(const sl_height_field *field, sl_vector_path path);

/* The first object is such a field, and the others are placements of indexed meshes, mesh by mesh.
 * It is built on every processor. */
embree *embree_with_instances(const sl_scene *scene, sl_vector_path path);

/* Of the triangles that block sight, or with SL_OBJECT_GROUND of those that are ground. */
embree *embree_from_level(const oracle *reference, sl_object_flag role, sl_vector_path path);

void embree_free(embree *peer);

/* Writes the fraction of each line's nearest hit, or without `nearest` any number for a blocked
 * line. A clear line gets NaN. */
void embree_trace(const embree *peer, size_t mode, bool nearest, const float *origins,
                  const float *targets, size_t count, float *fractions);

#endif
