#include "accel/box_tree.h"

#include "accel/centroids.h"

#include <stdlib.h>

static const sl_box *add_subtree(sl_box_tree *tree, const sl_box *boxes, sl_centroid *spots,
                                 size_t count) {
    sl_box_node *node = &tree->nodes[tree->node_count++];
    if (count == 1) {
        node->box = boxes[spots->item];
        node->item = (int32_t)spots->item;
    } else {
        size_t low = sl_centroids_split(spots, count);
        node->box = *add_subtree(tree, boxes, spots, low);
        sl_box_add_box(&node->box, add_subtree(tree, boxes, spots + low, count - low));
        node->item = SL_NONE;
    }
    node->end = tree->node_count;
    return &node->box;
}

bool sl_box_tree_fill(sl_box_tree *tree, const sl_box *boxes, size_t count) {
    sl_centroid *spots = malloc((count + 1) * sizeof *spots);
    if (!spots) {
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!sl_box_is_empty(&boxes[i])) {
            spots[kept++] = sl_centroid_of(&boxes[i], i);
        }
    }
    if (kept > 0) {
        add_subtree(tree, boxes, spots, kept);
    }
    free(spots);
    return true;
}

bool sl_box_tree_build(sl_box_tree *tree, sl_pool *pool, const sl_box *boxes, size_t count) {
    *tree = (sl_box_tree){.nodes = sl_pool_allocate(pool, 2 * count, sizeof *tree->nodes)};
    return tree->nodes && sl_box_tree_fill(tree, boxes, count);
}
