/* The vector layer: with wide_*.h, the only place for intrinsics. A kernel is compiled once for
 * each path, with SL_WIDE_AVX512, SL_WIDE_AVX2 or neither, and steps through its rows WIDE_LANES at
 * a time.
 *
 * Paths may round differently, since wide_mul_add fuses where it can. Kernels therefore use these
 * only to filter, with margins, and leave close calls to scalar code that all paths share. */
#ifndef SL_MATH_WIDE_H
#define SL_MATH_WIDE_H

#include <stdint.h>
#include <string.h>

#ifdef SIGHTLINE_SANITIZED
/* Every inlined copy would get its own checks, and take minutes to compile. */
#define WIDE_INLINE static inline
#else
#define WIDE_INLINE static inline __attribute__((always_inline))
#endif

#if defined(SL_WIDE_AVX512)
#define WIDE_LANES 16
#define WIDE_NAME(name) name##_avx512
#elif defined(SL_WIDE_AVX2)
#define WIDE_LANES 8
#define WIDE_NAME(name) name##_avx2
#else
#define WIDE_LANES 4
#define WIDE_NAME(name) name##_portable
#endif

#define WIDE_ALL ((1U << WIDE_LANES) - 1)

/* Supports + - * and / as a float does. */
typedef float wide __attribute__((vector_size(4 * WIDE_LANES)));
typedef int32_t wide_int __attribute__((vector_size(4 * WIDE_LANES)));

/* One point or direction, with a spare lane. */
typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16)));

WIDE_INLINE wide wide_load(const void *floats) {
    wide loaded;
    memcpy(&loaded, floats, sizeof loaded);
    return loaded;
}

WIDE_INLINE wide wide_splat(float value) {
    return value - (wide){0};
}

WIDE_INLINE wide wide_abs(wide value) {
    return (wide)((wide_int)value & INT32_MAX);
}

WIDE_INLINE wide_int wide_lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (wide_int)wide_load(numbers);
}

/* A bit for each lane below the count. */
WIDE_INLINE uint32_t wide_first_lanes(size_t count) {
    return (1U << (count < WIDE_LANES ? count : WIDE_LANES)) - 1;
}

/* Each path defines:
 *   wide_mul_add(a, b, c)          a * b + c
 *   wide_min, wide_max
 *   wide_at_most(a, b)             a bit for each lane where a <= b
 *   wide_shares(words, mask)       a bit for each word that has a bit of the mask
 *   wide_keep(kept, words, bits)   packs the chosen words; may write all WIDE_LANES
 *   wide_load_groups(records, i)   floats i to i + 3 of every fourth record */

#if defined(SL_WIDE_AVX512)
#include <immintrin.h>

WIDE_INLINE wide wide_mul_add(wide a, wide b, wide c) {
    return _mm512_fmadd_ps(a, b, c);
}

WIDE_INLINE wide wide_min(wide a, wide b) {
    return _mm512_min_ps(a, b);
}

WIDE_INLINE wide wide_max(wide a, wide b) {
    return _mm512_max_ps(a, b);
}

WIDE_INLINE uint32_t wide_at_most(wide a, wide b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

WIDE_INLINE uint32_t wide_shares(const void *words, uint32_t mask) {
    return _mm512_test_epi32_mask(_mm512_loadu_si512(words), _mm512_set1_epi32((int32_t)mask));
}

WIDE_INLINE uint32_t wide_keep(void *kept, wide_int words, uint32_t bits) {
    /* Compressing straight to memory is microcoded on Zen 4. */
    __m512i all = (__m512i)words;
    _mm512_storeu_si512(kept, _mm512_mask_compress_epi32(all, (__mmask16)bits, all));
    return (uint32_t)__builtin_popcount(bits);
}

WIDE_INLINE wide wide_load_groups(const float *const *records, int first) {
    __m512 all = _mm512_broadcast_f32x4(_mm_loadu_ps(records[0] + first));
    all = _mm512_insertf32x4(all, _mm_loadu_ps(records[4] + first), 1);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(records[8] + first), 2);
    return _mm512_insertf32x4(all, _mm_loadu_ps(records[12] + first), 3);
}

#elif defined(SL_WIDE_AVX2)
#include <immintrin.h>

WIDE_INLINE wide wide_mul_add(wide a, wide b, wide c) {
    return _mm256_fmadd_ps(a, b, c);
}

WIDE_INLINE wide wide_min(wide a, wide b) {
    return _mm256_min_ps(a, b);
}

WIDE_INLINE wide wide_max(wide a, wide b) {
    return _mm256_max_ps(a, b);
}

WIDE_INLINE uint32_t wide_at_most(wide a, wide b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

WIDE_INLINE uint32_t wide_shares(const void *words, uint32_t mask) {
    wide_int none = ((wide_int)wide_load(words) & (int32_t)mask) == 0;
    return (uint32_t)_mm256_movemask_ps((wide)none) ^ 0xFFU;
}

/* The lanes that 8 bits choose, in order, at 4 bits each. PEXT is slow before Zen 3. */
#define WIDE_KEPT(bits, lane)                                                                      \
    (((bits) >> (lane)&1U) * (lane) << 4 * __builtin_popcount((bits) & ((1U << (lane)) - 1)))
#define WIDE_ORDER(bits)                                                                           \
    (WIDE_KEPT(bits, 1) | WIDE_KEPT(bits, 2) | WIDE_KEPT(bits, 3) | WIDE_KEPT(bits, 4) |           \
     WIDE_KEPT(bits, 5) | WIDE_KEPT(bits, 6) | WIDE_KEPT(bits, 7))
#define WIDE_4_ORDERS(i)                                                                           \
    WIDE_ORDER(i), WIDE_ORDER((i) + 1), WIDE_ORDER((i) + 2), WIDE_ORDER((i) + 3)
#define WIDE_16_ORDERS(i)                                                                          \
    WIDE_4_ORDERS(i), WIDE_4_ORDERS((i) + 4), WIDE_4_ORDERS((i) + 8), WIDE_4_ORDERS((i) + 12)
#define WIDE_64_ORDERS(i)                                                                          \
    WIDE_16_ORDERS(i), WIDE_16_ORDERS((i) + 16), WIDE_16_ORDERS((i) + 32), WIDE_16_ORDERS((i) + 48)

WIDE_INLINE uint32_t wide_keep(void *kept, wide_int words, uint32_t bits) {
    static const int32_t orders[256] = {WIDE_64_ORDERS(0U), WIDE_64_ORDERS(64U),
                                        WIDE_64_ORDERS(128U), WIDE_64_ORDERS(192U)};
    wide_int sources = (orders[bits] + (wide_int){0}) >> 4 * wide_lane_numbers();
    _mm256_storeu_ps((float *)kept, _mm256_permutevar8x32_ps((wide)words, (__m256i)sources));
    return (uint32_t)__builtin_popcount(bits);
}

WIDE_INLINE wide wide_load_groups(const float *const *records, int first) {
    return _mm256_loadu2_m128(records[4] + first, records[0] + first);
}

#else
/* The compiler turns these into SSE2 or NEON. */

WIDE_INLINE wide wide_load_groups(const float *const *records, int first) {
    return wide_load(records[0] + first);
}

WIDE_INLINE wide wide_mul_add(wide a, wide b, wide c) {
    return a * b + c;
}

#ifdef __SSE2__
#include <emmintrin.h>

WIDE_INLINE wide wide_min(wide a, wide b) {
    return _mm_min_ps(a, b);
}

WIDE_INLINE wide wide_max(wide a, wide b) {
    return _mm_max_ps(a, b);
}

WIDE_INLINE uint32_t wide_bits(wide_int chosen) {
    return (uint32_t)_mm_movemask_ps((wide)chosen);
}
#else
#ifdef __aarch64__
#include <arm_neon.h>
#endif

WIDE_INLINE wide wide_select(wide_int first, wide a, wide b) {
    return (wide)((first & (wide_int)a) | (~first & (wide_int)b));
}

WIDE_INLINE wide wide_min(wide a, wide b) {
    return wide_select(a < b, a, b);
}

WIDE_INLINE wide wide_max(wide a, wide b) {
    return wide_select(a > b, a, b);
}

WIDE_INLINE uint32_t wide_bits(wide_int chosen) {
    wide_int bits = chosen & (wide_int){1, 2, 4, 8};
    bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
    return (uint32_t)(bits[0] | bits[1]);
}
#endif

WIDE_INLINE uint32_t wide_at_most(wide a, wide b) {
    return wide_bits(a <= b);
}

WIDE_INLINE uint32_t wide_shares(const void *words, uint32_t mask) {
    return wide_bits(((wide_int)wide_load(words) & (int32_t)mask) != 0);
}

WIDE_INLINE uint32_t wide_keep(void *kept, wide_int words, uint32_t bits) {
    uint32_t count = 0;
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        int32_t word = words[lane];
        memcpy((char *)kept + count * sizeof word, &word, sizeof word);
        count += bits >> lane & 1;
    }
    return count;
}
#endif

WIDE_INLINE wide wide_sqrt(wide value) {
#if defined(SL_WIDE_AVX512)
    return _mm512_sqrt_ps(value);
#elif defined(SL_WIDE_AVX2)
    return _mm256_sqrt_ps(value);
#else
    for (int lane = 0; lane < WIDE_LANES; lane++) {
        value[lane] = __builtin_sqrtf(value[lane]);
    }
    return value;
#endif
}

/* Shuffles each group of four lanes alike. 0 to 3 choose from a's group, and 4 to 7 from b's. */
#define WIDE_SOURCE(group, i) (4 * (group) + (i) % 4 + (i) / 4 * WIDE_LANES)
#define WIDE_GROUP(group, i, j, k, l)                                                              \
    WIDE_SOURCE(group, i), WIDE_SOURCE(group, j), WIDE_SOURCE(group, k), WIDE_SOURCE(group, l)
#if WIDE_LANES == 16
#define WIDE_SHUFFLE(a, b, ...)                                                                    \
    __builtin_shufflevector(a, b, WIDE_GROUP(0, __VA_ARGS__), WIDE_GROUP(1, __VA_ARGS__),          \
                            WIDE_GROUP(2, __VA_ARGS__), WIDE_GROUP(3, __VA_ARGS__))
#elif WIDE_LANES == 8
#define WIDE_SHUFFLE(a, b, ...)                                                                    \
    __builtin_shufflevector(a, b, WIDE_GROUP(0, __VA_ARGS__), WIDE_GROUP(1, __VA_ARGS__))
#else
#define WIDE_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#endif

/* The least of the lanes. */
WIDE_INLINE float wide_least(wide value) {
#if WIDE_LANES == 16
    value = wide_min(value, __builtin_shufflevector(value, value, 8, 9, 10, 11, 12, 13, 14, 15, 0,
                                                    1, 2, 3, 4, 5, 6, 7));
    value = wide_min(value, __builtin_shufflevector(value, value, 4, 5, 6, 7, 0, 1, 2, 3, 12, 13,
                                                    14, 15, 8, 9, 10, 11));
#elif WIDE_LANES == 8
    value = wide_min(value, __builtin_shufflevector(value, value, 4, 5, 6, 7, 0, 1, 2, 3));
#endif
    value = wide_min(value, WIDE_SHUFFLE(value, value, 2, 3, 0, 1));
    return wide_min(value, WIDE_SHUFFLE(value, value, 1, 0, 3, 2))[0];
}

/* Exchanges rows and lanes, in each group of four lanes. */
WIDE_INLINE void wide_transpose(wide rows[4], const wide given[4]) {
    wide low[2] = {WIDE_SHUFFLE(given[0], given[1], 0, 4, 1, 5),
                   WIDE_SHUFFLE(given[2], given[3], 0, 4, 1, 5)};
    wide high[2] = {WIDE_SHUFFLE(given[0], given[1], 2, 6, 3, 7),
                    WIDE_SHUFFLE(given[2], given[3], 2, 6, 3, 7)};
    rows[0] = WIDE_SHUFFLE(low[0], low[1], 0, 1, 4, 5);
    rows[1] = WIDE_SHUFFLE(low[0], low[1], 2, 3, 6, 7);
    rows[2] = WIDE_SHUFFLE(high[0], high[1], 0, 1, 4, 5);
    rows[3] = WIDE_SHUFFLE(high[0], high[1], 2, 3, 6, 7);
}

/* Row i gets float `first + i` of each lane's record. Faster than the processors' own gathers. */
WIDE_INLINE void wide_gather(wide rows[4], const float *const records[WIDE_LANES], int first) {
    wide_transpose(rows,
                   (wide[4]){wide_load_groups(records, first), wide_load_groups(records + 1, first),
                             wide_load_groups(records + 2, first),
                             wide_load_groups(records + 3, first)});
}

/* The same for records of nine floats. This order needs only a quarter of the addresses at once. */
WIDE_INLINE void wide_gather_nine(wide rows[9], const float *const records[WIDE_LANES]) {
    wide groups[3][4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        groups[0][i] = wide_load_groups(records + i, 0);
        groups[1][i] = wide_load_groups(records + i, 4);
        groups[2][i] = wide_load_groups(records + i, 5);
    }
    wide_transpose(rows + 5, groups[2]);
    wide_transpose(rows + 4, groups[1]);
    wide_transpose(rows, groups[0]);
}

typedef struct wide3 {
    wide x, y, z;
} wide3;

WIDE_INLINE wide3 wide3_splat(const float point[3]) {
    return (wide3){wide_splat(point[0]), wide_splat(point[1]), wide_splat(point[2])};
}

WIDE_INLINE wide3 wide3_sub(wide3 a, wide3 b) {
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

WIDE_INLINE wide wide3_size(wide3 v) {
    return wide_max(wide_abs(v.x), wide_max(wide_abs(v.y), wide_abs(v.z)));
}

/* Brings each lane within the limit of 0. NaN becomes the least. */
WIDE_INLINE float4 float4_clamp(float4 value, float limit) {
#ifdef __SSE2__
    return _mm_min_ps(_mm_max_ps(value, _mm_set1_ps(-limit)), _mm_set1_ps(limit));
#else
    return wide_min(wide_max(value, wide_splat(-limit)), wide_splat(limit));
#endif
}

/* Sixteen bytes, on every path. */
typedef int8_t wide_bytes __attribute__((vector_size(16)));

WIDE_INLINE wide_bytes wide_load_bytes(const int8_t *bytes) {
    wide_bytes loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* A lane that fits in a byte, sixteen times. */
WIDE_INLINE wide_bytes wide_repeat_byte(int4 values, int lane) {
#if defined(SL_WIDE_AVX512) || defined(SL_WIDE_AVX2)
    return (wide_bytes)_mm_shuffle_epi8((__m128i)values, _mm_set1_epi8((char)(4 * lane)));
#else
    return (int8_t)values[lane] + (wide_bytes){0};
#endif
}

/* A bit for each lane of a comparison's result. */
WIDE_INLINE uint32_t wide_byte_bits(wide_bytes chosen) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)chosen);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < 16; lane++) {
        bits |= (uint32_t)(chosen[lane] & 1) << lane;
    }
    return bits;
#endif
}

#endif
