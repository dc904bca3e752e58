/* A set of small numbers that is cheap to empty, and lists its members. */
#ifndef SL_MARKS_H
#define SL_MARKS_H

#include "array.h"

#include <stdint.h>

typedef struct sl_marks {
    SL_ARRAY(uint64_t) words; /* Its count is of those that have been zeroed. */
    SL_ARRAY(int32_t) members;
} sl_marks;

/* Empties the set, and makes room for numbers below the limit. False when memory ran out. */
bool sl_marks_reset(sl_marks *marks, size_t limit);

void sl_marks_sort(sl_marks *marks);

void sl_marks_free(sl_marks *marks);

static inline bool sl_marks_has(const sl_marks *marks, uint32_t number) {
    return marks->words.items[number / 64] >> number % 64 & 1;
}

/* Returns whether it is new. */
static inline bool sl_marks_add(sl_marks *marks, uint32_t number) {
    if (sl_marks_has(marks, number)) {
        return false;
    }
    marks->words.items[number / 64] |= (uint64_t)1 << number % 64;
    marks->members.items[marks->members.count++] = (int32_t)number;
    return true;
}

#endif
