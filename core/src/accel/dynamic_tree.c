#include "accel/dynamic_tree.h"

static sl_box joined(sl_box a, const sl_box *b) {
    sl_box_add_box(&a, b);
    return a;
}

/* Unlike the area, this tells flat and thin boxes apart. */
static double girth(sl_box box) {
    sl_vec3 half = sl_box_half_size(&box);
    return half.x + half.y + half.z;
}

static void replace_child(sl_dynamic_tree *tree, int32_t parent, int32_t old, int32_t child) {
    sl_moving_node *nodes = tree->nodes.all.items;
    nodes[child].parent = parent;
    if (parent == SL_NONE) {
        tree->root = child;
    } else {
        nodes[parent].children[nodes[parent].children[1] == old] = child;
    }
}

static void refit(sl_moving_node *nodes, int32_t index) {
    const sl_moving_node *a = &nodes[nodes[index].children[0]];
    const sl_moving_node *b = &nodes[nodes[index].children[1]];
    nodes[index].box = joined(a->box, &b->box);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

static int taller_side(const sl_moving_node *nodes, int32_t index) {
    return nodes[nodes[index].children[1]].height > nodes[nodes[index].children[0]].height;
}

/* Children have no order, so one exchange balances a node: its short child for its tallest
 * grandchild. */
static void mend_upward(sl_dynamic_tree *tree, int32_t index) {
    sl_moving_node *nodes = tree->nodes.all.items;
    for (; index != SL_NONE; index = nodes[index].parent) {
        int32_t tall = nodes[index].children[taller_side(nodes, index)];
        int32_t low = nodes[index].children[!taller_side(nodes, index)];
        if (nodes[tall].height > nodes[low].height + 1) {
            int32_t grandchild = nodes[tall].children[taller_side(nodes, tall)];
            replace_child(tree, index, low, grandchild);
            replace_child(tree, tall, grandchild, low);
            refit(nodes, tall);
        }
        refit(nodes, index);
    }
}

static double cost_of_joining(const sl_moving_node *node, const sl_box *box) {
    return 2 * girth(joined(node->box, box)) - girth(node->box);
}

int32_t sl_dynamic_tree_insert(sl_dynamic_tree *tree, const sl_box *box, int32_t item) {
    sl_moving_node *nodes = tree->nodes.all.items;
    int32_t leaf = SL_SLOTS_TAKE(tree->nodes);
    nodes[leaf] = (sl_moving_node){*box, {item, SL_NONE}, SL_NONE, 0};
    if (tree->leaf_count++ == 0) {
        tree->root = leaf;
        return leaf;
    }
    int32_t sibling = tree->root;
    while (nodes[sibling].height > 0) {
        const int32_t *children = nodes[sibling].children;
        sibling = children[cost_of_joining(&nodes[children[1]], box) <
                           cost_of_joining(&nodes[children[0]], box)];
    }
    int32_t parent = SL_SLOTS_TAKE(tree->nodes);
    nodes[parent] = (sl_moving_node){.children = {sibling, leaf}};
    replace_child(tree, nodes[sibling].parent, sibling, parent);
    nodes[sibling].parent = nodes[leaf].parent = parent;
    mend_upward(tree, parent);
    return leaf;
}

void sl_dynamic_tree_remove(sl_dynamic_tree *tree, int32_t leaf) {
    sl_moving_node *nodes = tree->nodes.all.items;
    int32_t parent = nodes[leaf].parent;
    tree->leaf_count--;
    SL_SLOTS_GIVE_BACK(tree->nodes, leaf);
    if (parent != SL_NONE) {
        int32_t sibling = nodes[parent].children[nodes[parent].children[0] == leaf];
        replace_child(tree, nodes[parent].parent, parent, sibling);
        SL_SLOTS_GIVE_BACK(tree->nodes, parent);
        mend_upward(tree, nodes[parent].parent);
    }
}
