/* Made-up levels of loose triangles: a floor with holes, 40 on a side, blocks on it and over it,
 * and boxes of liquid. */
#ifndef TEST_SITE_H
#define TEST_SITE_H

#include "support/random.h"
#include "support/scene_builder.h"

enum {
    SITE_LIQUIDS = 9
};

typedef struct site {
    scene_builder builder;
    rng random;
    double placement[12];
    sl_volume liquids[SITE_LIQUIDS];
    float liquid_vertices[SITE_LIQUIDS][12 * 9];
} site;

/* Fills the builder. The level is turned, and then scaled and moved. Its surfaces are 0 and 1. */
void site_make(site *made, double scale, double offset, uint64_t seed);

#endif
