/* Billboard sets, as a world holds them and as an instance has changed them. */
#ifndef SL_GAMES_BILLBOARDS_SETS_H
#define SL_GAMES_BILLBOARDS_SETS_H

#include "world/context.h"

/* The members of one set, by index. A gap has NaN for a pivot. */
typedef struct sl_billboard_array {
    size_t count;
    size_t capacity;
    float (*pivots)[3];
    float (*sizes)[2];
    float (*atlas_rectangles)[4];
    uint8_t (*colors)[4];
} sl_billboard_array;

enum {
    SL_BILLBOARD_BYTES = 40
};

typedef struct sl_billboard_set_name {
    const char *name;
    int32_t set;
} sl_billboard_set_name;

typedef struct sl_billboard_sets {
    sl_billboard_array *members;
    sl_billboard_set_name *names; /* Sorted. */
} sl_billboard_sets;

/* An instance's copies of the sets that it has changed. Each is one allocation, at its `pivots`. */
typedef struct sl_changed_sets {
    sl_hash_table by_set;
    SL_ARRAY(sl_billboard_array) copies;
    size_t capacity; /* Of all the copies. */
} sl_changed_sets;

/* These two accept NULL. */
size_t sl_changed_sets_bytes(const sl_changed_sets *sets);
void sl_changed_sets_free(sl_changed_sets *sets);

/* Lays the columns out in a block of SL_BILLBOARD_BYTES for each member. */
sl_billboard_array sl_billboard_array_in(void *block, size_t capacity);

/* What is wrong with one billboard, in the columns that are given, or NULL. */
const char *sl_billboard_fault(const sl_billboards *billboards, size_t index);

/* Copies the columns that are given. */
void sl_billboard_array_set(sl_billboard_array *members, size_t index, const sl_billboards *from,
                            size_t item);

/* Gives a member every default, and makes it a gap. */
void sl_billboard_array_clear(sl_billboard_array *members, size_t index);

static inline bool sl_billboard_array_has(const sl_billboard_array *members, size_t index) {
    return index < members->count && !isnan(members->pivots[index][0]);
}

static inline sl_billboards sl_billboard_array_columns(const sl_billboard_array *members) {
    return (sl_billboards){members->count, (const float *)members->pivots,
                           (const float *)members->sizes, (const float *)members->atlas_rectangles,
                           (const uint8_t *)members->colors};
}

/* For qsort and bsearch on sl_billboard_set_name. */
int sl_compare_set_names(const void *a, const void *b);

sl_status sl_billboard_set_find(const sl_world_data *world, const char *name, int32_t *set,
                                sl_error *error);

/* The instance's copy if it has one, or else the world's. */
const sl_billboard_array *sl_billboard_set_members(const sl_context *context, int32_t set);

#endif
