/* The static mesh's faces near a thick segment. Nodes, leaves and triangles are each taken in a
 * loop of their own, which has few branches to mispredict. */
#include "collide/face_list.h"
#include "collide/ray_tests.h"

enum {
    MAX_LEAVES = 64,
    FEW_LEAVES = 4, /* More are opened nearest first, so that a hit can spare the rest. */
};

typedef struct gathering {
    sl_face_list *list;
    const sl_triangle_tree *tree;
    sl_ray ray;
    float first, last;
    /* A vector's worth past the end of each may be written. */
    size_t leaf_count, triangle_count;
    uint32_t leaves[MAX_LEAVES + 2 * SL_BVH_WIDTH];
    float entries[MAX_LEAVES + 2 * SL_BVH_WIDTH];
    uint32_t triangles[SL_PACKET_FACES + 2 * SL_BVH_WIDTH];
} gathering;

/* A bit for each of a vector of boxes that the path may touch. `layers` has a mask for each. */
WIDE_INLINE uint32_t test_boxes(const gathering *search, const sl_bvh_node *boxes,
                                const uint32_t *layers, int lane, wide *entry) {
    *entry = wide_splat(search->first);
    wide exit = wide_splat(sl_minf(search->last, search->list->limit));
    for (int axis = 0; axis < 3; axis++) {
        *entry = wide_max(*entry, slab(boxes, &search->ray, axis, false, lane));
        exit = wide_min(exit, slab(boxes, &search->ray, axis, true, lane));
    }
    return wide_at_most(*entry, exit) & wide_shares(layers + lane, search->list->filter->layers);
}

/* Moves the first of the waiting triangles into the list, as a packet. */
static bool pack(gathering *search, size_t count) {
    sl_face_list *list = search->list;
    if (list->count == list->capacity && !list->make_room(list)) {
        return false;
    }
    const sl_placed_mesh *placed = &list->context->world->placed_static;
    sl_face_packet *packet = &list->packets[list->count / SL_PACKET_FACES];
    const int places[3] = {list->axes.across, list->axes.along, list->axes.up};
    for (size_t lane = 0; lane < SL_PACKET_FACES; lane += WIDE_LANES) {
        const float *records[WIDE_LANES];
        for (size_t i = 0; i < WIDE_LANES; i++) {
            records[i] = placed->mesh->triangles[search->triangles[lane + i < count ? lane + i : 0]]
                             .vertices[0];
            packet->meshes[lane + i] = placed;
        }
        wide rows[9];
        wide_gather_nine(rows, records);
        for (int row = 0; row < 9; row++) {
            memcpy(&packet->corners[row / 3][row % 3][lane], &rows[row / 3 * 3 + places[row % 3]],
                   sizeof *rows);
        }
    }
    memcpy(packet->triangles, search->triangles, sizeof packet->triangles);
    memcpy(search->triangles, search->triangles + SL_PACKET_FACES, sizeof packet->triangles);
    search->triangle_count -= count;
    list->count += count;
    return sl_work_add(&list->context->scratch->work, count);
}

static void sort_leaves(gathering *search) {
    for (size_t i = 1; i < search->leaf_count; i++) {
        uint32_t leaf = search->leaves[i];
        float entry = search->entries[i];
        size_t place = i;
        for (; place > 0 && search->entries[place - 1] > entry; place--) {
            search->leaves[place] = search->leaves[place - 1];
            search->entries[place] = search->entries[place - 1];
        }
        search->leaves[place] = leaf;
        search->entries[place] = entry;
    }
}

WIDE_INLINE void open_leaf(gathering *search, const sl_triangle_leaf *leaf) {
    sl_bvh_node boxes;
    sl_leaf_bounds(leaf, boxes.bounds);
    for (int row = 0; row < 6; row++) {
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            float *bounds = &boxes.bounds[row / 2][row % 2][lane];
            wide placed = wide_load(bounds) + leaf->anchor[row / 2];
            memcpy(bounds, &placed, sizeof placed);
        }
    }
    for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
        wide entry;
        search->triangle_count += wide_keep(search->triangles + search->triangle_count,
                                            (wide_int)wide_load(leaf->triangles + lane),
                                            test_boxes(search, &boxes, leaf->layers, lane, &entry));
    }
}

static bool open_leaves(gathering *search) {
    for (size_t i = 0; i < search->leaf_count; i++) {
        const sl_triangle_leaf *leaf = &search->tree->leaves[search->leaves[i] & ~SL_BVH_LEAF];
        __builtin_prefetch(leaf);
        __builtin_prefetch(leaf->bounds[2]);
        __builtin_prefetch(leaf->layers);
        __builtin_prefetch(leaf->triangles);
    }
    if (search->leaf_count > FEW_LEAVES) {
        sort_leaves(search);
    }
    for (size_t i = 0; i < search->leaf_count; i++) {
        if (search->entries[i] <= search->list->limit) {
            open_leaf(search, &search->tree->leaves[search->leaves[i] & ~SL_BVH_LEAF]);
        }
        if (search->triangle_count >= SL_PACKET_FACES && !pack(search, SL_PACKET_FACES)) {
            return false;
        }
    }
    size_t count = search->leaf_count;
    search->leaf_count = 0;
    return sl_work_add(&search->list->context->scratch->work, count);
}

static bool search_tree(gathering *search) {
    uint32_t stack[(SL_BVH_MAX_DEPTH + 2) * SL_BVH_WIDTH];
    stack[0] = 0;
    uint64_t steps = 0;
    for (size_t height = 1; height > 0; steps++) {
        const sl_bvh_node *node = &search->tree->nodes[stack[--height]];
        for (int lane = 0; lane < SL_BVH_WIDTH; lane += WIDE_LANES) {
            wide entry;
            uint32_t touched = test_boxes(search, node, node->layers, lane, &entry);
            uint32_t leaves = touched & wide_shares(node->children + lane, SL_BVH_LEAF);
            wide_int children = (wide_int)wide_load(node->children + lane);
            height += wide_keep(stack + height, children, touched ^ leaves);
            wide_keep(search->entries + search->leaf_count, (wide_int)entry, leaves);
            search->leaf_count += wide_keep(search->leaves + search->leaf_count, children, leaves);
        }
        if (search->leaf_count >= MAX_LEAVES && !open_leaves(search)) {
            return false;
        }
    }
    return open_leaves(search) && sl_work_add(&search->list->context->scratch->work, steps);
}

bool WIDE_NAME(sl_gather_static_faces)(sl_face_list *list, const sl_thick_segment *path,
                                       float first, float last) {
    const sl_placed_mesh *placed = &list->context->world->placed_static;
    gathering search;
    search.list = list;
    search.first = first;
    search.last = last;
    search.leaf_count = search.triangle_count = 0;
    ray_prepare(&search.ray, path->from, path->to);
    ray_pad(&search.ray, path->padding);
    for (int i = 0; i < SL_MESH_TREES; i++) {
        search.tree = &placed->mesh->trees[i];
        if (sl_filter_needs_tree(list->context, list->filter, placed, i) && !search_tree(&search)) {
            return false;
        }
    }
    return search.triangle_count == 0 || pack(&search, search.triangle_count);
}
