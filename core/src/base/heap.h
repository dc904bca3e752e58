/* A binary heap of indices, with the least key first. One filled with zeros is empty. */
#ifndef SL_BASE_HEAP_H
#define SL_BASE_HEAP_H

#include "array.h"

#include <math.h>

typedef struct sl_heap_entry {
    double key;
    size_t item;
} sl_heap_entry;

typedef SL_ARRAY(sl_heap_entry) sl_heap;

/* Infinite if the heap is empty. */
static inline double sl_heap_least_key(const sl_heap *heap) {
    return heap->count > 0 ? heap->items[0].key : INFINITY;
}

/* False when memory ran out. */
static inline bool sl_heap_push(sl_heap *heap, double key, size_t item) {
    if (!SL_RESERVE(*heap, heap->count + 1)) {
        return false;
    }
    size_t place = heap->count++;
    for (; place > 0 && heap->items[(place - 1) / 2].key > key; place = (place - 1) / 2) {
        heap->items[place] = heap->items[(place - 1) / 2];
    }
    heap->items[place] = (sl_heap_entry){key, item};
    return true;
}

/* Replaces the first entry. */
static inline void sl_heap_replace(sl_heap *heap, sl_heap_entry entry) {
    sl_heap_entry *entries = heap->items;
    size_t place = 0;
    for (size_t child = 1; child < heap->count; child = 2 * place + 1) {
        child += child + 1 < heap->count && entries[child + 1].key < entries[child].key;
        if (entries[child].key >= entry.key) {
            break;
        }
        entries[place] = entries[child];
        place = child;
    }
    entries[place] = entry;
}

/* The heap must not be empty. */
static inline sl_heap_entry sl_heap_pop(sl_heap *heap) {
    sl_heap_entry first = heap->items[0];
    sl_heap_replace(heap, heap->items[--heap->count]);
    return first;
}

#endif
