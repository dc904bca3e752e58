#include "bench/landscape.h"

#include "bench/measure.h"

#include <math.h>

enum {
    WAVES = 24
};

static const double span = 600; /* Of the heights that the samples can have. */

const sl_height_field *landscape_create(sl_pool *pool, size_t side) {
    sl_height_field *field = sl_pool_allocate(pool, 1, sizeof *field);
    uint16_t *samples = sl_pool_allocate(pool, side * side, sizeof *samples);
    if (!field || !samples) {
        quit("out of memory");
    }
    /* A wave is sin(ax + by + c), or sin(ax) cos(by + c) + cos(ax) sin(by + c). Its height is a
     * fixed share of its length, which gives slopes of about 15 degrees. */
    float *by_column = allocate(2 * WAVES * side, sizeof *by_column);
    float *by_row = allocate(2 * WAVES * side, sizeof *by_row);
    rng random = {1};
    for (size_t wave = 0; wave < WAVES; wave++) {
        double length = 2000 * pow(5.0 / 2000, (double)wave / (WAVES - 1));
        double turn = 4 * acos(0);
        double heading = rng_between(&random, 0, turn);
        double phase = rng_between(&random, 0, turn);
        double steps = 0.012 * length * UINT16_MAX / span;
        for (size_t i = 0; i < side; i++) {
            double across = turn / length * cos(heading) * (double)i;
            double along = turn / length * sin(heading) * (double)i + phase;
            by_column[2 * wave * side + i] = (float)sin(across);
            by_column[(2 * wave + 1) * side + i] = (float)cos(across);
            by_row[2 * wave * side + i] = (float)(steps * cos(along));
            by_row[(2 * wave + 1) * side + i] = (float)(steps * sin(along));
        }
    }
    float *sums = allocate(side, sizeof *sums);
    for (size_t row = 0; row < side; row++) {
        for (size_t term = 0; term < 2 * WAVES; term++) {
            for (size_t i = 0; i < side; i++) {
                sums[i] += by_column[term * side + i] * by_row[term * side + row];
            }
        }
        for (size_t i = 0; i < side; i++) {
            samples[row * side + i] = (uint16_t)(sums[i] + 32768);
            sums[i] = 0;
        }
    }
    free(sums);
    free(by_row);
    free(by_column);
    *field = (sl_height_field){side, side, samples, .spacing = {1, 1}, .scale = span / UINT16_MAX};
    return field;
}

float landscape_height(const sl_height_field *field, float x, float y) {
    size_t column = (size_t)fminf(x, (float)field->columns - 2);
    size_t row = (size_t)fminf(-y, (float)field->rows - 2);
    double u = x - (double)column;
    double v = -y - (double)row;
    const uint16_t *first = &field->samples[row * field->columns + column];
    double corner = first[u > v ? 1 : field->columns];
    return (float)(field->scale * (*first + fmax(u, v) * (corner - *first) +
                                   fmin(u, v) * (first[field->columns + 1] - corner)));
}

void landscape_point(const sl_height_field *field, rng *random, const float *near, float reach,
                     float point[3]) {
    double side = (double)field->columns - 1;
    for (int axis = 0; axis < 2; axis++) {
        double least = axis == 0 ? 0 : -side;
        point[axis] = rng_between(random, near ? fmax(least, near[axis] - reach) : least,
                                  near ? fmin(least + side, near[axis] + reach) : least + side);
    }
    point[2] = landscape_height(field, point[0], point[1]) + 1.7F;
}
