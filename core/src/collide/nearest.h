/* A best-first search for the faces near a point. The caller takes it a step at a time, and so can
 * merge it with a queue of its own. */
#ifndef SL_COLLIDE_NEAREST_H
#define SL_COLLIDE_NEAREST_H

#include "base/heap.h"
#include "collide/filter.h"

/* A node or leaf that has been opened. */
typedef struct sl_open_node {
    float squared[SL_BVH_WIDTH];  /* At most each child's squared distance. Infinite once taken. */
    const sl_placed_mesh *placed; /* These two are NULL in a tree of placed meshes. */
    const sl_triangle_tree *tree;
    const sl_bvh_node *nodes; /* Of either kind of tree. */
    uint32_t child;           /* The node or leaf, as its parent names it, or a square's code. */
    uint32_t nearest;         /* A lane. */
} sl_open_node;

/* Memory that the caller keeps between searches. One filled with zeros is empty. */
typedef struct sl_nearest_queue {
    sl_heap heap;
    SL_ARRAY(sl_open_node) nodes;
} sl_nearest_queue;

void sl_nearest_queue_free(sl_nearest_queue *queue);

typedef struct sl_nearest_search {
    const sl_context *context;
    const sl_filter *filter; /* Its bodies are those of its first item. Doors never count. */
    sl_nearest_queue *queue;
    sl_vec3 point;
    sl_visitor *visit;
    bool (*skips)(void *data, const sl_box *box); /* Whether nothing in the box matters. */
    void *data;
    /* A leaf's faces are visited at once. That is quicker when most of them will be needed. */
    bool takes_whole_leaves;
    bool out_of_memory;
    sl_placed_tree meshes; /* Set when the search begins. */
} sl_nearest_search;

/* A search covers either the objects that are where they were loaded, or all that has moved. */
void sl_nearest_begin_static(sl_nearest_search *search);
void sl_nearest_begin_movers(sl_nearest_search *search);

/* No face that is yet to be visited has a lower squared distance. Infinite at the end. */
static inline double sl_nearest_bound(const sl_nearest_search *search) {
    return sl_heap_least_key(&search->queue->heap);
}

/* Opens the nearest node, or visits the nearest face or the faces of the nearest mover. It may
 * leave out faces whose squared distance is over the limit. The bound must be finite. */
void sl_nearest_step(sl_nearest_search *search, double squared_limit);

#endif
