#include "accel/triangle_tree.h"

#include "accel/binary_tree.h"
#include "array.h"
#include "math/exact.h"
#include "pages.h"

#include <stdlib.h>

enum {
    /* Past this, a tree that is a few percent slower is worth a load that is much quicker. */
    MANY_TRIANGLES = 1 << 18,
};

typedef struct tree_builder {
    sl_team *team;
    const sl_triangle *triangles;
    const uint32_t *layers;
    /* Most lines of sight are nearly level. While the tree is built, heights are doubled, so that
     * areas count walls for twice as much as floors. */
    float4 stretch;
    sl_binary_tree binary;
    SL_ARRAY(sl_bvh_node) nodes;
    SL_ARRAY(sl_run) leaves;
} tree_builder;

typedef struct subtree {
    uint32_t reference;
    uint32_t layers;
    double area; /* Of its triangles. */
    sl_bounds bounds;
} subtree;

static sl_bounds unstretched(const tree_builder *builder, sl_bounds bounds) {
    return (sl_bounds){bounds.min / builder->stretch, bounds.max / builder->stretch};
}

static bool add_leaf(tree_builder *builder, sl_run run, subtree *made) {
    *made = (subtree){(uint32_t)builder->leaves.count | SL_BVH_LEAF, 0, 0, run.bounds};
    for (size_t i = 0; i < run.count; i++) {
        made->layers |= builder->layers ? builder->layers[run.fragments[i].item] : UINT32_MAX;
        made->area += run.fragments[i].area;
    }
    run.bounds = unstretched(builder, run.bounds);
    return SL_PUSH(builder->leaves, run);
}

/* The chance that a line through the box meets a triangle rises with this. */
static double density(const subtree *child) {
    return child->area / sl_bounds_area(&child->bounds);
}

static void fill_node(const tree_builder *builder, sl_bvh_node *node, const subtree *children,
                      size_t count) {
    sl_bvh_clear_node(node);
    for (size_t lane = 0; lane < count; lane++) {
        sl_bounds b = unstretched(builder, children[lane].bounds);
        sl_box box = {{b.min[0], b.min[1], b.min[2]}, {b.max[0], b.max[1], b.max[2]}};
        sl_bvh_set_child(node, lane, children[lane].reference, box, children[lane].layers);
    }
}

static bool add_node(tree_builder *builder, const sl_binary_node *branch, subtree *made) {
    *made = (subtree){(uint32_t)builder->nodes.count, 0, 0, branch->run.bounds};
    if (!SL_RESERVE(builder->nodes, builder->nodes.count + 1)) {
        return false;
    }
    builder->nodes.count++;
    const sl_binary_node *parts[SL_BVH_WIDTH];
    subtree children[SL_BVH_WIDTH];
    size_t count = sl_binary_tree_children(&builder->binary, branch, parts);
    for (size_t i = 0; i < count; i++) {
        subtree child;
        if (parts[i]->run.count <= SL_BVH_WIDTH ? !add_leaf(builder, parts[i]->run, &child)
                                                : !add_node(builder, parts[i], &child)) {
            return false;
        }
        made->layers |= child.layers;
        made->area += child.area;
        size_t place = i;
        for (; place > 0 && density(&child) > density(&children[place - 1]); place--) {
            children[place] = children[place - 1];
        }
        children[place] = child;
    }
    fill_node(builder, &builder->nodes.items[made->reference], children, count);
    return true;
}

static size_t gather(const tree_builder *builder, sl_axis up, size_t count,
                     sl_fragment *fragments) {
    const float4 by = builder->stretch;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (builder->layers && builder->layers[i] == 0) {
            continue;
        }
        sl_vec3 normal = sl_triangle_normal(&builder->triangles[i]);
        sl_box box = sl_triangle_box(&builder->triangles[i]);
        int upward = up == SL_AXIS_Y ? 1 : 2;
        /* The box must hold any end that rests on the triangle from just beneath it. */
        if ((up == SL_AXIS_Y ? normal.y : normal.z) > 0) {
            box.min[upward] -= (float)sl_rounding_slack(2 * sl_box_size(&box));
        }
        box.min[upward] *= by[upward];
        box.max[upward] *= by[upward];
        fragments[kept] = sl_fragment_of(box, (uint32_t)i);
        fragments[kept++].area =
            (float)sl_length((sl_vec3){normal.x, normal.y / by[1], normal.z / by[2]});
    }
    return kept;
}

static bool build(sl_triangle_tree *tree, sl_pool *pool, tree_builder *builder, sl_run run) {
    subtree root;
    sl_split_manner manner = run.count > MANY_TRIANGLES ? SL_SPLIT_QUICKLY : SL_SPLIT_THOROUGHLY;
    if (!sl_binary_tree_build(&builder->binary, run, manner) ||
        !add_node(builder, builder->binary.items, &root)) {
        return false;
    }
    sl_triangle_leaf *leaves = sl_pool_allocate(pool, builder->leaves.count, sizeof *leaves);
    for (size_t i = 0; leaves && i < builder->leaves.count; i++) {
        sl_leaf_fill(&leaves[i], builder->leaves.items[i], builder->triangles, builder->layers);
    }
    tree->leaves = leaves;
    tree->nodes =
        sl_pool_copy(pool, builder->nodes.items, builder->nodes.count, sizeof *tree->nodes);
    tree->layers = root.layers;
    return tree->leaves && tree->nodes;
}

bool sl_triangle_tree_build(sl_triangle_tree *tree, sl_pool *pool, sl_team *team, sl_axis up,
                            const sl_triangle *triangles, const uint32_t *layers, size_t count) {
    *tree = (sl_triangle_tree){0};
    tree_builder builder = {
        .team = team, .triangles = triangles, .layers = layers, .stretch = {1, 1, 1, 1}};
    builder.stretch[up == SL_AXIS_Y ? 1 : 2] = 2;
    sl_fragment *fragments = malloc((count + 1) * sizeof *fragments);
    if (!fragments) {
        return false;
    }
    sl_prefer_huge_pages(fragments, count * sizeof *fragments);
    size_t kept = gather(&builder, up, count, fragments);
    bool built = kept == 0 || build(tree, pool, &builder, sl_run_of(fragments, kept));
    free(fragments);
    free(builder.binary.items);
    free(builder.nodes.items);
    free(builder.leaves.items);
    return built;
}
