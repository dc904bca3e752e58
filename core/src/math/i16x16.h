/* Sixteen 16-bit numbers, in two rows of eight. Sums wrap around. */
#ifndef SL_MATH_I16X16_H
#define SL_MATH_I16X16_H

#include "math/wide.h"

#include <stdbool.h>

/* Supports + - & | ^ and ~, and a shift right that copies the sign. */
typedef int16_t i16x16 __attribute__((vector_size(32)));
typedef uint16_t u16x16 __attribute__((vector_size(32)));

WIDE_INLINE i16x16 i16x16_load(const int16_t *values) {
    i16x16 loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

WIDE_INLINE void i16x16_store(int16_t *values, i16x16 value) {
    memcpy(values, &value, sizeof value);
}

WIDE_INLINE i16x16 i16x16_splat(int16_t value) {
    return value + (i16x16){0};
}

WIDE_INLINE i16x16 i16x16_sub(i16x16 a, i16x16 b) {
    return (i16x16)((u16x16)a - (u16x16)b);
}

/* One vector's share of sixteen lanes: eight copies of values[2 * pair], then eight of the next. */
WIDE_INLINE wide wide_spread_pair(float4 values, int pair, int group) {
    wide_int sources = (wide_lane_numbers() + group * WIDE_LANES) / 8 + 2 * pair;
#ifdef SL_WIDE_AVX512
    return _mm512_permutexvar_ps((__m512i)sources, _mm512_castps128_ps512(values));
#elif defined(SL_WIDE_AVX2)
    return _mm256_permutevar8x32_ps(_mm256_castps128_ps256(values), (__m256i)sources);
#else
    return wide_splat(values[sources[0]]);
#endif
}

/* Each path defines:
 *   i16x16_min, i16x16_max
 *   i16x16_any_below(a, b)      whether a < b in any lane
 *   i16x16_narrow(words)        of 16 numbers that fit
 *   i16x16_row_of(a, b, row)    that row of a, and then that row of b */

#if defined(SL_WIDE_AVX512) || defined(SL_WIDE_AVX2)

WIDE_INLINE i16x16 i16x16_min(i16x16 a, i16x16 b) {
    return (i16x16)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

WIDE_INLINE i16x16 i16x16_max(i16x16 a, i16x16 b) {
    return (i16x16)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

WIDE_INLINE bool i16x16_any_below(i16x16 a, i16x16 b) {
    return _mm256_movemask_epi8(_mm256_cmpgt_epi16((__m256i)b, (__m256i)a)) != 0;
}

WIDE_INLINE i16x16 i16x16_narrow(const wide_int words[16 / WIDE_LANES]) {
#ifdef SL_WIDE_AVX512
    return (i16x16)_mm512_cvtepi32_epi16((__m512i)words[0]);
#else
    return (i16x16)_mm256_permute4x64_epi64(
        _mm256_packs_epi32((__m256i)words[0], (__m256i)words[1]), 0xD8);
#endif
}

WIDE_INLINE i16x16 i16x16_row_of(i16x16 a, i16x16 b, int row) {
    return (i16x16)(row == 0 ? _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x20)
                             : _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x31));
}

#else

typedef int16_t i16x8 __attribute__((vector_size(16)));

typedef union i16x16_rows {
    i16x16 whole;
    i16x8 rows[2];
} i16x16_rows;

/* All bits are set where a < b. Compilers split other operations into rows, but not this. */
WIDE_INLINE i16x16_rows i16x16_below(i16x16 a, i16x16 b) {
    i16x16_rows left = {a};
    i16x16_rows right = {b};
    return (i16x16_rows){.rows = {left.rows[0] < right.rows[0], left.rows[1] < right.rows[1]}};
}

WIDE_INLINE i16x16 i16x16_min(i16x16 a, i16x16 b) {
    return a ^ ((a ^ b) & i16x16_below(b, a).whole);
}

WIDE_INLINE i16x16 i16x16_max(i16x16 a, i16x16 b) {
    return a ^ ((a ^ b) & i16x16_below(a, b).whole);
}

WIDE_INLINE bool i16x16_any_below(i16x16 a, i16x16 b) {
    i16x16_rows below = i16x16_below(a, b);
    return wide_bits((wide_int)(below.rows[0] | below.rows[1]) != 0) != 0;
}

WIDE_INLINE i16x16 i16x16_narrow(const wide_int words[16 / WIDE_LANES]) {
    int32_t all __attribute__((vector_size(64)));
    memcpy(&all, words, sizeof all);
    return __builtin_convertvector(all, i16x16);
}

WIDE_INLINE i16x16 i16x16_row_of(i16x16 a, i16x16 b, int row) {
    return (i16x16_rows){.rows = {(i16x16_rows){a}.rows[row], (i16x16_rows){b}.rows[row]}}.whole;
}

#endif

#endif
