/* Blocked or clear. A wave of lines advances together: all take a node step, then all that have
 * reached a leaf take a leaf step. No step branches on its result, and those of different lines
 * overlap in the processor. */
#include "sight/crossing.h"
#include "sight/filters.h"

#include <sightline/queries.h>

enum {
    /* What a line pops when its stack is empty. The root is no one's child. */
    FINISHED = 0
};

typedef struct ray_task {
    uint32_t slot;
    uint32_t target; /* A node or leaf. */
} ray_task;

/* Each slot is in one of these. A list has a spare entry, since all are written for every line. */
typedef struct ray_queues {
    ray_task nodes[SL_WAVE_LINES + 1];
    ray_task leaves[SL_WAVE_LINES + 1];
    uint32_t idle[SL_WAVE_LINES + 1];
    size_t node_count;
    size_t leaf_count;
    size_t idle_count;
} ray_queues;

WIDE_INLINE void route(ray_queues *queues, uint32_t slot, uint32_t next) {
    queues->nodes[queues->node_count] = (ray_task){slot, next};
    queues->leaves[queues->leaf_count] = (ray_task){slot, next & ~SL_TREE_LEAF};
    queues->idle[queues->idle_count] = slot;
    queues->node_count += (int32_t)next > FINISHED;
    queues->leaf_count += next >> 31;
    queues->idle_count += next == FINISHED;
}

WIDE_INLINE uint32_t step_node(const sl_tree_node *node, sl_ray *ray, uint32_t *stack,
                               uint32_t layers, bool by_layer) {
    uint32_t waiting = ray->waiting;
    for (int lane = 0; lane < SL_TREE_WIDTH; lane += WIDE_LANES) {
        wide entry;
        uint32_t touched = boxes_touched(node, ray, 1, lane, &entry);
        touched &= by_layer ? wide_shares(node->layers + lane, layers) : ~0U;
        waiting += wide_keep(stack + waiting, (wide_int)wide_load(node->children + lane), touched);
    }
    ray->waiting = waiting - 1;
    return stack[waiting - 1];
}

static bool blocks_exactly(const sl_tree *tree, const sl_lines *lines, const sl_tree_leaf *leaf,
                           uint32_t index, verdicts found) {
    for (uint32_t possible = found.possible; possible != 0; possible &= possible - 1) {
        uint32_t triangle = leaf->triangles[__builtin_ctz(possible)];
        if (triangle_counts(lines, index, triangle) &&
            ((found.certain & possible & -possible) ||
             !isnan(sl_crossing(&tree->triangles[triangle],
                                &lines->origins[lines->origin_step * index],
                                &lines->targets[3 * (size_t)index])))) {
            return true;
        }
    }
    return false;
}

WIDE_INLINE void run_waves(const sl_tree *tree, const sl_lines *lines, sl_wave *wave,
                           uint8_t *restrict statuses, bool by_layer) {
    const sl_tree_node *nodes = tree->nodes;
    const sl_tree_leaf *leaves = tree->leaves;
    uint32_t layers = lines->layers;
    uint32_t trusted = lines->counts ? 0 : ~0U;
    ray_queues queues = {.idle_count = lines->count < SL_WAVE_LINES ? lines->count : SL_WAVE_LINES};
    for (uint32_t slot = 0; slot < queues.idle_count; slot++) {
        queues.idle[slot] = slot;
        wave->stacks[slot][0] = FINISHED;
    }
    size_t started = 0;
    do {
        for (; queues.idle_count > 0 && started < lines->count; started++) {
            uint32_t slot = queues.idle[queues.idle_count - 1];
            sl_ray *ray = &wave->rays[slot];
            if (statuses[started] != SL_SIGHT_CLEAR) {
                continue;
            }
            if (!ray_prepare(ray, &lines->origins[lines->origin_step * started],
                             &lines->targets[3 * started])) {
                statuses[started] = SL_SIGHT_INVALID;
            } else if (nodes) {
                ray->index = (uint32_t)started;
                ray->waiting = 1;
                queues.idle_count--;
                queues.nodes[queues.node_count++] = (ray_task){slot, 0};
            }
        }

        size_t count = queues.node_count;
        queues.node_count = 0;
        for (size_t i = 0; i < count; i++) {
            ray_task task = queues.nodes[i];
            route(&queues, task.slot,
                  step_node(&nodes[task.target], &wave->rays[task.slot], wave->stacks[task.slot],
                            layers, by_layer));
        }
        wave->steps += count + queues.leaf_count;

        count = queues.leaf_count;
        queues.leaf_count = 0;
        for (size_t i = 0; i < count; i++) {
            ray_task task = queues.leaves[i];
            sl_ray *ray = &wave->rays[task.slot];
            verdicts found = leaf_crossed(&leaves[task.target], ray, 1, layers);
            uint32_t blocked = (found.certain & trusted) != 0;
            if (__builtin_expect((found.possible & (blocked - 1)) != 0, 0)) {
                blocked = blocks_exactly(tree, lines, &leaves[task.target], ray->index, found);
            }
            statuses[ray->index] = (uint8_t)blocked;
            route(&queues, task.slot, wave->stacks[task.slot][--ray->waiting] & (blocked - 1));
        }
    } while (queues.node_count + queues.leaf_count > 0 || started < lines->count);
}

void WIDE_NAME(sl_block)(const sl_tree *tree, const sl_lines *lines, sl_wave *wave,
                         uint8_t *statuses) {
    if (tree->layers & ~lines->layers) {
        run_waves(tree, lines, wave, statuses, true);
    } else {
        run_waves(tree, lines, wave, statuses, false);
    }
}
