/* The vector layer's work on floats as words, and on groups of four lanes. */
#ifndef SL_MATH_WIDE_WORDS_H
#define SL_MATH_WIDE_WORDS_H

#include "math/wide.h"

#define WIDE_GROUPS (WIDE_LANES / 4)

/* Each path defines:
 *   wide_rough_min, wide_rough_max   the same as wide_min and wide_max, unless both are negative,
 *                                      when they give either. More of a processor's units run them.
 *   wide_load_signed_bytes(bytes)    as floats
 *   wide_load_repeated(floats)       the same four in each group
 *   wide_join(groups)                a float4 in each group */

#if defined(SL_WIDE_AVX512)

WIDE_INLINE wide wide_rough_min(wide a, wide b) {
    return (wide)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

WIDE_INLINE wide wide_rough_max(wide a, wide b) {
    return (wide)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

WIDE_INLINE wide wide_load_signed_bytes(const int8_t *bytes) {
    return _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128((const void *)bytes)));
}

WIDE_INLINE wide wide_load_repeated(const float *floats) {
    return _mm512_broadcast_f32x4(_mm_loadu_ps(floats));
}

WIDE_INLINE wide wide_join(const float4 groups[WIDE_GROUPS]) {
    __m512 all = _mm512_insertf32x4(_mm512_castps128_ps512(groups[0]), groups[1], 1);
    return _mm512_insertf32x4(_mm512_insertf32x4(all, groups[2], 2), groups[3], 3);
}

#elif defined(SL_WIDE_AVX2)

WIDE_INLINE wide wide_rough_min(wide a, wide b) {
    return (wide)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

WIDE_INLINE wide wide_rough_max(wide a, wide b) {
    return (wide)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

WIDE_INLINE wide wide_load_signed_bytes(const int8_t *bytes) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)bytes)));
}

WIDE_INLINE wide wide_load_repeated(const float *floats) {
    return _mm256_broadcast_ps((const void *)floats);
}

WIDE_INLINE wide wide_join(const float4 groups[WIDE_GROUPS]) {
    return _mm256_set_m128(groups[1], groups[0]);
}

#else

WIDE_INLINE wide wide_rough_min(wide a, wide b) {
    return wide_min(a, b);
}

WIDE_INLINE wide wide_rough_max(wide a, wide b) {
    return wide_max(a, b);
}

WIDE_INLINE wide wide_load_signed_bytes(const int8_t *bytes) {
    int32_t word;
    memcpy(&word, bytes, sizeof word);
    wide_bytes four = (wide_bytes)(wide_int){word};
    wide_bytes spread =
        __builtin_shufflevector(four, four, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
    spread =
        __builtin_shufflevector(spread, spread, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
    return __builtin_convertvector((wide_int)spread >> 24, wide);
}

WIDE_INLINE wide wide_load_repeated(const float *floats) {
    return wide_load(floats);
}

WIDE_INLINE wide wide_join(const float4 groups[WIDE_GROUPS]) {
    return groups[0];
}

#endif

WIDE_INLINE wide wide_repeat(float4 group) {
    return wide_join((float4[4]){group, group, group, group});
}

WIDE_INLINE void wide_store_group(void *place, wide value, int group) {
    float4 part = {value[4 * group], value[4 * group + 1], value[4 * group + 2],
                   value[4 * group + 3]};
    memcpy(place, &part, sizeof part);
}

/* Spreads each of a group's first three lanes over that group. Shuffles have more units than loads
 * do. */
WIDE_INLINE wide3 wide3_of_groups(wide value) {
    return (wide3){WIDE_SHUFFLE(value, value, 0, 0, 0, 0), WIDE_SHUFFLE(value, value, 1, 1, 1, 1),
                   WIDE_SHUFFLE(value, value, 2, 2, 2, 2)};
}

/* The greatest of each group's first three lanes, in all four. None may be negative. */
WIDE_INLINE wide wide_group_greatest(wide value) {
    wide3 lanes = wide3_of_groups(value);
    return wide_rough_max(wide_rough_max(lanes.x, lanes.y), lanes.z);
}

#endif
