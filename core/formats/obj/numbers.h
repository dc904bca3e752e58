/* Short cuts for the plain numbers that fill an OBJ file. Whatever else a word is, strtof and
 * strtoll decide, so the results are theirs. */
#ifndef SL_OBJ_NUMBERS_H
#define SL_OBJ_NUMBERS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    SL_EXACT_DIGITS = 15 /* A double holds any whole number with so many. */
};

/* Appends digits to a number, which wraps if they are too many. */
static inline const char *sl_obj_digits(const char *text, uint64_t *number) {
    for (; *text >= '0' && *text <= '9'; text++) {
        *number = 10 * *number + (uint64_t)(*text - '0');
    }
    return text;
}

static inline long long sl_obj_integer(const char *word, char **end) {
    const char *start = word + (*word == '-');
    uint64_t number = 0;
    *end = (char *)sl_obj_digits(start, &number);
    if (*end == start || *end - start > SL_EXACT_DIGITS) {
        return strtoll(word, end, 10);
    }
    return start == word ? (long long)number : -(long long)number;
}

/* Clinger's fast path: one division of exact doubles is correctly rounded. Rounding again to a
 * float is right too, unless the double lies halfway between two floats. */
static inline float sl_obj_float(const char *word, char **end) {
    static const double tens[SL_EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *start = word + (*word == '-');
    uint64_t number = 0;
    const char *point = sl_obj_digits(start, &number);
    const char *fraction = point + (*point == '.');
    *end = (char *)sl_obj_digits(fraction, &number);
    size_t decimals = (size_t)(*end - fraction);
    size_t digits = (size_t)(point - start) + decimals;
    if (**end || digits == 0 || digits > SL_EXACT_DIGITS) {
        return strtof(word, end);
    }
    double value = (double)number / tens[decimals];
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if ((bits & 0x1FFFFFFF) == 0x10000000) {
        return strtof(word, end);
    }
    return (float)(start == word ? value : -value);
}

#endif
