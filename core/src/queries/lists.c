#include "queries/lists.h"

#include "fail.h"

enum {
    FEW = 24 /* Up to here, counting the smaller ids sorts faster than a heap, for lack of branches.
              */
};

bool sl_append_clusters(const sl_world *world, sl_sparse_set *nodes, sl_indices *clusters) {
    if (!SL_RESERVE(*clusters, clusters->count + nodes->members.count + 1)) {
        return false;
    }
    sl_sparse_set_sort(nodes);
    if (sl_sparse_set_has(nodes, world->graph.outdoors)) {
        clusters->items[clusters->count++] = SL_OUTDOORS;
    }
    for (size_t i = 0; i < nodes->members.count; i++) {
        clusters->items[clusters->count] = nodes->members.items[i];
        clusters->count += nodes->members.items[i] < (int32_t)world->graph.outdoors;
    }
    return true;
}

sl_status sl_explain_list_failure(sl_status status, sl_error *error) {
    if (status == SL_LIMIT) {
        return SL_FAIL(error, SL_LIMIT, "the result lists more than %d things, which is the limit",
                       SL_MAX_LISTED);
    }
    return status == SL_OK ? SL_OK : SL_FAIL_MEMORY(error);
}

sl_status sl_check_points(const float *points, size_t count, sl_error *error) {
    if (count > SL_MAX_ITEMS) {
        return SL_FAIL(error, SL_LIMIT, "the query has %zu points; the limit is %d", count,
                       SL_MAX_ITEMS);
    }
    return count > 0 && !points ? SL_FAIL(error, SL_INVALID, "the query has no points") : SL_OK;
}

static void sift_down(uint64_t *heap, size_t count, size_t place, uint64_t id) {
    for (size_t child = 2 * place + 1; child < count; place = child, child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1] > heap[child];
        if (heap[child] <= id) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = id;
}

static void sort_few(uint64_t *ids, size_t count) {
    uint64_t given[FEW];
    for (size_t i = 0; i < count; i++) {
        given[i] = ids[i];
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < count; j++) {
            place += (given[j] < given[i]) | ((given[j] == given[i]) & (j < i));
        }
        ids[place] = given[i];
    }
}

void sl_sort_ids(uint64_t *ids, size_t count) {
    if (count <= FEW) {
        sort_few(ids, count);
        return;
    }
    for (size_t i = count / 2; i-- > 0;) {
        sift_down(ids, count, i, ids[i]);
    }
    while (count > 1) {
        uint64_t last = ids[--count];
        ids[count] = ids[0];
        sift_down(ids, count, 0, last);
    }
}

bool sl_ids_hold(const uint64_t *ids, size_t count, uint64_t id) {
    for (; count > 1; count -= count / 2) {
        ids += ids[count / 2] <= id ? count / 2 : 0;
    }
    return count == 1 && *ids == id;
}
