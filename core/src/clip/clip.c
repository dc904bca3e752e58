/* The clip query, by the steps of Ratchet & Clank's renderer. */
#include "fail.h"
#include "query/scratch.h"

enum {
    CULLED = 0
};

typedef struct clip_rules {
    sl_lens lens;
    sl_plane sides[4]; /* Unit normals, pointing out. */
    double draw_distance;
    double guard_band;
    double lod_base;
} clip_rules;

/* The game compares with the size of the depth, so the view has a mirror image behind the eye. */
static unsigned outcode(const sl_lens *lens, sl_vec3 offset, double widths) {
    double x = sl_dot(offset, lens->across);
    double y = sl_dot(offset, lens->upward);
    double edge = widths * fabs(sl_dot(offset, lens->depth));
    return (unsigned)((x > edge) | (x < -edge) << 1 | (y > edge) << 2 | (y < -edge) << 3 |
                      (sl_plane_distance(lens->far_plane, offset) > 0) << 4 |
                      (sl_plane_distance(lens->near_plane, offset) > 0) << 5);
}

static uint8_t mode_by_depth(double near, double far, double base) {
    return near >= 6 * base   ? SL_MODE_LOD2
           : far >= 6 * base  ? SL_MODE_LOD1_COLLAPSING
           : near >= 4 * base ? SL_MODE_LOD1_MORPHING
           : far >= 4 * base  ? SL_MODE_LOD0_COLLAPSING
           : far >= 2 * base  ? SL_MODE_LOD0_MORPHING
                              : SL_MODE_LOD0;
}

static uint8_t classify(const clip_rules *clipper, const sl_tfrags *tfrags, size_t index) {
    const sl_lens *lens = &clipper->lens;
    sl_vec3 center = sl_sub(sl_vec3_load(tfrags->spheres[index]), lens->eye);
    double radius = tfrags->spheres[index][3];
    double depth = sl_dot(center, lens->depth);
    double before_near = sl_plane_distance(lens->near_plane, center);
    double beside = -INFINITY;
    for (int i = 0; i < 4; i++) {
        beside = sl_max(beside, sl_plane_distance(clipper->sides[i], center));
    }
    if (depth - radius > clipper->draw_distance || before_near >= radius || beside > radius) {
        return CULLED;
    }
    bool inside = beside <= -radius && before_near <= -radius &&
                  sl_plane_distance(lens->far_plane, center) < -radius;
    if (!inside) {
        unsigned all_outside = ~0U;
        unsigned any_past_guard = 0;
        for (int corner = 0; corner < 8; corner++) {
            sl_vec3 offset = sl_sub(sl_vec3_load(tfrags->corners[index][corner]), lens->eye);
            all_outside &= outcode(lens, offset, 1);
            any_past_guard |= outcode(lens, offset, clipper->guard_band);
        }
        if (all_outside || any_past_guard) {
            return all_outside ? CULLED : SL_MODE_CLIPPED;
        }
    }
    return mode_by_depth(depth - radius, depth + radius, clipper->lod_base);
}

static sl_status prepare(clip_rules *clipper, const sl_world *world, const sl_clip_query *query,
                         sl_error *error) {
    sl_lens *lens = &clipper->lens;
    SL_TRY(sl_lens_from_camera(lens, &query->camera, world->description.up, error));
    if (lens->all_round) {
        return SL_FAIL(error, SL_UNSUPPORTED, "clip needs a perspective or matrix camera");
    }
    clipper->draw_distance = query->draw_distance.set ? query->draw_distance.value : INFINITY;
    clipper->guard_band = query->guard_band.set ? query->guard_band.value : 4;
    clipper->lod_base = query->lod_base.set ? query->lod_base.value : INFINITY;
    if (!(clipper->draw_distance >= 0)) {
        return SL_FAIL(error, SL_INVALID, "the draw distance is %g; it must be at least 0",
                       clipper->draw_distance);
    }
    if (!(clipper->guard_band >= 1)) {
        return SL_FAIL(error, SL_INVALID, "the guard band is %g; it must be at least 1",
                       clipper->guard_band);
    }
    if (!(clipper->lod_base >= 0)) {
        return SL_FAIL(error, SL_INVALID, "the LOD base is %g; it must be at least 0",
                       clipper->lod_base);
    }
    for (int i = 0; i < 4; i++) {
        sl_vec3 sideways = sl_scale(i < 2 ? lens->across : lens->upward, i % 2 ? -1 : 1);
        clipper->sides[i] = (sl_plane){sl_normalize(sl_sub(sideways, lens->depth)), 0};
    }
    return SL_OK;
}

sl_status sl_world_clip(const sl_world *world, sl_scratch *scratch, const sl_clip_query *query,
                        sl_clip_result *result, sl_error *error) {
    *result = (sl_clip_result){0};
    clip_rules clipper;
    SL_TRY(prepare(&clipper, world, query, error));
    size_t total = world->description.tfrag_count;
    sl_columns *columns = &scratch->columns;
    sl_columns_reset(columns);
    int32_t *indices = sl_columns_take(columns, total, sizeof *indices);
    uint8_t *modes = sl_columns_take(columns, total, 1);
    uint8_t *lods = sl_columns_take(columns, total, 1);
    if (!indices || !modes || !lods) {
        return SL_FAIL_MEMORY(error);
    }
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        uint8_t mode = classify(&clipper, &world->tfrags, i);
        indices[count] = (int32_t)i;
        modes[count] = mode;
        lods[count] = mode == SL_MODE_LOD2
                          ? 2
                          : mode == SL_MODE_LOD1_COLLAPSING || mode == SL_MODE_LOD1_MORPHING;
        count += mode != CULLED;
    }
    *result = (sl_clip_result){.count = count, .tfrags = indices, .modes = modes, .lods = lods};
    return SL_OK;
}
