/* The floors at each point: the exact heights of the candidates that the 16-bit filter leaves. */
#include "collide/point_packet.h"
#include "math/wide_double.h"

/* sl_floor_height, step for step, on half of the lanes. It gives INFINITY where that would need
 * more digits. */
WIDE_INLINE doubles heights_of(const wide corners[9], int lane, sl_plan_axes axes,
                               const float *across, const float *along) {
    doubles x[3];
    doubles y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = doubles_load((const float *)&corners[3 * i + axes.across] + lane) -
               doubles_load(across + lane);
        y[i] = doubles_load((const float *)&corners[3 * i + axes.along] + lane) -
               doubles_load(along + lane);
    }
    doubles sum = {0};
    doubles total = {0};
    double_bits outside = {0};
    double_bits doubtful = {0};
    for (int i = 0; i < 3; i++) {
        doubles left = x[(i + 1) % 3] * y[(i + 2) % 3];
        doubles right = y[(i + 1) % 3] * x[(i + 2) % 3];
        doubles weight = left - right;
        doubtful |=
            doubles_abs(weight) < SL_CANCELLATION_LIMIT * (doubles_abs(left) + doubles_abs(right));
        outside |= weight < 0;
        sum += weight * doubles_load((const float *)&corners[3 * i + axes.up] + lane);
        total += weight;
    }
    doubles height = sum / total;
    return doubles_replace(doubles_replace(SL_SETTLED(height), outside, NAN), doubtful, INFINITY);
}

/* The columns are padded to whole groups, where any triangle and point will do. */
static void find_heights(const sl_world_data *world, size_t count, int32_t *triangles,
                         float *across, float *along, float *heights) {
    for (size_t i = count; i % WIDE_LANES != 0; i++) {
        triangles[i] = 0;
        across[i] = along[i] = 0;
    }
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        const float *records[WIDE_LANES];
#pragma GCC unroll 16
        for (size_t lane = 0; lane < WIDE_LANES; lane++) {
            records[lane] = (const float *)&world->mesh.triangles[triangles[first + lane]];
        }
        wide corners[9];
        wide_gather(corners + 5, records, 5);
        wide_gather(corners + 4, records, 4);
        wide_gather(corners, records, 0);
        for (int lane = 0; lane < WIDE_LANES; lane += DOUBLE_LANES) {
            doubles_store(heights + first + lane, heights_of(corners, lane, world->mesh.grid.axes,
                                                             across + first, along + first));
        }
    }
}

/* A packet, and where its floors go: the best of each point to columns, or else all to a list. */
typedef struct floor_search {
    const sl_context *context;
    const sl_world_data *world;
    const sl_ground_rules *rules;
    bool selective;
    const float *points;
    sl_floor_columns best;
    sl_floors *all;
    bool out_of_memory;
    point_packet packet;
} floor_search;

/* The height is infinite where the vectors could not settle it. */
static void try_floor(floor_search *search, size_t i, float height, int32_t triangle) {
    const sl_collision_mesh *mesh = &search->world->mesh;
    const sl_ground_rules *rules = search->rules;
    const float *point = &search->points[3 * i];
    sl_floor floor = {height < INFINITY
                          ? height + 0.0F
                          : sl_floor_height(&mesh->triangles[triangle], mesh->grid.axes, point),
                      sl_static_face(search->world, triangle)};
    sl_ground_range range = sl_ground_range_at(rules, point, mesh->grid.axes.up);
    if (!sl_ground_range_holds(&range, floor.height) ||
        (search->selective && !sl_ground_allows(search->context, rules, triangle))) {
        return;
    }
    if (search->all) {
        search->out_of_memory |= !SL_PUSH(*search->all, floor);
        return;
    }
    sl_floor best = {search->best.heights[i],
                     sl_static_face(search->world, search->best.faces.triangles[i])};
    if (sl_floor_is_better(rules->pick, &range, floor, best)) {
        search->best.heights[i] = floor.height;
        search->best.faces.triangles[i] = triangle;
    }
}

/* Candidates after the first of their points. */
typedef struct candidate_list {
    size_t count;
    uint8_t points[PACKET_POINTS];
    int32_t triangles[PACKET_POINTS];
    float across[PACKET_POINTS], along[PACKET_POINTS], heights[PACKET_POINTS];
} candidate_list;

static void try_candidates(floor_search *search, candidate_list *more) {
    find_heights(search->world, more->count, more->triangles, more->across, more->along,
                 more->heights);
    for (size_t first = 0; first < more->count; first += WIDE_LANES) {
        wide heights = wide_load(more->heights + first);
        uint32_t inside = wide_at_most(heights, heights) & wide_first_lanes(more->count - first);
        for (; inside != 0; inside &= inside - 1) {
            size_t j = first + (size_t)__builtin_ctz(inside);
            try_floor(search, more->points[j], more->heights[j], more->triangles[j]);
        }
    }
    sl_work_add(&search->context->scratch->work, more->count);
    more->count = 0;
}

/* Starts with the given candidates of the point's first block. */
WIDE_INLINE void add_candidates(floor_search *search, candidate_list *more, size_t i,
                                uint32_t candidates) {
    const point_packet *packet = &search->packet;
    const int16_t *words = search->world->mesh.grid.words;
    block entries = block_of(packet, words, i, 0);
    for (size_t first = 0; candidates != 0;) {
        if (candidates == MORE_BLOCKS) {
            entries = block_of(packet, words, i, first += SL_GRID_BLOCK);
            candidates = candidates_of(entries, filter_entries(packet, i, entries));
            continue;
        }
        more->points[more->count] = (uint8_t)i;
        more->triangles[more->count] = block_triangle(entries, (uint32_t)__builtin_ctz(candidates));
        more->across[more->count] = packet->across[i];
        more->along[more->count] = packet->along[i];
        candidates &= candidates - 1;
        if (++more->count == PACKET_POINTS) {
            try_candidates(search, more);
        }
    }
}

/* Takes each height that is plainly within the limits, and tries the others. */
WIDE_INLINE void take_first_floors(floor_search *search, size_t count,
                                   const int32_t *restrict triangles, const float *restrict heights,
                                   const uint32_t *restrict tried) {
    const point_packet *packet = &search->packet;
    float *best_heights = search->best.heights;
    int32_t *best_triangles = search->best.faces.triangles;
    double above = search->selective ? -INFINITY : search->rules->above;
    double below = search->rules->below;
    uint32_t doubtful[PACKET_POINTS];
    for (size_t i = 0; i < count; i++) {
        bool inside = (tried[i] != 0) & !isnan(heights[i]);
        bool plain = inside & (heights[i] < INFINITY) & (heights[i] <= packet->level[i] + above) &
                     (heights[i] >= packet->level[i] - below);
        best_heights[i] = plain ? heights[i] + 0.0F : NAN;
        best_triangles[i] = triangles[i] | -(int32_t)!plain;
        doubtful[i] = inside & !plain;
    }
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        uint32_t rest = wide_shares(doubtful + first, 1) & wide_first_lanes(count - first);
        for (; rest != 0; rest &= rest - 1) {
            size_t i = first + (size_t)__builtin_ctz(rest);
            try_floor(search, i, heights[i], triangles[i]);
        }
    }
}

WIDE_INLINE void pick_floors(floor_search *search) {
    point_packet *packet = &search->packet;
    const int16_t *words = search->world->mesh.grid.words;
    size_t count = packet->count;
    entry_bits found[PACKET_POINTS];
    for (size_t i = 0; i < count; i++) {
        fetch_block(block_of(packet, words, i + LOOK_AHEAD < count ? i + LOOK_AHEAD : i, 0));
        found[i] = filter_entries(packet, i, block_of(packet, words, i, 0));
    }
    int32_t triangles[PACKET_POINTS];
    uint32_t tried[PACKET_POINTS];
    uint32_t rest[PACKET_POINTS];
    for (size_t i = 0; i < count; i++) {
        block entries = block_of(packet, words, i, 0);
        uint32_t candidates = candidates_of(entries, found[i]) & packet->valid[i];
        tried[i] = candidates & -candidates & (MORE_BLOCKS - 1);
        rest[i] = candidates ^ tried[i];
        triangles[i] = block_triangle(entries, (uint32_t)__builtin_ctz(candidates | MORE_BLOCKS)) &
                       -(int32_t)(tried[i] != 0);
        __builtin_prefetch(search->world->mesh.triangles[triangles[i]].vertices[1]);
    }
    float heights[PACKET_POINTS];
    find_heights(search->world, count, triangles, packet->across, packet->along, heights);
    take_first_floors(search, count, triangles, heights, tried);

    uint32_t unfinished[PACKET_POINTS + WIDE_LANES];
    size_t waiting = 0;
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        waiting +=
            wide_keep(unfinished + waiting, wide_lane_numbers() + (int32_t)first,
                      wide_shares(rest + first, UINT32_MAX) & wide_first_lanes(count - first));
    }
    candidate_list more;
    more.count = 0;
    for (size_t j = 0; j < waiting && !sl_work_is_stopped(&search->context->scratch->work); j++) {
        add_candidates(search, &more, unfinished[j], rest[unfinished[j]]);
    }
    try_candidates(search, &more);
}

static void begin(floor_search *search, const sl_context *context, const sl_ground_rules *rules,
                  const float *points, size_t count) {
    const sl_world_data *world = context->world;
    search->context = context;
    search->world = world;
    search->selective = sl_ground_is_selective(context, rules);
    search->rules = rules;
    search->points = points;
    search->all = NULL;
    search->out_of_memory = false;
    search->packet.count = count;
    take_points(&search->packet, &world->mesh.grid, rules, search->selective, points);
    find_cells(&search->packet, world->mesh.grid.cells);
}

bool WIDE_NAME(sl_grid_list)(const sl_context *context, const sl_ground_rules *rules,
                             const float point[3], sl_floors *floors) {
    floor_search search;
    begin(&search, context, rules, point, 1);
    search.all = floors;
    search.packet.ceiling[0] = INT16_MIN;
    block entries = block_of(&search.packet, context->world->mesh.grid.words, 0, 0);
    candidate_list more;
    more.count = 0;
    add_candidates(&search, &more, 0,
                   candidates_of(entries, filter_entries(&search.packet, 0, entries)));
    try_candidates(&search, &more);
    return !search.out_of_memory;
}

void WIDE_NAME(sl_grid_pick)(const sl_context *context, const sl_ground_rules *rules,
                             const float *points, size_t count, const sl_floor_columns *columns) {
    floor_search search;
    for (size_t first = 0; first < count; first += PACKET_POINTS) {
        size_t size = count - first < PACKET_POINTS ? count - first : PACKET_POINTS;
        begin(&search, context, rules, points + 3 * first, size);
        search.best.heights = columns->heights + first;
        search.best.faces.triangles = columns->faces.triangles + first;
        if (context->world->description.ground_triangle_count > 0 &&
            sl_work_add(&context->scratch->work, size)) {
            pick_floors(&search);
        } else {
            for (size_t i = 0; i < size; i++) {
                search.best.heights[i] = NAN;
                search.best.faces.triangles[i] = SL_NONE;
            }
        }
        uint8_t *restrict statuses = columns->statuses + first;
        const sl_placed_mesh **restrict meshes = columns->faces.meshes + first;
        const sl_placed_mesh *placed = &context->world->placed_static;
        const int32_t *triangles = search.best.faces.triangles;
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
