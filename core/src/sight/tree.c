#include "sight/tree.h"

#include "array.h"
#include "math/exact.h"
#include "pages.h"
#include "sight/split.h"

#include <stdlib.h>

enum {
    /* From here, even splits bring 2^26 triangles down to leaves within SL_TREE_MAX_DEPTH. */
    EVEN_DEPTH = SL_TREE_MAX_DEPTH - 7,
    /* Past this, a tree that is a few percent slower is worth a load that is much quicker. */
    MANY_TRIANGLES = 1 << 18,
};

typedef struct leaf_run {
    const sl_fragment *fragments;
    size_t count;
} leaf_run;

typedef struct tree_builder {
    const sl_triangle *triangles;
    const uint32_t *layers;
    sl_split_manner manner;
    SL_ARRAY(sl_tree_node) nodes;
    SL_ARRAY(leaf_run) leaves;
} tree_builder;

typedef struct subtree {
    uint32_t reference;
    uint32_t layers;
    double area; /* Of its triangles. */
    sl_bounds bounds;
} subtree;

static bool add_leaf(tree_builder *builder, sl_run run, subtree *made) {
    *made = (subtree){(uint32_t)builder->leaves.count | SL_TREE_LEAF, 0, 0, run.bounds};
    for (size_t i = 0; i < run.count; i++) {
        made->layers |= builder->layers[run.fragments[i].triangle];
        made->area += run.fragments[i].area;
    }
    return SL_PUSH(builder->leaves, (leaf_run){run.fragments, run.count});
}

/* Splits the largest run again and again, until the node is full. */
static size_t fan_out(sl_run runs[SL_TREE_WIDTH], sl_split_manner manner) {
    size_t count = 1;
    for (; count < SL_TREE_WIDTH; count++) {
        sl_run *largest = NULL;
        double largest_size = -1;
        for (size_t i = 0; i < count; i++) {
            double size =
                manner == SL_SPLIT_EVENLY ? (double)runs[i].count : sl_bounds_area(&runs[i].bounds);
            if (runs[i].count > SL_TREE_WIDTH && size > largest_size) {
                largest = &runs[i];
                largest_size = size;
            }
        }
        if (!largest) {
            break;
        }
        sl_run_split(*largest, manner, largest, &runs[count]);
    }
    return count;
}

/* The chance that a line through the box meets a triangle rises with this. */
static double density(const subtree *child) {
    return child->area / sl_bounds_area(&child->bounds);
}

static void fill_node(sl_tree_node *node, const subtree *children, size_t count) {
    for (size_t lane = 0; lane < SL_TREE_WIDTH; lane++) {
        bool used = lane < count;
        for (int axis = 0; axis < 3; axis++) {
            node->bounds[axis][0][lane] = used ? children[lane].bounds.min[axis] : INFINITY;
            node->bounds[axis][1][lane] = used ? children[lane].bounds.max[axis] : -INFINITY;
        }
        node->children[lane] = used ? children[lane].reference : 0;
        node->layers[lane] = used ? children[lane].layers : 0;
    }
}

static bool add_node(tree_builder *builder, sl_run run, int depth, subtree *made) {
    *made = (subtree){(uint32_t)builder->nodes.count, 0, 0, run.bounds};
    if (!SL_RESERVE(builder->nodes, builder->nodes.count + 1)) {
        return false;
    }
    builder->nodes.count++;
    sl_run runs[SL_TREE_WIDTH] = {run};
    subtree children[SL_TREE_WIDTH];
    size_t count = fan_out(runs, depth >= EVEN_DEPTH ? SL_SPLIT_EVENLY : builder->manner);
    for (size_t i = 0; i < count; i++) {
        subtree child;
        if (runs[i].count <= SL_TREE_WIDTH ? !add_leaf(builder, runs[i], &child)
                                           : !add_node(builder, runs[i], depth + 1, &child)) {
            return false;
        }
        made->layers |= child.layers;
        made->area += child.area;
        size_t place = i;
        for (; place > 0 && density(&child) < density(&children[place - 1]); place--) {
            children[place] = children[place - 1];
        }
        children[place] = child;
    }
    fill_node(&builder->nodes.items[made->reference], children, count);
    return true;
}

static void fill_leaf(sl_tree_leaf *leaf, const tree_builder *builder, leaf_run run) {
    for (size_t lane = 0; lane < SL_TREE_WIDTH; lane++) {
        uint32_t index = run.fragments[lane < run.count ? lane : 0].triangle;
        const float(*vertices)[3] = builder->triangles[index].vertices;
        /* Smaller sizes would let the kernel's margins underflow. */
        float size = 0x1p-60F;
        for (int axis = 0; axis < 3; axis++) {
            leaf->corner[axis][lane] = vertices[0][axis];
            for (int edge = 0; edge < 2; edge++) {
                leaf->edges[edge][axis][lane] = vertices[edge + 1][axis] - vertices[0][axis];
                size = sl_maxf(size, fabsf(leaf->edges[edge][axis][lane]));
            }
        }
        leaf->size[lane] = size;
        leaf->layers[lane] = lane < run.count ? builder->layers[index] : 0;
        leaf->triangles[lane] = index;
    }
}

static size_t gather(const tree_builder *builder, size_t count, sl_fragment *fragments) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double area =
            builder->layers[i] ? sl_length(sl_triangle_normal(&builder->triangles[i])) : 0;
        if (area > 0) {
            sl_box box = sl_triangle_box(&builder->triangles[i]);
            fragments[kept++] = (sl_fragment){{box.min[0], box.min[1], box.min[2]},
                                              (uint32_t)i,
                                              {box.max[0], box.max[1], box.max[2]},
                                              (float)area};
        }
    }
    return kept;
}

static bool build(sl_tree *tree, sl_pool *pool, tree_builder *builder, sl_run run) {
    subtree root;
    if (!add_node(builder, run, 1, &root)) {
        return false;
    }
    sl_tree_leaf *leaves = sl_pool_allocate(pool, builder->leaves.count, sizeof *leaves);
    for (size_t i = 0; leaves && i < builder->leaves.count; i++) {
        fill_leaf(&leaves[i], builder, builder->leaves.items[i]);
    }
    tree->leaves = leaves;
    tree->nodes =
        sl_pool_copy(pool, builder->nodes.items, builder->nodes.count, sizeof *tree->nodes);
    tree->layers = root.layers;
    return tree->leaves && tree->nodes;
}

bool sl_tree_build(sl_tree *tree, sl_pool *pool, const sl_triangle *triangles,
                   const uint32_t *layers, size_t count) {
    *tree = (sl_tree){.triangles = triangles};
    tree_builder builder = {.triangles = triangles,
                            .layers = layers,
                            .manner =
                                count > MANY_TRIANGLES ? SL_SPLIT_QUICKLY : SL_SPLIT_THOROUGHLY};
    sl_fragment *fragments = malloc((count + 1) * sizeof *fragments);
    if (!fragments) {
        return false;
    }
    sl_prefer_huge_pages(fragments, count * sizeof *fragments);
    size_t kept = gather(&builder, count, fragments);
    bool built = kept == 0 || build(tree, pool, &builder, sl_run_of(fragments, kept));
    free(fragments);
    free(builder.nodes.items);
    free(builder.leaves.items);
    return built;
}
