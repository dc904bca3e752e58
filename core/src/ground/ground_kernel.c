/* The floors at each point. A flock of points goes through four passes, each a short loop with few
 * branches, so that the cache misses of different points overlap:
 *   1. find each point's cell;
 *   2. sift the cell's entries in 16 bits, which usually leaves one triangle;
 *   3. find the exact height of each triangle left;
 *   4. keep the best. */
#include "ground/kernel.h"
#include "math/wide_double.h"
#include "math/wide_short.h"

enum {
    /* A candidate is a point's place in the flock, above a triangle's index. */
    TRIANGLE_BITS = 26,
    FLOCK = 1 << (32 - TRIANGLE_BITS),
    MAX_CANDIDATES = 2 * FLOCK,
    CANDIDATE_ROOM = MAX_CANDIDATES + SL_GRID_BLOCK,
};

_Static_assert(SL_MAX_TRIANGLES <= 1 << TRIANGLE_BITS, "a candidate must hold any triangle");

typedef struct flock {
    const sl_world *world;
    const sl_ground_rules *rules;
    const float *points;
    size_t count;

    float across[FLOCK], along[FLOCK], level[FLOCK];
    float places[FLOCK][4]; /* The same, as records. */
    int32_t valid[FLOCK];
    uint32_t x[FLOCK], y[FLOCK]; /* In its cell, from the top bit. */
    sl_grid_cell cells[FLOCK];
    int16_t highest[FLOCK], ceiling[FLOCK], lowest[FLOCK]; /* Levels. */

    uint32_t candidates[CANDIDATE_ROOM];

    /* Either the best floor of each point, or a list of all. */
    float *heights;
    int32_t *triangles;
    sl_floors *floors;
    bool out_of_memory;
} flock;

/* A point off the grid takes the nearest cell, where the exact test will refuse it. */
WIDE_INLINE uint32_t plan_coordinate(const sl_grid *grid, int axis, float value) {
    double place = (value - grid->origin[axis]) * grid->scale;
    return (uint32_t)(int32_t)sl_min(sl_max(place, 0), (1 << SL_GRID_BITS) - 1)
           << (32 - SL_GRID_BITS);
}

WIDE_INLINE void take_points(flock *run) {
    const sl_grid grid = run->world->ground;
    size_t count = run->count;
    for (size_t i = 0; i < count; i++) {
        const float *point = &run->points[3 * i];
        bool y_up = grid.axes.up == 1;
        run->places[i][0] = run->across[i] = y_up ? point[2] : point[0];
        run->places[i][1] = run->along[i] = y_up ? point[0] : point[1];
        run->places[i][2] = run->level[i] = y_up ? point[1] : point[2];
        run->places[i][3] = 0;
    }
    float above = (float)run->rules->above;
    float below = (float)run->rules->below;
    for (size_t i = 0; i < count; i++) {
        float sizes[3] = {fabsf(run->across[i]), fabsf(run->along[i]), fabsf(run->level[i])};
        run->valid[i] = (sizes[0] <= SL_MAX_COORDINATE) & (sizes[1] <= SL_MAX_COORDINATE) &
                        (sizes[2] <= SL_MAX_COORDINATE);
        run->x[i] = plan_coordinate(&grid, 0, run->across[i]);
        run->y[i] = plan_coordinate(&grid, 1, run->along[i]);
        /* Well over the rules' own slack, to cover the rounding of these sums too. */
        float slack = 0x1p-20F * (sizes[0] + sizes[1] + sizes[2]) + 0x1p-120F;
        run->ceiling[i] = sl_grid_level(&grid, run->level[i] + above);
        run->highest[i] = sl_grid_level(&grid, run->level[i] + slack + above);
        run->lowest[i] = sl_grid_level(&grid, run->level[i] - slack - below);
    }
}

/* Each level of the grid uses up the top bits of x and y. */
WIDE_INLINE void find_cells(flock *run) {
    const sl_grid_cell *cells = run->world->ground.cells;
    uint32_t descending[FLOCK];
    size_t count = 0;
    for (uint32_t i = 0; i < run->count; i++) {
        run->cells[i] = cells[0];
        descending[i] = i;
    }
    for (count = cells[0].split_bits ? run->count : 0; count > 0;) {
        size_t deeper = 0;
        for (size_t j = 0; j < count; j++) {
            uint32_t i = descending[j];
            uint32_t bits = run->cells[i].split_bits;
            uint64_t x = (uint64_t)run->x[i] << bits;
            uint64_t y = (uint64_t)run->y[i] << bits;
            sl_grid_cell cell = cells[run->cells[i].first + (y >> 32 << bits) + (x >> 32)];
            run->x[i] = (uint32_t)x;
            run->y[i] = (uint32_t)y;
            run->cells[i] = cell;
            descending[deeper] = i;
            deeper += cell.split_bits != 0;
        }
        count = deeper;
    }
    for (size_t i = 0; i < run->count; i++) {
        const int16_t *rows = run->world->ground.words + (size_t)SL_GRID_ROWS * run->cells[i].first;
        for (size_t line = 0; line < 5; line++) {
            __builtin_prefetch(rows + 32 * line);
        }
    }
}

/* A candidate in each lane. */
typedef struct trials {
    wide corners[9];
    wide point[4]; /* Across, along and level. */
} trials;

/* sl_floor_height, step for step. It gives INFINITY where that would need more digits. */
WIDE_INLINE doubles heights_of(const trials *rows, sl_plan_axes axes, int half) {
    doubles x[3];
    doubles y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = doubles_load(&rows->corners[3 * i + axes.across], half) -
               doubles_load(&rows->point[0], half);
        y[i] = doubles_load(&rows->corners[3 * i + axes.along], half) -
               doubles_load(&rows->point[1], half);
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
        sum += weight * doubles_load(&rows->corners[3 * i + axes.up], half);
        total += weight;
    }
    return doubles_replace(doubles_replace(sum / total, outside, NAN), doubtful, INFINITY);
}

WIDE_INLINE uint32_t triangle_of(uint32_t candidate) {
    return candidate & ((1U << TRIANGLE_BITS) - 1);
}

/* Keeps the candidates that may hold their points, and returns their number. */
WIDE_INLINE size_t find_heights(flock *run, size_t count, float *heights) {
    const sl_triangle *triangles = run->world->triangles;
    /* The last group is padded with the first triangle. */
    memset(run->candidates + count, 0, WIDE_LANES * sizeof *run->candidates);
    size_t kept = 0;
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        const uint32_t *candidates = run->candidates + first;
        const float *corners[WIDE_LANES];
        const float *points[WIDE_LANES];
#pragma GCC unroll 16
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            corners[lane] = (const float *)&triangles[triangle_of(candidates[lane])];
            points[lane] = run->places[candidates[lane] >> TRIANGLE_BITS];
        }
        trials rows;
        wide_gather(rows.corners + 5, corners, 5);
        wide_gather(rows.corners + 4, corners, 4);
        wide_gather(rows.corners, corners, 0);
        wide_gather(rows.point, points, 0);
        doubles_store(heights + first, heights_of(&rows, run->world->ground.axes, 0));
        doubles_store(heights + first + DOUBLE_LANES,
                      heights_of(&rows, run->world->ground.axes, 1));
    }
    for (size_t first = 0; first < count; first += WIDE_LANES) {
        wide found = wide_load(heights + first) + 0.0F;
        uint32_t inside = wide_at_most(found, found) & wide_first_lanes(count - first);
        wide_keep(heights + kept, (wide_int)found, inside);
        kept +=
            wide_keep(run->candidates + kept, (wide_int)wide_load(run->candidates + first), inside);
    }
    return kept;
}

static void weigh_floor(flock *run, size_t i, sl_floor floor) {
    const sl_world *world = run->world;
    const float *point = &run->points[3 * i];
    if (floor.height == INFINITY) {
        floor.height =
            sl_floor_height(&world->triangles[floor.triangle], world->ground.axes, point);
    }
    sl_ground_range range = sl_ground_range_at(run->rules, point, world->ground.axes.up);
    if (!sl_ground_range_holds(&range, floor.height) ||
        (run->rules->selective && !sl_ground_allows(world, run->rules, (uint32_t)floor.triangle))) {
        return;
    }
    if (run->floors) {
        run->out_of_memory |= !SL_PUSH(*run->floors, floor);
    } else if (run->triangles[i] == SL_NONE ||
               sl_floor_is_better(run->rules->pick, &range, floor,
                                  (sl_floor){run->heights[i], run->triangles[i]})) {
        run->heights[i] = floor.height;
        run->triangles[i] = floor.triangle;
    }
}

static void try_candidates(flock *run, size_t count) {
    float heights[CANDIDATE_ROOM];
    count = find_heights(run, count, heights);
    bool plain = !run->floors && !run->rules->selective;
    double above = run->rules->above;
    double below = run->rules->below;
    for (size_t j = 0; j < count; j++) {
        size_t i = run->candidates[j] >> TRIANGLE_BITS;
        sl_floor floor = {heights[j], (int32_t)triangle_of(run->candidates[j])};
        /* A point's first floor needs no weighing if it is well within the limits. */
        if (plain & (run->triangles[i] == SL_NONE) & (floor.height < run->level[i] + above) &
            (floor.height >= run->level[i] - below)) {
            run->heights[i] = floor.height;
            run->triangles[i] = floor.triangle;
        } else {
            weigh_floor(run, i, floor);
        }
    }
}

/* Of a block's entries, those that may hold the spot, and those that surely do. */
typedef struct holders {
    uint32_t possible, certain;
} holders;

WIDE_INLINE holders find_holders(const int16_t *rows, size_t length, shorts spot) {
    shorts edges[3];
    for (size_t i = 0; i < 3; i++) {
        edges[i] = shorts_line(shorts_load(rows + (SL_ROW_SLOPES + i) * length), spot,
                               shorts_load(rows + (SL_ROW_OFFSETS + i) * length));
    }
    shorts inside = shorts_min(edges[0], shorts_min(edges[1], edges[2]));
    return (holders){shorts_below(shorts_splat(-SL_GRID_EDGE_ERROR - 1), inside),
                     shorts_below(shorts_splat(SL_GRID_EDGE_ERROR), inside)};
}

WIDE_INLINE size_t add_candidates(flock *run, size_t count, size_t point, const int16_t *triangles,
                                  uint32_t chosen) {
    for (int lane = 0; lane < SL_GRID_BLOCK; lane += WIDE_LANES) {
        wide_int marked =
            (wide_int)wide_load(triangles + 2 * lane) | (int32_t)((uint32_t)point << TRIANGLE_BITS);
        count += wide_keep(run->candidates + count, marked, chosen >> lane & WIDE_ALL);
    }
    return count;
}

WIDE_INLINE void sift(flock *run) {
    const int16_t *words = run->world->ground.words;
    uint32_t may_hide =
        run->rules->pick == SL_PICK_HIGHEST && !run->rules->selective && !run->floors ? UINT32_MAX
                                                                                      : 0;
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++) {
        size_t length = run->cells[i].count & -(uint32_t)run->valid[i];
        const int16_t *rows = words + (size_t)SL_GRID_ROWS * run->cells[i].first;
        const int shift = 32 - SL_GRID_SPOT_BITS;
        shorts spot = shorts_splat((int16_t)(run->y[i] >> shift << 8 | run->x[i] >> shift));
        int16_t lowest = run->lowest[i];
        size_t first = 0;
        do {
            const int16_t *bottoms = rows + SL_ROW_BOTTOM * length + first;
            shorts tops = shorts_load(rows + SL_ROW_TOP * length + first);
            holders found = find_holders(rows + first, length, spot);
            size_t left = length - first;
            uint32_t real = (1U << (left < SL_GRID_BLOCK ? left : SL_GRID_BLOCK)) - 1;
            /* A sure floor under the ceiling hides whatever lies wholly below it. */
            uint32_t hiding =
                found.certain & real & may_hide & shorts_below(tops, shorts_splat(run->ceiling[i]));
            int hidden_under =
                bottoms[__builtin_ctz(hiding | 1U << SL_GRID_BLOCK)] - (hiding == 0) * 0x10000;
            lowest = (int16_t)(hidden_under > lowest ? hidden_under : lowest);
            uint32_t too_low = shorts_below(tops, shorts_splat(lowest));
            uint32_t too_high = shorts_below(shorts_splat(run->highest[i]), shorts_load(bottoms));
            count = add_candidates(run, count, i, rows + SL_ROW_TRIANGLES * length + 2 * first,
                                   found.possible & real & ~(too_low | too_high));
            if (count > MAX_CANDIDATES - SL_GRID_BLOCK) {
                try_candidates(run, count);
                count = 0;
            }
            /* Tops only fall from here. */
            first += SL_GRID_BLOCK + (too_low >> (SL_GRID_BLOCK - 1)) * length;
        } while (first < length);
    }
    try_candidates(run, count);
}

static void fly(flock *run) {
    take_points(run);
    find_cells(run);
    sift(run);
}

bool WIDE_NAME(sl_floors)(const sl_world *world, const sl_ground_rules *rules, const float point[3],
                          sl_floors *floors) {
    flock run;
    int32_t none = SL_NONE;
    run.world = world;
    run.rules = rules;
    run.points = point;
    run.count = 1;
    run.triangles = &none;
    run.floors = floors;
    run.out_of_memory = false;
    fly(&run);
    return !run.out_of_memory;
}

void WIDE_NAME(sl_ground)(const sl_world *world, const sl_ground_rules *rules, const float *points,
                          size_t count, const sl_ground_columns *columns) {
    flock run;
    run.world = world;
    run.rules = rules;
    run.floors = NULL;
    for (size_t first = 0; first < count; first += FLOCK) {
        size_t size = count - first < FLOCK ? count - first : FLOCK;
        float *heights = columns->heights + first;
        int32_t *triangles = columns->triangles + first;
        for (size_t i = 0; i < size; i++) {
            heights[i] = NAN;
            triangles[i] = SL_NONE;
        }
        run.points = points + 3 * first;
        run.count = size;
        run.heights = heights;
        run.triangles = triangles;
        fly(&run);
        uint8_t *restrict statuses = columns->statuses + first;
        for (size_t i = 0; i < size; i++) {
            uint8_t found = triangles[i] == SL_NONE ? SL_GROUND_NONE : SL_GROUND_FOUND;
            statuses[i] = run.valid[i] ? found : SL_GROUND_INVALID;
        }
    }
}
