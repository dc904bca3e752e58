/* Ruling out a vector of faces at once. These tests are in doubles, so every path leaves the same
 * faces. */
#ifndef SL_QUERIES_CHARACTER_SIFTING_H
#define SL_QUERIES_CHARACTER_SIFTING_H

#include "math/kernel.h"
#include "queries/character/body.h"

/* Where a face matters to one piece of a line. */
typedef struct sl_piece_bounds {
    double margin; /* Around the line. */
    double lowest, highest;
    sl_box box; /* Around all that, in the world. */
} sl_piece_bounds;

/* A bit for each face of a block whose own bounds touch the piece's. */
typedef struct sl_sifted_faces {
    uint64_t obstacles;
    uint64_t floors; /* Ground that may have a span. */
} sl_sifted_faces;

/* Also takes the faces to the line's frame, as sl_line_transform does. */
typedef sl_sifted_faces sl_sift_faces_kernel(sl_corner_block *placed, const sl_face_block *faces,
                                             const sl_piece_bounds *bounds, const sl_walker *walker,
                                             const sl_strip *strip);

SL_DECLARE_KERNEL(sl_sift_faces_kernel, sl_sift_faces);

/* A bit for each of a block's first triangles that the body may touch, if it has that radius. */
typedef uint64_t sl_sift_obstacles_kernel(const sl_corner_block *block, size_t count,
                                          const sl_sweep *sweep, double radius);

SL_DECLARE_KERNEL(sl_sift_obstacles_kernel, sl_sift_obstacles);

/* Those of a strip's obstacles, one at a time. The last two members start at 0. */
typedef struct sl_obstacle_search {
    const sl_walker *walker;
    const sl_strip *strip;
    const sl_sweep *sweep;
    double radius;
    size_t sifted; /* Obstacles, in whole blocks. */
    uint64_t left; /* In the last of those blocks. */
} sl_obstacle_search;

/* NULL after the last. */
static inline sl_obstacle *sl_next_obstacle(sl_obstacle_search *search) {
    const sl_strip *strip = search->strip;
    for (; search->left == 0; search->sifted += SL_BLOCK_FACES) {
        if (search->sifted >= strip->obstacles.count) {
            return NULL;
        }
        size_t rest = strip->obstacles.count - search->sifted;
        search->left = SL_KERNEL(search->walker->context->scratch->path, sl_sift_obstacles)(
            &strip->corners.items[search->sifted / SL_BLOCK_FACES],
            rest < SL_BLOCK_FACES ? rest : SL_BLOCK_FACES, search->sweep, search->radius);
    }
    size_t lane = (size_t)__builtin_ctzll(search->left);
    search->left &= search->left - 1;
    return &strip->obstacles.items[search->sifted - SL_BLOCK_FACES + lane];
}

#endif
