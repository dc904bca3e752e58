/* Allocations that are all freed together. A pool filled with zeros is empty. */
#ifndef SL_POOL_H
#define SL_POOL_H

#include <stddef.h>

typedef struct sl_pool {
    struct sl_pool_chunk *chunks;
    char *next;
    size_t free_bytes;
    size_t total_bytes;
} sl_pool;

/* These return NULL only when memory ran out, and never for a count of zero. */

/* Zeroed. Aligned for any type, and to a cache line if the item's size is a multiple of one. */
void *sl_pool_allocate(sl_pool *pool, size_t count, size_t item_bytes);

void *sl_pool_copy(sl_pool *pool, const void *items, size_t count, size_t item_bytes);

/* Takes over a block from malloc, cut to a size that is not 0, or frees it on failure. */
void *sl_pool_adopt(sl_pool *pool, void *items, size_t bytes);

__attribute__((format(printf, 2, 3))) char *sl_pool_format(sl_pool *pool, const char *format, ...);

/* Takes over all that another pool holds, such as one that a thread has filled, and empties it. */
void sl_pool_merge(sl_pool *pool, sl_pool *other);

void sl_pool_free(sl_pool *pool);

#endif
