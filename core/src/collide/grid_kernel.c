/* The floors at each point: the exact heights of the candidates that the 16-bit filter leaves.
 *
 * A point's candidates are tried in rounds, from the top. The first is usually its floor, and then
 * rules out those below it. */
#include "collide/point_packet.h"

enum {
    FEW_POINTS = 3, /* So many are quicker to answer one by one. */
    CELL_LINES = 4, /* Of the cache. Most cells' entries end within these. */
};

/* Compilers give a pass better registers in a function of its own. */
#define PASS static __attribute__((noinline))

/* A packet, and where its floors go: the best of each point to columns, or else all to a list. */
typedef struct floor_search {
    point_packet packet;
    /* For each point, the first entry of a block of its cell, and what is left to try there. */
    uint32_t blocks[PACKET_ROW], candidates[PACKET_ROW];
    const sl_context *context;
    const sl_collision_mesh *mesh;
    const sl_ground_rules *rules;
    const float *points;
    size_t next_count; /* Of the next packet, whose points follow these. */
    float *best_heights;
    int32_t *best_triangles;
    sl_floors *all;
    bool selective;
    bool out_of_memory;
} floor_search;

/* The height is infinite where the vectors could not settle it. */
static void try_floor(floor_search *search, size_t i, float height, uint32_t word) {
    const sl_collision_mesh *mesh = search->mesh;
    const sl_ground_rules *rules = search->rules;
    const float *point = &search->points[3 * i];
    int32_t triangle = triangle_of(word);
    sl_floor floor = {height < INFINITY
                          ? height + 0.0F
                          : sl_floor_height(&mesh->triangles[triangle], mesh->grid.axes, point),
                      sl_static_face(search->context->world, triangle)};
    sl_ground_range range = sl_ground_range_at(rules, point, mesh->grid.axes.up);
    if (!sl_ground_range_holds(&range, floor.height) ||
        (search->selective && !sl_ground_allows(search->context, rules, triangle))) {
        return;
    }
    if (search->all) {
        search->out_of_memory |= !SL_PUSH(*search->all, floor);
        return;
    }
    sl_floor best = {search->best_heights[i], {floor.face.placed, search->best_triangles[i]}};
    bool is_better = sl_floor_is_better(rules->pick, &range, floor, best);
    search->best_heights[i] = is_better ? floor.height : best.height;
    search->best_triangles[i] = is_better ? triangle : best.face.triangle;
    if (rules->pick == SL_PICK_HIGHEST && floor.height <= range.ceiling) {
        search->candidates[i] &= within_reach(word);
    }
}

WIDE_INLINE void open_block(floor_search *search, size_t i, uint32_t first) {
    const point_packet *packet = &search->packet;
    search->blocks[i] = first;
    search->candidates[i] = candidates_of(
        filter_block(packet, i, search->mesh->grid.words + packet->firsts[i] + first, true),
        packet->sizes[i] - first);
}

/* Takes the word of the point's next candidate. Returns false if it has none. */
WIDE_INLINE bool take_candidate(floor_search *search, size_t i, uint32_t *word) {
    while (search->candidates[i] == MORE_BLOCKS) {
        open_block(search, i, search->blocks[i] + SL_GRID_BLOCK);
    }
    uint32_t candidates = search->candidates[i];
    search->candidates[i] &= candidates - 1;
    *word = entry_word(&search->packet, search->mesh->grid.words, i,
                       search->blocks[i] + (uint32_t)__builtin_ctz(candidates | MORE_BLOCKS));
    return candidates != 0;
}

static void try_one_by_one(floor_search *search, size_t i) {
    sl_work *work = &search->context->scratch->work;
    for (uint32_t word; take_candidate(search, i, &word) && sl_work_add(work, 1);) {
        try_floor(search, i, INFINITY, word);
    }
}

/* One candidate for each of some points. */
typedef struct candidate_round {
    _Alignas(64) uint32_t words[PACKET_ROW];
    float heights[PACKET_ROW];
} candidate_round;

/* The columns are padded to whole vectors, where any triangle and point will do. */
PASS void measure_round(const sl_collision_mesh *mesh, candidate_round *round, size_t count,
                        float *across, float *along) {
    memset(round->words + count, 0, sizeof(wide));
    memset(across + count, 0, sizeof(wide));
    memset(along + count, 0, sizeof(wide));
    corner_rows corners;
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        const float *records[WIDE_LANES];
#pragma GCC unroll 16
        for (size_t lane = 0; lane < WIDE_LANES; lane++) {
            records[lane] =
                (const float *)&mesh->triangles[(uint32_t)triangle_of(round->words[first + lane])];
        }
        wide rows[9];
        wide_gather_nine(rows, records);
#pragma GCC unroll 9
        for (size_t i = 0; i < 9; i++) {
            memcpy(&corners.rows[i][first], &rows[i], sizeof *rows);
        }
    }
    find_heights(&corners, count, mesh->grid.axes, across, along, round->heights);
}

/* The first round has every point. */

PASS void filter_first_blocks(floor_search *restrict search, candidate_round *restrict round) {
    const point_packet *packet = &search->packet;
    const int16_t *words = search->mesh->grid.words;
    size_t count = packet->count;
    memset(search->packet.firsts + count, 0, LOOK_AHEAD * sizeof *packet->firsts);
    for (size_t i = 0; i < LOOK_AHEAD && i < count; i++) {
        prefetch_lines(words + packet->firsts[i], CELL_LINES);
    }
    bool has_lowest = search->rules->below < INFINITY;
    for (size_t i = 0; i < count; i++) {
        prefetch_lines(words + packet->firsts[i + LOOK_AHEAD], CELL_LINES);
        search->candidates[i] = filter_block(packet, i, words + packet->firsts[i], has_lowest);
    }
    uint32_t places[PACKET_POINTS];
    for (size_t i = 0; i < count; i++) {
        uint32_t candidates = candidates_of(search->candidates[i], packet->sizes[i]);
        search->candidates[i] = candidates;
        search->blocks[i] = 0;
        places[i] = packet->firsts[i] + SL_ROW_TRIANGLES * packet->sizes[i] +
                    2 * lowest_bit(candidates | MORE_BLOCKS);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        memcpy(&round->words[i], words + places[i], sizeof *round->words);
    }
    for (size_t i = 0; i < count; i++) {
        round->words[i] &= -(uint32_t)((search->candidates[i] & (MORE_BLOCKS - 1)) != 0);
    }
}

/* Takes each height that is plainly within the limits, and tries the others. */
PASS void take_first_floors(floor_search *search, const candidate_round *restrict round) {
    const point_packet *packet = &search->packet;
    size_t count = packet->count;
    float *restrict best_heights = search->best_heights;
    int32_t *restrict best_triangles = search->best_triangles;
    double above = search->selective ? -INFINITY : search->rules->above;
    double below = search->rules->below;
    uint32_t never_hidden = search->rules->pick == SL_PICK_HIGHEST ? 0 : UINT32_MAX;
    uint32_t doubtful[PACKET_ROW];
    for (size_t i = 0; i < count; i++) {
        uint32_t candidates = search->candidates[i];
        uint32_t tried = candidates & -candidates & (MORE_BLOCKS - 1);
        float height = round->heights[i];
        bool inside = (tried != 0) & !isnan(height);
        bool plain = inside & (height < INFINITY) & (height <= packet->level[i] + above) &
                     (height >= packet->level[i] - below);
        best_heights[i] = plain ? height + 0.0F : NAN;
        best_triangles[i] = triangle_of(round->words[i]) | -(int32_t)!plain;
        doubtful[i] = inside & !plain;
        search->candidates[i] = (candidates ^ tried) &
                                (within_reach(round->words[i]) | never_hidden | -(uint32_t)!plain);
    }
    uint32_t listed[PACKET_ROW];
    for (size_t j = 0, end = list_points(listed, doubtful, 1, count); j < end; j++) {
        try_floor(search, listed[j], round->heights[listed[j]], round->words[listed[j]]);
    }
}

/* Returns how many of the listed points are still unfinished. */
static size_t try_next_candidates(floor_search *search, candidate_round *round, uint32_t *points,
                                  size_t waiting) {
    float across[PACKET_ROW];
    float along[PACKET_ROW];
    size_t count = 0;
    for (size_t j = 0; j < waiting; j++) {
        uint32_t i = points[count] = points[j];
        across[count] = search->packet.across[i];
        along[count] = search->packet.along[i];
        count += take_candidate(search, i, &round->words[count]);
    }
    measure_round(search->mesh, round, count, across, along);
    uint32_t inside[PACKET_ROW];
    size_t inside_count = 0;
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        wide heights = wide_load(round->heights + first);
        inside_count += wide_keep(inside + inside_count, wide_lane_numbers() + (int32_t)first,
                                  wide_at_most(heights, heights) & wide_first_lanes(count - first));
    }
    for (const uint32_t *j = inside; j < inside + inside_count; j++) {
        try_floor(search, points[*j], round->heights[*j], round->words[*j]);
    }
    waiting = 0;
    for (size_t j = 0; j < count; j++) {
        points[waiting] = points[j];
        waiting += search->candidates[points[j]] != 0;
    }
    return waiting;
}

WIDE_INLINE void pick_in_rounds(floor_search *search) {
    point_packet *packet = &search->packet;
    candidate_round round;
    filter_first_blocks(search, &round);
    prefetch_lines(search->points + 3 * packet->count,
                   search->next_count * sizeof(float[3]) / CACHE_LINE);
    measure_round(search->mesh, &round, packet->count, packet->across, packet->along);
    take_first_floors(search, &round);
    uint32_t unfinished[PACKET_ROW];
    size_t waiting = list_points(unfinished, search->candidates, UINT32_MAX, packet->count);
    while (waiting > FEW_POINTS && sl_work_add(&search->context->scratch->work, waiting)) {
        waiting = try_next_candidates(search, &round, unfinished, waiting);
    }
    for (size_t j = 0; j < waiting; j++) {
        try_one_by_one(search, unfinished[j]);
    }
}

static void begin(floor_search *search, const sl_context *context, const sl_ground_rules *rules,
                  const float *points, size_t count) {
    search->context = context;
    search->mesh = &context->world->mesh;
    search->selective = sl_ground_is_selective(context, rules);
    search->rules = rules;
    search->points = points;
    search->all = NULL;
    search->out_of_memory = false;
    search->packet.count = count;
    take_points(&search->packet, &search->mesh->grid, rules, points);
    find_cells(&search->packet, search->mesh->grid.cells);
}

bool WIDE_NAME(sl_grid_list)(const sl_context *context, const sl_ground_rules *rules,
                             const float point[3], sl_floors *floors) {
    floor_search search;
    begin(&search, context, rules, point, 1);
    search.all = floors;
    open_block(&search, 0, 0);
    try_one_by_one(&search, 0);
    return !search.out_of_memory;
}

/* Where all the ground is terrain, say. */
static void find_no_floors(const sl_context *context, const float *restrict points, size_t count,
                           const sl_floor_columns *columns) {
    uint8_t *restrict statuses = columns->statuses;
    float *restrict heights = columns->heights;
    int32_t *restrict triangles = columns->faces.triangles;
    const sl_placed_mesh **restrict meshes = columns->faces.meshes;
    for (size_t i = 0, end = 0; i < count;) {
        end += count - end < PACKET_POINTS ? count - end : PACKET_POINTS;
        bool going = sl_work_add(&context->scratch->work, end - i);
        for (; i < end; i++) {
            statuses[i] = sl_point_is_valid(&points[3 * i]) ? SL_GROUND_NONE : SL_GROUND_INVALID;
            heights[i] = NAN;
            triangles[i] = SL_NONE;
            meshes[i] = NULL;
        }
        if (!going) {
            return;
        }
    }
}

void WIDE_NAME(sl_grid_pick)(const sl_context *context, const sl_ground_rules *rules,
                             const float *points, size_t count, const sl_floor_columns *columns) {
    if (sl_grid_is_empty(&context->world->mesh.grid)) {
        find_no_floors(context, points, count, columns);
        return;
    }
    floor_search search;
    for (size_t first = 0; first < count; first += PACKET_POINTS) {
        size_t size = count - first < PACKET_POINTS ? count - first : PACKET_POINTS;
        begin(&search, context, rules, points + 3 * first, size);
        size_t rest = count - first - size;
        search.next_count = rest < PACKET_POINTS ? rest : PACKET_POINTS;
        search.best_heights = columns->heights + first;
        search.best_triangles = columns->faces.triangles + first;
        if (sl_work_add(&context->scratch->work, size) && size > FEW_POINTS) {
            pick_in_rounds(&search);
        } else {
            for (size_t i = 0; i < size; i++) {
                search.best_heights[i] = NAN;
                search.best_triangles[i] = SL_NONE;
                open_block(&search, i, 0);
                try_one_by_one(&search, i);
            }
        }
        uint8_t *restrict statuses = columns->statuses + first;
        const sl_placed_mesh **restrict meshes = columns->faces.meshes + first;
        const sl_placed_mesh *placed = &context->world->placed_static;
        const int32_t *triangles = search.best_triangles;
        for (size_t i = 0; i < size; i++) {
            uint8_t found = triangles[i] == SL_NONE ? SL_GROUND_NONE : SL_GROUND_FOUND;
            meshes[i] = placed;
            statuses[i] = search.packet.valid[i] ? found : SL_GROUND_INVALID;
        }
        if (sl_work_is_stopped(&context->scratch->work)) {
            return;
        }
    }
}
