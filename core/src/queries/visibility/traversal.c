/* A walk's memory, and its aim. */
#include "queries/visibility/traversal.h"

#include <stdlib.h>

static void aim(sl_traversal *walk) {
    const sl_projection *lens = walk->lens;
    double determinant = sl_dot(sl_cross(lens->across, lens->upward), lens->depth);
    walk->rays[0] = sl_scale(sl_cross(lens->upward, lens->depth), 1 / determinant);
    walk->rays[1] = sl_scale(sl_cross(lens->depth, lens->across), 1 / determinant);
    walk->rays[2] = sl_scale(sl_cross(lens->across, lens->upward), 1 / determinant);
}

/* The counts of these two arrays are of the items that have been zeroed. */
static void forget_ranks(sl_traversal *walk, size_t node_count) {
    if (++walk->number == 0) {
        walk->number = 1;
        walk->known_ranks.count = 0;
    }
    while (walk->known_ranks.count < 2 * node_count) {
        walk->known_ranks.items[walk->known_ranks.count++] = (sl_known_rank){0};
    }
    walk->known_ranks.items[0] = (sl_known_rank){walk->number, 0};
    if (walk->queued_count > 0) {
        walk->queued_count = walk->queued.count = 0;
        memset(walk->queued_words, 0, sizeof walk->queued_words);
    }
    while (walk->queued.count <= node_count / 64) {
        walk->queued.items[walk->queued.count++] = 0;
    }
}

bool sl_traversal_begin(sl_traversal *walk) {
    size_t node_count = walk->world->graph.outdoors + 1;
    if (!sl_sparse_set_reset(&walk->reached, node_count) || !SL_RESERVE(walk->visits, node_count) ||
        !SL_RESERVE(walk->nodes_by_rank, node_count) ||
        !SL_RESERVE(walk->known_ranks, 2 * node_count) ||
        !SL_RESERVE(walk->queued, node_count / 64 + 1)) {
        return false;
    }
    walk->views.count = walk->corners.count = 0;
    walk->widened = walk->out_of_memory = false;
    forget_ranks(walk, node_count);
    aim(walk);
    return true;
}

void sl_traversal_free(sl_traversal *walk) {
    sl_sparse_set_free(&walk->reached);
    free(walk->visits.items);
    free(walk->views.items);
    free(walk->corners.items);
    free(walk->known_ranks.items);
    free(walk->nodes_by_rank.items);
    free(walk->queued.items);
}
