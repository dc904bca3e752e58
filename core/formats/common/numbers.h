/* Short cuts for the plain numbers that fill text files. Whatever else the text is, the C library
 * decides, so the results are those of strtoll, strtod and strtof. */
#ifndef SL_NUMBERS_H
#define SL_NUMBERS_H

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    SL_EXACT_DIGITS = 15 /* A double holds any whole number with so many. */
};

/* Appends digits to a number, which wraps if they are too many. */
static inline const char *sl_parse_digits(const char *text, uint64_t *number) {
    for (; *text >= '0' && *text <= '9'; text++) {
        *number = 10 * *number + (uint64_t)(*text - '0');
    }
    return text;
}

static inline long long sl_parse_integer(const char *text, char **end) {
    const char *start = text + (*text == '-');
    uint64_t number = 0;
    *end = (char *)sl_parse_digits(start, &number);
    if (*end == start || *end - start > SL_EXACT_DIGITS) {
        return strtoll(text, end, 10);
    }
    return start == text ? (long long)number : -(long long)number;
}

/* Clinger's fast path: one product or quotient of exact doubles is correctly rounded. */
static inline bool sl_parse_plain_decimal(const char *text, char **end, double *value) {
    static const double tens[SL_EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *start = text + (*text == '-');
    uint64_t number = 0;
    const char *point = sl_parse_digits(start, &number);
    const char *fraction = point + (*point == '.');
    *end = (char *)sl_parse_digits(fraction, &number);
    long long exponent = fraction - *end;
    size_t digits = (size_t)(point - start) + (size_t)(*end - fraction);
    if ((**end | ' ') == 'e') {
        const char *sign = *end + 1;
        const char *first = sign + (*sign == '-' || *sign == '+');
        uint64_t stated = 0;
        *end = (char *)sl_parse_digits(first, &stated);
        if (*end == first || *end - first > 3) {
            return false;
        }
        exponent += *sign == '-' ? -(long long)stated : (long long)stated;
    }
    if (**end >= 'A' || digits == 0 || digits > SL_EXACT_DIGITS ||
        llabs(exponent) > SL_EXACT_DIGITS) {
        return false;
    }
    *value = (start == text ? 1 : -1) *
             (exponent > 0 ? (double)number * tens[exponent] : (double)number / tens[-exponent]);
    return true;
}

static inline double sl_parse_double(const char *text, char **end) {
    double value = 0;
    return sl_parse_plain_decimal(text, end, &value) ? value : strtod(text, end);
}

/* Rounding a double again is right too, unless it lies halfway between two floats. */
static inline float sl_parse_float(const char *text, char **end) {
    double value = 0;
    bool plain = sl_parse_plain_decimal(text, end, &value);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return plain && (bits & 0x1FFFFFFF) != 0x10000000 ? (float)value : strtof(text, end);
}

/* Takes a number that ends at a space or at the end of the text. False if there is none. */
static inline bool sl_take_number(const char **text, double *number) {
    char *end;
    *number = sl_parse_double(*text, &end);
    if (end == *text || (*end && !isspace((unsigned char)*end))) {
        return false;
    }
    *text = end;
    return true;
}

static inline const char *sl_skip_spaces(const char *text) {
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

/* How much of the text a message should quote as its next word. */
static inline int sl_word_length(const char *text) {
    size_t length = strcspn(text, " \t\r\n");
    return length < 40 ? (int)length : 40;
}

/* Whether the number can index so many items. */
static inline bool sl_is_index(double number, size_t count) {
    return number >= 0 && number < (double)count && number == (double)(size_t)number;
}

#endif
