#include "update/mover_set.h"

#include "queries/visibility/cluster_links.h"

#include <sightline/description.h>

#include <stdlib.h>

/* A tree holds enlarged boxes, so that a small move leaves it alone. They have a margin of a
 * quarter of the mover's largest half size, and reach ahead of a mover that is under way. */
enum {
    MOVES_AHEAD = 8,
    MAX_MARGINS_AHEAD = 4, /* A longer move than this is a jump, which says nothing of the next. */
    MAX_MARGINS = 8,       /* A box that is looser than this is replaced. */
};

static bool occludes(const sl_mover *mover) {
    return mover->present && mover->placed.opaque;
}

static sl_box reaching_ahead(sl_box box, const sl_box *before, const sl_box *now, float most) {
    float move[3];
    for (int axis = 0; axis < 3; axis++) {
        move[axis] = now->min[axis] - before->min[axis];
    }
    for (int axis = 0; axis < 3 && sl_point_size(move) <= most; axis++) {
        float ahead = sl_minf(MOVES_AHEAD * fabsf(move[axis]), most);
        box.min[axis] -= move[axis] < 0 ? ahead : 0;
        box.max[axis] += move[axis] > 0 ? ahead : 0;
    }
    return box;
}

/* Even the tight box holds any end of a line that rests on the mover from just beneath it. */
static void update_tree(sl_dynamic_tree *tree, int32_t slot, const sl_placed_mesh *placed,
                        const sl_box *before, bool same_layers) {
    sl_box tight =
        sl_box_padded(placed->bounds, sl_rounding_slack(2 * sl_box_size(&placed->bounds)));
    double margin = sl_largest_coordinate(sl_box_half_size(&tight)) / 4;
    sl_box held = sl_dynamic_tree_box(tree, slot);
    sl_box loosest = sl_box_padded(tight, MAX_MARGINS * margin);
    if (!same_layers || !sl_box_contains(&held, &tight) || !sl_box_contains(&loosest, &held)) {
        sl_box box = reaching_ahead(sl_box_padded(tight, margin), before, &placed->bounds,
                                    (float)(MAX_MARGINS_AHEAD * margin));
        sl_dynamic_tree_put(tree, slot, box, placed->layers);
    }
}

/* False when memory ran out. */
static bool prepare_trees(sl_mover_set *movers, const sl_mover *mover, int32_t slot) {
    if (sl_mover_collides(mover) && !movers->riders && !(movers->riders = sl_riders_create())) {
        return false;
    }
    return (!sl_mover_collides(mover) || sl_dynamic_tree_prepare(&movers->tree, slot)) &&
           (!occludes(mover) || sl_dynamic_tree_prepare(&movers->opaque_tree, slot));
}

static void index_mover(sl_state *state, int32_t slot, const sl_box *before, bool same_layers,
                        int32_t system) {
    const sl_mover *mover = sl_state_mover(state, slot);
    if (sl_mover_collides(mover)) {
        update_tree(&state->movers.tree, slot, &mover->placed, before, same_layers);
    }
    if (occludes(mover)) {
        update_tree(&state->movers.opaque_tree, slot, &mover->placed, before, same_layers);
    }
    sl_cluster_links_mark_stale(state->cluster_links, slot, system);
}

bool sl_state_put_mover(sl_state *state, int32_t slot, const sl_mover *mover, int32_t system) {
    sl_mover_set *movers = &state->movers;
    bool by_id = mover->placed.object == SL_MOVER;
    sl_hash_table *index = by_id ? &movers->by_id : &movers->by_object;
    uint64_t key = by_id ? mover->placed.id : (uint32_t)mover->placed.object;
    size_t slot_count = movers->slots.all.count;
    bool is_new = slot == SL_NONE;
    if ((is_new && (!SL_SLOTS_RESERVE(movers->slots, 1) || !sl_hash_table_reserve(index, 1) ||
                    !sl_cluster_links_reserve(state, slot_count + 1))) ||
        !prepare_trees(movers, mover, (int32_t)slot_count)) {
        return false;
    }
    const sl_placed_mesh *old = is_new ? &mover->placed : &sl_state_mover(state, slot)->placed;
    sl_box before = old->bounds;
    bool same_layers = old->layers == mover->placed.layers;
    if (is_new) {
        slot = SL_SLOTS_TAKE(movers->slots);
        sl_hash_table_set(index, key, slot);
    }
    movers->slots.all.items[slot] = *mover;
    if (!sl_mover_collides(mover)) {
        sl_dynamic_tree_remove(&movers->tree, slot);
    }
    if (!occludes(mover)) {
        sl_dynamic_tree_remove(&movers->opaque_tree, slot);
    }
    index_mover(state, slot, &before, same_layers, system);
    if (!mover->present && by_id) {
        sl_hash_table_set(index, key, SL_NONE);
        SL_SLOTS_GIVE_BACK(movers->slots, slot);
    }
    return true;
}

bool sl_state_follow_mover(sl_state *state, int32_t slot, const sl_box *before, int32_t system) {
    if (!prepare_trees(&state->movers, sl_state_mover(state, slot), slot)) {
        return false;
    }
    index_mover(state, slot, before, true, system);
    return true;
}

size_t sl_state_mover_bytes(const sl_state *state) {
    const sl_mover_set *movers = &state->movers;
    return SL_SLOTS_BYTES(movers->slots) + sl_hash_table_bytes(&movers->by_id) +
           sl_hash_table_bytes(&movers->by_object) + sl_dynamic_tree_bytes(&movers->tree) +
           sl_dynamic_tree_bytes(&movers->opaque_tree) + sl_riders_bytes(movers->riders) +
           sl_cluster_links_bytes(state->cluster_links) + movers->occluder_bytes;
}

void sl_state_free_movers(sl_state *state) {
    SL_SLOTS_FREE(state->movers.slots);
    free(state->movers.by_id.entries);
    free(state->movers.by_object.entries);
    sl_dynamic_tree_free(&state->movers.tree);
    sl_dynamic_tree_free(&state->movers.opaque_tree);
    sl_riders_destroy(state->movers.riders);
    sl_cluster_links_destroy(state->cluster_links);
}
