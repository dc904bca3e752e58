/* The build's step for tfrags, and the columns that both kinds fill. */
#include "world/build.h"

sl_status sl_tfrags_allocate(sl_build *build, size_t count, size_t mini_count) {
    sl_pool *pool = &build->world->pool;
    sl_tfrags *tfrags = &build->world->tfrags;
    size_t row = count + SL_TFRAG_PADDING - count % SL_TFRAG_PADDING + SL_TFRAG_PADDING;
    float *rows = sl_pool_allocate(pool, 4, row * sizeof *rows);
    tfrags->corners = sl_pool_allocate(pool, count, sizeof *tfrags->corners);
    tfrags->first_minis = sl_pool_allocate(pool, count + 1, sizeof *tfrags->first_minis);
    tfrags->mini_spheres = sl_pool_allocate(pool, mini_count, sizeof *tfrags->mini_spheres);
    tfrags->mini_distances = sl_pool_allocate(pool, mini_count, sizeof *tfrags->mini_distances);
    tfrags->mini_textures = sl_pool_allocate(pool, mini_count, 1);
    if (!rows || !tfrags->corners || !tfrags->first_minis || !tfrags->mini_spheres ||
        !tfrags->mini_distances || !tfrags->mini_textures) {
        return SL_FAIL_MEMORY(build->error);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        tfrags->centers[axis] = rows + axis * row;
    }
    tfrags->radii = rows + 3 * row;
    build->world->description.tfrag_count = count;
    return SL_OK;
}

void sl_tfrags_set_sphere(sl_tfrags *tfrags, size_t tfrag, const float center[3], float radius) {
    for (int axis = 0; axis < 3; axis++) {
        tfrags->centers[axis][tfrag] = center[axis];
    }
    tfrags->radii[tfrag] = radius;
}

void sl_tfrags_set_corner(sl_tfrags *tfrags, size_t tfrag, int corner, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        tfrags->corners[tfrag].rows[axis][corner] = point[axis];
    }
}

sl_status sl_build_tfrags(sl_build *build) {
    if (build->scene->tfrag_block_count > 0) {
        SL_TRY(sl_tfrags_take_blocks(build));
    } else if (build->first_fault == SL_OK) {
        SL_TRY(sl_tfrags_cut(build));
    }
    bool needs_homes = build->first_fault == SL_OK && build->scene->cluster_count > 0;
    return needs_homes ? sl_tfrags_find_homes(build) : SL_OK;
}
