#include "accel/triangle_tree.h"

#include "accel/binary_tree.h"
#include "array.h"
#include "math/exact.h"
#include "pages.h"

#include <stdlib.h>

enum {
    TRIANGLES_PER_RANGE = 1 << 14,
    LEAVES_PER_RANGE = 1 << 9,
};

typedef struct tree_builder {
    sl_team *team;
    const sl_triangle *triangles;
    const uint32_t *layers;
    /* Most lines of sight are nearly level. While the tree is built, heights are doubled, so that
     * areas count walls for twice as much as floors. */
    float4 stretch;
    sl_axis up;
    sl_split_manner manner;
    sl_line_sample sample;
    uint32_t *chosen; /* The triangles that have layers. */
    sl_fragment *fragments;
    SL_ARRAY(sl_bvh_node) nodes;
    SL_ARRAY(sl_run) leaf_runs;
    sl_triangle_leaf *leaves;
    sl_leaf_planes *planes;
} tree_builder;

typedef struct subtree {
    uint32_t reference;
    uint32_t layers;
    double area; /* Of its triangles. */
    sl_bounds bounds;
    int levels; /* Of an even binary tree of its leaves. */
    double promise;
} subtree;

static sl_bounds unstretched(const tree_builder *builder, sl_bounds bounds) {
    return (sl_bounds){bounds.min / builder->stretch, bounds.max / builder->stretch};
}

static bool add_leaf(tree_builder *builder, sl_run run, subtree *made) {
    *made = (subtree){(uint32_t)builder->leaf_runs.count | SL_BVH_LEAF, .bounds = run.bounds};
    for (size_t i = 0; i < run.count; i++) {
        made->layers |= builder->layers ? builder->layers[run.fragments[i].item] : UINT32_MAX;
        made->area += run.fragments[i].area;
    }
    run.bounds = unstretched(builder, run.bounds);
    return SL_PUSH(builder->leaf_runs, run);
}

/* About the chance that a line through the box meets a triangle, over the steps to find out. */
static double promise_of(const subtree *child) {
    double chance = child->area / (child->area + 2 * sl_bounds_area(&child->bounds));
    return chance / (5 + child->levels);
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
    *made = (subtree){(uint32_t)builder->nodes.count, .bounds = branch->run.bounds,
                      .levels = ilogb((double)branch->run.count / SL_BVH_WIDTH + 1)};
    if (!SL_RESERVE(builder->nodes, builder->nodes.count + 1)) {
        return false;
    }
    builder->nodes.count++;
    const sl_binary_node *parts[SL_BVH_WIDTH];
    subtree children[SL_BVH_WIDTH];
    size_t count = sl_binary_tree_children(branch, parts);
    for (size_t i = 0; i < count; i++) {
        subtree child;
        if (parts[i]->run.count <= SL_BVH_WIDTH ? !add_leaf(builder, parts[i]->run, &child)
                                                : !add_node(builder, parts[i], &child)) {
            return false;
        }
        made->layers |= child.layers;
        made->area += child.area;
        child.promise = promise_of(&child);
        size_t place = i;
        for (; place > 0 && child.promise > children[place - 1].promise; place--) {
            children[place] = children[place - 1];
        }
        children[place] = child;
    }
    fill_node(builder, &builder->nodes.items[made->reference], children, count);
    return true;
}

static bool has_layers(const tree_builder *builder, size_t triangle) {
    return !builder->layers || builder->layers[triangle] != 0;
}

static bool measure_fragments(void *context, size_t first, size_t end) {
    const tree_builder *builder = context;
    const float4 by = builder->stretch;
    int upward = builder->up == SL_AXIS_Y ? 1 : 2;
    for (size_t i = first; i < end; i++) {
        sl_fragment *fragment = &builder->fragments[i];
        const sl_triangle *triangle = &builder->triangles[builder->chosen[i]];
        sl_vec3 normal = sl_triangle_normal(triangle);
        sl_box box = sl_triangle_box(triangle);
        /* The box must hold any end that rests on the triangle from just beneath it. */
        if ((builder->up == SL_AXIS_Y ? normal.y : normal.z) > 0) {
            box.min[upward] -= (float)sl_rounding_slack(2 * sl_box_size(&box));
        }
        box.min[upward] *= by[upward];
        box.max[upward] *= by[upward];
        *fragment = sl_fragment_of(box, builder->chosen[i]);
        fragment->area = (float)sl_length((sl_vec3){normal.x, normal.y / by[1], normal.z / by[2]});
    }
    return true;
}

/* Returns an empty run with no fragments when memory ran out. */
static sl_run gather(tree_builder *builder, size_t count) {
    builder->chosen = malloc((count + 1) * sizeof *builder->chosen);
    size_t kept = 0;
    for (size_t i = 0; builder->chosen && i < count; i++) {
        builder->chosen[kept] = (uint32_t)i;
        kept += has_layers(builder, i);
    }
    builder->fragments = builder->chosen ? malloc((kept + 1) * sizeof *builder->fragments) : NULL;
    kept = builder->fragments ? kept : 0;
    sl_prefer_huge_pages(builder->fragments, kept * sizeof *builder->fragments);
    sl_parallel_for(builder->team, kept, TRIANGLES_PER_RANGE, measure_fragments, builder);
    free(builder->chosen);
    return sl_run_of(builder->fragments, kept);
}

static bool add_nodes(sl_triangle_tree *tree, sl_pool *pool, tree_builder *builder, sl_run run) {
    sl_pool temporary = {0};
    sl_binary_node binary = {.run = run};
    subtree root = {0};
    size_t line_count = builder->sample.count;
    sl_line_sample sample = {
        line_count > 0 ? sl_pool_allocate(&temporary, line_count, sizeof *sample.lines) : NULL,
        line_count};
    for (size_t i = 0; sample.lines && i < line_count; i++) {
        const sl_sample_line *line = &builder->sample.lines[i];
        sample.lines[i] =
            (sl_sample_line){line->origin * builder->stretch, line->inverse / builder->stretch};
    }
    bool built =
        (sample.lines || line_count == 0) &&
        sl_binary_tree_build(&binary, &temporary, builder->team, builder->manner, sample) &&
        add_node(builder, &binary, &root);
    sl_pool_free(&temporary);
    tree->nodes =
        built ? sl_pool_copy(pool, builder->nodes.items, builder->nodes.count, sizeof *tree->nodes)
              : NULL;
    tree->layers = root.layers;
    return tree->nodes;
}

static bool fill_leaves(void *context, size_t first, size_t end) {
    const tree_builder *builder = context;
    int upward = builder->up == SL_AXIS_Y ? 1 : 2;
    float shrink = 1 / builder->stretch[upward];
    for (size_t i = first; i < end; i++) {
        sl_run run = builder->leaf_runs.items[i];
        for (size_t lane = 0; lane < run.count; lane++) {
            run.fragments[lane].min[upward] *= shrink;
            run.fragments[lane].max[upward] *= shrink;
        }
        sl_leaf_fill(&builder->leaves[i], builder->planes ? &builder->planes[i] : NULL, run,
                     builder->triangles, builder->layers);
    }
    return true;
}

static bool add_leaves(sl_triangle_tree *tree, sl_pool *pool, tree_builder *builder,
                       bool has_planes) {
    size_t count = builder->leaf_runs.count;
    tree->leaves = builder->leaves = sl_pool_allocate(pool, count, sizeof *tree->leaves);
    tree->planes = builder->planes =
        has_planes ? sl_pool_allocate(pool, count, sizeof *tree->planes) : NULL;
    return tree->leaves && (tree->planes || !has_planes) &&
           sl_parallel_for(builder->team, count, LEAVES_PER_RANGE, fill_leaves, builder);
}

bool sl_triangle_tree_fit(sl_triangle_tree *tree, sl_pool *pool, sl_team *team,
                          const sl_tree_source *source) {
    *tree = (sl_triangle_tree){.triangles = source->triangles};
    tree_builder builder = {team,
                            source->triangles,
                            source->layers,
                            .stretch = {1, 1, 1, 1},
                            .up = source->up,
                            .sample = source->sample};
    builder.stretch[source->up == SL_AXIS_Y ? 1 : 2] = 2;
    sl_run run = gather(&builder, source->count);
    bool is_quick = source->is_draft || run.count > SL_MANY_TRIANGLES;
    builder.manner = is_quick ? SL_SPLIT_QUICKLY : SL_SPLIT_THOROUGHLY;
    bool built = run.count == 0 ? run.fragments != NULL
                                : add_nodes(tree, pool, &builder, run) &&
                                      add_leaves(tree, pool, &builder, !is_quick);
    free(builder.fragments);
    free(builder.nodes.items);
    free(builder.leaf_runs.items);
    return built;
}

bool sl_triangle_tree_build(sl_triangle_tree *tree, sl_pool *pool, sl_team *team, sl_axis up,
                            const sl_triangle *triangles, const uint32_t *layers, size_t count) {
    return sl_triangle_tree_fit(tree, pool, team,
                                &(sl_tree_source){up, triangles, layers, .count = count});
}
