#include "base/sparse_set.h"

#include <stdlib.h>

bool sl_sparse_set_reset(sl_sparse_set *set, size_t limit) {
    for (size_t i = 0; i < set->members.count; i++) {
        set->words.items[set->members.items[i] / 64] = 0;
    }
    set->members.count = 0;
    size_t word_count = limit / 64 + 1;
    if (!SL_RESERVE(set->words, word_count) || !SL_RESERVE(set->members, limit + 1)) {
        return false;
    }
    while (set->words.count < word_count) {
        set->words.items[set->words.count++] = 0;
    }
    return true;
}

/* Reads the members back from the bits, between the lowest and the highest. */
void sl_sparse_set_sort(sl_sparse_set *set) {
    int32_t *members = set->members.items;
    int32_t lowest = INT32_MAX;
    for (size_t i = 0; i < set->members.count; i++) {
        lowest = members[i] < lowest ? members[i] : lowest;
    }
    size_t written = 0;
    for (int32_t word = lowest / 64; written < set->members.count; word++) {
        for (uint64_t bits = set->words.items[word]; bits != 0; bits &= bits - 1) {
            members[written++] = 64 * word + __builtin_ctzll(bits);
        }
    }
}

void sl_sparse_set_free(sl_sparse_set *set) {
    free(set->words.items);
    free(set->members.items);
}
