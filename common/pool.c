#include "pool.h"

#include "pages.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE = 64,
    SHARED_CHUNK_BYTES = 64 * 1024,
    /* Larger allocations get a chunk each, where a sanitizer can see an overrun. */
    MAX_SHARED_BYTES = 256,
};

struct sl_pool_chunk {
    struct sl_pool_chunk *next;
    void *adopted;
};

static char *add_chunk(sl_pool *pool, size_t bytes) {
    struct sl_pool_chunk *chunk = calloc(1, sizeof *chunk + CACHE_LINE + bytes);
    if (!chunk) {
        return NULL;
    }
    sl_prefer_huge_pages(chunk, bytes);
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    pool->total_bytes += sizeof *chunk + CACHE_LINE + bytes;
    char *start = (char *)(chunk + 1);
    return start + -(uintptr_t)start % CACHE_LINE;
}

void *sl_pool_allocate(sl_pool *pool, size_t count, size_t item_bytes) {
    if (count > SIZE_MAX / 2 / item_bytes) {
        return NULL;
    }
    size_t bytes = count * item_bytes;
    if (bytes > MAX_SHARED_BYTES || item_bytes % CACHE_LINE == 0) {
        return add_chunk(pool, bytes);
    }
    bytes += -bytes % alignof(max_align_t);
    if (!pool->next || bytes > pool->free_bytes) {
        char *start = add_chunk(pool, SHARED_CHUNK_BYTES);
        if (!start) {
            return NULL;
        }
        pool->next = start;
        pool->free_bytes = SHARED_CHUNK_BYTES;
    }
    char *items = pool->next;
    pool->next += bytes;
    pool->free_bytes -= bytes;
    return items;
}

void *sl_pool_copy(sl_pool *pool, const void *items, size_t count, size_t item_bytes) {
    void *copy = sl_pool_allocate(pool, count, item_bytes);
    if (copy && count > 0) {
        memcpy(copy, items, count * item_bytes);
    }
    return copy;
}

void *sl_pool_adopt(sl_pool *pool, void *items, size_t bytes) {
    void *fitted = add_chunk(pool, 0) ? realloc(items, bytes) : NULL;
    if (!fitted) {
        free(items);
        return NULL;
    }
    pool->chunks->adopted = fitted;
    pool->total_bytes += bytes;
    return fitted;
}

char *sl_pool_format(sl_pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : sl_pool_allocate(pool, (size_t)length + 1, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void sl_pool_merge(sl_pool *pool, sl_pool *other) {
    while (other->chunks) {
        struct sl_pool_chunk *chunk = other->chunks;
        other->chunks = chunk->next;
        chunk->next = pool->chunks;
        pool->chunks = chunk;
    }
    pool->total_bytes += other->total_bytes;
    *other = (sl_pool){0};
}

void sl_pool_free(sl_pool *pool) {
    while (pool->chunks) {
        struct sl_pool_chunk *next = pool->chunks->next;
        free(pool->chunks->adopted);
        free(pool->chunks);
        pool->chunks = next;
    }
    *pool = (sl_pool){0};
}
