/* Projecting vectors of points, and the lane operations that the culling kernels share.
 *
 * Nothing here fuses a multiply with an add, so every path rounds alike and needs no margins. */
#ifndef SL_GAMES_WIDE_FRUSTUM_H
#define SL_GAMES_WIDE_FRUSTUM_H

#include "games/frustum.h"
#include "math/wide.h"

/* A comma-separated list of entry(lane, argument) for each lane. */
#define LANES_4(entry, a, n) entry(n, a), entry((n) + 1, a), entry((n) + 2, a), entry((n) + 3, a)
#define LANES_8(entry, a, n) LANES_4(entry, a, n), LANES_4(entry, a, (n) + 4)
#if WIDE_LANES == 16
#define EACH_LANE(entry, a) LANES_8(entry, a, 0), LANES_8(entry, a, 8)
#elif WIDE_LANES == 8
#define EACH_LANE(entry, a) LANES_8(entry, a, 0)
#else
#define EACH_LANE(entry, a) LANES_4(entry, a, 0)
#endif
#define LANE_PLUS(lane, first) ((lane) + (first))

/* 0, 1, 2 and so on. */
WIDE_INLINE wide_int lanes_numbered(void) {
    return (wide_int){EACH_LANE(LANE_PLUS, 0)};
}

/* A bit for each lane that holds one of the items that are left. */
WIDE_INLINE uint32_t lanes_in_use(size_t left) {
    return (1U << (left < WIDE_LANES ? left : WIDE_LANES)) - 1;
}

/* A bit for each negative lane, and so for each in which a comparison held. */
WIDE_INLINE uint32_t lanes_set(wide_int lanes) {
#if WIDE_LANES == 16
    return _mm512_movepi32_mask((__m512i)lanes);
#elif WIDE_LANES == 8
    return (uint32_t)_mm256_movemask_ps((wide)lanes);
#elif defined(__SSE2__)
    return (uint32_t)__builtin_ia32_movmskps((wide)lanes);
#else
    return wide_bits(lanes < 0);
#endif
}

WIDE_INLINE wide_int lanes_replace(wide_int where, int32_t value, wide_int others) {
    return (where & value) | (~where & others);
}

/* Of the sixteen floats in two runs of eight, those from `first` on. */
WIDE_INLINE wide wide_load_eights(const float low[8], const float high[8], int first) {
#if WIDE_LANES == 16
    (void)first;
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(low)), _mm256_loadu_ps(high),
                              1);
#else
    return wide_load(first < 8 ? low + first : high + first - 8);
#endif
}

/* Stores the low byte of each. */
WIDE_INLINE void lanes_store_bytes(uint8_t *bytes, wide_int lanes) {
#if WIDE_LANES == 8
    __m128i halves = _mm_packus_epi32(_mm256_castsi256_si128((__m256i)(lanes & 0xFF)),
                                      _mm256_extracti128_si256((__m256i)(lanes & 0xFF), 1));
    _mm_storel_epi64((void *)bytes, _mm_packus_epi16(halves, halves));
#else
    typedef uint8_t narrow __attribute__((vector_size(WIDE_LANES)));
    narrow low = __builtin_convertvector(lanes, narrow);
    memcpy(bytes, &low, sizeof low);
#endif
}

WIDE_INLINE wide wide3_along(wide3 offset, const float direction[3]) {
    return offset.x * direction[0] + offset.y * direction[1] + offset.z * direction[2];
}

typedef struct wide_projected {
    wide x, y; /* On the screen, times the depth. */
    wide depth;
    wide before_near;
    wide past_far;
    wide size; /* The largest coordinate of its offset from the eye. */
} wide_projected;

WIDE_INLINE wide_projected wide_project(const sl_frustum *frustum, wide3 point) {
    wide3 offset = wide3_sub(point, wide3_splat(frustum->eye));
    if (!frustum->simple) {
        offset = wide3_sub(offset, wide3_splat(frustum->eye_rest));
    }
    wide depth = wide3_along(offset, frustum->depth);
    return (wide_projected){
        .x = wide3_along(offset, frustum->across),
        .y = wide3_along(offset, frustum->upward),
        .depth = depth,
        .before_near = (frustum->simple ? -depth : wide3_along(offset, frustum->near_plane)) +
                       frustum->near_plane[3],
        .past_far = (frustum->simple ? depth : wide3_along(offset, frustum->far_plane)) +
                    frustum->far_plane[3],
        .size = wide3_size(offset),
    };
}

#endif
