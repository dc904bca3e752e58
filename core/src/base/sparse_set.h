/* A set of small numbers that is cheap to empty, and lists its members. */
#ifndef SL_BASE_SPARSE_SET_H
#define SL_BASE_SPARSE_SET_H

#include "array.h"

#include <stdint.h>

typedef struct sl_sparse_set {
    SL_ARRAY(uint64_t) words; /* Its count is of those that have been zeroed. */
    SL_ARRAY(int32_t) members;
} sl_sparse_set;

/* Empties the set, and makes room for numbers below the limit. False when memory ran out. */
bool sl_sparse_set_reset(sl_sparse_set *set, size_t limit);

void sl_sparse_set_sort(sl_sparse_set *set);

void sl_sparse_set_free(sl_sparse_set *set);

static inline bool sl_sparse_set_has(const sl_sparse_set *set, uint32_t number) {
    return set->words.items[number / 64] >> number % 64 & 1;
}

/* Returns whether it is new. */
static inline bool sl_sparse_set_add(sl_sparse_set *set, uint32_t number) {
    if (sl_sparse_set_has(set, number)) {
        return false;
    }
    set->words.items[number / 64] |= (uint64_t)1 << number % 64;
    set->members.items[set->members.count++] = (int32_t)number;
    return true;
}

#endif
