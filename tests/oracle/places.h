/* Random places to stand in a level, for tests and the benchmark. */
#ifndef ORACLE_PLACES_H
#define ORACLE_PLACES_H

#include "oracle/oracle.h"
#include "support/random.h"

typedef struct places {
    const oracle *reference;
    double *running_areas; /* By triangle, of the ground no steeper than 45 degrees. */
    double eye_height;
} places;

places places_create(const oracle *reference);
void places_destroy(places *level);

/* At eye height over such ground, evenly by area, and in a cluster if the level has many. */
void places_pick(const places *level, rng *random, float point[3]);

/* A 90 degree view from there, roughly level. */
sl_camera places_camera(const places *level, rng *random);

#endif
