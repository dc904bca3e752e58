/* Jolt Physics as a peer for sweeps and characters. It is tuned for metres with Y up, so the level
 * is converted, and so is everything that passes through here. */
#ifndef BENCH_JOLT_H
#define BENCH_JOLT_H

#ifdef __cplusplus
extern "C" {
#endif

#include <stdbool.h>
#include <stddef.h>

typedef struct jolt jolt;

/* Nine floats for each triangle. */
jolt *jolt_create(const float *triangles, size_t count, bool z_is_up, float metres_per_unit);
void jolt_free(jolt *peer);

/* A box if it has no radius, and otherwise a capsule, which may be a sphere. */
typedef struct jolt_shape {
    float radius, half_width, height;
} jolt_shape;

/* The points are the shape's centre. A fraction is 1 if nothing was hit. `shrunken` is Jolt's
 * setting of that name. */
void jolt_sweep(jolt *peer, jolt_shape shape, bool shrunken, const float *origins,
                const float *targets, size_t count, float *fractions);

/* Puts that many characters at the feet, and makes them first if need be. */
void jolt_place(jolt *peer, jolt_shape shape, float max_slope_degrees, const float *feet,
                size_t count);

/* One update of each, with stairs and sticking to the floor. */
void jolt_move(jolt *peer, float step, const float *displacements, float *feet, bool *grounded);

#ifdef __cplusplus
}
#endif

#endif
