/* Terrain's occluder polygons, which are made as a flood needs them and never kept. A patch is the
 * triangles of a square of cells, or a single triangle. All patches of one flood have one size, so
 * they divide the terrain among them, and they are joined across the seams of tiles. */
#ifndef SL_QUERIES_INTEREST_PATCHES_H
#define SL_QUERIES_INTEREST_PATCHES_H

#include "queries/interest/shaft.h"

enum {
    SL_MAX_PATCH_SIDE = 16,
    SL_MAX_PATCHED_TILES = 32,
};

/* A tile that a flood has reached. Its patches are numbered around the first of them. */
typedef struct sl_patched_tile {
    const sl_placed_mesh *placed;
    uint32_t column, row;
} sl_patched_tile;

typedef struct sl_patches {
    const sl_occluder_filter *filter;
    uint32_t side; /* In cells: a power of two, or 0 for single triangles. */
    size_t tile_count;
    sl_patched_tile tiles[SL_MAX_PATCHED_TILES];
} sl_patches;

/* The side to try first, for a shaft of that width. */
uint32_t sl_patch_side_for(const sl_placed_mesh *tile, float width);

/* Returns the number of the face's patch. */
int32_t sl_patches_begin(sl_patches *patches, const sl_occluder_filter *filter, sl_face face,
                         uint32_t side);

/* In world space. Returns false if it has too many edges. */
bool sl_make_patch(sl_patches *patches, int32_t number, sl_occluder_polygon *polygon,
                   float rows[SL_EDGE_ROWS * SL_MAX_PLACED_EDGES + SL_EDGE_PADDING]);

#endif
