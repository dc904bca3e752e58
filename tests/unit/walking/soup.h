/* Made-up levels of loose triangles: a floor with holes, 40 on a side, blocks on it and over it,
 * and boxes of liquid. */
#ifndef TEST_SOUP_H
#define TEST_SOUP_H

#include "support/random.h"
#include "support/scene_builder.h"

enum {
    SOUP_LIQUIDS = 9
};

typedef struct soup {
    scene_builder builder;
    rng random;
    double placement[12];
    sl_volume liquids[SOUP_LIQUIDS];
    float liquid_vertices[SOUP_LIQUIDS][12 * 9];
} soup;

/* Fills the builder. The level is turned, and then scaled and moved. Its surfaces are 0 and 1. */
void soup_make(soup *made, double scale, double offset, uint64_t seed);

#endif
