/* The terrain's floors at each point. A point is usually over one triangle, which its place in
 * plan tells. Candidates are gathered first, so that their cache misses overlap. */
#include "collide/height_cast.h"
#include "collide/wide_floors.h"

typedef struct floor_candidate {
    const sl_placed_mesh *placed;
    size_t point;
    sl_half_cell cell;
} floor_candidate;

typedef struct terrain_search {
    const sl_context *context;
    const sl_ground_rules *rules;
    sl_plan_axes axes;
    const float *points;
    const sl_floor_columns *best;
    size_t point; /* Whose candidates are being gathered. */
    size_t count;
    floor_candidate candidates[PACKET_POINTS];
} terrain_search;

/* The height is infinite where the vectors could not settle it. */
WIDE_INLINE void try_floor(const terrain_search *search, const floor_candidate *candidate,
                           float height) {
    const sl_placed_mesh *placed = candidate->placed;
    const sl_ground_rules *rules = search->rules;
    const sl_floor_columns *best = search->best;
    size_t i = candidate->point;
    const float *point = &search->points[3 * i];
    sl_floor floor = {height + 0.0F,
                      {placed, sl_half_cell_number(placed->mesh->heights, candidate->cell)}};
    if (floor.face.triangle == SL_NONE) {
        return;
    }
    if (height == INFINITY || rules->surfaces || rules->min_up > 0) {
        sl_triangle triangle = sl_place_half_cell(placed, candidate->cell);
        floor.height =
            height == INFINITY ? sl_floor_height(&triangle, search->axes, point) : floor.height;
        if (!sl_ground_rules_allow(rules, placed->up, &triangle, sl_face_surface(floor.face))) {
            return;
        }
    }
    sl_ground_range range = sl_ground_range_at(rules, point, search->axes.up);
    if (sl_ground_range_holds(&range, floor.height) &&
        sl_floor_is_better(rules->pick, &range, floor,
                           (sl_floor){best->heights[i], sl_face_column_get(best->faces, i)})) {
        best->statuses[i] = SL_GROUND_FOUND;
        best->heights[i] = floor.height;
        sl_face_column_set(best->faces, i, floor.face);
    }
}

static void try_candidates(terrain_search *search) {
    corner_rows corners;
    float across[PACKET_ROW];
    float along[PACKET_ROW];
    size_t count = search->count;
    /* The last candidate fills up the last vector. */
    for (size_t j = 0; j < count || j % DOUBLE_LANES != 0; j++) {
        const floor_candidate *candidate = &search->candidates[j < count ? j : count - 1];
        sl_triangle triangle = sl_place_half_cell(candidate->placed, candidate->cell);
        for (int i = 0; i < 9; i++) {
            corners.rows[i][j] = triangle.vertices[i / 3][i % 3];
        }
        across[j] = search->points[3 * candidate->point + (size_t)search->axes.across];
        along[j] = search->points[3 * candidate->point + (size_t)search->axes.along];
    }
    float heights[PACKET_ROW];
    find_heights(&corners, count, search->axes, across, along, heights);
    for (size_t j = 0; j < count; j++) {
        if (!isnan(heights[j])) {
            try_floor(search, &search->candidates[j], heights[j]);
        }
    }
    sl_work_add(&search->context->scratch->work, 2 * count);
    search->count = 0;
}

/* The triangle must face up. It may be a hole. */
WIDE_INLINE void add_candidate(terrain_search *search, const sl_placed_mesh *placed,
                               sl_half_cell cell) {
    const sl_height_tree *tree = placed->mesh->heights;
    size_t index = sl_cell_index(tree, cell.column, cell.row);
    __builtin_prefetch(sl_sample_address(tree, index));
    __builtin_prefetch(sl_sample_address(tree, index + SL_BAND_ROWS + 1));
    search->candidates[search->count++] = (floor_candidate){placed, search->point, cell};
    if (search->count == PACKET_POINTS) {
        try_candidates(search);
    }
}

WIDE_INLINE void search_upright_tile(terrain_search *search, const sl_tile *tile) {
    const float *point = &search->points[3 * search->point];
    const sl_height_tree *tree = tile->placed->mesh->heights;
    double places[2];
    int32_t firsts[2];
    int32_t lasts[2];
    for (int i = 0; i < 2; i++) {
        double end = i == 0 ? tree->columns : tree->rows;
        places[i] = tile->to_cells[0][2 * i] * point[0] + tile->to_cells[1][2 * i] * point[1] +
                    tile->to_cells[2][2 * i] * point[2] + tile->to_cells[3][2 * i];
        if (places[i] < -tile->margin || places[i] > end + tile->margin) {
            return;
        }
        firsts[i] = (int32_t)sl_min(places[i] - tile->margin, end - 1);
        lasts[i] = (int32_t)sl_min(places[i] + tile->margin, end - 1);
    }
    for (int32_t row = firsts[1]; row <= lasts[1]; row++) {
        for (int32_t column = firsts[0]; column <= lasts[0]; column++) {
            double past_diagonal = (places[0] - column) - (places[1] - row);
            sl_half_cell cell = {(uint32_t)column, (uint32_t)row, past_diagonal > 0};
            add_candidate(search, tile->placed, cell);
            if (fabs(past_diagonal) <= 2 * tile->margin) {
                cell.half ^= 1;
                add_candidate(search, tile->placed, cell);
            }
        }
    }
}

static bool add_if_facing_up(void *search, const sl_candidate *found) {
    const sl_placed_mesh *placed = found->face.placed;
    if (sl_triangle_upness(found->triangle, placed->up) > 0) {
        add_candidate(search, placed, sl_half_cell_of(placed->mesh->heights, found->face.triangle));
    }
    return true;
}

static void search_tilted_tile(terrain_search *search, const sl_placed_mesh *placed) {
    float ends[2][3];
    for (int i = 0; i < 2; i++) {
        memcpy(ends[i], &search->points[3 * search->point], sizeof ends[i]);
        ends[i][search->axes.up] =
            (i == 0 ? placed->bounds.max : placed->bounds.min)[search->axes.up];
    }
    WIDE_NAME(sl_cast_heights)
    (&(sl_height_cast){placed, sl_vec3_load(ends[0]), sl_vec3_load(ends[1]),
                       .visit = add_if_facing_up, .data = search,
                       .work = &search->context->scratch->work});
}

WIDE_INLINE void search_tile(terrain_search *search, const sl_tile *tile) {
    if (tile->is_upright) {
        search_upright_tile(search, tile);
    } else {
        search_tilted_tile(search, tile->placed);
    }
}

WIDE_INLINE void search_tiles(terrain_search *search, const sl_filter *filter) {
    const sl_terrain *terrain = &search->context->world->terrain;
    sl_box column = sl_box_around(sl_vec3_load(&search->points[3 * search->point]));
    column.min[search->axes.up] = -INFINITY;
    column.max[search->axes.up] = INFINITY;
    sl_box_search tiles;
    sl_box_search_begin(&tiles, terrain->tree, &column);
    for (int32_t tile; (tile = sl_box_search_next(&tiles)) != SL_NONE; tiles.cursor.steps++) {
        const sl_placed_mesh *placed = &search->context->world->fixed.meshes[tile];
        if (sl_filter_accepts_mesh(search->context, filter, 0, placed)) {
            search_tile(search, placed->mesh->tile);
        }
    }
    sl_work_add(&search->context->scratch->work, tiles.cursor.steps);
}

void WIDE_NAME(sl_pick_terrain)(const sl_context *context, const sl_ground_rules *rules,
                                const float *points, size_t count, const sl_floor_columns *best) {
    const sl_terrain *terrain = &context->world->terrain;
    const sl_filter filter = {.flags = SL_OBJECT_GROUND, .layers = rules->layers};
    if (terrain->count == 1 &&
        !sl_filter_accepts_mesh(context, &filter, 0, terrain->tiles->placed)) {
        return;
    }
    terrain_search search;
    search.context = context;
    search.rules = rules;
    search.axes = sl_plan_axes_for(context->world->description.up);
    search.points = points;
    search.best = best;
    search.count = 0;
    SL_FOR_COUNTED(i, 0, count, &context->scratch->work) {
        search.point = i;
        if (best->statuses[i] == SL_GROUND_INVALID) {
            continue;
        }
        if (terrain->count == 1) {
            search_tile(&search, terrain->tiles);
        } else {
            search_tiles(&search, &filter);
        }
    }
    try_candidates(&search);
}
