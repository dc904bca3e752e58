/* Billboard sets, as a world holds them and as an instance has changed them. */
#ifndef SL_GAMES_BILLBOARDS_SETS_H
#define SL_GAMES_BILLBOARDS_SETS_H

#include "array.h"
#include "base/hash_table.h"

#include <sightline/billboards.h>

#include <math.h>
#include <stdlib.h>

/* The members of one set, by index. A gap has NaN for a pivot. */
typedef struct sl_members {
    size_t count;
    size_t capacity;
    float (*pivots)[3];
    float (*sizes)[2];
    float (*atlas_rectangles)[4];
    uint8_t (*colors)[4];
} sl_members;

enum {
    SL_MEMBER_BYTES = 40
};

typedef struct sl_set_name {
    const char *name;
    int32_t set;
} sl_set_name;

typedef struct sl_billboard_sets {
    sl_members *members;
    sl_set_name *names; /* Sorted. */
} sl_billboard_sets;

/* An instance's copies of the sets that it has changed. Each is one block, headed by its pivots. */
typedef struct sl_changed_sets {
    sl_hash_table by_set;
    SL_ARRAY(sl_members) copies;
    size_t capacity; /* Of all the copies. */
} sl_changed_sets;

static inline size_t sl_changed_sets_bytes(const sl_changed_sets *sets) {
    return sets->by_set.capacity * sizeof(sl_hash_table_entry) +
           sets->copies.capacity * sizeof(sl_members) + sets->capacity * SL_MEMBER_BYTES;
}

static inline void sl_changed_sets_free(sl_changed_sets *sets) {
    for (size_t i = 0; i < sets->copies.count; i++) {
        free(sets->copies.items[i].pivots);
    }
    free(sets->copies.items);
    free(sets->by_set.entries);
}

/* Lays the columns out in a block of SL_MEMBER_BYTES for each member. */
sl_members sl_members_in(void *block, size_t capacity);

/* What is wrong with one billboard, in the columns that are given, or NULL. */
const char *sl_billboard_fault(const sl_billboards *billboards, size_t index);

/* Copies the columns that are given. */
void sl_members_set(sl_members *members, size_t index, const sl_billboards *from, size_t item);

/* Gives a member every default, and makes it a gap. */
void sl_members_clear(sl_members *members, size_t index);

static inline bool sl_members_has(const sl_members *members, size_t index) {
    return index < members->count && !isnan(members->pivots[index][0]);
}

static inline sl_billboards sl_members_columns(const sl_members *members) {
    return (sl_billboards){members->count, (const float *)members->pivots,
                           (const float *)members->sizes, (const float *)members->atlas_rectangles,
                           (const uint8_t *)members->colors};
}

struct sl_world;

sl_status sl_billboard_set_find(const struct sl_world *world, const char *name, int32_t *set,
                                sl_error *error);

/* The instance's copy, if it has one. */
const sl_members *sl_billboard_set_members(const struct sl_world *world, int32_t set);

#endif
