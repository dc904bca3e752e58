/* Checks and places a scene's own tfrags. */
#include "build/tfrags/tfrags.h"
#include "math/placement.h"
#include "math/plan.h"

/* How much the blocks so far hold. */
typedef struct block_totals {
    size_t tfrags;
    size_t minis;
    size_t coarse;
    size_t triangles[SL_LOD_COUNT];
} block_totals;

/* One block, while it is copied. */
typedef struct block_copy {
    sl_build *build;
    const sl_tfrag_block *block;
    sl_part part;
    sl_placement placement;
    double stretch;
    block_totals *done;
} block_copy;

static sl_status check_counts(sl_build *build, sl_part part, const char *what,
                              const uint32_t *counts, size_t tfrag_count, size_t total,
                              const void *items) {
    uint64_t sum = 0;
    for (size_t i = 0; counts && i < tfrag_count; i++) {
        sum += counts[i];
    }
    if (sum != total) {
        return SL_REFUSE(build, SL_INVALID, part, "has %zu %s, but its tfrags count %llu", total,
                         what, (unsigned long long)sum);
    }
    if (total > 0 && !items) {
        return SL_REFUSE(build, SL_INVALID, part, "counts %zu %s but points to none", total, what);
    }
    return SL_OK;
}

/* Marks the block's objects as taken, and counts their triangles. */
static sl_status take_objects(sl_build *build, sl_part part, const sl_tfrag_block *block,
                              bool *taken, size_t *triangle_count) {
    const sl_scene *scene = build->scene;
    int32_t first = block->first_object.value;
    if (first < 0 || (size_t)first + block->count > scene->object_count) {
        return SL_REFUSE(build, SL_INVALID, part, "needs %zu objects from object %d, of %zu",
                         block->count, first, scene->object_count);
    }
    for (size_t i = (size_t)first; i < (size_t)first + block->count; i++) {
        if (taken[i]) {
            return SL_REFUSE(build, SL_INVALID, part, "shares object %zu with an earlier block", i);
        }
        taken[i] = true;
        *triangle_count += scene->objects[i].mesh.triangle_count;
        if (build->world->storage[i].first_triangle +
                (int64_t)scene->objects[i].mesh.triangle_count >
            SL_MAX_TRIANGLES) {
            return SL_REFUSE(build, SL_LIMIT, part,
                             "has triangles past the world's first %d; put it before the meshes "
                             "that are placed many times",
                             SL_MAX_TRIANGLES);
        }
    }
    return SL_OK;
}

static sl_status count_block(sl_build *build, size_t index, bool *taken, block_totals *totals) {
    const sl_tfrag_block *block = &build->scene->tfrag_blocks[index];
    const sl_mini_spheres *minis = &block->mini_spheres;
    sl_part part = SL_PART("tfrag block", build->scene->tfrag_blocks, index);
    if (block->count > SL_MAX_TFRAGS - totals->tfrags ||
        minis->count > SL_MAX_MINI_SPHERES - totals->minis) {
        return SL_REFUSE(build, SL_LIMIT, part,
                         "takes the world past the limit of %d tfrags or %d mini spheres",
                         SL_MAX_TFRAGS, SL_MAX_MINI_SPHERES);
    }
    if (block->count > 0 && (!block->spheres || !block->corners)) {
        return SL_REFUSE(build, SL_INVALID, part,
                         "needs a sphere and eight corners for each tfrag");
    }
    SL_TRY(check_counts(build, part, "mini spheres", minis->counts, block->count, minis->count,
                        minis->spheres));
    size_t finest = 0;
    SL_TRY(block->first_object.set ? take_objects(build, part, block, taken, &finest) : SL_OK);
    totals->triangles[0] += finest;
    for (int lod = 1; lod < SL_LOD_COUNT; lod++) {
        const sl_tfrag_lod *own = &block->coarser[lod - 1];
        if (own->triangle_count > SL_MAX_TRIANGLES - totals->coarse) {
            return SL_REFUSE(build, SL_LIMIT, part,
                             "takes the world past the limit of %d triangles in coarser LODs",
                             SL_MAX_TRIANGLES);
        }
        SL_TRY(check_counts(build, part, lod == 1 ? "triangles at LOD 1" : "triangles at LOD 2",
                            own->counts, block->count, own->triangle_count, own->vertices));
        totals->coarse += own->triangle_count;
        totals->triangles[lod] += own->counts ? own->triangle_count : finest;
    }
    totals->tfrags += block->count;
    totals->minis += minis->count;
    return SL_OK;
}

static sl_status place_point(const block_copy *copy, size_t tfrag, const char *what,
                             const float point[3], float placed[3]) {
    sl_vec3_store(placed, sl_placement_point(&copy->placement, sl_vec3_load(point)));
    if (!sl_point_is_valid(placed)) {
        return SL_REFUSE(copy->build, SL_INVALID, copy->part,
                         "has %s at (%g, %g, %g) in tfrag %zu; it must be finite and within 2^30",
                         what, point[0], point[1], point[2], tfrag);
    }
    return SL_OK;
}

static sl_status place_length(const block_copy *copy, size_t tfrag, const char *what, float length,
                              float *placed) {
    *placed = fabsf((float)(length * copy->stretch));
    if (!(length >= 0 && *placed <= SL_MAX_COORDINATE)) {
        return SL_REFUSE(copy->build, SL_INVALID, copy->part,
                         "has %s of %g in tfrag %zu; it must be from 0 to 2^30", what, length,
                         tfrag);
    }
    return SL_OK;
}

static sl_status place_volumes(const block_copy *copy, size_t i) {
    const sl_tfrag_block *block = copy->block;
    sl_tfrags *tfrags = copy->build->world->tfrags;
    size_t tfrag = copy->done->tfrags + i;
    float point[3];
    float radius;
    SL_TRY(place_point(copy, i, "a centre", &block->spheres[4 * i], point));
    SL_TRY(place_length(copy, i, "a radius", block->spheres[4 * i + 3], &radius));
    sl_sphere_rows_set(&tfrags->spheres, tfrag, point,
                       block->base_only && block->base_only[i] ? -radius : radius);
    for (int corner = 0; corner < 8; corner++) {
        SL_TRY(place_point(copy, i, "a corner", &block->corners[24 * i] + 3 * corner, point));
        sl_tfrags_set_corner(tfrags, tfrag, corner, point);
    }
    return SL_OK;
}

static sl_status place_minis(const block_copy *copy) {
    const sl_mini_spheres *minis = &copy->block->mini_spheres;
    sl_tfrags *tfrags = copy->build->world->tfrags;
    size_t from = 0;
    for (size_t i = 0; i < copy->block->count; i++) {
        for (uint32_t left = minis->counts ? minis->counts[i] : 0; left > 0; left--, from++) {
            size_t to = copy->done->minis++;
            float *sphere = tfrags->mini_spheres[to];
            SL_TRY(place_point(copy, i, "a mini sphere", &minis->spheres[4 * from], sphere));
            SL_TRY(place_length(copy, i, "a mini sphere's radius", minis->spheres[4 * from + 3],
                                &sphere[3]));
            SL_TRY(place_length(copy, i, "a mini sphere's distance",
                                minis->distances ? minis->distances[from] : 0,
                                &tfrags->mini_distances[to]));
            tfrags->mini_textures[to] = minis->textures ? minis->textures[from] : 0;
        }
        tfrags->first_minis[copy->done->tfrags + i + 1] = (uint32_t)copy->done->minis;
    }
    return SL_OK;
}

static sl_status place_lod(const block_copy *copy, int lod) {
    const sl_tfrag_block *block = copy->block;
    sl_world_data *world = copy->build->world;
    const sl_tfrag_lod *own = lod > 0 ? &block->coarser[lod - 1] : &(const sl_tfrag_lod){0};
    sl_mesh mesh = {own->vertices, 3 * own->triangle_count, NULL, own->triangle_count, false};
    SL_TRY(sl_build_triangles(copy->build, copy->part, &mesh, &copy->placement,
                              &world->tfrags->coarse[copy->done->coarse]));
    sl_tfrag_triangles *all = &world->tfrags->lods[lod];
    size_t *listed = &copy->done->triangles[lod];
    for (size_t i = 0; i < block->count; i++) {
        sl_object_info object = {0};
        if (block->first_object.set) {
            object = world->description.objects[(size_t)block->first_object.value + i];
        }
        for (uint32_t j = 0; !own->counts && j < object.triangle_count; j++) {
            all->items[(*listed)++] = (int32_t)(object.first_triangle + j);
        }
        for (uint32_t j = 0; own->counts && j < own->counts[i]; j++) {
            size_t coarse = copy->done->coarse++;
            if (object.flags & SL_OBJECT_TWO_SIDED) {
                sl_triangle_face_up(&world->tfrags->coarse[coarse], world->description.up);
            }
            all->items[(*listed)++] = ~(int32_t)coarse;
        }
        all->firsts[copy->done->tfrags + i + 1] = (uint32_t)*listed;
    }
    return SL_OK;
}

static sl_status copy_block(sl_build *build, size_t index, block_totals *done,
                            sl_tfrag_block_info *info) {
    const sl_tfrag_block *block = &build->scene->tfrag_blocks[index];
    block_copy copy = {.build = build,
                       .block = block,
                       .part = SL_PART("tfrag block", build->scene->tfrag_blocks, index),
                       .done = done};
    SL_TRY(sl_build_name(build, copy.part, block->name, &info->name));
    SL_TRY(sl_build_placement(build, copy.part, block->system, block->placement, &copy.placement));
    copy.stretch = sl_placement_stretch(&copy.placement);
    if (block->lod_base.set) {
        info->lod_base = (sl_optional_float){true, (float)(block->lod_base.value * copy.stretch)};
    }
    if (!(info->lod_base.value >= 0 && info->lod_base.value <= SL_MAX_COORDINATE)) {
        return SL_REFUSE(build, SL_INVALID, copy.part,
                         "has a LOD base of %g; it must be from 0 to 2^30", info->lod_base.value);
    }
    for (size_t i = 0; i < block->count; i++) {
        SL_TRY(place_volumes(&copy, i));
    }
    SL_TRY(place_minis(&copy));
    for (int lod = 0; lod < SL_LOD_COUNT; lod++) {
        SL_TRY(place_lod(&copy, lod));
    }
    info->first_tfrag = (uint32_t)done->tfrags;
    info->tfrag_count = (uint32_t)block->count;
    info->first_object = block->first_object.set ? block->first_object : (sl_optional_index){0};
    done->tfrags += block->count;
    return SL_OK;
}

static sl_status allocate(sl_build *build, const block_totals *totals) {
    sl_tfrags *tfrags = build->world->tfrags;
    sl_pool *pool = &tfrags->pool;
    build->world->description.tfrag_count = totals->tfrags;
    tfrags->coarse = sl_pool_allocate(pool, totals->coarse, sizeof *tfrags->coarse);
    bool allocated = tfrags->coarse && sl_tfrags_allocate(tfrags, totals->tfrags, totals->minis);
    for (int lod = 0; lod < SL_LOD_COUNT; lod++) {
        sl_tfrag_triangles *all = &tfrags->lods[lod];
        all->firsts = sl_pool_allocate(pool, totals->tfrags + 1, sizeof *all->firsts);
        all->items = sl_pool_allocate(pool, totals->triangles[lod], sizeof *all->items);
        allocated = allocated && all->firsts && all->items;
    }
    return allocated ? SL_OK : SL_FAIL_MEMORY(build->error);
}

static void mix_content(sl_build *build, const block_totals *totals) {
    const sl_description *description = &build->world->description;
    const sl_tfrags *tfrags = build->world->tfrags;
    for (size_t i = 0; i < description->tfrag_block_count; i++) {
        const sl_tfrag_block_info *info = &description->tfrag_blocks[i];
        const double numbers[] = {info->tfrag_count, info->lod_base.set ? info->lod_base.value : -1,
                                  info->first_object.set ? info->first_object.value : -1};
        sl_build_mix(build, info->name, strlen(info->name));
        sl_build_mix(build, numbers, sizeof numbers);
    }
    for (int axis = 0; axis < 3; axis++) {
        sl_build_mix(build, tfrags->spheres.centers[axis], totals->tfrags * sizeof(float));
    }
    for (int lod = 0; lod < SL_LOD_COUNT; lod++) {
        sl_build_mix(build, tfrags->lods[lod].firsts, (totals->tfrags + 1) * sizeof(uint32_t));
    }
    sl_build_mix(build, tfrags->spheres.radii, totals->tfrags * sizeof(float));
    sl_build_mix(build, tfrags->corners, totals->tfrags * sizeof *tfrags->corners);
    sl_build_mix(build, tfrags->coarse, totals->coarse * sizeof *tfrags->coarse);
    sl_build_mix(build, tfrags->first_minis, (totals->tfrags + 1) * sizeof(uint32_t));
    sl_build_mix(build, tfrags->mini_spheres, totals->minis * sizeof *tfrags->mini_spheres);
    sl_build_mix(build, tfrags->mini_distances, totals->minis * sizeof(float));
    sl_build_mix(build, tfrags->mini_textures, totals->minis);
}

sl_status sl_tfrags_take_blocks(sl_build *build) {
    sl_world_data *world = build->world;
    size_t count = build->scene->tfrag_block_count;
    sl_tfrag_block_info *infos = sl_pool_allocate(&world->pool, count, sizeof *infos);
    bool *taken = sl_pool_allocate(&build->temporary, build->scene->object_count, sizeof *taken);
    bool *countable = sl_pool_allocate(&build->temporary, count, sizeof *countable);
    if (!infos || !taken || !countable) {
        return SL_FAIL_MEMORY(build->error);
    }
    block_totals totals = {0};
    for (size_t i = 0; i < count; i++) {
        sl_status status = count_block(build, i, taken, &totals);
        countable[i] = status == SL_OK;
        SL_TRY(sl_build_go_on(build, status, NULL));
    }
    SL_TRY(allocate(build, &totals));
    block_totals done = {0};
    for (size_t i = 0; i < count; i++) {
        SL_TRY(countable[i] ? sl_build_go_on(build, copy_block(build, i, &done, &infos[i]), NULL)
                            : SL_OK);
    }
    world->description.tfrag_blocks = infos;
    world->description.tfrag_block_count = count;
    if (build->first_fault == SL_OK) {
        mix_content(build, &totals);
    }
    return SL_OK;
}
