#include "base/sorted_ids.h"

enum {
    /* Up to this many, counting the smaller ids sorts faster than a heap, for lack of branches. */
    FEW = 24
};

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
