/* The vector layer's 16-bit part: sixteen lanes on every path. Its sums are exact. */
#ifndef SL_MATH_WIDE_SHORT_H
#define SL_MATH_WIDE_SHORT_H

#include "math/wide.h"

/* Two rows of eight. Supports & | ^ and ~, and a shift right that copies the sign. */
typedef int16_t shorts __attribute__((vector_size(32)));

WIDE_INLINE shorts shorts_load(const int16_t *words) {
    shorts loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

WIDE_INLINE void shorts_store(int16_t *words, shorts value) {
    memcpy(words, &value, sizeof value);
}

WIDE_INLINE shorts shorts_splat(int16_t value) {
    return value + (shorts){0};
}

/* Modulo 2^16. */
WIDE_INLINE shorts shorts_sub(shorts a, shorts b) {
    typedef uint16_t words __attribute__((vector_size(32)));
    return (shorts)((words)a - (words)b);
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
 *   shorts_min, shorts_max
 *   shorts_narrow(words)         of 16 numbers that fit
 *   shorts_rows(a, b, row)       that row of a, and then that row of b
 *   shorts_line(slopes, xy, c)   a * x + b * y + c modulo 2^16, where a slope's bytes are a and
 *                                  b, and those of xy are x and y, from 0 to 127
 *   shorts_below, shorts_at_most   flags for the lanes where a < b, or a <= b, to combine with &
 *   short_bits(flags)              a bit for each lane
 *   shorts_least(words)            the least of 8 in the low 16 bits, and its first place above
 *   wide_keep_shorts               as wide_keep, for words that fit in 16 bits */

#if defined(SL_WIDE_AVX512) || defined(SL_WIDE_AVX2)

WIDE_INLINE shorts shorts_splat_pair(uint32_t pair) {
    return (shorts)_mm256_set1_epi32((int32_t)pair);
}

WIDE_INLINE shorts shorts_min(shorts a, shorts b) {
    return (shorts)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

WIDE_INLINE shorts shorts_max(shorts a, shorts b) {
    return (shorts)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

WIDE_INLINE shorts shorts_narrow(const wide_int words[16 / WIDE_LANES]) {
#ifdef SL_WIDE_AVX512
    return (shorts)_mm512_cvtepi32_epi16((__m512i)words[0]);
#else
    return (shorts)_mm256_permute4x64_epi64(
        _mm256_packs_epi32((__m256i)words[0], (__m256i)words[1]), 0xD8);
#endif
}

WIDE_INLINE shorts shorts_rows(shorts a, shorts b, int row) {
    return (shorts)(row == 0 ? _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x20)
                             : _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x31));
}

WIDE_INLINE shorts shorts_line(shorts slopes, shorts xy, shorts offsets) {
    return (shorts)_mm256_add_epi16(_mm256_maddubs_epi16((__m256i)xy, (__m256i)slopes),
                                    (__m256i)offsets);
}

WIDE_INLINE uint32_t shorts_least(const uint16_t words[8]) {
    return (uint32_t)_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_loadu_si128((const void *)words)));
}

WIDE_INLINE void wide_keep_shorts(uint16_t *kept, wide_int words, uint32_t bits) {
    __m256i halves[WIDE_LANES / 8];
    wide_keep(halves, words, bits);
#ifdef SL_WIDE_AVX512
    _mm256_storeu_si256((void *)kept, _mm512_cvtepi32_epi16((__m512i)wide_load(halves)));
#else
    _mm_storeu_si128((void *)kept, _mm_packus_epi32(_mm256_castsi256_si128(halves[0]),
                                                    _mm256_extracti128_si256(halves[0], 1)));
#endif
}

#ifdef SL_WIDE_AVX512
typedef __mmask16 short_flags;

WIDE_INLINE short_flags shorts_below(shorts a, shorts b) {
    return _mm256_cmplt_epi16_mask((__m256i)a, (__m256i)b);
}

WIDE_INLINE short_flags shorts_at_most(shorts a, shorts b) {
    return _mm256_cmple_epi16_mask((__m256i)a, (__m256i)b);
}

WIDE_INLINE uint16_t short_bits(short_flags flags) {
    return flags;
}
#else
typedef __m256i short_flags;

WIDE_INLINE short_flags shorts_below(shorts a, shorts b) {
    return _mm256_cmpgt_epi16((__m256i)b, (__m256i)a);
}

WIDE_INLINE short_flags shorts_at_most(shorts a, shorts b) {
    return ~_mm256_cmpgt_epi16((__m256i)a, (__m256i)b);
}

WIDE_INLINE uint16_t short_bits(short_flags flags) {
    return (uint16_t)_mm_movemask_epi8(
        _mm_packs_epi16(_mm256_castsi256_si128(flags), _mm256_extracti128_si256(flags, 1)));
}
#endif

#else

typedef int16_t short8 __attribute__((vector_size(16)));
typedef uint16_t word8 __attribute__((vector_size(16)));

/* Compilers split other operations into rows, but not comparisons. */
typedef union short_rows {
    shorts whole;
    short8 rows[2];
} short_rows;

WIDE_INLINE short8 short_row(shorts value, int row) {
    return (short_rows){value}.rows[row];
}

WIDE_INLINE shorts shorts_of_rows(short8 first, short8 second) {
    return (short_rows){.rows = {first, second}}.whole;
}

WIDE_INLINE short8 row_min(short8 a, short8 b) {
    return a ^ ((a ^ b) & (b < a));
}

WIDE_INLINE shorts shorts_splat_pair(uint32_t pair) {
    return shorts_splat((int16_t)pair);
}

WIDE_INLINE shorts shorts_min(shorts a, shorts b) {
    return shorts_of_rows(row_min(short_row(a, 0), short_row(b, 0)),
                          row_min(short_row(a, 1), short_row(b, 1)));
}

WIDE_INLINE shorts shorts_max(shorts a, shorts b) {
    return a ^ b ^ shorts_min(a, b);
}

WIDE_INLINE shorts shorts_narrow(const wide_int words[16 / WIDE_LANES]) {
    int32_t all __attribute__((vector_size(64)));
    memcpy(&all, words, sizeof all);
    return __builtin_convertvector(all, shorts);
}

WIDE_INLINE shorts shorts_rows(shorts a, shorts b, int row) {
    return shorts_of_rows(short_row(a, row), short_row(b, row));
}

WIDE_INLINE short8 row_line(short8 slopes, short8 xy, short8 offsets) {
    short8 across = ((short8)((word8)slopes << 8) >> 8) * (xy & 0xFF);
    short8 along = (slopes >> 8) * (xy >> 8);
    return (short8)((word8)offsets + (word8)(across + along));
}

WIDE_INLINE shorts shorts_line(shorts slopes, shorts xy, shorts offsets) {
    return shorts_of_rows(row_line(short_row(slopes, 0), short_row(xy, 0), short_row(offsets, 0)),
                          row_line(short_row(slopes, 1), short_row(xy, 1), short_row(offsets, 1)));
}

WIDE_INLINE uint32_t shorts_least(const uint16_t words[8]) {
    uint32_t least = UINT32_MAX;
    for (uint32_t lane = 0; lane < 8; lane++) {
        uint32_t placed = (uint32_t)words[lane] << 3 | lane;
        least = placed < least ? placed : least;
    }
    return least >> 3 | (least & 7) << 16;
}

WIDE_INLINE void wide_keep_shorts(uint16_t *kept, wide_int words, uint32_t bits) {
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        *kept = (uint16_t)words[lane];
        kept += bits >> lane & 1;
    }
}

/* Each lane keeps its own bit, and that of the lane eight on. */
typedef word8 short_flags;

WIDE_INLINE short_flags shorts_below(shorts a, shorts b) {
    const word8 low = {1, 2, 4, 8, 16, 32, 64, 128};
    return ((word8)(short_row(a, 0) < short_row(b, 0)) & low) |
           ((word8)(short_row(a, 1) < short_row(b, 1)) & low << 8);
}

WIDE_INLINE short_flags shorts_at_most(shorts a, shorts b) {
    return shorts_below(b, a) ^ (word8) { 1, 2, 4, 8, 16, 32, 64, 128 } * 0x101;
}

WIDE_INLINE uint16_t short_bits(short_flags flags) {
    wide_int bits = (wide_int)flags;
    bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
    uint32_t both = (uint32_t)(bits[0] | bits[1]);
    return (uint16_t)(both | both >> 16);
}

#endif

#endif
