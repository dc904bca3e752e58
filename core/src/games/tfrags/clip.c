/* The clip queries: their options, and culling by portals. */
#include "fail.h"
#include "games/tfrags/kernel.h"
#include "queries/doors.h"
#include "queries/visibility/visibility.h"

/* The first game's camera, in world units. */
static const double ratchet_half_width = 0.63;
static const double ratchet_heights[] = {
    [SL_PRESET_RATCHET] = 0.775, [SL_PRESET_RATCHET_PAL] = 0.756};
static const float ratchet_near = 1.0F / 32;
static const float ratchet_far = 728;
static const float ratchet_draw_distance = 500;
static const double ratchet_raw_units = 1024;

static void fill_in(sl_optional_float *option, double value) {
    *option = option->set ? *option : (sl_optional_float){true, (float)value};
}

static sl_status check_least(const char *name, sl_optional_float option, float least,
                             sl_error *error) {
    if (option.set && !(option.value >= least)) {
        return SL_FAIL(error, SL_INVALID, "the %s is %g; it must be at least %g", name,
                       option.value, least);
    }
    return SL_OK;
}

/* Checks the options, and fills in all but the LOD base. */
static sl_status settle_options(sl_clip_query *query, sl_error *error) {
    sl_camera *camera = &query->camera;
    if (camera->kind == SL_CAMERA_ALL_ROUND) {
        return SL_FAIL(error, SL_UNSUPPORTED, "clip needs a perspective or matrix camera");
    }
    if ((unsigned)query->preset > SL_PRESET_RATCHET_PAL) {
        return SL_FAIL(error, SL_UNSUPPORTED, "preset %d is unknown", (int)query->preset);
    }
    if (query->preset != SL_PRESET_NONE) {
        fill_in(&camera->fov_degrees, 2 * atan(ratchet_half_width) / SL_RADIANS_PER_DEGREE);
        fill_in(&camera->aspect, 1 / ratchet_heights[query->preset]);
        fill_in(&camera->far_distance, ratchet_far);
        fill_in(&query->draw_distance, ratchet_draw_distance);
        camera->near_distance = camera->near_distance == 0 ? ratchet_near : camera->near_distance;
    }
    fill_in(&query->draw_distance, INFINITY);
    fill_in(&query->guard_band, 4);
    SL_TRY(check_least("draw distance", query->draw_distance, 0, error));
    SL_TRY(check_least("guard band", query->guard_band, 1, error));
    return check_least("LOD base", query->lod_base, 0, error);
}

static sl_clip_rules rules_of(const sl_projection *lens, const sl_clip_query *query) {
    sl_clip_rules rules = {.frustum = sl_frustum_of(lens),
                           .draw_distance = query->draw_distance.value,
                           .guard_band = query->guard_band.value};
    for (int i = 0; i < 4; i++) {
        sl_vec3 sideways = sl_scale(i < 2 ? lens->across : lens->upward, i % 2 ? -1 : 1);
        rules.side_scales[i] = (float)sl_length(sl_sub(sideways, lens->depth));
    }
    return rules;
}

static void set_lod_depths(sl_clip_rules *rules, sl_optional_float base, sl_clip_preset preset) {
    for (int i = 0; i < 3; i++) {
        float depth = base.set ? (float)(2 * (i + 1)) * base.value : INFINITY;
        /* The game keeps them as whole numbers of its raw units. */
        rules->lod_depths[i] = preset == SL_PRESET_NONE
                                   ? depth
                                   : (float)(trunc(depth * ratchet_raw_units) / ratchet_raw_units);
    }
}

static sl_clip_columns columns_from(const sl_scratch *scratch, size_t first) {
    return (sl_clip_columns){scratch->tfrags.items + first, scratch->modes.items + first,
                             scratch->lods.items + first};
}

/* Appends to the scratch's lists. False when memory ran out. */
static bool classify(const sl_world *world, sl_scratch *scratch, const sl_clip_query *query) {
    const sl_description *description = &world->description;
    size_t *count = &scratch->tfrags.count;
    size_t room = *count + description->tfrag_count + SL_TFRAG_PADDING;
    if (!SL_RESERVE(scratch->tfrags, room) || !SL_RESERVE(scratch->modes, room) ||
        !SL_RESERVE(scratch->lods, room)) {
        return false;
    }
    const sl_tfrag_block_info all_cut = {.tfrag_count = (uint32_t)description->tfrag_count};
    bool native = description->tfrag_block_count > 0;
    sl_clip_rules rules = rules_of(&scratch->lens, query);
    for (size_t i = 0; i < (native ? description->tfrag_block_count : 1); i++) {
        const sl_tfrag_block_info *block = native ? &description->tfrag_blocks[i] : &all_cut;
        set_lod_depths(&rules, query->lod_base.set ? query->lod_base : block->lod_base,
                       query->preset);
        *count +=
            SL_KERNEL(scratch, sl_clip)(&world->tfrags, block->first_tfrag, block->tfrag_count,
                                        &rules, columns_from(scratch, *count));
    }
    return true;
}

static void show_node(const sl_tfrags *tfrags, sl_scratch *scratch, const sl_sparse_set *in_view,
                      uint32_t node) {
    const sl_lists *lists = &tfrags->by_node;
    for (const sl_view *view = NULL; (view = sl_visibility_next_view(scratch, node, view));) {
        for (uint32_t i = lists->starts[node]; i < lists->starts[node + 1]; i++) {
            uint32_t tfrag = lists->items[i];
            if (sl_sparse_set_has(in_view, tfrag) && !sl_sparse_set_has(&scratch->shown, tfrag) &&
                sl_visibility_shows(scratch, view, &tfrags->bounds[tfrag])) {
                sl_sparse_set_add(&scratch->shown, tfrag);
            }
        }
    }
}

/* Thins the scratch's lists from `first` on. False when memory ran out. */
static bool drop_hidden(const sl_world *world, sl_scratch *scratch, int32_t system, size_t first) {
    sl_sparse_set *in_view = &scratch->objects;
    if (!sl_visibility_start(world, scratch, system) || !sl_visibility_walk(world, scratch, 0) ||
        !sl_sparse_set_reset(in_view, world->description.tfrag_count) ||
        !sl_sparse_set_reset(&scratch->shown, world->description.tfrag_count)) {
        return false;
    }
    sl_clip_columns columns = columns_from(scratch, first);
    size_t count = scratch->tfrags.count - first;
    for (size_t i = 0; i < count; i++) {
        sl_sparse_set_add(in_view, (uint32_t)columns.tfrags[i]);
    }
    const sl_sparse_set *reached = sl_visibility_reached(scratch);
    for (size_t i = 0; i < reached->members.count; i++) {
        show_node(&world->tfrags, scratch, in_view, (uint32_t)reached->members.items[i]);
    }
    show_node(&world->tfrags, scratch, in_view, world->graph.outdoors + 1);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        columns.tfrags[kept] = columns.tfrags[i];
        columns.modes[kept] = columns.modes[i];
        columns.lods[kept] = columns.lods[i];
        kept += sl_sparse_set_has(&scratch->shown, (uint32_t)columns.tfrags[i]);
    }
    scratch->tfrags.count = first + kept;
    return true;
}

/* Appends what scratch->lens shows. False when memory ran out. */
static bool clip_view(const sl_world *world, sl_scratch *scratch, const sl_clip_query *query,
                      int32_t system, bool *widened) {
    size_t first = scratch->tfrags.count;
    bool walks = query->cull_by_portals && world->description.cluster_count > 0;
    if (!classify(world, scratch, query) ||
        (walks && !drop_hidden(world, scratch, system, first))) {
        return false;
    }
    *widened = walks && scratch->walk.widened;
    return true;
}

sl_status sl_world_clip(const sl_world *world, sl_scratch *scratch, const sl_clip_query *query,
                        sl_clip_result *result, sl_error *error) {
    *result = (sl_clip_result){0};
    sl_clip_query settled = *query;
    int32_t system = query->system.set ? query->system.value : SL_AUTOMATIC;
    SL_TRY(settle_options(&settled, error));
    SL_TRY(
        sl_projection_from_camera(&scratch->lens, &settled.camera, world->description.up, error));
    if (query->cull_by_portals) {
        SL_TRY(sl_visibility_check_system(world, system, error));
        SL_TRY(sl_doors_find_shut(world, &query->shut, &scratch->shut, error));
    }
    scratch->tfrags.count = 0;
    bool widened;
    if (!clip_view(world, scratch, &settled, system, &widened)) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_clip_result){scratch->tfrags.count, scratch->tfrags.items, scratch->modes.items,
                               scratch->lods.items, widened};
    return SL_OK;
}

static sl_status check_views(const sl_world *world, sl_scratch *scratch, const sl_cameras *cameras,
                             const sl_clip_views_query *query, sl_error *error) {
    SL_TRY(sl_cameras_check(cameras, world->description.up, error));
    size_t tfrag_count = world->description.tfrag_count;
    if ((uint64_t)cameras->count * tfrag_count > SL_MAX_CLIP_TESTS) {
        return SL_FAIL(error, SL_LIMIT,
                       "the query has %zu cameras; the limit with %zu tfrags is %zu",
                       cameras->count, tfrag_count, SL_MAX_CLIP_TESTS / tfrag_count);
    }
    if (!query->cull_by_portals) {
        return SL_OK;
    }
    for (size_t i = 0; query->systems && i < cameras->count; i++) {
        SL_TRY(sl_visibility_check_system(world, query->systems[i], error));
    }
    return sl_doors_find_shut(world, &query->shut, &scratch->shut, error);
}

sl_status sl_world_clip_views(const sl_world *world, sl_scratch *scratch,
                              const sl_clip_views_query *query, sl_clip_views_result *result,
                              sl_error *error) {
    *result = (sl_clip_views_result){0};
    sl_clip_query settled = {.camera = query->cameras.shared,
                             .draw_distance = query->draw_distance,
                             .guard_band = query->guard_band,
                             .lod_base = query->lod_base,
                             .preset = query->preset,
                             .cull_by_portals = query->cull_by_portals};
    SL_TRY(settle_options(&settled, error));
    sl_cameras cameras = query->cameras;
    cameras.shared = settled.camera;
    SL_TRY(check_views(world, scratch, &cameras, query, error));
    sl_columns_reset(&scratch->columns);
    uint8_t *statuses = sl_columns_take(&scratch->columns, cameras.count, 1);
    uint32_t *firsts = sl_columns_take(&scratch->columns, cameras.count + 1, sizeof *firsts);
    if (!statuses || !firsts || !SL_RESERVE(scratch->tfrags, 1) || !SL_RESERVE(scratch->modes, 1) ||
        !SL_RESERVE(scratch->lods, 1)) {
        return SL_FAIL_MEMORY(error);
    }
    scratch->tfrags.count = firsts[0] = 0;
    for (size_t i = 0; i < cameras.count; i++) {
        sl_camera camera = sl_cameras_get(&cameras, i);
        int32_t system =
            query->cull_by_portals && query->systems ? query->systems[i] : SL_AUTOMATIC;
        bool valid = sl_projection_from_camera(&scratch->lens, &camera, world->description.up,
                                               NULL) == SL_OK;
        bool widened = false;
        if (valid && !clip_view(world, scratch, &settled, system, &widened)) {
            return SL_FAIL_MEMORY(error);
        }
        if (scratch->tfrags.count > SL_MAX_LISTED) {
            return SL_FAIL(error, SL_LIMIT,
                           "the first %zu cameras pass the limit of %d tfrags in a result", i + 1,
                           SL_MAX_LISTED);
        }
        statuses[i] = !valid ? SL_VIEW_INVALID : widened ? SL_VIEW_WIDENED : SL_VIEW_EXACT;
        firsts[i + 1] = (uint32_t)scratch->tfrags.count;
    }
    *result = (sl_clip_views_result){
        cameras.count,        statuses,           firsts, scratch->tfrags.items,
        scratch->modes.items, scratch->lods.items};
    return SL_OK;
}
