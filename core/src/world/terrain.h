/* A world's height fields, as they are placed. Each is a tile, and one of its fixed meshes. */
#ifndef SL_WORLD_TERRAIN_H
#define SL_WORLD_TERRAIN_H

#include "math/plan.h"
#include "world/mesh.h"

/* Coordinates in a tile's cell space. All but the height count cells. */
enum {
    SL_CELL_COLUMN,
    SL_CELL_HEIGHT,
    SL_CELL_ROW,
    SL_CELL_DIAGONAL, /* The row less the column. */
};

typedef struct sl_tile {
    const sl_placed_mesh *placed;
    int32_t first_user; /* The first object that has the same height field. */
    /* A point in cell space is [0] * x + [1] * y + [2] * z + [3]. */
    double to_cells[4][4];
    /* The rest is in that space too. A line that blocks, or rests on, a triangle comes within the
     * padding of where the triangle would be if nothing were rounded. */
    double padding[4];
    double min[4], max[4];
    /* Its heights run straight up, it faces up, and its cells are far larger than the margin. A
     * point's place in plan then tells which cell it is over. */
    bool is_upright;
    double margin; /* How far rounding can move a vertex in plan. */
} sl_tile;

typedef struct sl_terrain {
    const sl_tile *tiles;
    size_t count;
    /* Of the tiles that are no markers, or NULL. A leaf is a place among the fixed meshes. */
    const sl_bvh_node *tree;
} sl_terrain;

/* As sl_place_triangle. The cell must be in the field, but may be a hole. */
WIDE_INLINE sl_triangle sl_place_half_cell(const sl_placed_mesh *placed, sl_half_cell cell) {
    sl_triangle given = sl_half_cell_triangle(placed->mesh->heights, cell);
    sl_triangle result;
    for (int i = 0; i < 3; i++) {
        sl_vec3_store(result.vertices[placed->mirrored ? (3 - i) % 3 : i],
                      sl_placement_point(&placed->placement, sl_vec3_load(given.vertices[i])));
    }
    if (placed->flags & SL_OBJECT_TWO_SIDED) {
        sl_triangle_face_up(&result, placed->up);
    }
    return result;
}

/* The box in world space of a square's child, or of a block's cell. Empty if it has no triangles.
 */
static inline sl_box sl_placed_square_box(const sl_placed_mesh *placed, sl_square square,
                                          uint32_t lane) {
    sl_box own = sl_square_child_box(placed->mesh->heights, square, lane);
    return sl_box_is_empty(&own) ? own : sl_placement_box(&placed->placement, &own);
}

/* It is not yet rounded to floats. */
static inline sl_vec3 sl_place_sample(const sl_placed_mesh *placed, sl_sample_place place) {
    return sl_placement_point(&placed->placement,
                              sl_height_tree_point(placed->mesh->heights, place));
}

#endif
