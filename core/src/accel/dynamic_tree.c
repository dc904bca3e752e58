#include "accel/dynamic_tree.h"

#include <stdlib.h>

enum {
    SPARE_CHANGES = 8 /* Keeps a small subtree from being rebuilt at every change. */
};

static sl_bvh_node *node_at(const sl_dynamic_tree *tree, int32_t place) {
    return &tree->nodes.all.items[place / SL_BVH_WIDTH];
}

static int32_t place_of_item(const sl_dynamic_tree *tree, int32_t item) {
    return (size_t)item < tree->places.count ? tree->places.items[item] : SL_NONE;
}

static int32_t place_of_parent(const sl_dynamic_tree *tree, int32_t place) {
    return tree->infos.items[place / SL_BVH_WIDTH].place;
}

static sl_box box_at(const sl_dynamic_tree *tree, int32_t place) {
    return sl_bvh_child_box(node_at(tree, place), (size_t)place % SL_BVH_WIDTH);
}

static uint32_t layers_at(const sl_dynamic_tree *tree, int32_t place) {
    return node_at(tree, place)->layers[place % SL_BVH_WIDTH];
}

/* Also points the child back at its place. */
static void set_place(sl_dynamic_tree *tree, int32_t place, uint32_t child, sl_box box,
                      uint32_t layers) {
    sl_bvh_set_child(node_at(tree, place), (size_t)place % SL_BVH_WIDTH, child, box, layers);
    if (child & SL_BVH_LEAF) {
        tree->places.items[child & ~SL_BVH_LEAF] = place;
    } else if (child != 0) {
        tree->infos.items[child].place = place;
    }
}

static bool reserve_nodes(sl_dynamic_tree *tree, size_t more) {
    return SL_SLOTS_RESERVE(tree->nodes, more) && SL_RESERVE(tree->infos, tree->nodes.all.capacity);
}

static bool reserve_items(sl_dynamic_tree *tree, size_t count) {
    if (!SL_RESERVE(tree->places, count)) {
        return false;
    }
    while (tree->places.count < count) {
        tree->places.items[tree->places.count++] = SL_NONE;
    }
    return true;
}

static void reset_node(sl_dynamic_tree *tree, int32_t index, size_t item_count) {
    sl_bvh_clear_node(&tree->nodes.all.items[index]);
    tree->infos.items[index].changes_left = (int32_t)item_count / 2 + SPARE_CHANGES;
}

/* Makes a node's entry in its parent fit its children. An empty node leaves the tree. Returns
 * whether the entry changed. */
static bool refit(sl_dynamic_tree *tree, int32_t index, int32_t place) {
    const sl_bvh_node *node = &tree->nodes.all.items[index];
    sl_box box = sl_bvh_node_box(node);
    uint32_t layers = 0;
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        layers |= node->layers[lane];
    }
    sl_box before = box_at(tree, place);
    bool changed = !sl_box_contains(&box, &before) || layers != layers_at(tree, place);
    set_place(tree, place, sl_box_is_empty(&box) ? 0 : (uint32_t)index, box, layers);
    if (sl_box_is_empty(&box)) {
        SL_SLOTS_GIVE_BACK(tree->nodes, index);
        tree->overdue.set &= tree->overdue.value != index;
    }
    return changed;
}

/* Rebuilding. The shape is planned first, so that running out of memory leaves the tree whole. */

/* Splits the longest run until each fits in a node, or the lanes are used up. */
static size_t divide(sl_run runs[SL_BVH_WIDTH], int depth) {
    size_t count = 1;
    for (; count < SL_BVH_WIDTH; count++) {
        sl_run *longest = runs;
        for (size_t i = 1; i < count; i++) {
            longest = runs[i].count > longest->count ? &runs[i] : longest;
        }
        if (longest->count <= SL_BVH_WIDTH) {
            break;
        }
        sl_run_split(*longest, depth < SL_BVH_EVEN_DEPTH ? SL_SPLIT_QUICKLY : SL_SPLIT_EVENLY,
                     (sl_line_sample){0}, longest, &runs[count]);
    }
    return count;
}

/* Appends the node's own entry, and then its descendants', in depth-first order. */
static bool plan_node(sl_dynamic_tree *tree, sl_run run, int depth) {
    sl_run runs[SL_BVH_WIDTH] = {run};
    size_t count = run.count > SL_BVH_WIDTH ? divide(runs, depth) : 0;
    sl_planned_node planned = {(uint32_t)(run.fragments - tree->fragments.items),
                               (uint32_t)run.count, (uint32_t)count};
    bool fits = SL_PUSH(tree->plan, planned);
    for (size_t i = 0; fits && i < count; i++) {
        fits = plan_node(tree, runs[i], depth + 1);
    }
    return fits;
}

/* Returns the first entry of the plan that is left. */
static const sl_planned_node *fill_node(sl_dynamic_tree *tree, int32_t index,
                                        const sl_planned_node *planned) {
    const sl_planned_node *next = planned + 1;
    reset_node(tree, index, planned->item_count);
    for (uint32_t lane = 0; lane < planned->child_count; lane++) {
        int32_t child = SL_SLOTS_TAKE(tree->nodes);
        next = fill_node(tree, child, next);
        refit(tree, child, index * SL_BVH_WIDTH + (int32_t)lane);
    }
    for (uint32_t lane = 0; planned->child_count == 0 && lane < planned->item_count; lane++) {
        const sl_fragment *item = &tree->fragments.items[planned->first_item + lane];
        set_place(tree, index * SL_BVH_WIDTH + (int32_t)lane, item->item | SL_BVH_LEAF,
                  sl_fragment_box(item), item->layers);
    }
    return next;
}

static void list_items(sl_dynamic_tree *tree, uint32_t index) {
    const sl_bvh_node *node = &tree->nodes.all.items[index];
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        uint32_t child = node->children[lane];
        if (child & SL_BVH_LEAF) {
            sl_fragment item = sl_fragment_of(sl_bvh_child_box(node, lane), child & ~SL_BVH_LEAF);
            item.layers = node->layers[lane];
            tree->fragments.items[tree->fragments.count++] = item;
        } else if (child != 0) {
            list_items(tree, child);
        }
    }
}

static void free_descendants(sl_dynamic_tree *tree, uint32_t index) {
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        uint32_t child = tree->nodes.all.items[index].children[lane];
        if (child != 0 && !(child & SL_BVH_LEAF)) {
            free_descendants(tree, child);
            SL_SLOTS_GIVE_BACK(tree->nodes, (int32_t)child);
        }
    }
}

/* Replaces what is under the node with the fragments. */
static bool rebuild(sl_dynamic_tree *tree, int32_t index) {
    int depth = 0;
    for (int32_t place = tree->infos.items[index].place; place != SL_NONE; depth++) {
        place = place_of_parent(tree, place);
    }
    tree->plan.count = 0;
    if (!plan_node(tree, sl_run_of(tree->fragments.items, tree->fragments.count), depth) ||
        !reserve_nodes(tree, tree->plan.count)) {
        return false;
    }
    free_descendants(tree, (uint32_t)index);
    fill_node(tree, index, tree->plan.items);
    tree->overdue.set = false;
    return true;
}

static bool add_root(sl_dynamic_tree *tree) {
    if (!reserve_nodes(tree, 1)) {
        return false;
    }
    reset_node(tree, SL_SLOTS_TAKE(tree->nodes), 0);
    tree->infos.items[0].place = SL_NONE;
    return true;
}

bool sl_dynamic_tree_build(sl_dynamic_tree *tree, const sl_box *boxes, size_t count) {
    assert(tree->nodes.all.count == 0);
    if (!add_root(tree) || !reserve_items(tree, count) || !SL_RESERVE(tree->fragments, count + 1)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        sl_fragment item = sl_fragment_of(boxes[i], (uint32_t)i);
        item.layers = UINT32_MAX;
        tree->fragments.items[tree->fragments.count] = item;
        tree->fragments.count += !sl_box_is_empty(&boxes[i]);
    }
    bool built = rebuild(tree, 0);
    tree->count = built ? tree->fragments.count : 0;
    return built;
}

bool sl_dynamic_tree_prepare(sl_dynamic_tree *tree, int32_t item) {
    if ((tree->nodes.all.count == 0 && !add_root(tree)) || !reserve_items(tree, (size_t)item + 1) ||
        !SL_RESERVE(tree->fragments, tree->count + 1)) {
        return false;
    }
    if (tree->overdue.set) {
        tree->fragments.count = 0;
        list_items(tree, (uint32_t)tree->overdue.value);
        if (!rebuild(tree, tree->overdue.value)) {
            return false;
        }
    }
    return reserve_nodes(tree, 1);
}

/* Changing one item. */

static float half_area(const float size[3]) {
    return size[0] * size[1] + size[2] * (size[0] + size[1]);
}

/* A free lane, or else the child that grows least. Of those that need not grow, the smallest. */
static int32_t choose_lane(const sl_bvh_node *node, const sl_box *box) {
    float costs[SL_BVH_WIDTH];
    for (size_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        float before[3];
        float after[3];
        for (int axis = 0; axis < 3; axis++) {
            float min = node->bounds[axis][0][lane];
            float max = node->bounds[axis][1][lane];
            before[axis] = max - min;
            after[axis] = sl_maxf(max, box->max[axis]) - sl_minf(min, box->min[axis]);
        }
        costs[lane] = half_area(after) - (1 - 0x1p-10F) * half_area(before);
    }
    int32_t best = 0;
    for (int32_t lane = 0; lane < SL_BVH_WIDTH; lane++) {
        if (node->children[lane] == 0) {
            return lane;
        }
        best = costs[lane] < costs[best] ? lane : best;
    }
    return best;
}

static void insert(sl_dynamic_tree *tree, int32_t item, sl_box box, uint32_t layers) {
    tree->count++;
    for (int32_t index = 0, depth = 0;; depth++) {
        bool is_due = --tree->infos.items[index].changes_left < 0;
        if (depth > SL_BVH_EVEN_DEPTH || (is_due && !tree->overdue.set)) {
            tree->overdue = (sl_optional_index){true, depth > SL_BVH_EVEN_DEPTH ? 0 : index};
        }
        int32_t place = index * SL_BVH_WIDTH + choose_lane(&tree->nodes.all.items[index], &box);
        uint32_t child = node_at(tree, place)->children[place % SL_BVH_WIDTH];
        if (child == 0) {
            set_place(tree, place, (uint32_t)item | SL_BVH_LEAF, box, layers);
            return;
        }
        sl_box grown = box_at(tree, place);
        index = child & SL_BVH_LEAF ? SL_SLOTS_TAKE(tree->nodes) : (int32_t)child;
        if (child & SL_BVH_LEAF) {
            reset_node(tree, index, SL_BVH_WIDTH);
            set_place(tree, index * SL_BVH_WIDTH, child, grown, layers_at(tree, place));
        }
        sl_box_add_box(&grown, &box);
        set_place(tree, place, (uint32_t)index, grown, layers_at(tree, place) | layers);
    }
}

void sl_dynamic_tree_remove(sl_dynamic_tree *tree, int32_t item) {
    int32_t place = place_of_item(tree, item);
    if (place == SL_NONE) {
        return;
    }
    tree->count--;
    tree->places.items[item] = SL_NONE;
    set_place(tree, place, 0, sl_box_empty(), 0);
    for (int32_t above; (above = place_of_parent(tree, place)) != SL_NONE; place = above) {
        if (!refit(tree, place / SL_BVH_WIDTH, above)) {
            break;
        }
    }
}

void sl_dynamic_tree_put(sl_dynamic_tree *tree, int32_t item, sl_box box, uint32_t layers) {
    assert(!sl_box_is_empty(&box) && !tree->overdue.set);
    int32_t place = place_of_item(tree, item);
    if (place != SL_NONE) {
        int32_t above = place_of_parent(tree, place);
        sl_box room = above == SL_NONE ? box : box_at(tree, above);
        /* A move within its own node makes no box above it worse. */
        if (sl_box_contains(&room, &box) && layers == layers_at(tree, place)) {
            set_place(tree, place, (uint32_t)item | SL_BVH_LEAF, box, layers);
            return;
        }
        sl_dynamic_tree_remove(tree, item);
    }
    insert(tree, item, box, layers);
}

sl_box sl_dynamic_tree_box(const sl_dynamic_tree *tree, int32_t item) {
    int32_t place = place_of_item(tree, item);
    return place == SL_NONE ? sl_box_empty() : box_at(tree, place);
}

size_t sl_dynamic_tree_bytes(const sl_dynamic_tree *tree) {
    return SL_SLOTS_BYTES(tree->nodes) + SL_ARRAY_BYTES(tree->infos) +
           SL_ARRAY_BYTES(tree->places) + SL_ARRAY_BYTES(tree->fragments) +
           SL_ARRAY_BYTES(tree->plan);
}

void sl_dynamic_tree_free(sl_dynamic_tree *tree) {
    SL_SLOTS_FREE(tree->nodes);
    free(tree->infos.items);
    free(tree->places.items);
    free(tree->fragments.items);
    free(tree->plan.items);
}
