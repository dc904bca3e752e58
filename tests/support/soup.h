/* Random triangles, and points that make trouble for them. */
#ifndef TEST_SOUP_H
#define TEST_SOUP_H

#include "support/random.h"
#include "support/scene_builder.h"

enum {
    SOUP_SURFACES = 4,
    SOUP_LAYERS = 3
};

/* Coordinates lie within `size` of `center` on each axis. On a lattice they take few values, so
 * that lines often meet edges and corners, and surfaces often tie. */
typedef struct soup {
    double center;
    double size;
    bool lattice;
} soup;

/* Of any unit, at or far from the origin. */
soup soup_choose(rng *random);

void soup_fill(const soup *kind, rng *random, scene_builder *builder, size_t object_count);

/* Anywhere, or on or a few float steps off a corner, edge or face; rarely, invalid. */
void soup_point(const soup *kind, rng *random, const scene_builder *builder, float point[3]);

#endif
