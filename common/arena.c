#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Allocations take whole words. */
typedef uint64_t word;

enum {
    SMALLEST_CHUNK_BYTES = 4096
};

typedef struct sl_arena_chunk {
    struct sl_arena_chunk *older;
    size_t used_words;
    size_t word_count;
    word words[];
} chunk;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static chunk *add_chunk(sl_arena *arena, size_t needed_bytes) {
    size_t bytes = larger(larger(arena->used_bytes, arena->expected_bytes), SMALLEST_CHUNK_BYTES);
    size_t allowed_bytes = arena->limit_bytes - arena->used_bytes;
    bytes = larger(bytes < allowed_bytes ? bytes : allowed_bytes, needed_bytes);
    chunk *added = malloc(sizeof *added + bytes);
    if (added) {
        added->older = arena->chunks;
        added->used_words = 0;
        added->word_count = bytes / sizeof(word);
        arena->chunks = added;
    }
    return added;
}

void *sl_arena_allocate(sl_arena *arena, size_t count, size_t item_bytes) {
    size_t allowed_bytes = arena->limit_bytes - arena->used_bytes;
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(count, item_bytes, &bytes);
    size_t words = bytes / sizeof(word) + (bytes % sizeof(word) != 0);
    if (overflows || words > allowed_bytes / sizeof(word)) {
        arena->over_limit = true;
        return NULL;
    }
    chunk *newest = arena->chunks;
    if (!newest || newest->word_count - newest->used_words < words) {
        newest = add_chunk(arena, words * sizeof(word));
        if (!newest) {
            arena->out_of_memory = true;
            return NULL;
        }
    }
    word *allocation = newest->words + newest->used_words;
    newest->used_words += words;
    arena->used_bytes += words * sizeof(word);
    return allocation;
}

char *sl_arena_copy_text(sl_arena *arena, const char *text, size_t length) {
    char *copy = sl_arena_allocate(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void sl_arena_reset(sl_arena *arena) {
    if (arena->chunks && arena->chunks->older) {
        size_t needed_bytes = arena->used_bytes;
        sl_arena_free(arena);
        arena->expected_bytes = needed_bytes + needed_bytes / 2;
    } else if (arena->chunks) {
        arena->chunks->used_words = 0;
    }
    arena->used_bytes = 0;
    arena->over_limit = false;
    arena->out_of_memory = false;
}

void sl_arena_free(sl_arena *arena) {
    while (arena->chunks) {
        chunk *older = arena->chunks->older;
        free(arena->chunks);
        arena->chunks = older;
    }
    *arena = (sl_arena){.limit_bytes = arena->limit_bytes};
}
