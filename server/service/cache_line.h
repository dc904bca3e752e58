/* Keeping what different threads write on different cache lines. */
#ifndef SL_CACHE_LINE_H
#define SL_CACHE_LINE_H

#include <stdlib.h>
#include <string.h>

enum {
    SL_CACHE_LINE_BYTES = 128 /* Some processors fetch lines of 64 in pairs. */
};

/* Zeroed, and sharing no line with another block. It is freed with free. */
static inline void *sl_allocate_lines(size_t bytes) {
    size_t whole_bytes = (bytes / SL_CACHE_LINE_BYTES + 1) * SL_CACHE_LINE_BYTES;
    void *block = aligned_alloc(SL_CACHE_LINE_BYTES, whole_bytes);
    return block ? memset(block, 0, whole_bytes) : NULL;
}

#endif
