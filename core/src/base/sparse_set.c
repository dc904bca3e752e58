#include "base/sparse_set.h"

#include <stdlib.h>

bool sl_sparse_set_reset(sl_sparse_set *marks, size_t limit) {
    for (size_t i = 0; i < marks->members.count; i++) {
        marks->words.items[marks->members.items[i] / 64] = 0;
    }
    marks->members.count = 0;
    size_t word_count = limit / 64 + 1;
    if (!SL_RESERVE(marks->words, word_count) || !SL_RESERVE(marks->members, limit + 1)) {
        return false;
    }
    while (marks->words.count < word_count) {
        marks->words.items[marks->words.count++] = 0;
    }
    return true;
}

/* Reads the members back from the bits, between the lowest and the highest. */
void sl_sparse_set_sort(sl_sparse_set *marks) {
    int32_t *members = marks->members.items;
    int32_t lowest = INT32_MAX;
    for (size_t i = 0; i < marks->members.count; i++) {
        lowest = members[i] < lowest ? members[i] : lowest;
    }
    size_t written = 0;
    for (int32_t word = lowest / 64; written < marks->members.count; word++) {
        for (uint64_t bits = marks->words.items[word]; bits != 0; bits &= bits - 1) {
            members[written++] = 64 * word + __builtin_ctzll(bits);
        }
    }
}

void sl_sparse_set_free(sl_sparse_set *marks) {
    free(marks->words.items);
    free(marks->members.items);
}
