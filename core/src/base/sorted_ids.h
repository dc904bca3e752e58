/* Sets of 64-bit ids, as sorted arrays. */
#ifndef SL_BASE_SORTED_IDS_H
#define SL_BASE_SORTED_IDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In place, since qsort may allocate. */
void sl_sort_ids(uint64_t *ids, size_t count);

/* The ids must be sorted. */
static inline bool sl_ids_hold(const uint64_t *ids, size_t count, uint64_t id) {
    for (; count > 1; count -= count / 2) {
        ids += ids[count / 2] <= id ? count / 2 : 0;
    }
    return count == 1 && *ids == id;
}

#endif
