/* Follows where the movers are, and finds those within range of a viewer. */
#include "update/interest/interest.h"

#include "golden_ratio.h"

#include <stdlib.h>

static float length_of(sl_float4 v) {
    return sqrtf(sl_float4_dot(v, v));
}

void sl_track_region(sl_tracked_region *tracked, sl_region now, sl_axis up) {
    sl_float4 weights = sl_axis_weights(up);
    const sl_region *before = &tracked->region;
    sl_float4 shift = (now.center - before->center) * weights;
    sl_float4 turn = (now.sweep - before->sweep) * weights;
    /* A region is the hull of its box at the two ends of its sweep. */
    float step = sl_maxf(length_of(shift + turn), length_of(shift - turn)) +
                 length_of((now.half_size - before->half_size) * weights);
    if (step > 0) {
        tracked->travel = (tracked->travel + step * (1 + 0x1p-18)) * (1 + 0x1p-50);
    }
    tracked->region = now;
}

static sl_box box_around(const sl_region *region, float padding) {
    sl_float4 extent = sl_region_extent(region) + padding;
    extent += 0x1p-20F * (sl_float4_abs(region->center) + extent);
    sl_float4 min = region->center - extent;
    sl_float4 max = region->center + extent;
    return (sl_box){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

/* The tree's boxes are enlarged by a share of the range, so that few moves change it. */
static bool update_tree(const sl_interest_call *call, int32_t slot) {
    sl_dynamic_tree *tree = &call->interest->tree;
    const sl_tracked_mover *mover = &call->interest->movers.items[slot];
    sl_box tight = box_around(&mover->place.region, 0);
    sl_box loosest = box_around(&mover->place.region, call->range / 4);
    sl_box held = sl_dynamic_tree_box(tree, slot);
    if (!mover->counts) {
        sl_dynamic_tree_remove(tree, slot);
    } else if (!sl_box_contains(&held, &tight) || !sl_box_contains(&loosest, &held)) {
        if (!sl_dynamic_tree_prepare(tree, slot)) {
            return false;
        }
        sl_dynamic_tree_put(tree, slot, box_around(&mover->place.region, call->range / 16),
                            UINT32_MAX);
    }
    return true;
}

bool sl_track_movers(const sl_interest_call *call) {
    /* Makes every visible pair due. */
    const double leap = 4 * (double)SL_MAX_COORDINATE;
    sl_interest *interest = call->interest;
    const sl_context *context = call->filter.context;
    const sl_state *state = context->state;
    size_t count = state->movers.slots.all.count;
    if (!SL_RESERVE(interest->movers, count)) {
        return false;
    }
    while (interest->movers.count < count) {
        interest->movers.items[interest->movers.count++] = (sl_tracked_mover){0};
    }
    uint64_t door_sum = 0;
    for (size_t i = 0; i < state->shut_doors.count; i++) {
        uint64_t door = ((uint64_t)state->shut_doors.items[i] + 1) * SL_GOLDEN_RATIO;
        door_sum += door ^ door >> 32;
    }
    double occluder_step = door_sum != interest->door_sum ? leap : 0;
    interest->door_sum = door_sum;
    interest->counted_movers = 0;
    bool fits = true;
    SL_FOR_COUNTED(slot, 0, count, &context->scratch->work) {
        const sl_mover *mover = sl_state_mover(state, (int32_t)slot);
        const sl_placed_mesh *placed = &mover->placed;
        sl_tracked_mover *tracked = &interest->movers.items[slot];
        double travel = tracked->place.travel;
        bool opaque = mover->present && placed->opaque;
        if (mover->present) {
            sl_track_region(&tracked->place,
                            sl_region_of(&placed->bounds, mover->velocity, call->filter.lookahead),
                            context->world->description.up);
        }
        if (opaque) {
            occluder_step =
                sl_max(occluder_step, tracked->opaque ? tracked->place.travel - travel : leap);
        }
        tracked->id = placed->id;
        tracked->team = mover->team;
        tracked->opaque = opaque;
        bool counted = tracked->counts;
        tracked->counts = mover->present && placed->kind == SL_PLACED_MOVER &&
                          !(placed->flags & SL_OBJECT_HIDDEN) &&
                          (placed->layers & call->filter.layers);
        interest->counted_movers += tracked->counts;
        interest->roster += tracked->counts != counted;
        fits = fits && (call->range == INFINITY || update_tree(call, (int32_t)slot));
    }
    interest->occluder_travel += occluder_step;
    return fits;
}

typedef struct pair_workspace {
    sl_sparse_set in_range;
    sl_pair_records pairs;
} pair_workspace;

static void free_workspace(void *memory) {
    pair_workspace *workspace = memory;
    sl_sparse_set_free(&workspace->in_range);
    free(workspace->pairs.items);
}

static const sl_workspace_type workspace_type = {sizeof(pair_workspace), free_workspace};

static void list_in_range(const sl_interest_call *call, const sl_region *eye,
                          sl_sparse_set *slots) {
    const sl_interest *interest = call->interest;
    sl_work *work = &call->filter.context->scratch->work;
    sl_box reach = box_around(eye, call->range);
    sl_box_search search;
    sl_box_search_begin(&search, sl_dynamic_tree_root(&interest->tree), &reach);
    for (int32_t slot; (slot = sl_box_search_next(&search)) != SL_NONE; search.cursor.steps++) {
        if (sl_region_distance_squared(eye, &interest->movers.items[slot].place.region) <=
            call->range * call->range) {
            sl_sparse_set_add(slots, (uint32_t)slot);
        }
    }
    sl_work_add(work, search.cursor.steps);
    sl_sparse_set_sort(slots);
}

/* Leaves the slots of the movers in range in the workspace, sorted. NULL when memory ran out. */
static pair_workspace *find_in_range(const sl_interest_call *call, const sl_region *eye) {
    const sl_interest *interest = call->interest;
    pair_workspace *workspace =
        sl_scratch_workspace(call->filter.context->scratch, &workspace_type);
    if (!workspace || !sl_sparse_set_reset(&workspace->in_range, interest->movers.count)) {
        return NULL;
    }
    if (call->range < INFINITY) {
        list_in_range(call, eye, &workspace->in_range);
    }
    for (uint32_t slot = 0; call->range == INFINITY && slot < interest->movers.count; slot++) {
        if (interest->movers.items[slot].counts) {
            sl_sparse_set_add(&workspace->in_range, slot);
        }
    }
    return workspace;
}

bool sl_count_pairs(const sl_interest_call *call, const sl_region *eye, size_t *count) {
    *count = call->interest->counted_movers;
    if (call->range < INFINITY) {
        const pair_workspace *workspace = find_in_range(call, eye);
        if (!workspace) {
            return false;
        }
        *count = workspace->in_range.members.count;
    }
    return true;
}

bool sl_find_pairs(const sl_interest_call *call, sl_interest_viewer *viewer) {
    const sl_interest *interest = call->interest;
    sl_pair_records *pairs = &viewer->pairs;
    pairs->count = viewer->layers == call->filter.layers ? pairs->count : 0;
    viewer->layers = call->filter.layers;
    if (call->range == INFINITY && pairs->count > 0 && viewer->listed_roster == interest->roster) {
        return true;
    }
    viewer->listed_roster = 0;
    pair_workspace *workspace = find_in_range(call, &viewer->eye.region);
    if (!workspace) {
        return false;
    }
    const sl_sparse_set *slots = &workspace->in_range;
    size_t count = slots->members.count;
    if (!SL_RESERVE(workspace->pairs, count + 1) || !SL_RESERVE(*pairs, count + 1)) {
        return false;
    }
    for (size_t i = 0, old = 0; i < count; i++) {
        int32_t slot = slots->members.items[i];
        while (old < pairs->count && pairs->items[old].slot < slot) {
            old++;
        }
        bool known = old < pairs->count && pairs->items[old].slot == slot;
        workspace->pairs.items[i] = known ? pairs->items[old] : sl_new_pair_record(slot);
    }
    memcpy(pairs->items, workspace->pairs.items, count * sizeof *pairs->items);
    pairs->count = count;
    SL_TRIM(*pairs);
    viewer->listed_roster = call->range == INFINITY ? interest->roster : 0;
    return true;
}
