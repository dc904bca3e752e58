#include "update/mover_set.h"

#include <sightline/description.h>

#include <stdlib.h>

/* A mover's links are in the reverse of the order in which they were given. */
static bool links_match(const sl_cluster_link *links, int32_t link, const int32_t *nodes,
                        size_t count) {
    for (; count > 0 && link != SL_NONE && links[link].node == nodes[count - 1]; count--) {
        link = links[link].next_of_mover;
    }
    return count == 0 && link == SL_NONE;
}

static void relink(sl_cluster_links *all, int32_t slot, const int32_t *nodes, size_t count) {
    int32_t *first = &all->first_by_mover.items[slot];
    sl_cluster_link *links = all->links.all.items;
    if (links_match(links, *first, nodes, count)) {
        return;
    }
    for (; *first != SL_NONE; *first = links[*first].next_of_mover) {
        sl_cluster_link link = links[*first];
        if (link.next != SL_NONE) {
            links[link.next].previous = link.previous;
        }
        if (link.previous != SL_NONE) {
            links[link.previous].next = link.next;
        } else {
            sl_hash_table_set(&all->first_by_node, (uint32_t)link.node, link.next);
        }
        SL_SLOTS_GIVE_BACK(all->links, *first);
    }
    for (size_t i = 0; i < count; i++) {
        int32_t index = SL_SLOTS_TAKE(all->links);
        int32_t next = sl_hash_table_get(&all->first_by_node, (uint32_t)nodes[i]);
        links[index] = (sl_cluster_link){nodes[i], slot, SL_NONE, next, *first};
        if (next != SL_NONE) {
            links[next].previous = index;
        }
        sl_hash_table_set(&all->first_by_node, (uint32_t)nodes[i], index);
        *first = index;
    }
}

static bool collides(const sl_mover *mover) {
    return mover->present &&
           (mover->placed.flags & SL_OBJECT_PHYSICAL & ~(uint32_t)SL_OBJECT_OPAQUE);
}

/* The tree holds enlarged boxes, so that a small move leaves it alone. Even the tight box holds any
 * end of a line that rests on the mover from just beneath it. */
static void update_tree(sl_dynamic_tree *tree, int32_t slot, const sl_placed_mesh *placed,
                        bool same_layers) {
    sl_box tight =
        sl_box_padded(placed->bounds, sl_rounding_slack(2 * sl_box_size(&placed->bounds)));
    double margin = sl_largest_coordinate(sl_box_half_size(&tight)) / 4;
    sl_box held = sl_dynamic_tree_box(tree, slot);
    sl_box loosest = sl_box_padded(tight, 4 * margin);
    if (!same_layers || !sl_box_contains(&held, &tight) || !sl_box_contains(&loosest, &held)) {
        sl_dynamic_tree_put(tree, slot, sl_box_padded(tight, margin), placed->layers);
    }
}

bool sl_state_put_mover(sl_state *state, int32_t slot, const sl_mover *mover, const int32_t *nodes,
                        size_t node_count) {
    sl_mover_set *movers = &state->movers;
    sl_cluster_links *links = &state->cluster_links;
    bool by_id = mover->placed.object == SL_MOVER;
    sl_hash_table *index = by_id ? &movers->by_id : &movers->by_object;
    uint64_t key = by_id ? mover->placed.id : (uint32_t)mover->placed.object;
    bool occludes = mover->present && mover->placed.opaque;
    size_t slot_count = movers->slots.all.count;
    if (!SL_SLOTS_RESERVE(movers->slots, 1) || !sl_hash_table_reserve(index, 1) ||
        !SL_SLOTS_RESERVE(links->links, node_count) ||
        !SL_RESERVE(links->first_by_mover, slot_count + 1) ||
        !sl_hash_table_reserve(&links->first_by_node, node_count) ||
        (collides(mover) && !sl_dynamic_tree_prepare(&movers->tree, (int32_t)slot_count)) ||
        (occludes && !sl_dynamic_tree_prepare(&movers->opaque_tree, (int32_t)slot_count))) {
        return false;
    }
    bool same_layers =
        slot != SL_NONE && sl_state_mover(state, slot)->placed.layers == mover->placed.layers;
    if (slot == SL_NONE) {
        slot = SL_SLOTS_TAKE(movers->slots);
        links->first_by_mover.items[slot] = SL_NONE;
        sl_hash_table_set(index, key, slot);
    }
    movers->slots.all.items[slot] = *mover;
    if (collides(mover)) {
        update_tree(&movers->tree, slot, &mover->placed, same_layers);
    } else {
        sl_dynamic_tree_remove(&movers->tree, slot);
    }
    if (occludes) {
        update_tree(&movers->opaque_tree, slot, &mover->placed, same_layers);
    } else {
        sl_dynamic_tree_remove(&movers->opaque_tree, slot);
    }
    relink(links, slot, nodes, node_count);
    if (!mover->present && by_id) {
        sl_hash_table_set(index, key, SL_NONE);
        SL_SLOTS_GIVE_BACK(movers->slots, slot);
    }
    return true;
}

size_t sl_state_mover_bytes(const sl_state *state) {
    const sl_mover_set *movers = &state->movers;
    const sl_cluster_links *links = &state->cluster_links;
    return SL_SLOTS_BYTES(movers->slots) + sl_hash_table_bytes(&movers->by_id) +
           sl_hash_table_bytes(&movers->by_object) + sl_dynamic_tree_bytes(&movers->tree) +
           sl_dynamic_tree_bytes(&movers->opaque_tree) + SL_SLOTS_BYTES(links->links) +
           sl_hash_table_bytes(&links->first_by_node) + SL_ARRAY_BYTES(links->first_by_mover);
}

void sl_state_free_movers(sl_state *state) {
    SL_SLOTS_FREE(state->movers.slots);
    free(state->movers.by_id.entries);
    free(state->movers.by_object.entries);
    sl_dynamic_tree_free(&state->movers.tree);
    sl_dynamic_tree_free(&state->movers.opaque_tree);
    SL_SLOTS_FREE(state->cluster_links.links);
    free(state->cluster_links.first_by_node.entries);
    free(state->cluster_links.first_by_mover.items);
}
