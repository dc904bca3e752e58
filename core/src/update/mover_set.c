#include "update/mover_set.h"

#include <sightline/description.h>

#include <stdlib.h>

static bool has_homes(const sl_mover_set *crowd, int32_t home, const int32_t *nodes, size_t count) {
    const sl_cluster_link *homes = crowd->homes.all.items;
    for (; count > 0 && home != SL_NONE && homes[home].node == nodes[count - 1]; count--) {
        home = homes[home].sibling;
    }
    return count == 0 && home == SL_NONE;
}

static void rehouse(sl_mover_set *crowd, int32_t slot, const int32_t *nodes, size_t count) {
    int32_t *first = &crowd->movers.all.items[slot].first_home;
    sl_cluster_link *homes = crowd->homes.all.items;
    if (has_homes(crowd, *first, nodes, count)) {
        return;
    }
    for (; *first != SL_NONE; *first = homes[*first].sibling) {
        sl_cluster_link home = homes[*first];
        if (home.next != SL_NONE) {
            homes[home.next].previous = home.previous;
        }
        if (home.previous != SL_NONE) {
            homes[home.previous].next = home.next;
        } else {
            sl_hash_table_set(&crowd->first_homes, (uint32_t)home.node, home.next);
        }
        SL_SLOTS_GIVE_BACK(crowd->homes, *first);
    }
    for (size_t i = 0; i < count; i++) {
        int32_t index = SL_SLOTS_TAKE(crowd->homes);
        int32_t next = sl_hash_table_get(&crowd->first_homes, (uint32_t)nodes[i]);
        homes[index] = (sl_cluster_link){nodes[i], slot, SL_NONE, next, *first};
        if (next != SL_NONE) {
            homes[next].previous = index;
        }
        sl_hash_table_set(&crowd->first_homes, (uint32_t)nodes[i], index);
        *first = index;
    }
}

/* Leaves have room to spare, so that a small move leaves the tree alone. */
static void replant(sl_mover_set *crowd, int32_t slot) {
    sl_mover *mover = &crowd->movers.all.items[slot];
    bool solid = mover->present && (mover->state.flags & SL_OBJECT_PHYSICAL);
    double room = sl_largest_coordinate(sl_box_half_size(&mover->bounds)) / 4;
    if (mover->leaf != SL_NONE) {
        const sl_box *held = &crowd->solids.nodes.all.items[mover->leaf].box;
        sl_box loosest = sl_box_padded(mover->bounds, 4 * room);
        if (solid && sl_box_contains(held, &mover->bounds) && sl_box_contains(&loosest, held)) {
            return;
        }
        sl_dynamic_tree_remove(&crowd->solids, mover->leaf);
    }
    sl_box box = sl_box_padded(mover->bounds, room);
    mover->leaf = solid ? sl_dynamic_tree_insert(&crowd->solids, &box, slot) : SL_NONE;
}

bool sl_mover_set_put(sl_mover_set *crowd, int32_t slot, const sl_mover *mover,
                      const int32_t *nodes, size_t node_count) {
    sl_hash_table *index = mover->object == SL_MOVER ? &crowd->by_id : &crowd->by_object;
    uint64_t key = mover->object == SL_MOVER ? mover->id : (uint32_t)mover->object;
    if (!SL_SLOTS_RESERVE(crowd->movers, 1) || !SL_SLOTS_RESERVE(crowd->solids.nodes, 2) ||
        !SL_SLOTS_RESERVE(crowd->homes, node_count) || !sl_hash_table_reserve(index, 1) ||
        !sl_hash_table_reserve(&crowd->first_homes, node_count)) {
        return false;
    }
    sl_mover *movers = crowd->movers.all.items;
    int32_t leaf = slot == SL_NONE ? SL_NONE : movers[slot].leaf;
    int32_t first_home = slot == SL_NONE ? SL_NONE : movers[slot].first_home;
    if (slot == SL_NONE) {
        slot = SL_SLOTS_TAKE(crowd->movers);
        sl_hash_table_set(index, key, slot);
    }
    movers[slot] = *mover;
    movers[slot].leaf = leaf;
    movers[slot].first_home = first_home;
    replant(crowd, slot);
    rehouse(crowd, slot, nodes, node_count);
    if (!mover->present && mover->object == SL_MOVER) {
        sl_hash_table_set(index, key, SL_NONE);
        SL_SLOTS_GIVE_BACK(crowd->movers, slot);
    }
    return true;
}

size_t sl_mover_set_bytes(const sl_mover_set *crowd) {
    size_t entries =
        crowd->by_id.capacity + crowd->by_object.capacity + crowd->first_homes.capacity;
    return SL_SLOTS_BYTES(crowd->movers) + SL_SLOTS_BYTES(crowd->solids.nodes) +
           SL_SLOTS_BYTES(crowd->homes) + entries * sizeof(sl_hash_table_entry);
}

void sl_mover_set_free(sl_mover_set *crowd) {
    SL_SLOTS_FREE(crowd->movers);
    SL_SLOTS_FREE(crowd->solids.nodes);
    SL_SLOTS_FREE(crowd->homes);
    free(crowd->by_id.entries);
    free(crowd->by_object.entries);
    free(crowd->first_homes.entries);
}
