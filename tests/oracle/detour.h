/* Detour as an oracle and a peer, on a navigation mesh that Recast bakes for one kind of walker. Y
 * is up. */
#ifndef ORACLE_DETOUR_H
#define ORACLE_DETOUR_H

#include <stdbool.h>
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

/* The same in tiles of that many cells a side, each with an off-mesh connection. `areas` has an id
 * from 1 to 63 for each triangle. */
detour *detour_bake_tiles(const float *vertices, const uint8_t *areas, size_t triangle_count,
                          detour_walker walker, int tile_cells);

void detour_free(detour *peer);

typedef struct detour_tile {
    const uint8_t *data; /* NULL past the last tile. */
    size_t size;
    uint32_t reference;
    int x, y;
    size_t first_link, link_count; /* The first is an offset in the data. */
} detour_tile;

detour_tile detour_tile_at(const detour *peer, int index);

/* The 28 bytes of dtNavMeshParams. */
const void *detour_parameters(const detour *peer);

typedef struct detour_place {
    uint32_t polygon;
    int area;
    float point[3]; /* At the height that getPolyHeight gives. */
} detour_place;

/* `draw` gives numbers from 0 up to 1. */
detour_place detour_random_place(const detour *peer, float (*draw)(void));

/* How far toward the target raycast gets before the mesh's edge, or more than 1 for all the way. */
float detour_raycast(const detour *peer, const detour_place *start, const float target[3]);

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
