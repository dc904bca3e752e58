#include "accel/height_tree.h"

enum {
    SAMPLES_PER_RANGE = 1 << 18 /* Of a parallel loop. */
};

static uint32_t squares_across(uint32_t cells, uint32_t level) {
    return (cells - 1) / sl_square_side(level) + 1;
}

/* Holes. */

static bool number_triangles(sl_height_tree *tree, sl_pool *pool, const sl_height_field *field) {
    size_t word_count = sl_height_tree_word_count(tree);
    size_t mark_count = tree->triangle_count / SL_NUMBERS_PER_MARK + 2;
    uint64_t *present = sl_pool_allocate(pool, word_count, sizeof *present);
    uint32_t *firsts = sl_pool_allocate(pool, word_count + 1, sizeof *firsts);
    uint32_t *marks = sl_pool_allocate(pool, mark_count, sizeof *marks);
    if (!present || !firsts || !marks) {
        return false;
    }
    size_t bit = 0;
    for (uint32_t row = 0; row < tree->rows; row++) {
        for (uint32_t i = 0; i < 2 * tree->columns; i++, bit++) {
            bool is_hole = sl_half_cell_is_hole(field, (sl_half_cell){i / 2, row, i % 2});
            present[bit / 64] |= (uint64_t)!is_hole << bit % 64;
        }
    }
    for (size_t word = 0, mark = 0; word < word_count; word++) {
        firsts[word + 1] = firsts[word] + (uint32_t)__builtin_popcountll(present[word]);
        for (; mark < mark_count &&
               (mark * SL_NUMBERS_PER_MARK < firsts[word + 1] || word + 1 == word_count);
             mark++) {
            marks[mark] = (uint32_t)word;
        }
    }
    tree->present = present;
    tree->first_numbers = firsts;
    tree->marks = marks;
    return true;
}

static uint32_t bit_of(const sl_height_tree *tree, uint32_t number) {
    uint32_t word = tree->marks[number / SL_NUMBERS_PER_MARK];
    for (uint32_t last = tree->marks[number / SL_NUMBERS_PER_MARK + 1]; word < last;) {
        uint32_t middle = (word + last + 1) / 2;
        if (tree->first_numbers[middle] <= number) {
            word = middle;
        } else {
            last = middle - 1;
        }
    }
    uint64_t bits = tree->present[word];
    for (uint32_t skipped = tree->first_numbers[word]; skipped < number; skipped++) {
        bits &= bits - 1;
    }
    return 64 * word + (uint32_t)__builtin_ctzll(bits);
}

sl_half_cell sl_half_cell_of(const sl_height_tree *tree, int32_t number) {
    uint32_t bit = tree->present ? bit_of(tree, (uint32_t)number) : (uint32_t)number;
    return (sl_half_cell){bit / 2 % tree->columns, bit / 2 / tree->columns, bit % 2};
}

bool sl_cells_are_whole(const sl_height_tree *tree, sl_half_cell first, uint32_t columns,
                        uint32_t rows) {
    bool whole = first.column + columns <= tree->columns && first.row + rows <= tree->rows;
    for (uint32_t row = first.row; whole && tree->present && row < first.row + rows; row++) {
        int32_t start = sl_half_cell_number(tree, (sl_half_cell){first.column, row, 0});
        int32_t last =
            sl_half_cell_number(tree, (sl_half_cell){first.column + columns - 1, row, 1});
        whole = start != SL_NONE && last - start == 2 * (int32_t)columns - 1;
    }
    return whole;
}

/* Samples. */

typedef struct band_job {
    const sl_height_tree *tree;
    const sl_height_field *field;
} band_job;

static bool fill_bands(void *data, size_t first, size_t end) {
    const sl_height_tree *tree = ((const band_job *)data)->tree;
    const sl_height_field field = *((const band_job *)data)->field;
    for (size_t i = first * SL_BAND_ROWS; i < end * SL_BAND_ROWS; i++) {
        sl_sample_place place = {0,
                                 (uint32_t)(i / SL_BAND_ROWS * SL_BLOCK_SIDE + i % SL_BAND_ROWS)};
        size_t index = i / SL_BAND_ROWS * tree->band_length + i % SL_BAND_ROWS;
        for (; place.row < field.rows && place.column < field.columns;
             place.column++, index += SL_BAND_ROWS) {
            if (sl_sample_is_hole(&field, place)) {
                continue;
            }
            if (field.samples) {
                ((uint16_t *)tree->samples)[index] =
                    field.samples[place.row * field.columns + place.column];
            } else {
                /* An infinite sample must stay so at a scale of 0, to be refused. */
                float height = sl_sample_height(&field, place);
                ((float *)tree->float_samples)[index] = isnan(height) ? INFINITY : height;
            }
        }
    }
    return true;
}

static bool copy_samples(sl_height_tree *tree, sl_pool *pool, sl_team *team,
                         const sl_height_field *field) {
    tree->band_length =
        SL_BAND_ROWS * ((size_t)squares_across(tree->columns, 0) * SL_BLOCK_SIDE + 1);
    void *bands = sl_pool_allocate(pool, sl_height_tree_sample_count(tree),
                                   field->samples ? sizeof(uint16_t) : sizeof(float));
    tree->samples = field->samples ? bands : NULL;
    tree->float_samples = field->samples ? NULL : bands;
    return bands && sl_parallel_for(team, squares_across(tree->rows, 0),
                                    SAMPLES_PER_RANGE / tree->band_length + 1, fill_bands,
                                    &(band_job){tree, field});
}

/* The pyramid. */

typedef struct height_range {
    float low, high;
} height_range;

static height_range widened(height_range range, float low, float high) {
    return (height_range){sl_minf(range.low, low), sl_maxf(range.high, high)};
}

static sl_box cell_box(const sl_height_tree *tree, sl_square block, uint32_t lane) {
    sl_box box = sl_box_empty();
    for (uint32_t i = lane; i < 2 * SL_BVH_WIDTH; i += SL_BVH_WIDTH) {
        if (sl_half_cell_number(tree, sl_block_half_cell(block, i)) != SL_NONE) {
            sl_triangle triangle = sl_half_cell_triangle(tree, sl_block_half_cell(block, i));
            sl_box own = sl_triangle_box(&triangle);
            sl_box_add_box(&box, &own);
        }
    }
    return box;
}

static height_range measure_block(const sl_height_tree *tree, sl_square block) {
    height_range range = {INFINITY, -INFINITY};
    if (sl_cells_are_whole(tree, sl_block_half_cell(block, 0), SL_BLOCK_SIDE, SL_BLOCK_SIDE)) {
        size_t first = sl_cell_index(tree, SL_BLOCK_SIDE * block.column, SL_BLOCK_SIDE * block.row);
        for (size_t i = first; i < first + SL_BAND_ROWS * SL_BAND_ROWS; i++) {
            range = widened(range, sl_height_at(tree, i), sl_height_at(tree, i));
        }
        return range;
    }
    for (uint32_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        sl_box box = cell_box(tree, block, lane);
        range = widened(range, box.min[1], box.max[1]);
    }
    return range;
}

/* Its node, if it has one, must be filled in. */
static height_range measure(const sl_height_tree *tree, sl_square square) {
    height_range range = {INFINITY, -INFINITY};
    if (square.column >= squares_across(tree->columns, square.level) ||
        square.row >= squares_across(tree->rows, square.level)) {
        return range;
    }
    if (square.level == 0) {
        return measure_block(tree, square);
    }
    const sl_height_node *node = sl_square_node(tree, square);
    for (uint32_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        range = widened(range, node->low[lane], node->high[lane]);
    }
    return range;
}

typedef struct level_job {
    const sl_height_tree *tree;
    uint32_t level;
} level_job;

static bool fill_nodes(void *data, size_t first, size_t end) {
    const level_job *job = data;
    uint32_t columns = job->tree->levels[job->level].columns;
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        sl_square square = {job->level, i % columns, i / columns};
        sl_height_node *node = (sl_height_node *)sl_square_node(job->tree, square);
        for (uint32_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
            height_range child = measure(job->tree, sl_square_child(square, lane));
            node->low[lane] = child.low;
            node->high[lane] = child.high;
        }
    }
    return true;
}

static sl_box box_of(const sl_height_tree *tree, sl_square square, height_range range) {
    double side = sl_square_side(square.level);
    return (sl_box){{(float)(square.column * side * tree->spacing[0]), range.low,
                     (float)(square.row * side * tree->spacing[1])},
                    {(float)(sl_min((square.column + 1) * side, tree->columns) * tree->spacing[0]),
                     range.high,
                     (float)(sl_min((square.row + 1) * side, tree->rows) * tree->spacing[1])}};
}

static bool build_pyramid(sl_height_tree *tree, sl_pool *pool, sl_team *team) {
    while (squares_across(tree->columns, 0) > 1U << tree->column_bits) {
        tree->column_bits++;
    }
    uint32_t count = 0;
    for (uint32_t squares = 0; squares != 1; count += squares) {
        uint32_t columns = squares_across(tree->columns, ++tree->root_level);
        tree->levels[tree->root_level] = (sl_height_level){count, columns};
        squares = columns * squares_across(tree->rows, tree->root_level);
    }
    tree->nodes = sl_pool_allocate(pool, count, sizeof *tree->nodes);
    if (!tree->nodes) {
        return false;
    }
    for (uint32_t level = 1; level <= tree->root_level; level++) {
        sl_parallel_for(team,
                        (size_t)tree->levels[level].columns * squares_across(tree->rows, level),
                        SAMPLES_PER_RANGE / (SL_BVH_WIDTH * SL_BVH_WIDTH), fill_nodes,
                        &(level_job){tree, level});
    }
    sl_square root = sl_height_tree_root(tree);
    tree->bounds = box_of(tree, root, measure(tree, root));
    return true;
}

bool sl_height_tree_build(sl_height_tree *tree, sl_pool *pool, sl_team *team,
                          const sl_height_field *field) {
    *tree = (sl_height_tree){.columns = (uint32_t)field->columns - 1,
                             .rows = (uint32_t)field->rows - 1,
                             .spacing = {field->spacing[0], field->spacing[1]},
                             .scale = field->samples ? field->scale : 1,
                             .triangle_count = sl_height_field_triangle_count(field)};
    bool has_holes = tree->triangle_count < 2 * (size_t)tree->columns * tree->rows;
    return (!has_holes || number_triangles(tree, pool, field)) &&
           copy_samples(tree, pool, team, field) && build_pyramid(tree, pool, team);
}

sl_box sl_square_child_box(const sl_height_tree *tree, sl_square square, uint32_t lane) {
    if (square.level == 0) {
        return cell_box(tree, square, lane);
    }
    const sl_height_node *node = sl_square_node(tree, square);
    height_range range = {node->low[lane], node->high[lane]};
    return range.low <= range.high ? box_of(tree, sl_square_child(square, lane), range)
                                   : sl_box_empty();
}

/* Searches. */

static void search_square(const sl_square_search *search, sl_square square) {
    for (uint32_t i = 0; square.level == 0 && i < 2 * SL_BVH_WIDTH; i++) {
        if (sl_half_cell_number(search->tree, sl_block_half_cell(square, i)) != SL_NONE) {
            search->visit(search->data, sl_block_half_cell(square, i));
        }
    }
    for (uint32_t i = 0; square.level > 0 && i < SL_BVH_WIDTH; i++) {
        /* The corners come first, since in a search for bounds they soon rule out the rest. */
        static const uint8_t lanes[SL_BVH_WIDTH] = {0, 3,  12, 15, 1, 2, 4, 7,
                                                    8, 11, 13, 14, 5, 6, 9, 10};
        sl_box own = sl_square_child_box(search->tree, square, lanes[i]);
        if (!sl_box_is_empty(&own)) {
            sl_box placed = sl_placement_box(search->placement, &own);
            if (search->opens(search->data, &placed)) {
                search_square(search, sl_square_child(square, lanes[i]));
            }
        }
    }
}

void sl_search_squares(const sl_square_search *search) {
    search_square(search, sl_height_tree_root(search->tree));
}

typedef struct bounds_search {
    sl_square_search squares;
    sl_box bounds;
    size_t openings_left;
} bounds_search;

static bool may_widen(void *data, const sl_box *box) {
    bounds_search *search = data;
    if (search->openings_left == 0) {
        sl_box_add_box(&search->bounds, box);
    }
    bool opens = !sl_box_contains(&search->bounds, box);
    search->openings_left -= opens;
    return opens;
}

static void widen(void *data, sl_half_cell cell) {
    bounds_search *search = data;
    sl_triangle triangle = sl_half_cell_triangle(search->squares.tree, cell);
    for (int i = 0; i < 3; i++) {
        sl_box_add_vec3(&search->bounds, sl_placement_point(search->squares.placement,
                                                            sl_vec3_load(triangle.vertices[i])));
    }
}

sl_box sl_height_tree_placed_bounds(const sl_height_tree *tree, const sl_placement *placement,
                                    size_t openings) {
    bounds_search search = {{tree, placement, may_widen, widen, &search}, sl_box_empty(), openings};
    sl_search_squares(&search.squares);
    return search.bounds;
}
