/* A height field as it is kept: its samples, its holes, and a pyramid of least and greatest
 * heights.
 *
 * The pyramid is a tree with no pointers. A square of level 0, a block, has 4 by 4 cells. One of
 * any higher level has 4 by 4 squares of the level below, and a node with their heights. */
#ifndef SL_ACCEL_HEIGHT_TREE_H
#define SL_ACCEL_HEIGHT_TREE_H

#include "accel/bvh.h"
#include "base/parallel.h"
#include "height_field.h"
#include "math/placement.h"
#include "pool.h"

enum {
    SL_BLOCK_SIDE = 4,
    SL_BAND_ROWS = SL_BLOCK_SIDE + 1,
    SL_HEIGHT_LEVELS = 14,
    SL_SQUARE_LEVEL_SHIFT = 28,
    SL_NUMBERS_PER_MARK = 512,
};

_Static_assert(SL_MAX_SAMPLES / 2 <= 1 << 2 * SL_HEIGHT_LEVELS,
               "the root must cover two long rows");

/* A lane is 4 * column + row. Where there are no triangles, `low` is over `high`. */
typedef struct sl_height_node {
    float low[SL_BVH_WIDTH], high[SL_BVH_WIDTH];
} sl_height_node;

typedef struct sl_height_level {
    uint32_t first_node;
    uint32_t columns; /* Of its squares. */
} sl_height_level;

typedef struct sl_height_tree {
    uint32_t columns, rows; /* Of cells. */
    double spacing[2];
    double scale;
    /* One is NULL. Each row of blocks has its samples in a band, column by column, so that those of
     * a block are together. A hole, or a place past the end, has 0. */
    const uint16_t *samples;
    const float *float_samples;
    size_t band_length;

    const sl_height_node *nodes;
    sl_height_level levels[SL_HEIGHT_LEVELS];
    uint32_t root_level;
    uint32_t column_bits; /* In a square's code. */
    sl_box bounds;

    size_t triangle_count;
    /* These three are NULL without holes. */
    const uint64_t *present;       /* A bit for each half cell. */
    const uint32_t *first_numbers; /* For each of those words, and one more. */
    const uint32_t *marks; /* The word of each SL_NUMBERS_PER_MARK-th triangle, and the last. */
} sl_height_tree;

/* The field must be valid. Returns false when memory ran out. */
bool sl_height_tree_build(sl_height_tree *tree, sl_pool *pool, sl_team *team,
                          const sl_height_field *field);

/* Samples and triangles. */

static inline size_t sl_height_tree_sample_count(const sl_height_tree *tree) {
    return (tree->rows + SL_BLOCK_SIDE - 1) / SL_BLOCK_SIDE * tree->band_length;
}

static inline size_t sl_height_tree_word_count(const sl_height_tree *tree) {
    return (2 * (size_t)tree->columns * tree->rows + 63) / 64;
}

/* Of a cell's first sample. The next row's follows it, and the next column's is SL_BAND_ROWS on. */
static inline size_t sl_cell_index(const sl_height_tree *tree, uint32_t column, uint32_t row) {
    return row / SL_BLOCK_SIDE * tree->band_length + (size_t)column * SL_BAND_ROWS +
           row % SL_BLOCK_SIDE;
}

static inline size_t sl_sample_index(const sl_height_tree *tree, sl_sample_place place) {
    /* The last row may have no band of its own. */
    uint32_t is_last = place.row == tree->rows;
    return sl_cell_index(tree, place.column, place.row - is_last) + is_last;
}

static inline const char *sl_sample_address(const sl_height_tree *tree, size_t index) {
    return tree->samples ? (const char *)&tree->samples[index]
                         : (const char *)&tree->float_samples[index];
}

static inline float sl_height_at(const sl_height_tree *tree, size_t index) {
    return tree->samples ? (float)(tree->samples[index] * tree->scale) : tree->float_samples[index];
}

static inline bool sl_sample_is_on_border(const sl_height_tree *tree, sl_sample_place place) {
    return place.column == 0 || place.row == 0 || place.column == tree->columns ||
           place.row == tree->rows;
}

/* These two are in the field's own space. */

static inline sl_vec3 sl_height_tree_point(const sl_height_tree *tree, sl_sample_place place) {
    return (sl_vec3){(float)(place.column * tree->spacing[0]),
                     sl_height_at(tree, sl_sample_index(tree, place)),
                     (float)(place.row * tree->spacing[1])};
}

static inline sl_triangle sl_half_cell_triangle(const sl_height_tree *tree, sl_half_cell cell) {
    size_t first = sl_cell_index(tree, cell.column, cell.row);
    sl_triangle triangle;
    for (int i = 0; i < 3; i++) {
        sl_sample_place step = sl_half_cell_corner((sl_half_cell){0, 0, cell.half}, i);
        triangle.vertices[i][0] = (float)((cell.column + step.column) * tree->spacing[0]);
        triangle.vertices[i][1] = sl_height_at(tree, first + step.column * SL_BAND_ROWS + step.row);
        triangle.vertices[i][2] = (float)((cell.row + step.row) * tree->spacing[1]);
    }
    return triangle;
}

/* SL_NONE for a hole, or a cell that is past the end. */
static inline int32_t sl_half_cell_number(const sl_height_tree *tree, sl_half_cell cell) {
    if (cell.column >= tree->columns || cell.row >= tree->rows) {
        return SL_NONE;
    }
    uint32_t bit = 2 * (cell.row * tree->columns + cell.column) + cell.half;
    if (!tree->present) {
        return (int32_t)bit;
    }
    uint64_t up_to_it = tree->present[bit / 64] << (63 - bit % 64);
    return up_to_it >> 63
               ? (int32_t)tree->first_numbers[bit / 64] + __builtin_popcountll(up_to_it) - 1
               : SL_NONE;
}

sl_half_cell sl_half_cell_of(const sl_height_tree *tree, int32_t number);

/* Whether a rectangle of cells has all its triangles. */
bool sl_cells_are_whole(const sl_height_tree *tree, sl_half_cell first, uint32_t columns,
                        uint32_t rows);

/* Squares. */

typedef struct sl_square {
    uint32_t level, column, row;
} sl_square;

/* In cells. */
static inline uint32_t sl_square_side(uint32_t level) {
    return (uint32_t)SL_BLOCK_SIDE << 2 * level;
}

static inline uint32_t sl_square_code(const sl_height_tree *tree, sl_square square) {
    return square.level << SL_SQUARE_LEVEL_SHIFT | square.row << tree->column_bits | square.column;
}

static inline sl_square sl_square_of(const sl_height_tree *tree, uint32_t code) {
    uint32_t place = code & ((1U << SL_SQUARE_LEVEL_SHIFT) - 1);
    return (sl_square){code >> SL_SQUARE_LEVEL_SHIFT, place & ((1U << tree->column_bits) - 1),
                       place >> tree->column_bits};
}

static inline sl_square sl_height_tree_root(const sl_height_tree *tree) {
    return (sl_square){tree->root_level, 0, 0};
}

/* For a square that is no block. */
static inline const sl_height_node *sl_square_node(const sl_height_tree *tree, sl_square square) {
    sl_height_level level = tree->levels[square.level];
    return &tree->nodes[level.first_node + square.row * level.columns + square.column];
}

static inline sl_square sl_square_child(sl_square square, uint32_t lane) {
    return (sl_square){square.level - 1, 4 * square.column + lane / 4, 4 * square.row + lane % 4};
}

/* For a block. Each of its 32 triangles is 16 * half + lane. */
static inline sl_half_cell sl_block_half_cell(sl_square block, uint32_t triangle) {
    return (sl_half_cell){4 * block.column + triangle / 4 % 4, 4 * block.row + triangle % 4,
                          triangle / 16};
}

/* In the field's own space. A block's children are its cells. It is empty without triangles. */
sl_box sl_square_child_box(const sl_height_tree *tree, sl_square square, uint32_t lane);

/* A search of the placed triangles by their squares' boxes. */
typedef struct sl_square_search {
    const sl_height_tree *tree;
    const sl_placement *placement;
    bool (*opens)(void *data, const sl_box *placed_box);
    void (*visit)(void *data, sl_half_cell cell);
    void *data;
} sl_square_search;

void sl_search_squares(const sl_square_search *search);

/* Bounds of the placed triangles. They are exact unless that takes more than `openings` squares. */
sl_box sl_height_tree_placed_bounds(const sl_height_tree *tree, const sl_placement *placement,
                                    size_t openings);

#endif
