/* The build's step for tfrags, and the columns that both kinds fill. */
#include "build/tfrags/tfrags.h"

static bool allocate_rows(sl_sphere_rows *rows, sl_pool *pool, size_t count) {
    size_t length = count + SL_TFRAG_PADDING - count % SL_TFRAG_PADDING;
    float *all = sl_pool_allocate(pool, 4, length * sizeof *all);
    if (all) {
        *rows = (sl_sphere_rows){{all, all + length, all + 2 * length}, all + 3 * length};
    }
    return all != NULL;
}

sl_status sl_tfrags_allocate(sl_build *build, size_t count, size_t mini_count) {
    sl_pool *pool = &build->world->pool;
    sl_tfrags *tfrags = build->world->tfrags;
    tfrags->corners = sl_pool_allocate(pool, count, sizeof *tfrags->corners);
    tfrags->first_minis = sl_pool_allocate(pool, count + 1, sizeof *tfrags->first_minis);
    tfrags->mini_spheres = sl_pool_allocate(pool, mini_count, sizeof *tfrags->mini_spheres);
    tfrags->mini_distances = sl_pool_allocate(pool, mini_count, sizeof *tfrags->mini_distances);
    tfrags->mini_textures = sl_pool_allocate(pool, mini_count, 1);
    if (!allocate_rows(&tfrags->spheres, pool, count) ||
        !allocate_rows(&tfrags->groups, pool, count / SL_TFRAG_GROUP + 1) || !tfrags->corners ||
        !tfrags->first_minis || !tfrags->mini_spheres || !tfrags->mini_distances ||
        !tfrags->mini_textures) {
        return SL_FAIL_MEMORY(build->error);
    }
    build->world->description.tfrag_count = count;
    return SL_OK;
}

void sl_sphere_rows_set(sl_sphere_rows *rows, size_t index, const float center[3], float radius) {
    for (int axis = 0; axis < 3; axis++) {
        rows->centers[axis][index] = center[axis];
    }
    rows->radii[index] = radius;
}

void sl_tfrags_set_corner(sl_tfrags *tfrags, size_t tfrag, int corner, const float point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        tfrags->corners[tfrag].rows[axis][corner] = point[axis];
    }
}

static sl_vec3 center_of(const sl_sphere_rows *rows, size_t index) {
    return (sl_vec3){rows->centers[0][index], rows->centers[1][index], rows->centers[2][index]};
}

static void bound_group(sl_tfrags *tfrags, size_t first, size_t end) {
    sl_box box = sl_box_empty();
    for (size_t i = first; i < end; i++) {
        sl_box_add_vec3(&box, center_of(&tfrags->spheres, i));
    }
    float center[3];
    sl_vec3_store(center, sl_box_center(&box));
    double radius = 0;
    for (size_t i = first; i < end; i++) {
        double apart = sl_length(sl_sub(center_of(&tfrags->spheres, i), sl_vec3_load(center)));
        radius = sl_max(radius, apart + fabsf(tfrags->spheres.radii[i]));
    }
    sl_sphere_rows_set(&tfrags->groups, first / SL_TFRAG_GROUP, center, (float)radius);
}

sl_status sl_build_tfrags(sl_build *build) {
    build->world->tfrags = sl_pool_allocate(&build->world->pool, 1, sizeof(sl_tfrags));
    if (!build->world->tfrags) {
        return SL_FAIL_MEMORY(build->error);
    }
    if (build->scene->tfrag_block_count > 0) {
        SL_TRY(sl_tfrags_take_blocks(build));
    } else if (build->first_fault == SL_OK) {
        SL_TRY(sl_tfrags_cut(build));
    }
    size_t count = build->world->description.tfrag_count;
    for (size_t first = 0; first < count; first += SL_TFRAG_GROUP) {
        bound_group(build->world->tfrags, first,
                    count - first < SL_TFRAG_GROUP ? count : first + SL_TFRAG_GROUP);
    }
    bool has_clusters = build->first_fault == SL_OK && build->scene->cluster_count > 0;
    return has_clusters ? sl_tfrags_link_clusters(build) : SL_OK;
}
