/* Terrain's occluder polygons, which are made as a flood needs them and never kept. A patch is the
 * triangles of a square of cells, or a single triangle. Either kind divides the terrain, and is
 * joined to its own kind, across the seams of tiles too. Squares make a short flood with much
 * slack. Triangles follow a narrow ridge, and keep clear of a region that is near the ground. */
#ifndef SL_QUERIES_INTEREST_PATCHES_H
#define SL_QUERIES_INTEREST_PATCHES_H

#include "queries/interest/shaft.h"

enum {
    SL_MAX_PATCH_SIDE = 16,
    SL_MAX_PATCH_PAGES = 64,
};

/* A large square of a tile, within which patches are numbered. */
typedef struct sl_patch_page {
    const sl_placed_mesh *placed;
    uint32_t column, row; /* Of its first cell. */
} sl_patch_page;

/* The patches of one search. */
typedef struct sl_patches {
    const sl_occluder_filter *filter;
    float width;   /* That a square should have. */
    uint32_t side; /* Of a square, in cells: a power of two. The first tile settles it. */
    size_t page_count;
    sl_patch_page pages[SL_MAX_PATCH_PAGES];
} sl_patches;

/* Squares will be about as wide as the shaft between the regions. */
static inline void sl_patches_begin(sl_patches *patches, const sl_occluder_filter *filter,
                                    const sl_region *eye, const sl_region *body) {
    patches->filter = filter;
    patches->width = 2 * sl_float4_largest(sl_region_extent(eye) + sl_region_extent(body));
    patches->page_count = 0;
}

/* The number of the face's patch, which is less than SL_NONE, unlike a mesh's polygon's. It is
 * SL_NONE if there is no room for another page. */
int32_t sl_patch_of(sl_patches *patches, sl_face face, bool is_square);

/* In world space. Returns false if it has too many edges, or the work was stopped. */
bool sl_make_patch(sl_patches *patches, int32_t number, sl_occluder_polygon *polygon,
                   float rows[SL_EDGE_ROWS * SL_MAX_PLACED_EDGES + SL_EDGE_PADDING]);

#endif
