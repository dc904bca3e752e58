/* A made-up landscape, as a height field with a sample to each metre. Z is up. */
#ifndef BENCH_LANDSCAPE_H
#define BENCH_LANDSCAPE_H

#include "pool.h"
#include "support/random.h"

#include <sightline/sightline.h>

/* Square, with 16-bit samples. It has hills of every width from 5 m to 2 km. */
const sl_height_field *landscape_create(sl_pool *pool, size_t side);

/* The ground's height at a point that is over it. */
float landscape_height(const sl_height_field *field, float x, float y);

/* A point at eye height, within `reach` along each axis of `near` if that is not NULL. */
void landscape_point(const sl_height_field *field, rng *random, const float *near, float reach,
                     float point[3]);

#endif
