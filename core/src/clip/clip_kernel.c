/* The steps of Ratchet & Clank's renderer: spheres a vector at a time, and then the corners of the
 * few whose spheres cross the view's edge. */
#include "clip/kernel.h"
#include "clip/wide_frustum.h"

/* A verdict is one word: from the low end, the mode, the LOD and the tfrag's place in its chunk.
 * The sign bit asks for the corner test. */
enum {
    CHUNK = 1024, /* Whose verdicts stay in the first-level cache. */
    LOD_SHIFT = 8,
    PLACE_SHIFT = 16,
    MODE_AND_LOD = (1 << PLACE_SHIFT) - 1,
    CULLED = 0,
};

WIDE_INLINE wide_int mode_by_depth(const float depths[3], wide near, wide far, wide_int base_only) {
    wide_int mode = SL_MODE_LOD0 + (wide_int){0};
    mode = lanes_replace(far >= depths[0], SL_MODE_LOD0_MORPHING, mode);
    mode = lanes_replace(far >= depths[1], SL_MODE_LOD0_COLLAPSING, mode);
    mode = lanes_replace(near >= depths[1], SL_MODE_LOD1_MORPHING | 1 << LOD_SHIFT, mode);
    mode = lanes_replace(far >= depths[2], SL_MODE_LOD1_COLLAPSING | 1 << LOD_SHIFT, mode);
    return lanes_replace((near >= depths[2]) | base_only, SL_MODE_LOD2 | 2 << LOD_SHIFT, mode);
}

/* Whether a sphere stays within the sides, or with a negative radius, reaches within them. */
WIDE_INLINE wide_int within_sides(const float scales[4], wide_seen center, wide radius) {
    wide x = wide_max(radius * scales[0] + center.x, radius * scales[1] - center.x);
    wide y = wide_max(radius * scales[2] + center.y, radius * scales[3] - center.y);
    return wide_max(x, y) <= center.depth;
}

WIDE_INLINE size_t test_spheres(const sl_tfrags *tfrags, size_t first, size_t count,
                                const sl_clip_rules *rules, uint32_t *verdicts) {
    const float *xs = tfrags->centers[0] + first;
    const float *ys = tfrags->centers[1] + first;
    const float *zs = tfrags->centers[2] + first;
    const float *radii = tfrags->radii + first;
    size_t kept = 0;
    for (size_t i = 0; i < count; i += WIDE_LANES) {
        wide_seen center = wide_see(
            &rules->frustum, (wide3){wide_load(xs + i), wide_load(ys + i), wide_load(zs + i)});
        wide flagged = wide_load(radii + i);
        wide radius = wide_abs(flagged);
        wide near = center.depth - radius;
        uint32_t chosen = lanes_in_use(count - i) &
                          lanes_set((near <= rules->draw_distance) & (center.before_near < radius) &
                                    within_sides(rules->side_scales, center, -radius));
        if (chosen == 0) {
            continue;
        }
        wide_int inside = within_sides(rules->side_scales, center, radius) &
                          (center.before_near <= -radius) & (center.past_far < -radius);
        wide_int mode =
            mode_by_depth(rules->lod_depths, near, center.depth + radius, (wide_int)flagged < 0);
        wide_int place = (lanes_numbered() + (int32_t)i) << PLACE_SHIFT;
        kept += wide_keep(verdicts + kept, mode | place | (~inside & INT32_MIN), chosen);
    }
    return kept;
}

/* Bits for the corners that lie outside each plane of the view, and outside the guard band. */
typedef struct outcodes {
    uint32_t view[6];
    uint32_t guard;
} outcodes;

WIDE_INLINE void add_outcodes(outcodes *codes, const sl_clip_rules *rules, wide3 points,
                              int shift) {
    wide_seen corner = wide_see(&rules->frustum, points);
    /* The game compares with the size of the depth, so the view has a mirror image behind the eye.
     */
    wide edge = wide_abs(corner.depth);
    codes->view[0] |= lanes_set(corner.x > edge) << shift;
    codes->view[1] |= lanes_set(corner.x < -edge) << shift;
    codes->view[2] |= lanes_set(corner.y > edge) << shift;
    codes->view[3] |= lanes_set(corner.y < -edge) << shift;
    codes->view[4] |= lanes_set(corner.past_far > 0) << shift;
    codes->view[5] |= lanes_set(corner.before_near > 0) << shift;
    wide aside = wide_max(wide_abs(corner.x), wide_abs(corner.y));
    codes->guard |= lanes_set(aside > edge * rules->guard_band) << shift;
}

/* Tests two at once, to fill the widest vectors. They may be the same one. */
WIDE_INLINE void test_corners(const sl_tfrag_corners *corners, const sl_clip_rules *rules,
                              uint32_t *verdicts, const uint32_t slots[2]) {
    const uint32_t before[2] = {verdicts[slots[0]] & INT32_MAX, verdicts[slots[1]] & INT32_MAX};
    const sl_tfrag_corners *const pair[2] = {&corners[before[0] >> PLACE_SHIFT],
                                             &corners[before[1] >> PLACE_SHIFT]};
    outcodes codes = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 16; i += WIDE_LANES) {
        wide3 points = {wide_load_eights(pair[0]->rows[0], pair[1]->rows[0], i),
                        wide_load_eights(pair[0]->rows[1], pair[1]->rows[1], i),
                        wide_load_eights(pair[0]->rows[2], pair[1]->rows[2], i)};
        add_outcodes(&codes, rules, points, i);
    }
    /* Adding 1 to a byte carries out of it only if all eight corners are outside. */
    uint32_t all_outside[2] = {0, 0};
#pragma GCC unroll 6
    for (int plane = 0; plane < 6; plane++) {
        all_outside[0] |= (codes.view[plane] & 0xFF) + 1;
        all_outside[1] |= (codes.view[plane] >> 8) + 1;
    }
    uint32_t past_guard = codes.guard | codes.view[4] | codes.view[5];
    for (int i = 0; i < 2; i++) {
        uint32_t clipped = (before[i] & ~(uint32_t)MODE_AND_LOD) | SL_MODE_CLIPPED;
        uint32_t verdict = past_guard >> 8 * i & 0xFF ? clipped : before[i];
        verdicts[slots[i]] = verdict & ((all_outside[i] >> 8) - 1);
    }
}

WIDE_INLINE void settle_edges(const sl_tfrag_corners *corners, const sl_clip_rules *rules,
                              uint32_t *verdicts, size_t count) {
    uint32_t slots[CHUNK + WIDE_LANES];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i += WIDE_LANES) {
        waiting +=
            wide_keep(slots + waiting, lanes_numbered() + (int32_t)i,
                      lanes_set((wide_int)wide_load(verdicts + i)) & lanes_in_use(count - i));
    }
    for (size_t i = 0; i < waiting; i += 2) {
        const uint32_t pair[2] = {slots[i], slots[i + (i + 1 < waiting)]};
        test_corners(corners, rules, verdicts, pair);
    }
}

WIDE_INLINE size_t drop_culled(uint32_t *verdicts, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i += WIDE_LANES) {
        wide_int words = (wide_int)wide_load(verdicts + i);
        kept +=
            wide_keep(verdicts + kept, words, lanes_set(words != CULLED) & lanes_in_use(count - i));
    }
    return kept;
}

size_t WIDE_NAME(sl_clip)(const sl_tfrags *tfrags, size_t first, size_t count,
                          const sl_clip_rules *shared_rules, sl_clip_columns columns) {
    /* A copy cannot alias the columns, so it can stay in registers. */
    const sl_clip_rules rules = *shared_rules;
    uint32_t verdicts[CHUNK + WIDE_LANES];
    size_t written = 0;
    for (size_t end = first + count; first < end; first += CHUNK) {
        size_t kept = test_spheres(tfrags, first, end - first < CHUNK ? end - first : CHUNK, &rules,
                                   verdicts);
        settle_edges(tfrags->corners + first, &rules, verdicts, kept);
        kept = drop_culled(verdicts, kept);
        for (size_t i = 0; i < kept; i += WIDE_LANES) {
            wide_int words = (wide_int)wide_load(verdicts + i);
            wide_int indices = (words >> PLACE_SHIFT) + (int32_t)first;
            memcpy(columns.tfrags + written + i, &indices, sizeof indices);
            lanes_store_bytes(columns.modes + written + i, words);
            lanes_store_bytes(columns.lods + written + i, words >> LOD_SHIFT);
        }
        written += kept;
    }
    return written;
}
