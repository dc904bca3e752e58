#include "all_pairs.h"

#include <sightline/world.h>

#include <math.h>
#include <string.h>

typedef struct pairs {
    size_t first;
    size_t count;
    sl_arena *arena;
} pairs;

typedef enum pair_end {
    ORIGIN,
    TARGET,
} pair_end;

/* From a column with an entry for each point, makes one with an entry for one end of each pair. */
static inline void *gather(pairs range, pair_end end, const void *values, size_t entry_bytes) {
    char *entries = values ? sl_arena_allocate(range.arena, range.count, entry_bytes) : NULL;
    size_t row = (size_t)((1 + sqrt(1 + 8 * (double)range.first)) / 2);
    size_t column = range.first - row * (row - 1) / 2;
    for (size_t i = 0; entries && i < range.count; i++) {
        memcpy(entries + i * entry_bytes,
               (const char *)values + (end == ORIGIN ? row : column) * entry_bytes, entry_bytes);
        if (++column == row) {
            row++;
            column = 0;
        }
    }
    return entries;
}

static sl_objects gather_objects(pairs range, pair_end end, sl_objects whole) {
    return (sl_objects){
        .objects = gather(range, end, whole.objects, sizeof *whole.objects),
        .object_count = whole.objects ? range.count : 0,
        .movers = gather(range, end, whole.movers, sizeof *whole.movers),
        .mover_count = whole.movers ? range.count : 0,
    };
}

bool sl_all_pairs_slice(const sl_sight_query *whole, size_t first, size_t count, sl_arena *arena,
                        sl_sight_query *slice) {
    pairs range = {first, count, arena};
    *slice = *whole;
    slice->form = SL_SIGHT_PAIRS;
    slice->count = count;
    slice->origins = gather(range, ORIGIN, whole->origins, sizeof(float[3]));
    slice->targets = gather(range, TARGET, whole->origins, sizeof(float[3]));
    slice->at_origins = gather_objects(range, ORIGIN, whole->at_origins);
    slice->at_targets = gather_objects(range, TARGET, whole->at_origins);
    return !arena->over_limit && !arena->out_of_memory;
}

static bool is_valid_point(const float *point) {
    return fabsf(point[0]) <= SL_MAX_COORDINATE && fabsf(point[1]) <= SL_MAX_COORDINATE &&
           fabsf(point[2]) <= SL_MAX_COORDINATE;
}

bool sl_all_pairs_finish(const sl_sight_query *whole, sl_arena *arena, sl_sight_result *result) {
    size_t count = whole->count;
    size_t row_bytes = (count + 7) / 8;
    uint8_t *statuses = sl_arena_allocate(arena, count, 1);
    uint8_t *matrix = sl_arena_allocate(arena, count, row_bytes);
    if (!statuses || !matrix) {
        return false;
    }
    memset(matrix, 0, count * row_bytes);
    const uint8_t *line = result->statuses;
    for (size_t i = 0; i < count; i++) {
        statuses[i] = is_valid_point(&whole->origins[3 * i]) ? SL_SIGHT_CLEAR : SL_SIGHT_INVALID;
        for (size_t j = 0; j <= i; j++) {
            unsigned sees = (j < i ? *line++ : statuses[i]) == SL_SIGHT_CLEAR;
            matrix[i * row_bytes + j / 8] |= (uint8_t)(sees << j % 8);
            matrix[j * row_bytes + i / 8] |= (uint8_t)(sees << i % 8);
        }
    }
    *result = (sl_sight_result){count, statuses, .matrix = matrix, .row_bytes = row_bytes};
    return true;
}

static bool has_none_or(sl_objects lists, size_t count) {
    return (lists.object_count == 0 || lists.object_count == count) &&
           (lists.mover_count == 0 || lists.mover_count == count);
}

bool sl_all_pairs_is_valid(const sl_sight_query *query) {
    return query->count <= SL_MAX_ALL_PAIRS_POINTS && !query->hits &&
           has_none_or(query->at_origins, query->count) && has_none_or(query->at_targets, 0);
}
