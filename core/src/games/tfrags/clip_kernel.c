/* The steps of Ratchet & Clank's renderer. It tests the spheres of the groups that reach the view,
 * a vector at a time, and then the corners of the few tfrags whose spheres cross its edge. */
#include "games/tfrags/kernel.h"
#include "games/wide_frustum.h"

/* A record is one word: from the low end, the mode, the LOD and the tfrag's place in its chunk.
 * The sign bit asks for the corner test. */
enum {
    CHUNK = 64 * SL_TFRAG_GROUP, /* Its records stay in the first-level cache. */
    LOD_SHIFT = 8,
    PLACE_SHIFT = 16,
    MODE_AND_LOD = (1 << PLACE_SHIFT) - 1,
    CULLED = 0,
};

/* The tfrags from base + start up to base + end. The base is a multiple of CHUNK. */
typedef struct chunk_range {
    size_t base, start, end;
} chunk_range;

WIDE_INLINE wide_int mode_by_depth(const float depths[3], wide near, wide far, wide_int base_only) {
    wide_int mode = SL_MODE_LOD0 + (wide_int){0};
    mode = lanes_replace(far >= depths[0], SL_MODE_LOD0_MORPHING, mode);
    mode = lanes_replace(far >= depths[1], SL_MODE_LOD0_COLLAPSING, mode);
    mode = lanes_replace(near >= depths[1], SL_MODE_LOD1_MORPHING | 1 << LOD_SHIFT, mode);
    mode = lanes_replace(far >= depths[2], SL_MODE_LOD1_COLLAPSING | 1 << LOD_SHIFT, mode);
    return lanes_replace((near >= depths[2]) | base_only, SL_MODE_LOD2 | 2 << LOD_SHIFT, mode);
}

/* Whether a sphere stays within the sides, or with a negative radius, reaches within them. */
WIDE_INLINE wide_int within_sides(const float scales[4], wide_projected center, wide radius) {
    wide x = wide_max(radius * scales[0] + center.x, radius * scales[1] - center.x);
    wide y = wide_max(radius * scales[2] + center.y, radius * scales[3] - center.y);
    return wide_max(x, y) <= center.depth;
}

WIDE_INLINE wide_projected project_centers(const sl_clip_rules *rules, const sl_sphere_rows *rows,
                                           size_t first) {
    return wide_project(&rules->frustum, (wide3){wide_load(rows->centers[0] + first),
                                                 wide_load(rows->centers[1] + first),
                                                 wide_load(rows->centers[2] + first)});
}

WIDE_INLINE uint32_t reach_view(const sl_clip_rules *rules, wide_projected center, wide radius) {
    return lanes_set((center.depth - radius <= rules->draw_distance) &
                     (center.before_near < radius) &
                     within_sides(rules->side_scales, center, -radius));
}

WIDE_INLINE wide_int stay_inside(const sl_clip_rules *rules, wide_projected center, wide radius) {
    return within_sides(rules->side_scales, center, radius) & (center.before_near <= -radius) &
           (center.past_far < -radius);
}

/* A bit for each of a chunk's groups. */
typedef struct group_bits {
    uint64_t reaching; /* It may hold a sphere that reaches the view. */
    uint64_t inside;   /* All its spheres are inside, and within the draw distance. */
} group_bits;

WIDE_INLINE group_bits test_groups(const sl_sphere_rows *groups, const sl_clip_rules *rules,
                                   chunk_range part) {
    size_t first = part.base / SL_TFRAG_GROUP;
    size_t count = (part.end + SL_TFRAG_GROUP - 1) / SL_TFRAG_GROUP;
    group_bits bits = {0, 0};
    for (size_t i = 0; i < count; i += WIDE_LANES) {
        wide_projected center = project_centers(rules, groups, first + i);
        wide radius = wide_load(groups->radii + first + i);
        /* The margin is far above rounding, so a group's result holds for each of its spheres. */
        radius += (radius + center.size) * 0x1p-14F;
        wide_int inside =
            stay_inside(rules, center, radius) & (center.depth + radius <= rules->draw_distance);
        bits.reaching |= (uint64_t)(reach_view(rules, center, radius) & lanes_in_use(count - i))
                         << i;
        bits.inside |= (uint64_t)lanes_set(inside) << i;
    }
    bits.reaching &= UINT64_MAX << part.start / SL_TFRAG_GROUP;
    return bits;
}

/* One vector of spheres, from place `i` in the chunk. Returns how many records it adds. */
WIDE_INLINE size_t test_vector(const sl_sphere_rows *spheres, const sl_clip_rules *rules,
                               chunk_range part, size_t i, bool all_inside, uint32_t *records) {
    wide_projected center = project_centers(rules, spheres, part.base + i);
    wide flagged = wide_load(spheres->radii + part.base + i);
    wide radius = wide_abs(flagged);
    wide_int place = lanes_numbered() + (int32_t)i;
    uint32_t chosen = all_inside ? WIDE_ALL : reach_view(rules, center, radius);
    if (!all_inside && (i < part.start || i + WIDE_LANES > part.end)) {
        chosen &= lanes_set((place >= (int32_t)part.start) & (place < (int32_t)part.end));
    }
    /* In wider vectors, the branch costs more than it saves. */
    if (WIDE_LANES == 4 && chosen == 0) {
        return 0;
    }
    wide_int words =
        place << PLACE_SHIFT | mode_by_depth(rules->lod_depths, center.depth - radius,
                                             center.depth + radius, (wide_int)flagged < 0);
    if (all_inside) {
        memcpy(records, &words, sizeof words);
        return WIDE_LANES;
    }
    return wide_keep(records, words | (~stay_inside(rules, center, radius) & INT32_MIN), chosen);
}

WIDE_INLINE size_t test_spheres(const sl_sphere_rows *spheres, const sl_clip_rules *rules,
                                chunk_range part, group_bits groups, uint32_t *records) {
    size_t kept = 0;
    for (uint64_t left = groups.reaching; left != 0; left &= left - 1) {
        size_t group = (size_t)__builtin_ctzll(left);
        size_t first = SL_TFRAG_GROUP * group;
        size_t end = first + SL_TFRAG_GROUP;
        bool all_inside = (groups.inside >> group & 1) && first >= part.start && end <= part.end;
        /* Two loops, so that each is compiled for its own case. */
        for (size_t i = first; all_inside && i < end; i += WIDE_LANES) {
            kept += test_vector(spheres, rules, part, i, true, records + kept);
        }
        for (size_t i = first; !all_inside && i < end; i += WIDE_LANES) {
            kept += test_vector(spheres, rules, part, i, false, records + kept);
        }
    }
    return kept;
}

/* A corner's code has a bit for each of the view's six planes that it is within, and one for
 * needing clipping. A tfrag's code is the OR of its eight corners' codes. */
enum {
    WITHIN_ALL = 0x3F,
    PAST_GUARD = 0x40,
};

WIDE_INLINE wide_int corner_codes(const sl_clip_rules *rules, const sl_tfrag_corners *const pair[2],
                                  int first) {
    wide_projected corner = wide_project(
        &rules->frustum, (wide3){wide_load_eights(pair[0]->rows[0], pair[1]->rows[0], first),
                                 wide_load_eights(pair[0]->rows[1], pair[1]->rows[1], first),
                                 wide_load_eights(pair[0]->rows[2], pair[1]->rows[2], first)});
    /* The game compares with |depth|, so the view has a mirror image behind the eye. */
    wide edge = wide_abs(corner.depth);
    wide aside = wide_max(wide_abs(corner.x), wide_abs(corner.y));
    wide_int outside = ((corner.x > edge) & 0x01) | ((corner.x < -edge) & 0x02) |
                       ((corner.y > edge) & 0x04) | ((corner.y < -edge) & 0x08) |
                       ((corner.past_far > 0) & (0x10 | PAST_GUARD)) |
                       ((corner.before_near > 0) & (0x20 | PAST_GUARD)) |
                       ((aside > edge * rules->guard_band) & PAST_GUARD);
    return outside ^ WITHIN_ALL;
}

/* Tests two at once, to fill the widest vectors. They may be the same one. */
WIDE_INLINE void test_corners(const sl_tfrag_corners *corners, const sl_clip_rules *rules,
                              uint32_t *records, const uint32_t slots[2]) {
    const uint32_t before[2] = {records[slots[0]] & INT32_MAX, records[slots[1]] & INT32_MAX};
    const sl_tfrag_corners *const pair[2] = {&corners[before[0] >> PLACE_SHIFT],
                                             &corners[before[1] >> PLACE_SHIFT]};
    uint8_t codes[16];
#pragma GCC unroll 4
    for (int i = 0; i < 16; i += WIDE_LANES) {
        lanes_store_bytes(codes + i, corner_codes(rules, pair, i));
    }
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        uint64_t any;
        memcpy(&any, codes + 8 * i, sizeof any);
        any |= any >> 32;
        any |= any >> 16;
        any |= any >> 8;
        uint32_t clipped = (before[i] & ~(uint32_t)MODE_AND_LOD) | SL_MODE_CLIPPED;
        uint32_t record = any & PAST_GUARD ? clipped : before[i];
        records[slots[i]] = record & -(uint32_t)((any & WITHIN_ALL) == WITHIN_ALL);
    }
}

/* Tests the corners that are asked for, and returns how many records are left. */
WIDE_INLINE size_t apply_corner_tests(const sl_tfrag_corners *corners, const sl_clip_rules *rules,
                                      uint32_t *records, size_t count) {
    uint32_t slots[CHUNK + WIDE_LANES];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i += WIDE_LANES) {
        uint32_t wanted = lanes_set((wide_int)wide_load(records + i)) & lanes_in_use(count - i);
        waiting += wide_keep(slots + waiting, lanes_numbered() + (int32_t)i, wanted);
    }
    for (size_t i = 0; i < waiting; i++) {
        const sl_tfrag_corners *own = &corners[(records[slots[i]] & INT32_MAX) >> PLACE_SHIFT];
        __builtin_prefetch(own->rows[0]);
        __builtin_prefetch(own->rows[2]);
    }
    for (size_t i = 0; i < waiting; i += 2) {
        const uint32_t pair[2] = {slots[i], slots[i + (i + 1 < waiting)]};
        test_corners(corners, rules, records, pair);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i += WIDE_LANES) {
        wide_int words = (wide_int)wide_load(records + i);
        uint32_t chosen = lanes_set(words != CULLED) & lanes_in_use(count - i);
        memcpy(records + kept, &words, sizeof words);
        kept += chosen == WIDE_ALL ? WIDE_LANES : wide_keep(records + kept, words, chosen);
    }
    return kept;
}

WIDE_INLINE size_t classify(const sl_tfrags *tfrags, size_t first, size_t count,
                            const sl_clip_rules *shared_rules, bool simple,
                            sl_clip_columns columns) {
    /* Copies cannot alias the columns, so they can stay in registers. */
    sl_clip_rules rules = *shared_rules;
    rules.frustum.simple = simple;
    const sl_sphere_rows spheres = tfrags->spheres;
    uint32_t records[CHUNK + WIDE_LANES];
    size_t written = 0;
    for (size_t base = first - first % CHUNK, end = first + count; base < end; base += CHUNK) {
        chunk_range part = {base, first > base ? first - base : 0,
                            end - base < CHUNK ? end - base : CHUNK};
        size_t kept = test_spheres(&spheres, &rules, part,
                                   test_groups(&tfrags->groups, &rules, part), records);
        kept = apply_corner_tests(tfrags->corners + base, &rules, records, kept);
        for (size_t i = 0; i < kept; i += WIDE_LANES) {
            wide_int words = (wide_int)wide_load(records + i);
            wide_int indices = (words >> PLACE_SHIFT) + (int32_t)base;
            memcpy(columns.tfrags + written + i, &indices, sizeof indices);
            lanes_store_bytes(columns.modes + written + i, words);
            lanes_store_bytes(columns.lods + written + i, words >> LOD_SHIFT);
        }
        written += kept;
    }
    return written;
}

size_t WIDE_NAME(sl_clip)(const sl_tfrags *tfrags, size_t first, size_t count,
                          const sl_clip_rules *rules, sl_clip_columns columns) {
    /* Two calls, so that each is compiled for its own case. */
    return rules->frustum.simple ? classify(tfrags, first, count, rules, true, columns)
                                 : classify(tfrags, first, count, rules, false, columns);
}
