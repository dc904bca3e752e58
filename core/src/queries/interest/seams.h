/* Where tiles of terrain meet. Only those that are opaque, and on one of the layers, count. */
#ifndef SL_QUERIES_INTEREST_SEAMS_H
#define SL_QUERIES_INTEREST_SEAMS_H

#include "queries/interest/shaft.h"

/* The side of a triangle that runs from one of its corners to the next. */
typedef struct sl_tile_edge {
    const sl_placed_mesh *placed; /* NULL for no edge. */
    sl_half_cell cell;
    int corner;
} sl_tile_edge;

/* The triangle on the other side, whose cell is past the end if the edge is on the border. */
static inline sl_half_cell sl_half_cell_across(sl_half_cell cell, int corner) {
    static const int32_t steps[2][3][2] = {{{-1, 0}, {0, 1}, {0, 0}}, {{0, 0}, {1, 0}, {0, -1}}};
    const int32_t *step = steps[cell.half][corner];
    return (sl_half_cell){cell.column + (uint32_t)step[0], cell.row + (uint32_t)step[1],
                          1 - cell.half};
}

/* Whether the triangle is there, and is not translucent. */
static inline bool sl_half_cell_hides(const sl_collision_mesh *mesh, sl_half_cell cell) {
    int32_t number = sl_half_cell_number(mesh->heights, cell);
    return number != SL_NONE && !(mesh->translucent && mesh->translucent[number]);
}

/* Where a sample on a tile's border is taken to be: at that of the first tile within reach. */
sl_vec3 sl_seam_point(const sl_context *context, uint32_t layers, const sl_placed_mesh *tile,
                      sl_sample_place place);

/* For an edge on a tile's border, the one of another tile that has the same two seam points. The
 * relation is mutual. */
sl_tile_edge sl_seam_twin(const sl_context *context, uint32_t layers, sl_tile_edge edge);

#endif
