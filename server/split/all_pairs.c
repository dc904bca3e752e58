/* Cutting all pairs of sight. The items are the pairs (1, 0), (2, 0), (2, 1), (3, 0) and so on,
 * asked as plain pairs. Sight is symmetric, so their statuses give the whole matrix. */
#include "codec/columns.h"
#include "split/cuts.h"

#include <sightline/world.h>

#include <math.h>
#include <string.h>

typedef enum pair_end {
    ORIGIN,
    TARGET,
} pair_end;

/* From a column with an entry for each point, makes one with an entry for one end of each pair. */
static inline void *gather(sl_cut *cut, pair_end end, const void *values, size_t entry_bytes) {
    char *entries = values ? sl_arena_allocate(cut->arena, cut->count, entry_bytes) : NULL;
    cut->failed |= values && !entries;
    size_t row = (size_t)((1 + sqrt(1 + 8 * (double)cut->first)) / 2);
    size_t column = cut->first - row * (row - 1) / 2;
    for (size_t i = 0; entries && i < cut->count; i++) {
        memcpy(entries + i * entry_bytes,
               (const char *)values + (end == ORIGIN ? row : column) * entry_bytes, entry_bytes);
        if (++column == row) {
            row++;
            column = 0;
        }
    }
    return entries;
}

static Sightline__V1__Selection *gather_selection(sl_cut *cut, pair_end end,
                                                  const Sightline__V1__Selection *whole) {
    Sightline__V1__Selection *part = sl_cut_copy(cut, whole);
    if (part) {
        void *objects = gather(cut, end, whole->objects, sizeof *whole->objects);
        void *movers = gather(cut, end, whole->movers, sizeof *whole->movers);
        SL_SET_COLUMN(*part, objects, objects, cut->count);
        SL_SET_COLUMN(*part, movers, movers, cut->count);
    }
    return part;
}

static void *cut_pairs(const void *query, sl_cut *cut) {
    const Sightline__V1__SightQuery *whole = query;
    Sightline__V1__SightQuery *part = sl_cut_copy(cut, whole);
    if (part) {
        part->form = SIGHTLINE__V1__SIGHT_FORM__SIGHT_FORM_PAIRS;
        part->origins = gather(cut, ORIGIN, whole->origins, sizeof(float[3]));
        part->targets = gather(cut, TARGET, whole->origins, sizeof(float[3]));
        part->n_origins = part->n_targets = 3 * cut->count;
        part->at_origins = gather_selection(cut, ORIGIN, whole->at_origins);
        part->at_targets = gather_selection(cut, TARGET, whole->at_origins);
    }
    return part;
}

static bool is_valid(const float *point) {
    return fabsf(point[0]) <= SL_MAX_COORDINATE && fabsf(point[1]) <= SL_MAX_COORDINATE &&
           fabsf(point[2]) <= SL_MAX_COORDINATE;
}

static bool make_matrix(const void *query, void *joined, sl_arena *arena) {
    const Sightline__V1__SightQuery *whole = query;
    Sightline__V1__SightResult *result = joined;
    size_t count = whole->n_origins / 3;
    size_t row_bytes = (count + 7) / 8;
    uint8_t *statuses = sl_arena_allocate(arena, count, 1);
    uint8_t *matrix = sl_arena_allocate(arena, count, row_bytes);
    if (!statuses || !matrix) {
        return false;
    }
    memset(matrix, 0, count * row_bytes);
    const uint8_t *line = result->statuses.data;
    for (size_t i = 0; i < count; i++) {
        statuses[i] = is_valid(&whole->origins[3 * i]) ? SL_SIGHT_CLEAR : SL_SIGHT_INVALID;
        for (size_t j = 0; j <= i; j++) {
            unsigned sees = (j < i ? *line++ : statuses[i]) == SL_SIGHT_CLEAR;
            matrix[i * row_bytes + j / 8] |= (uint8_t)(sees << j % 8);
            matrix[j * row_bytes + i / 8] |= (uint8_t)(sees << i % 8);
        }
    }
    result->statuses = sl_byte_column(statuses, count);
    result->matrix = sl_byte_column(matrix, count * row_bytes);
    return true;
}

static bool has_none_or(const Sightline__V1__Selection *selection, size_t count) {
    return !selection || ((selection->n_objects == 0 || selection->n_objects == count) &&
                          (selection->n_movers == 0 || selection->n_movers == count));
}

const sl_cutter *sl_all_pairs_cutter(const Sightline__V1__SightQuery *query, size_t *total) {
    static const sl_cutter cutter = {100, cut_pairs, make_matrix};
    size_t count = query->n_origins / 3;
    *total = count * (count - 1) / 2;
    bool is_sound = query->n_origins % 3 == 0 && count <= SL_MAX_ALL_PAIRS_POINTS &&
                    query->n_targets == 0 && !query->hits &&
                    has_none_or(query->at_origins, count) && has_none_or(query->at_targets, 0);
    return is_sound ? &cutter : NULL;
}
