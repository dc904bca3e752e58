/* The build's step for tfrags, and the columns that both kinds fill. */
#include "build/tfrags/tfrags.h"

#include <stdlib.h>

enum {
    /* Up to this many triangles are cut at load, which takes a few milliseconds. Their count of
     * tfrags is known no other way, and the description needs it. */
    CUT_AT_LOAD = 1 << 18,
    CUTTING_BYTES = 24, /* For a triangle, at the peak. A quarter of that is kept. */
};

static bool allocate_rows(sl_sphere_rows *rows, sl_pool *pool, size_t count) {
    size_t length = count + SL_TFRAG_PADDING - count % SL_TFRAG_PADDING;
    float *all = sl_pool_allocate(pool, 4, length * sizeof *all);
    if (all) {
        *rows = (sl_sphere_rows){{all, all + length, all + 2 * length}, all + 3 * length};
    }
    return all != NULL;
}

bool sl_tfrags_allocate(sl_tfrags *tfrags, size_t count, size_t mini_count) {
    sl_pool *pool = &tfrags->pool;
    tfrags->corners = sl_pool_allocate(pool, count, sizeof *tfrags->corners);
    tfrags->first_minis = sl_pool_allocate(pool, count + 1, sizeof *tfrags->first_minis);
    tfrags->mini_spheres = sl_pool_allocate(pool, mini_count, sizeof *tfrags->mini_spheres);
    tfrags->mini_distances = sl_pool_allocate(pool, mini_count, sizeof *tfrags->mini_distances);
    tfrags->mini_textures = sl_pool_allocate(pool, mini_count, 1);
    return allocate_rows(&tfrags->spheres, pool, count) &&
           allocate_rows(&tfrags->groups, pool, count / SL_TFRAG_GROUP + 1) && tfrags->corners &&
           tfrags->first_minis && tfrags->mini_spheres && tfrags->mini_distances &&
           tfrags->mini_textures;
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

static sl_status finish(sl_tfrags *tfrags, const sl_world_data *world, const sl_tfrag_block *blocks,
                        sl_work *work, sl_error *error) {
    size_t count = world->description.tfrag_count;
    for (size_t first = 0; first < count; first += SL_TFRAG_GROUP) {
        bound_group(tfrags, first, count - first < SL_TFRAG_GROUP ? count : first + SL_TFRAG_GROUP);
    }
    return world->description.cluster_count > 0
               ? sl_tfrags_link_clusters(tfrags, world, blocks, work, error)
               : SL_OK;
}

/* Cutting takes memory for each placed triangle, and results name it by a number of 31 bits. */
static bool can_be_cut(const sl_description *world) {
    return sl_tfrags_count_triangles(world) <= SL_MAX_TRIANGLES &&
           world->triangle_count <= INT32_MAX;
}

sl_status sl_build_tfrags(sl_build *build) {
    sl_world_data *world = build->world;
    sl_description *description = &world->description;
    bool has_blocks = build->scene->tfrag_block_count > 0;
    size_t triangle_count = has_blocks ? 0 : sl_tfrags_count_triangles(description);
    if (!has_blocks && (build->first_fault != SL_OK || !can_be_cut(description))) {
        return SL_OK;
    }
    if (triangle_count > CUT_AT_LOAD) {
        description->tfrag_count = (triangle_count - 1) / SL_TFRAG_MAX_TRIANGLES + 1;
        return SL_OK;
    }
    sl_work work = {0};
    sl_tfrags *tfrags = calloc(1, sizeof *tfrags);
    world->tfrags = tfrags;
    if (!tfrags ||
        (!has_blocks && !sl_tfrags_cut(tfrags, world, false, &work, &description->tfrag_count))) {
        return SL_FAIL_MEMORY(build->error);
    }
    SL_TRY(has_blocks ? sl_tfrags_take_blocks(build) : SL_OK);
    SL_TRY(build->first_fault == SL_OK
               ? finish(tfrags, world, build->scene->tfrag_blocks, &work, build->error)
               : SL_OK);
    world->grown_bytes += tfrags->pool.total_bytes;
    return SL_OK;
}

/* It is finished even if the call is told to stop, or else no attempt might ever be. */
static sl_status cut_on_first_use(sl_world_data *world, sl_work *work, sl_error *error) {
    size_t reserved = world->description.tfrag_count * SL_TFRAG_MAX_TRIANGLES * CUTTING_BYTES;
    SL_TRY(work->stop.status);
    SL_TRY(sl_reserve_growth(world, "tfrags", reserved, error));
    work->committed = true;
    sl_tfrags *tfrags = calloc(1, sizeof *tfrags);
    size_t count;
    sl_status status = tfrags && sl_tfrags_cut(tfrags, world, true, work, &count)
                           ? finish(tfrags, world, NULL, work, error)
                           : (sl_status)SL_FAIL_MEMORY(error);
    work->committed = false;
    sl_settle_growth(world, reserved, status == SL_OK ? tfrags->pool.total_bytes : 0);
    if (status == SL_OK) {
        world->tfrags = tfrags;
    } else {
        sl_tfrags_destroy(tfrags);
    }
    return status;
}

sl_status sl_prepare_tfrags(const sl_context *context, sl_error *error) {
    sl_world_data *world = (sl_world_data *)context->world;
    if (sl_tfrags_of(world)) {
        return SL_OK;
    }
    if (!can_be_cut(&world->description)) {
        return SL_FAIL(error, SL_LIMIT,
                       "the world has no tfrags, since it places %zu triangles and the limit for "
                       "cutting them is %d; ask for its visible objects instead",
                       world->description.triangle_count, SL_MAX_TRIANGLES);
    }
    sl_work *work = &context->scratch->work;
    if (!sl_work_claim(work, &world->is_cutting)) {
        return work->stop.status;
    }
    sl_status status = sl_tfrags_of(world) ? SL_OK : cut_on_first_use(world, work, error);
    world->is_cutting = false;
    return status;
}

void sl_tfrags_destroy(sl_tfrags *tfrags) {
    if (tfrags) {
        sl_pool_free(&tfrags->pool);
        free(tfrags);
    }
}
