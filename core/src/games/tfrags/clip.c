/* The clip queries: their options, and culling by portals. */
#include "fail.h"
#include "games/tfrags/kernel.h"
#include "games/tfrags/queries.h"
#include "queries/visibility/visibility.h"

#include <stdlib.h>

enum {
    /* Tfrags for one call of the kernel, between which the query can be stopped. */
    CLIP_BATCH = 1 << 14
};

/* The first game's camera, in world units. */
static const double ratchet_half_width = 0.63;
static const double ratchet_heights[] = {
    [SL_PRESET_RATCHET] = 0.775, [SL_PRESET_RATCHET_PAL] = 0.756};
static const float ratchet_near = 1.0F / 32;
static const float ratchet_far = 728;
static const float ratchet_draw_distance = 500;
static const double ratchet_raw_units = 1024;

static void set_default(sl_optional_float *option, double value) {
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
static sl_status resolve_options(sl_clip_query *query, sl_error *error) {
    sl_camera *camera = &query->camera;
    if (camera->kind == SL_CAMERA_ALL_ROUND) {
        return SL_FAIL(error, SL_UNSUPPORTED, "clip needs a perspective or matrix camera");
    }
    if ((unsigned)query->preset > SL_PRESET_RATCHET_PAL) {
        return SL_FAIL(error, SL_UNSUPPORTED, "preset %d is unknown", (int)query->preset);
    }
    if (query->preset != SL_PRESET_NONE) {
        set_default(&camera->fov_degrees, 2 * atan(ratchet_half_width) / SL_RADIANS_PER_DEGREE);
        set_default(&camera->aspect, 1 / ratchet_heights[query->preset]);
        set_default(&camera->far_distance, ratchet_far);
        set_default(&query->draw_distance, ratchet_draw_distance);
        camera->near_distance = camera->near_distance == 0 ? ratchet_near : camera->near_distance;
    }
    set_default(&query->draw_distance, INFINITY);
    set_default(&query->guard_band, 4);
    SL_TRY(check_least("draw distance", query->draw_distance, 0, error));
    SL_TRY(check_least("guard band", query->guard_band, 1, error));
    return check_least("LOD base", query->lod_base, 0, error);
}

static sl_clip_rules rules_of(const sl_projection *projection, const sl_clip_query *query) {
    sl_clip_rules rules = {.frustum = sl_frustum_of(projection),
                           .draw_distance = query->draw_distance.value,
                           .guard_band = query->guard_band.value};
    for (int i = 0; i < 4; i++) {
        sl_vec3 sideways =
            sl_scale(i < 2 ? projection->across : projection->upward, i % 2 ? -1 : 1);
        rules.side_scales[i] = (float)sl_length(sl_sub(sideways, projection->depth));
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

typedef struct clip_workspace {
    /* The result. The count of `tfrags` serves all three. */
    SL_ARRAY(int32_t) tfrags;
    SL_ARRAY(uint8_t) modes;
    SL_ARRAY(uint8_t) lods;

    sl_visibility *visibility; /* NULL unless the query culls by portals and there are clusters. */
    sl_sparse_set in_frustum;
    sl_sparse_set shown; /* Those of `in_frustum` that a view through portals shows. */
} clip_workspace;

static void free_workspace(void *memory) {
    clip_workspace *clip = memory;
    free(clip->tfrags.items);
    free(clip->modes.items);
    free(clip->lods.items);
    sl_sparse_set_free(&clip->in_frustum);
    sl_sparse_set_free(&clip->shown);
}

static bool reserve_result(clip_workspace *clip, size_t more) {
    size_t room = clip->tfrags.count + more + SL_TFRAG_PADDING;
    return SL_RESERVE(clip->tfrags, room) && SL_RESERVE(clip->modes, room) &&
           SL_RESERVE(clip->lods, room);
}

/* Gives a workspace with an empty result. */
static sl_status begin_query(const sl_context *context, const sl_clip_query *query,
                             clip_workspace **workspace, sl_error *error) {
    static const sl_workspace_type type = {sizeof(clip_workspace), free_workspace};
    sl_visibility *visibility = NULL;
    if (query->cull_by_portals) {
        SL_TRY(sl_visibility_begin(context, &query->shut, &visibility, error));
    }
    clip_workspace *clip = *workspace = sl_scratch_workspace(context->scratch, &type);
    if (!clip) {
        return SL_FAIL_MEMORY(error);
    }
    clip->visibility = context->world->description.cluster_count > 0 ? visibility : NULL;
    clip->tfrags.count = 0;
    return reserve_result(clip, 0) ? SL_OK : SL_FAIL_MEMORY(error);
}

static sl_clip_columns columns_from(const clip_workspace *clip, size_t first) {
    return (sl_clip_columns){clip->tfrags.items + first, clip->modes.items + first,
                             clip->lods.items + first};
}

/* Appends the tfrags in the frustum. False when memory ran out or the call was stopped. */
static bool classify(const sl_context *context, clip_workspace *clip,
                     const sl_projection *projection, const sl_clip_query *query) {
    const sl_description *description = &context->world->description;
    if (!reserve_result(clip, description->tfrag_count)) {
        return false;
    }
    const sl_tfrag_block_info whole_world = {.tfrag_count = (uint32_t)description->tfrag_count};
    bool has_blocks = description->tfrag_block_count > 0;
    sl_clip_rules rules = rules_of(projection, query);
    for (size_t i = 0; i < (has_blocks ? description->tfrag_block_count : 1); i++) {
        const sl_tfrag_block_info *block =
            has_blocks ? &description->tfrag_blocks[i] : &whole_world;
        set_lod_depths(&rules, query->lod_base.set ? query->lod_base : block->lod_base,
                       query->preset);
        size_t done = 0;
        do {
            size_t count =
                block->tfrag_count - done < CLIP_BATCH ? block->tfrag_count - done : CLIP_BATCH;
            if (!sl_work_add(&context->scratch->work, 1 + count / SL_TFRAG_GROUP)) {
                return false;
            }
            clip->tfrags.count += SL_KERNEL(context->scratch->path, sl_clip)(
                sl_tfrags_of(context->world), block->first_tfrag + done, count, &rules,
                columns_from(clip, clip->tfrags.count));
        } while ((done += CLIP_BATCH) < block->tfrag_count);
    }
    return true;
}

static void show_node(clip_workspace *clip, uint32_t node) {
    const sl_traversal *traversal = &clip->visibility->traversal;
    const sl_tfrags *tfrags = sl_tfrags_of(traversal->world);
    const sl_lists *lists = &tfrags->by_node;
    SL_FOR_COUNTED(i, lists->starts[node], lists->starts[node + 1], traversal->work) {
        uint32_t tfrag = lists->items[i];
        if (sl_sparse_set_has(&clip->in_frustum, tfrag) &&
            !sl_sparse_set_has(&clip->shown, tfrag) &&
            sl_visibility_view_of(clip->visibility, node, &tfrags->bounds[tfrag])) {
            sl_sparse_set_add(&clip->shown, tfrag);
        }
    }
}

/* Drops the hidden tfrags from `first` on. False when memory ran out or the call was stopped. */
static bool cull_by_portals(clip_workspace *clip, size_t first) {
    const sl_traversal *traversal = &clip->visibility->traversal;
    const sl_world_data *world = traversal->world;
    if (!sl_visibility_traverse(clip->visibility) ||
        !sl_sparse_set_reset(&clip->in_frustum, world->description.tfrag_count) ||
        !sl_sparse_set_reset(&clip->shown, world->description.tfrag_count)) {
        return false;
    }
    sl_clip_columns columns = columns_from(clip, first);
    size_t count = clip->tfrags.count - first;
    SL_FOR_COUNTED(i, 0, count, traversal->work) {
        sl_sparse_set_add(&clip->in_frustum, (uint32_t)columns.tfrags[i]);
    }
    SL_FOR_COUNTED(i, 0, traversal->reached.members.count, traversal->work) {
        show_node(clip, (uint32_t)traversal->reached.members.items[i]);
    }
    show_node(clip, sl_unclustered_node(&world->graph));
    size_t kept = 0;
    SL_FOR_COUNTED(i, 0, count, traversal->work) {
        columns.tfrags[kept] = columns.tfrags[i];
        columns.modes[kept] = columns.modes[i];
        columns.lods[kept] = columns.lods[i];
        kept += sl_sparse_set_has(&clip->shown, (uint32_t)columns.tfrags[i]);
    }
    clip->tfrags.count = first + kept;
    return !sl_work_is_stopped(traversal->work);
}

/* Appends what one camera draws. False when memory ran out or the call was stopped. */
static bool clip_view(const sl_context *context, clip_workspace *clip,
                      const sl_projection *projection, const sl_clip_query *query, int32_t system) {
    size_t first = clip->tfrags.count;
    return classify(context, clip, projection, query) &&
           (!clip->visibility || (sl_visibility_set_camera(clip->visibility, projection, system) &&
                                  cull_by_portals(clip, first)));
}

static bool is_widened(const clip_workspace *clip) {
    return clip->visibility && clip->visibility->traversal.widened;
}

sl_status sl_query_clip(const sl_context *context, const sl_clip_query *query,
                        sl_clip_result *result, sl_error *error) {
    sl_clip_query resolved = *query;
    int32_t system = query->system.set ? query->system.value : SL_AUTOMATIC;
    sl_projection projection;
    clip_workspace *clip;
    SL_TRY(resolve_options(&resolved, error));
    SL_TRY(sl_projection_from_camera(&projection, &resolved.camera, context->world->description.up,
                                     error));
    SL_TRY(query->cull_by_portals ? sl_check_systems(context, &system, 1, error) : SL_OK);
    SL_TRY(begin_query(context, &resolved, &clip, error));
    if (!clip_view(context, clip, &projection, &resolved, system)) {
        return SL_FAIL_MEMORY(error);
    }
    *result = (sl_clip_result){clip->tfrags.count, clip->tfrags.items, clip->modes.items,
                               clip->lods.items, is_widened(clip)};
    return SL_OK;
}

static sl_status check_cameras(const sl_description *world, const sl_cameras *cameras,
                               sl_error *error) {
    SL_TRY(sl_cameras_check(cameras, world->up, error));
    if ((uint64_t)cameras->count * world->tfrag_count > SL_MAX_CLIP_TESTS) {
        return SL_FAIL(error, SL_LIMIT,
                       "the query has %zu cameras; the limit with %zu tfrags is %zu",
                       cameras->count, world->tfrag_count, SL_MAX_CLIP_TESTS / world->tfrag_count);
    }
    return SL_OK;
}

sl_status sl_query_clip_views(const sl_context *context, const sl_clip_views_query *query,
                              sl_clip_views_result *result, sl_error *error) {
    const sl_description *world = &context->world->description;
    sl_scratch *scratch = context->scratch;
    sl_clip_query resolved = {.camera = query->cameras.shared,
                              .draw_distance = query->draw_distance,
                              .guard_band = query->guard_band,
                              .lod_base = query->lod_base,
                              .preset = query->preset,
                              .cull_by_portals = query->cull_by_portals,
                              .shut = query->shut};
    SL_TRY(resolve_options(&resolved, error));
    sl_cameras cameras = query->cameras;
    cameras.shared = resolved.camera;
    const int32_t *systems = query->cull_by_portals ? query->systems : NULL;
    clip_workspace *clip;
    SL_TRY(check_cameras(world, &cameras, error));
    SL_TRY(sl_check_systems(context, systems, cameras.count, error));
    SL_TRY(begin_query(context, &resolved, &clip, error));
    uint8_t *statuses = sl_columns_take(&scratch->columns, cameras.count, 1);
    uint32_t *firsts = sl_columns_take(&scratch->columns, cameras.count + 1, sizeof *firsts);
    if (!statuses || !firsts) {
        return SL_FAIL_MEMORY(error);
    }
    firsts[0] = 0;
    for (size_t i = 0; i < cameras.count && sl_work_add(&scratch->work, 1); i++) {
        sl_camera camera = sl_cameras_get(&cameras, i);
        sl_projection projection;
        bool valid = sl_projection_from_camera(&projection, &camera, world->up, NULL) == SL_OK;
        if (valid && !clip_view(context, clip, &projection, &resolved,
                                systems ? systems[i] : SL_AUTOMATIC)) {
            return SL_FAIL_MEMORY(error);
        }
        if (clip->tfrags.count > SL_MAX_LISTED) {
            return SL_FAIL(error, SL_LIMIT,
                           "the first %zu cameras pass the limit of %d tfrags in a result", i + 1,
                           SL_MAX_LISTED);
        }
        statuses[i] = !valid ? SL_VIEW_INVALID : is_widened(clip) ? SL_VIEW_WIDENED : SL_VIEW_EXACT;
        firsts[i + 1] = (uint32_t)clip->tfrags.count;
    }
    *result = (sl_clip_views_result){cameras.count,      statuses,          firsts,
                                     clip->tfrags.items, clip->modes.items, clip->lods.items};
    return SL_OK;
}
