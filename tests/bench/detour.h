/* Detour as the peer, on a navigation mesh that Recast bakes for one kind of walker. Y is up. */
#ifndef BENCH_DETOUR_H
#define BENCH_DETOUR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour detour;

typedef struct detour_walker {
    float step, height, radius, max_slope_degrees;
} detour_walker;

/* Nine floats a triangle. NULL if the bake fails. */
detour *detour_bake(const float *vertices, size_t triangle_count, detour_walker walker);

void detour_free(detour *peer);

/* The polygon within a step over or under the feet, or 0. */
uint32_t detour_polygon_at(const detour *peer, const float feet[3]);

/* moveAlongSurface, and then the height there, which that leaves out. Without `polygons`, each
 * start's is looked up first. */
void detour_walk(const detour *peer, const uint32_t *polygons, const float *starts,
                 const float *targets, size_t count, float *ends);

#ifdef __cplusplus
}
#endif

#endif
